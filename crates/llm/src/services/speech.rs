//! Text to speech, on Piper, VOICEVOX or an OpenAI-compatible server.

use bytes::Bytes;
use serde_json::{Value, json};
use tabane_audio::{Sound, Unreadable};
use tabane_domain::{Phrase, limits, phrase, text};
use url::form_urlencoded::Serializer;

use super::{
    Served, Service, ServiceConfig, ServiceError, ServiceKind, ServiceProvider, ServiceResult,
    Tariff,
};
use crate::ModelConfig;
use crate::http::endpoint::JSON;

const PIPER: &str = "piper";
const VOICEVOX: &str = "voicevox";
const OPENROUTER: &str = ServiceProvider::OPENROUTER.name;

/// Compatible servers know OpenAI's voices by name, whatever they have themselves.
const COMPATIBLE_VOICE: &str = "alloy";
/// The rate of what these servers call `pcm`.
const BARE_RATE: u32 = 24_000;
const MAX_VOICES: usize = 1_000;

pub(super) const PROVIDERS: &[ServiceProvider] = &[
    ServiceProvider {
        name: PIPER,
        brand: "Piper",
        default_url: Some("http://localhost:5000"),
        routes: &["/synthesize"],
        is_local: true,
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        name: VOICEVOX,
        brand: "VOICEVOX",
        default_url: Some("http://localhost:50021"),
        routes: &["/audio_query", "/synthesis", "/docs"],
        is_local: true,
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        routes: &["/audio/speech"],
        default_model: Some(""),
        ..ServiceProvider::OPENROUTER
    },
    ServiceProvider { routes: &["/audio/speech"], ..ServiceProvider::COMPATIBLE },
];

pub struct Synthesizer {
    service: Service,
    /// For a persona that has none of its own.
    voice: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Voice {
    /// What the service is sent.
    pub id: String,
    pub name: String,
}

/// Speech as a voice message has it.
pub struct Recording {
    pub ogg_opus: Bytes,
    pub seconds: f64,
    pub waveform: Vec<u8>,
}

impl Voice {
    /// By its id or its name, else the first whose name holds every word that was typed.
    pub fn find<'a>(voices: &'a [Self], typed: &str) -> Option<&'a Self> {
        let typed = text::key(typed);
        let is_it = |it: &&Self| text::key(&it.id) == typed || text::key(&it.name) == typed;
        let words = || typed.split([' ', '(', ')']).filter(|word| !word.is_empty());
        let fits = |it: &&Self| {
            words().next().is_some() && words().all(|word| text::key(&it.name).contains(word))
        };
        voices.iter().find(is_it).or_else(|| voices.iter().find(fits))
    }
}

impl Synthesizer {
    pub(super) fn new(config: &ServiceConfig, chat: &ModelConfig) -> Result<Option<Self>, Phrase> {
        let voice = config.voice.as_deref().map(text::one_line).filter(|it| !it.is_empty());
        Ok(Service::new(ServiceKind::Speech, config, chat)?.map(|service| Self { service, voice }))
    }

    pub fn tariff(&self) -> &Tariff {
        &self.service.tariff
    }

    pub(super) async fn check(&self) -> Result<(), ServiceError> {
        // Piper would take its first voice in place of one that it lacks.
        if let (Some(voices), Some(wanted)) = (self.voices().await?, &self.voice)
            && Voice::find(&voices, wanted).is_none()
        {
            return Err(ServiceError::unbilled(phrase!("voice-setting-unknown", voice = wanted)));
        }
        self.speak("OK", None).await.map(drop)
    }

