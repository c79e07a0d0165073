//! From a message's recording to its words: download, decode, and one metered call.

use std::time::Duration;

use tabane_audio::{SPEECH_RATE, Sound, Unreadable};
use tabane_domain::{
    Attachment, Failure, Message, MessageId, Phrase, UserId, limits, phrase, refuse,
};
use tabane_llm::Transcriber;

use super::Channels;
use crate::calls::Payer;
use crate::context::ChannelContext;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(20);
/// Whisper reads only a short hint, and a long one leads it astray.
const MAX_NAMES: usize = 8;

pub(super) struct Heard {
    pub words: Result<String, Phrase>,
    /// For each cap that it brought near.
    pub warnings: Vec<Phrase>,
}

impl Channels {
    /// `None` if a cap or a shutdown kept it from being tried, so that it may be another time.
    pub(super) async fn transcribe(
        &self,
        here: &ChannelContext,
        transcriber: &Transcriber,
        message: &Message,
        user: UserId,
    ) -> Option<Heard> {
        let stopping = &self.tasks.stopping;
        let _place = stopping.run_until_cancelled(self.listening.places.acquire()).await?;
        let sound = match stopping
            .run_until_cancelled(load(here, message.id, message.recording()?))
            .await?
        {
            Ok(sound) if !sound.is_silent() => sound,
            // Models make words up for silence.
            other => return Some(Heard { words: other.map(|_| String::new()), warnings: vec![] }),
        };
        let present = here.present();
        let names: Vec<_> = present.iter().take(MAX_NAMES).map(|it| it.name.as_str()).collect();
        let minutes = sound.seconds() / 60.0;
        let (payer, call) = (Payer { here, user }, transcriber.transcribe(sound, &names));
        let metered =
            self.turns.calls.use_service(payer, transcriber.tariff(), minutes, stopping, call);
        let metered = metered.await.ok()?;
        let (words, warnings) = (metered.value.map_err(Failure::into_phrase), metered.warnings);
        (words.is_ok() || !stopping.is_cancelled()).then_some(Heard { words, warnings })
    }
}

async fn load(here: &ChannelContext, on: MessageId, file: &Attachment) -> Result<Sound, Phrase> {
    let too_long = || {
        let (minutes, mebibytes) = (limits::HEARD_SECONDS / 60, limits::ATTACHMENT_BYTES >> 20);
        phrase!("voice-too-long", minutes = minutes, mebibytes = mebibytes)
    };
    if file.size > limits::ATTACHMENT_BYTES {
        return Err(too_long());
    }
    let front = here.front().map_err(Failure::into_phrase)?;
    let download = front.download_attachment(here.at(), on, &file.url, limits::ATTACHMENT_BYTES);
    let Ok(Ok(bytes)) = tokio::time::timeout(DOWNLOAD_TIMEOUT, download).await else {
        refuse!("voice-not-downloaded");
    };
    let read = move || Sound::read(&bytes, limits::HEARD_SECONDS).map(|it| it.at_rate(SPEECH_RATE));
    match tokio::task::spawn_blocking(read).await {
        Ok(Ok(sound)) => Ok(sound),
        Ok(Err(Unreadable::TooLong)) => Err(too_long()),
        Ok(Err(Unreadable::OtherFormat)) => refuse!("voice-other-format"),
        Ok(Err(Unreadable::Damaged)) | Err(_) => refuse!("voice-damaged"),
    }
}
