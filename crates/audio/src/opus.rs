//! Ogg Opus, as RFC 7845 lays it out.

use std::io::Cursor;

use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};
use ropus::{Application, Bitrate, Channels, DecodeMode, Decoder, Encoder};

use crate::{SPEECH_RATE, Sound, Unreadable};

/// Positions in a file are counted at this rate, whatever it is decoded at.
const OPUS_RATE: u32 = 48_000;
const STEP: usize = (OPUS_RATE / SPEECH_RATE) as usize;
/// 20 ms.
const FRAME: usize = 960;
/// 120 ms, the most that a packet can hold.
const MAX_PACKET_SAMPLES: usize = 6 * FRAME / STEP;
const MAX_PACKET_BYTES: usize = 1_275;
/// As Discord's own clients record.
const BITS_PER_SECOND: u32 = 32_000;
const PACKETS_PER_PAGE: usize = 50;
const SERIAL: u32 = 1;

pub(crate) fn read(file: &[u8], max_seconds: u32) -> Result<Sound, Unreadable> {
    // A panic of either library over a stranger's bytes is only a damaged file.
    std::panic::catch_unwind(|| decode(file, max_seconds)).unwrap_or(Err(Unreadable::Damaged))
}

fn decode(file: &[u8], max_seconds: u32) -> Result<Sound, Unreadable> {
    let mut packets = PacketReader::new(Cursor::new(file));
    let head = packets.read_packet_expected().map_err(|_| Unreadable::Damaged)?;
    // Any other mapping is surround sound.
    let Some(&[_, _, skip_low, skip_high, _, _, _, _, _, _, 0, ..]) =
        head.data.strip_prefix(b"OpusHead")
    else {
        return Err(Unreadable::OtherFormat);
    };
    let skipped = usize::from(u16::from_le_bytes([skip_low, skip_high])) / STEP;
    let max_samples = skipped + max_seconds as usize * SPEECH_RATE as usize;
    let mut decoder = Decoder::new(SPEECH_RATE, Channels::Mono).map_err(|_| Unreadable::Damaged)?;
    let (mut samples, mut frame) = (Vec::new(), [0; MAX_PACKET_SAMPLES]);
    while let Some(packet) = packets.read_packet().map_err(|_| Unreadable::Damaged)? {
        if packet.stream_serial() != head.stream_serial()
            || packet.data.is_empty()
            || packet.data.starts_with(b"OpusTags")
        {
            continue;
        }
        let count = decoder.decode(&packet.data, &mut frame, DecodeMode::Normal);
        let decoded = &frame[..count.map_err(|_| Unreadable::Damaged)?];
        let before = samples.len();
        samples.extend(decoded.iter().map(|&sample| f32::from(sample) / 32768.0));
        if packet.last_in_stream() {
            // The last page says where the padding of its last packet begins.
            samples.truncate((packet.absgp_page() as usize / STEP).max(before));
        }
        if samples.len() > max_samples {
            return Err(Unreadable::TooLong);
        }
    }
    samples.drain(..skipped.min(samples.len()));
    Ok(Sound { samples, rate: SPEECH_RATE })
}

impl Sound {
    /// A file as Discord wants a voice message. `None` if the encoder refuses.
    pub fn into_ogg_opus(self) -> Option<Vec<u8>> {
        let mut samples = self.at_rate(OPUS_RATE).samples;
        let mut encoder = Encoder::builder(OPUS_RATE, Channels::Mono, Application::Voip)
            .bitrate(Bitrate::Bits(BITS_PER_SECOND))
            .complexity(5)
            .build()
            .ok()?;
        let delay = u16::try_from(encoder.lookahead()).ok()?;
        let end = samples.len() + usize::from(delay);
        samples.resize(end.next_multiple_of(FRAME), 0.0);

        // Version 1 and one channel; then no gain and no mapping.
        let head =
            [&b"OpusHead\x01\x01"[..], &delay.to_le_bytes(), &OPUS_RATE.to_le_bytes(), &[0; 3]];
        let tags = [&b"OpusTags"[..], &6u32.to_le_bytes(), b"tabane", &[0; 4]];
        let mut file = PacketWriter::new(Vec::new());
        for header in [head.concat(), tags.concat()] {
            file.write_packet(header, SERIAL, PacketWriteEndInfo::EndPage, 0).ok()?;
        }
        let mut packet = [0; MAX_PACKET_BYTES];
        for (count, frame) in (1..).zip(samples.chunks(FRAME)) {
            let size = encoder.encode_float(frame, &mut packet).ok()?;
            let ending = match count {
                _ if count * FRAME >= end => PacketWriteEndInfo::EndStream,
                _ if count % PACKETS_PER_PAGE == 0 => PacketWriteEndInfo::EndPage,
                _ => PacketWriteEndInfo::NormalPacket,
            };
            let position = (count * FRAME).min(end) as u64;
            file.write_packet(packet[..size].to_vec(), SERIAL, ending, position).ok()?;
        }
        Some(file.into_inner())
    }
}
