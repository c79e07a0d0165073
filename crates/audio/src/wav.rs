//! Uncompressed WAV. A server that streams one cannot know its size, and writes nought or the most.

use crate::{Sound, Unreadable};

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
/// The real kind follows later in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;

pub(crate) struct Format {
    kind: u16,
    channels: u16,
    rate: u32,
    bits: u16,
}

pub(crate) fn read(file: &[u8], max_seconds: u32) -> Result<Sound, Unreadable> {
    let chunks = file.get(8..).and_then(|rest| rest.strip_prefix(b"WAVE"));
    let (mut rest, mut format) = (chunks.ok_or(Unreadable::OtherFormat)?, None);
    while let Some((&[name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        let size = (u32::from_le_bytes([a, b, c, d]) as usize).min(after.len());
        match &name {
            b"fmt " => format = Format::parse(&after[..size]),
            b"data" => {
                let data = if size == 0 { after } else { &after[..size] };
                return format.ok_or(Unreadable::Damaged)?.read(data, max_seconds);
            }
            _ => {}
        }
        rest = after.get(size + size % 2..).unwrap_or_default();
    }
    Err(Unreadable::Damaged)
}

impl Format {
    pub fn mono(rate: u32) -> Self {
        Self { kind: INTEGERS, channels: 1, rate, bits: 16 }
    }

    fn parse(chunk: &[u8]) -> Option<Self> {
        let short = |at: usize| Some(u16::from_le_bytes(*chunk.get(at..)?.first_chunk()?));
        let kind = short(if short(0)? == EXTENSIBLE { 24 } else { 0 })?;
        let rate = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?);
        Some(Self { kind, channels: short(2)?, rate, bits: short(14)? })
    }

    pub fn read(&self, data: &[u8], max_seconds: u32) -> Result<Sound, Unreadable> {
        let sample: fn(&[u8]) -> f32 = match (self.kind, self.bits) {
            (INTEGERS, 8) => |bytes| (f32::from(bytes[0]) - 128.0) / 128.0,
            // Speech needs only the two highest bytes.
            (INTEGERS, 16 | 24 | 32) => |bytes| {
                bytes.last_chunk().map_or(0.0, |it| i16::from_le_bytes(*it).into()) / 32768.0
            },
            (FLOATS, 32) => |bytes| {
                let sample = bytes.first_chunk().map(|it| f32::from_le_bytes(*it));
                sample.filter(|it| it.is_finite()).unwrap_or(0.0).clamp(-1.0, 1.0)
            },
            _ => return Err(Unreadable::OtherFormat),
        };
        let width = usize::from(self.bits / 8);
        let frame = width * usize::from(self.channels);
        if frame == 0 || data.len() < frame || !(4_000..=192_000).contains(&self.rate) {
            return Err(Unreadable::Damaged);
        }
        if (data.len() / frame) as u64 > u64::from(self.rate) * u64::from(max_seconds) {
            return Err(Unreadable::TooLong);
        }
        let mix = |frame: &[u8]| {
            frame.chunks_exact(width).map(sample).sum::<f32>() / f32::from(self.channels)
        };
        Ok(Sound { samples: data.chunks_exact(frame).map(mix).collect(), rate: self.rate })
    }
}

impl Sound {
    /// A file of 16-bit samples.
    pub fn to_wav(&self) -> Vec<u8> {
        let size = self.samples.len() as u32 * 2;
        let mut file = [
            b"RIFF".as_slice(),
            &(size + 36).to_le_bytes(),
            b"WAVEfmt ",
            &16u32.to_le_bytes(),
            &INTEGERS.to_le_bytes(),
            &1u16.to_le_bytes(),
            &self.rate.to_le_bytes(),
            &(self.rate * 2).to_le_bytes(),
            &2u16.to_le_bytes(),
            &16u16.to_le_bytes(),
            b"data",
            &size.to_le_bytes(),
        ]
        .concat();
        file.extend(self.samples.iter().flat_map(|it| ((it * 32768.0) as i16).to_le_bytes()));
        file
    }
}
