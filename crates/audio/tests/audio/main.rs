//! Reading and writing sound. The ignored tests compare it with ffmpeg and opus-tools.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod files;
mod real_voice;

use tabane_audio::Sound;

fn tone(hertz: f64, seconds: f64, rate: u32) -> Sound {
    let sample = |at: u32| (f64::from(at) * hertz * std::f64::consts::TAU / f64::from(rate)).sin();
    let count = (seconds * f64::from(rate)) as u32;
    Sound { samples: (0..count).map(|at| sample(at) as f32 / 2.0).collect(), rate }
}

/// The correlation of two sounds: 1 if they are the same.
fn likeness(a: &Sound, b: &Sound) -> f32 {
    let product = |a: &Sound, b: &Sound| -> f32 {
        a.samples.iter().zip(&b.samples).map(|(a, b)| a * b).sum()
    };
    product(a, b) / (product(a, a) * product(b, b)).sqrt()
}
