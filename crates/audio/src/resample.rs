//! A change of rate, by a windowed sinc. The crates for this bring an FFT, which speech can do without.

use std::f32::consts::PI;

use crate::Sound;

/// The filter's zero crossings on each side.
const CROSSINGS: f32 = 12.0;
/// The positions between two samples for which the filter is worked out.
const PHASES: u64 = 256;

impl Sound {
    pub fn at_rate(self, rate: u32) -> Self {
        if rate == self.rate {
            return self;
        }
        let (from, to) = (u64::from(self.rate), u64::from(rate));
        // Whatever the lower rate cannot hold would come back as noise.
        let cutoff = 0.95 * (to as f32 / from as f32).min(1.0);
        let reach = (CROSSINGS / cutoff).ceil() as usize;
        let filters: Vec<_> = (0..PHASES).map(|phase| filter(phase, reach, cutoff)).collect();
        let padded = [&vec![0.0; reach][..], &self.samples, &vec![0.0; reach]].concat();
        let sample = |index: u64| {
            let position = index * from * PHASES / to;
            let near = &padded[(position / PHASES) as usize..];
            filters[(position % PHASES) as usize].iter().zip(near).map(|(a, b)| a * b).sum()
        };
        let count = (self.samples.len() as u64 * to).div_ceil(from);
        Self { samples: (0..count).map(sample).collect(), rate }
    }
}

fn filter(phase: u64, reach: usize, cutoff: f32) -> Vec<f32> {
    let weight = |tap: usize| {
        let distance = tap as f32 - reach as f32 - phase as f32 / PHASES as f32;
        let angle = PI * distance * cutoff;
        let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
        cutoff * sinc * (0.5 + 0.5 * (PI * distance / (reach + 1) as f32).cos())
    };
    (0..=2 * reach).map(weight).collect()
}
