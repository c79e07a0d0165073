use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};
use tabane_audio::{SPEECH_RATE, Sound, Unreadable};

use crate::{likeness, tone};

/// A good file's two headers, followed by these packets and no position.
fn ogg_of(packets: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let good = tone(440.0, 0.02, 48_000).into_ogg_opus().unwrap();
    let mut good = PacketReader::new(std::io::Cursor::new(good));
    let headers = [(); 2].map(|()| good.read_packet_expected().unwrap().data);
    let mut file = PacketWriter::new(Vec::new());
    for packet in headers.into_iter().chain(packets) {
        file.write_packet(packet, 1, PacketWriteEndInfo::EndPage, 0).unwrap();
    }
    file.into_inner()
}

#[test]
fn a_sound_comes_back_from_either_file_with_its_length_and_pitch() {
    for rate in [8_000, 22_050, 24_000, 44_100] {
        let sound = tone(440.0, 1.0, rate);
        for file in [sound.to_wav(), sound.clone().into_ogg_opus().unwrap()] {
            let read = Sound::read(&file, 1).unwrap().at_rate(SPEECH_RATE);
            assert_eq!(read.samples.len(), 16_000, "{rate}");
            let likeness = likeness(&read, &tone(440.0, 1.0, SPEECH_RATE));
            assert!(likeness > 0.9, "{rate}: {likeness}");
        }
    }
}

#[test]
fn what_a_lower_rate_cannot_hold_is_left_out() {
    let lowered = tone(11_000.0, 0.2, 48_000).at_rate(SPEECH_RATE);
    assert!(lowered.samples[100..3_000].iter().all(|sample| sample.abs() < 0.01));
}

#[test]
fn a_streamed_wav_is_read_to_its_end() {
    for size in [0, u32::MAX] {
        let mut file = tone(440.0, 0.5, 24_000).to_wav();
        file[40..44].copy_from_slice(&size.to_le_bytes());
        assert_eq!(Sound::read(&file, 1).unwrap().seconds(), 0.5);
    }
}

#[test]
fn length_is_counted_and_not_believed() {
    assert_eq!(Sound::read(&tone(440.0, 1.1, 8_000).to_wav(), 1), Err(Unreadable::TooLong));
    // One byte stands for 60 ms.
    let endless = ogg_of(std::iter::repeat_n(vec![0x18], 20_000));
    assert_eq!(Sound::read(&endless, 2), Err(Unreadable::TooLong));
}

#[test]
fn other_files_are_told_from_damaged_ones() {
    let good = tone(440.0, 0.2, 48_000).into_ogg_opus().unwrap();
    assert_eq!(Sound::read(&good[..good.len() - 9], 1), Err(Unreadable::Damaged));
    assert_eq!(Sound::read(&ogg_of([]), 1), Err(Unreadable::Damaged));
    for other in [&b""[..], b"ID3\x04 an MP3", b"RIFF\0\0\0\0WEBPVP8 "] {
        assert_eq!(Sound::read(other, 1), Err(Unreadable::OtherFormat));
    }
}

#[test]
fn any_bytes_give_a_refusal_or_a_sound_within_the_limit() {
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..150 {
        let mut wav = tone(440.0, 0.05, 8_000).to_wav();
        (0..3).for_each(|_| wav[random.usize(4..48)] = random.u8(..));
        let mut packet = || (0..random.usize(..200)).map(|_| random.u8(..)).collect();
        for file in [wav, ogg_of([packet(), packet()])] {
            if let Ok(sound) = Sound::read(&file, 1) {
                assert!(sound.seconds() <= 1.0);
                assert!(sound.samples.iter().all(|sample| sample.abs() <= 1.0));
            }
        }
    }
}

#[test]
fn a_waveform_follows_the_loudness_within_discords_limits() {
    let mut sound = tone(400.0, 0.4, 8_000);
    sound.samples[..1_600].fill(0.0);
    assert_eq!(sound.waveform(), [0, 0, 255, 255]);
    assert_eq!(tone(400.0, 60.0, 4_000).waveform().len(), 256);
    assert_eq!(tone(0.0, 0.01, 8_000).waveform(), [0]);
}
