//! Speech as samples, and the two kinds of file that it travels in: Ogg Opus and WAV.

mod opus;
mod resample;
mod wav;

/// The rate at which speech is recognised.
pub const SPEECH_RATE: u32 = 16_000;
/// Discord takes no more points of a waveform, and no more than ten for each second.
const WAVEFORM_POINTS: usize = 256;

/// One channel of samples between -1 and 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub samples: Vec<f32>,
    /// Samples in a second.
    pub rate: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    /// It is neither Ogg Opus nor uncompressed WAV.
    OtherFormat,
    Damaged,
    TooLong,
}

impl Sound {
    /// Reads a file by its content. Its length is counted, whatever it says of itself.
    pub fn read(file: &[u8], max_seconds: u32) -> Result<Self, Unreadable> {
        let sound = match file.first_chunk() {
            Some(b"OggS") => opus::read(file, max_seconds)?,
            Some(b"RIFF") => wav::read(file, max_seconds)?,
            _ => return Err(Unreadable::OtherFormat),
        };
        if sound.samples.is_empty() { Err(Unreadable::Damaged) } else { Ok(sound) }
    }

    /// Reads 16-bit samples that come without a header.
    pub fn read_bare(samples: &[u8], rate: u32, max_seconds: u32) -> Result<Self, Unreadable> {
        wav::Format::mono(rate).read(samples, max_seconds)
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    /// Whether nothing in it is louder than a muted microphone.
    pub fn is_silent(&self) -> bool {
        self.samples.iter().all(|sample| sample.abs() < 0.002)
    }

    /// How loud it is from start to end, with 255 for its loudest part.
    pub fn waveform(&self) -> Vec<u8> {
        let points = ((self.seconds() * 10.0) as usize).clamp(1, WAVEFORM_POINTS);
        let edge = |point: usize| point * self.samples.len() / points;
        let level = |point| {
            let part = &self.samples[edge(point)..edge(point + 1)];
            (part.iter().map(|it| it * it).sum::<f32>() / part.len().max(1) as f32).sqrt()
        };
        let levels: Vec<_> = (0..points).map(level).collect();
        let loudest = levels.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        levels.iter().map(|level| (level / loudest * 255.0).round() as u8).collect()
    }
}
