//! Voice messages, in and out.

use serde_json::json;
use tabane_testkit::discord::*;
use tabane_testkit::voice::{Answer, MockVoice, voice_message};

use crate::stage::Stage;

#[tokio::test]
async fn a_voice_message_gets_an_answer_from_its_content_and_one_in_return() {
    let (stage, service) = (Stage::new().await, MockVoice::start().await);
    let _bot = stage.spawn(&[
        ("TABANE_TRANSCRIPTION_URL", &service.url),
        ("TABANE_TRANSCRIPTION_MODEL", "voice-model"),
        ("TABANE_SPEECH_PROVIDER", "piper"),
        ("TABANE_SPEECH_URL", &service.url),
    ]);
    stage.identifies_reach(1).await;
    service.will(Answer::Words("Which pier does the ferry leave from?"));
    stage.model.will_call("send_voice_message", json!({"text": "From pier nine."}));
    stage.model.will_say("Listen.");
    let dm = {
        let mut world = stage.world();
        let (dm, file) = (world.add_dm(), world.upload("voice-message.ogg", voice_message()));
        let draft = world.draft(stage.ren, dm, "");
        world.post(Message { flags: VOICE_MESSAGE, files: vec![file], ..draft });
        dm
    };

    let spoken = |world: &World| {
        let mut messages = world.channels[&dm].messages.values();
        messages.find(|it| it.author == BOT && !it.files.is_empty()).cloned()
    };
    assert_ne!(stage.until("a voice message", spoken).await.flags & VOICE_MESSAGE, 0);
    assert!(stage.model.requests()[0].contains("Ren: Which pier does the ferry leave from?"));
    assert!(stage.turn(stage.ren, dm, "thanks").await.1.contains("From pier nine."));
    stage.assert_nothing_refused();
}
