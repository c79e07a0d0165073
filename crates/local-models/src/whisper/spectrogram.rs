//! What Whisper sees of a sound: its loudness in bands of pitch, every 10 ms.
//!
//! candle's own function wants a file of filters, and is slow unless its caller is optimised.

use std::f64::consts::TAU;

use candle_core::{Device, Result, Tensor};
use candle_transformers::models::whisper::{HOP_LENGTH, N_FFT, N_FRAMES, N_SAMPLES, SAMPLE_RATE};

const BINS: usize = N_FFT / 2 + 1;

pub(super) struct Spectrogram {
    /// A windowed Fourier transform: each bin's cosine, then each bin's sine.
    waves: Tensor,
    filters: Tensor,
}

impl Spectrogram {
    pub fn new(bands: usize) -> Result<Self> {
        let wave = |index: usize| {
            let (row, turn) = (index / N_FFT, TAU * (index % N_FFT) as f64 / N_FFT as f64);
            let angle = turn * (row % BINS) as f64;
            ((0.5 - 0.5 * turn.cos()) * if row < BINS { angle.cos() } else { angle.sin() }) as f32
        };
        let waves = Vec::from_iter((0..2 * BINS * N_FFT).map(wave));
        Ok(Self {
            waves: Tensor::from_vec(waves, (2 * BINS, N_FFT), &Device::Cpu)?,
            filters: Tensor::from_vec(mel_filters(bands), (bands, BINS), &Device::Cpu)?,
        })
    }

    /// Of at most 30 seconds, with silence after them.
    pub fn of(&self, samples: &[f32]) -> Result<Tensor> {
        let mut padded = [&[0.0; N_FFT / 2], samples].concat();
        padded.resize(N_SAMPLES + N_FFT, 0.0);
        let frames: Vec<_> = padded.windows(N_FFT).step_by(HOP_LENGTH).take(N_FRAMES).collect();
        let frames = Tensor::from_vec(frames.concat(), (N_FRAMES, N_FFT), &Device::Cpu)?;
        let squares = self.waves.matmul(&frames.t()?)?.sqr()?;
        let power = (squares.narrow(0, 0, BINS)? + squares.narrow(0, BINS, BINS)?)?;
        let level = (self.filters.matmul(&power)?.maximum(1e-10f32)?.log()? / 10f64.ln())?;
        let floor = level.max_all()?.to_scalar::<f32>()? - 8.0;
        level.maximum(floor)?.affine(0.25, 1.0)?.unsqueeze(0)
    }
}

/// Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz at mel 15.
fn mel_filters(bands: usize) -> Vec<f32> {
    let (step, highest) = (6.4f64.ln() / 27.0, SAMPLE_RATE as f64 / 2.0);
    let top = 15.0 + (highest / 1e3).ln() / step;
    let edge = |index: usize| match top * index as f64 / (bands + 1) as f64 {
        mel if mel < 15.0 => mel * 1e3 / 15.0,
        mel => 1e3 * ((mel - 15.0) * step).exp(),
    };
    let weight = |index: usize| {
        let [low, peak, high] = [0, 1, 2].map(|offset| edge(index / BINS + offset));
        let hertz = highest * (index % BINS) as f64 / (BINS - 1) as f64;
        let height = ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak));
        (height.max(0.0) * 2.0 / (high - low)) as f32
    };
    (0..bands * BINS).map(weight).collect()
}
