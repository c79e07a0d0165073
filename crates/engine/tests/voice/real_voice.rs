//! Piper speaks, ffmpeg and opus-tools stand in for Discord's clients, and whisper-tiny listens.

use std::process::Command;

use tabane_audio::Sound;
use tabane_llm::{ModelConfig, OutsideServices, ServiceConfig, ServiceKind};
use tabane_testkit::world::World;

use crate::speaking::{files, say_aloud};
use crate::with_recording;

const SENTENCES: [&str; 12] = [
    "Does anyone know when the next movie night is going to start?",
    "I left my umbrella on the train again, so I got soaked walking home.",
    "Could you remind me what we decided about the tournament rules?",
    "My cat knocked a glass of water onto the keyboard this morning.",
    "We should meet at the north gate before the dragon wakes up.",
    "Honestly, the second season was much better than I expected.",
    "Please tell everyone that practice has been moved to Thursday evening.",
    "What is a good recipe for dinner if I only have rice and eggs?",
    "The server keeps crashing whenever somebody opens the map.",
    "Thanks for the birthday wishes, you really made my week.",
    "I have been learning to play the piano since last winter.",
    "Can you explain why the moon looks larger near the horizon?",
];

fn set_up(outside: &mut OutsideServices, chat: &ModelConfig) {
    let variable = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let (provider, url) = (Some("piper".into()), Some(variable("TABANE_TEST_PIPER_URL")));
    let speech = ServiceConfig { provider, url, ..ServiceConfig::default() };
    let model = Some("openai/whisper-tiny".into());
    let transcription = ServiceConfig { model, ..ServiceConfig::default() };
    let cache = variable("TABANE_MODEL_CACHE");
    for (kind, config) in
        [(ServiceKind::Speech, speech), (ServiceKind::Transcription, transcription)]
    {
        outside.set_up(kind, &config, chat, cache.as_ref()).unwrap();
    }
}

async fn world() -> World {
    let world = World::with(|operator| set_up(&mut operator.outside, &operator.model)).await;
    for kind in [ServiceKind::Speech, ServiceKind::Transcription] {
        world.engine().services().outside.check(kind).await.unwrap();
    }
    world
}

/// One of our voice messages, played by opusdec and recorded anew by ffmpeg.
fn recorded_by_others(ogg_opus: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ours.ogg"), ogg_opus).unwrap();
    for (program, arguments) in [
        ("opusdec", "--quiet ours.ogg played.wav"),
        ("ffmpeg", "-v error -i played.wav -c:a libopus -b:a 32k -application voip theirs.ogg"),
    ] {
        let status = Command::new(program).args(arguments.split(' ')).current_dir(&folder).status();
        assert!(status.unwrap().success(), "{program}");
    }
    std::fs::read(folder.path().join("theirs.ogg")).unwrap()
}

async fn voice_message(world: &World, words: &str) -> Vec<u8> {
    let engine = world.engine();
    let speech = engine.services().outside.speech.as_ref().unwrap();
    recorded_by_others(&speech.speak(words, None).await.unwrap().value.ogg_opus)
}

async fn words_in(world: &World, sound: Sound) -> String {
    let engine = world.engine();
    let transcriber = engine.services().outside.transcription.as_ref().unwrap();
    transcriber.transcribe(sound, &["Tabane"]).await.unwrap().value
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// The words that were changed, added or left out, for each that was said.
fn error_rate(said: &str, heard: &str) -> f64 {
    let (wanted, got) = (words(said), words(heard));
    let rate = strsim::generic_levenshtein(&wanted, &got) as f64 / wanted.len() as f64;
    println!("{:.1}% of {} words: {heard}", rate * 100.0, wanted.len());
    rate
}

#[tokio::test]
#[ignore = "needs Piper, ffmpeg, opus-tools and whisper-tiny: .ci/run voice"]
async fn pipers_speech_is_transcribed_with_few_errors_however_long() {
    let world = world().await;
    let (mut heard, mut all) = (Vec::new(), Vec::new());
    for sentence in SENTENCES {
        let sound = Sound::read(&voice_message(&world, sentence).await, 30).unwrap();
        all.extend(&sound.samples);
        heard.push(words_in(&world, sound).await);
    }
    let (said, all) = (SENTENCES.join(" "), Sound { samples: all, rate: 16_000 });
    assert!(all.seconds() > 30.0);
    let rates = [heard.join(" "), words_in(&world, all).await].map(|it| error_rate(&said, &it));
    assert!(rates.iter().all(|rate| *rate < 0.15), "{rates:?}");
}

#[tokio::test]
#[ignore = "needs Piper, ffmpeg, opus-tools and whisper-tiny: .ci/run voice"]
async fn noise_is_no_words() {
    let mut random = fastrand::Rng::with_seed(3);
    let samples = (0..48_000).map(|_| (random.f32() - 0.5) / 20.0).collect();
    assert_eq!(words_in(&world().await, Sound { samples, rate: 16_000 }).await, "");
}

#[tokio::test]
#[ignore = "needs Piper, ffmpeg, opus-tools and whisper-tiny: .ci/run voice"]
async fn a_spoken_name_calls_its_persona_which_answers_aloud() {
    let world = world().await;
    world.manager().runs("/persona create name:Marigold").await;
    let ren = world.member("Ren");
    world.manager().runs("/memory history import").await;
    let call = "Tell me, Marigold, what is your favorite mountain?";
    for words in ["I think it will rain today.", call] {
        let file = voice_message(&world, words).await;
        let id = ren.sends("", with_recording(&world, file)).await;
        let is_heard = async || {
            let window = world.engine().channels().window(ren.at).await.unwrap();
            window.iter().any(|it| it.id == id && !it.is_unheard())
        };
        world.until(is_heard).await;
    }
    world.until(async || !world.town.replies(ren.at).is_empty()).await;
    world.idle(ren.at).await;
    let request = world.model().only_request();
    assert!(request.contains("rain") && request.contains("mountain"), "{request:?}");

    say_aloud(&world, SENTENCES[4]).await;
    let sound = Sound::read(&recorded_by_others(&files(&world)[0].bytes), 30).unwrap();
    assert!(error_rate(SENTENCES[4], &words_in(&world, sound).await) < 0.3);
}