    /// `None` for a service that has no list of them.
    pub async fn voices(&self) -> Result<Option<Vec<Voice>>, ServiceError> {
        let service = &self.service;
        let voice = |id: String, name: &str| Voice {
            id,
            name: text::excerpt(&text::one_line(name), limits::NAME_CHARS),
        };
        let mut voices = Vec::new();
        match service.provider.name {
            PIPER => {
                let answer = service.json(&service.get("voices").await?)?;
                let names = answer.as_object().into_iter().flat_map(|it| it.keys());
                voices.extend(names.map(|name| voice(name.clone(), name)));
            }
            VOICEVOX => {
                let answer = serde_json::from_slice(&service.get("speakers").await?);
                let characters: Vec<Value> = answer.map_err(|_| service.nonsense())?;
                for character in &characters {
                    for style in character["styles"].as_array().into_iter().flatten() {
                        let [who, how] =
                            [character, style].map(|it| it["name"].as_str().unwrap_or_default());
                        let name = format!("{who} ({how})");
                        voices.extend(style["id"].as_u64().map(|id| voice(id.to_string(), &name)));
                    }
                }
            }
            _ => return Ok(None),
        }
        voices.truncate(MAX_VOICES);
        Ok(Some(voices))
    }

    pub async fn speak(&self, words: &str, voice: Option<&str>) -> ServiceResult<Recording> {
        let file = match self.service.provider.name {
            PIPER => self.piper(words, voice).await?,
            VOICEVOX => self.voicevox(words, voice).await?,
            _ => self.compatible(words, voice).await?,
        };
        let is_bare = self.service.provider.name == OPENROUTER;
        match tokio::task::spawn_blocking(move || recording(&file, is_bare)).await {
            Ok(Ok(value)) => Ok(Served { value, cost: None }),
            Ok(Err(Unreadable::TooLong)) => Err(ServiceError::billed(phrase!(
                "voice-speech-too-long",
                minutes = limits::SPOKEN_SECONDS / 60
            ))),
            _ => Err(self.service.nonsense()),
        }
    }

    async fn piper(&self, words: &str, voice: Option<&str>) -> Result<Bytes, ServiceError> {
        let mut request = json!({"text": words});
        if let Some(id) = self.listed(voice).await? {
            request["voice"] = id.into();
        }
        self.service.post_json("synthesize", &request).await
    }

    async fn voicevox(&self, words: &str, voice: Option<&str>) -> Result<Bytes, ServiceError> {
        let style = self.listed(voice).await?.ok_or_else(|| self.service.nonsense())?;
        let query = Serializer::new(String::new()).append_pair("text", words).finish();
        let route = format!("audio_query?speaker={style}&{query}");
        let reading = self.service.post(&route, JSON, Bytes::new()).await?;
        self.service.post(&format!("synthesis?speaker={style}"), JSON, reading).await
    }

    /// The persona's voice if the service has it, as it may not after a change of service; else the
    /// operator's; else the first.
    async fn listed(&self, voice: Option<&str>) -> Result<Option<String>, ServiceError> {
        let voices = self.voices().await?.unwrap_or_default();
        let mut wanted = voice.into_iter().chain(self.voice.as_deref());
        let found = wanted.find_map(|typed| Voice::find(&voices, typed));
        Ok(found.or(voices.first()).map(|voice| voice.id.clone()))
    }

    async fn compatible(&self, words: &str, voice: Option<&str>) -> Result<Bytes, ServiceError> {
        let voice = voice.or(self.voice.as_deref()).unwrap_or(COMPATIBLE_VOICE);
        let format = if self.service.provider.name == OPENROUTER { "pcm" } else { "wav" };
        let mut request = json!({"input": words, "voice": voice, "response_format": format});
        if !self.service.model.is_empty() {
            request["model"] = self.service.model.as_str().into();
        }
        self.service.post_json("audio/speech", &request).await
    }
}

fn recording(file: &[u8], may_be_bare: bool) -> Result<Recording, Unreadable> {
    // An error in place of the sound must not be played as noise.
    let is_text = || std::str::from_utf8(file).is_ok_and(|it| !it.contains('\0'));
    let sound = match Sound::read(file, limits::SPOKEN_SECONDS) {
        Err(Unreadable::OtherFormat) if may_be_bare && !is_text() => {
            Sound::read_bare(file, BARE_RATE, limits::SPOKEN_SECONDS)?
        }
        read => read?,
    };
    let (seconds, waveform) = (sound.seconds(), sound.waveform());
    let ogg_opus = sound.into_ogg_opus().ok_or(Unreadable::Damaged)?.into();
    Ok(Recording { ogg_opus, seconds, waveform })
}
