use std::path::Path;
use std::process::Command;

use tabane_audio::{SPEECH_RATE, Sound};

use crate::{likeness, tone};

/// Gives all that the program printed.
fn run(folder: &Path, line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}: {printed}");
    printed
}

fn read(file: &Path) -> Sound {
    Sound::read(&std::fs::read(file).unwrap(), 10).unwrap().at_rate(SPEECH_RATE)
}

#[test]
#[ignore = "needs ffmpeg and opus-tools: .ci/run voice"]
fn other_programs_play_what_we_write() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, sound) = (folder.path(), tone(440.0, 2.5, 22_050));
    std::fs::write(folder.join("in.ogg"), sound.into_ogg_opus().unwrap()).unwrap();
    let report = run(folder, "opusinfo in.ogg");
    assert!(!report.contains("WARNING") && report.contains("Channels: 1"), "{report}");
    for line in ["opusdec in.ogg out.wav", "ffmpeg -y -xerror -i in.ogg out.wav"] {
        run(folder, line);
        let played = read(&folder.join("out.wav"));
        assert_eq!(played.seconds(), 2.5, "{line}");
        assert!(likeness(&played, &tone(440.0, 2.5, SPEECH_RATE)) > 0.9, "{line}");
    }
}

#[test]
#[ignore = "needs ffmpeg and opus-tools: .ci/run voice"]
fn we_read_what_other_programs_write_as_they_do() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("in.wav"), tone(440.0, 2.0, 48_000).to_wav()).unwrap();
    for line in [
        "opusenc --bitrate 32 in.wav out.ogg",
        "opusenc --bitrate 8 --framesize 60 in.wav out.ogg",
        "ffmpeg -y -i in.wav -c:a libopus -application voip -b:a 32k out.ogg",
        "ffmpeg -y -i in.wav -c:a libopus -ac 2 -b:a 96k -frame_duration 2.5 out.ogg",
        "ffmpeg -y -i in.wav -c:a pcm_u8 -ar 11025 out.wav",
        "ffmpeg -y -i in.wav -c:a pcm_s24le -ac 2 -ar 96000 out.wav",
        "ffmpeg -y -i in.wav -c:a pcm_f32le -ar 44100 out.wav",
    ] {
        run(folder, line);
        let name = line.rsplit(' ').next().unwrap();
        run(folder, &format!("ffmpeg -y -i {name} -ac 1 -ar 16000 theirs.wav"));
        let (ours, theirs) = (read(&folder.join(name)), read(&folder.join("theirs.wav")));
        assert!((ours.seconds() - 2.0).abs() < 0.01, "{line}: {}", ours.seconds());
        // Decoders may differ by a sample or two of delay.
        assert!(likeness(&ours, &theirs) > 0.9, "{line}: {}", likeness(&ours, &theirs));
    }
}
