//! Speech to text: by Whisper in this process, or on an OpenAI-compatible or whisper.cpp server.

use std::path::Path;
use std::time::Duration;

use tabane_audio::{SPEECH_RATE, Sound};
use tabane_domain::{Money, Phrase, phrase, text};
use tabane_net::Form;

use super::respelling::with_names;
use super::{
    Served, Service, ServiceConfig, ServiceError, ServiceKind, ServiceProvider, ServiceResult,
    Tariff,
};
use crate::ModelConfig;
use crate::http::url::tidy;
use crate::in_process::{Whisper, whisper};

const KIND: ServiceKind = ServiceKind::Transcription;
const LOCAL_MODEL: &str = "openai/whisper-base";
/// With the model's download and the wait for other recordings.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(900);
/// More than anyone says in the longest recording.
const MAX_CHARS: usize = 15_000;

const LOCAL: &str = "local";
const WHISPER_CPP: &str = "whisper.cpp";
const ROUTES: &[&str] = &["/audio/transcriptions"];

pub(super) const PROVIDERS: &[ServiceProvider] = &[
    ServiceProvider {
        name: LOCAL,
        brand: "Whisper",
        aliases: &["whisper"],
        takes_url: false,
        default_model: Some(LOCAL_MODEL),
        is_local: true,
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        routes: ROUTES,
        default_model: Some("gpt-transcribe"),
        ..ServiceProvider::OPENAI
    },
    ServiceProvider { routes: ROUTES, default_model: Some(""), ..ServiceProvider::OPENROUTER },
    ServiceProvider {
        name: WHISPER_CPP,
        brand: "whisper.cpp",
        aliases: &["whisper-server"],
        default_url: Some("http://localhost:8080"),
        routes: &["/inference"],
        is_local: true,
        ..ServiceProvider::PLAIN
    },
    ServiceProvider { routes: ROUTES, ..ServiceProvider::COMPATIBLE },
];

pub struct Transcriber(Runner);

enum Runner {
    InProcess { model: Box<Whisper>, tariff: Tariff, timeout: Duration },
    Server(Box<Service>),
}

impl Transcriber {
    /// A model that is given with no provider, address or key runs in this process.
    pub(super) fn new(
        config: &ServiceConfig,
        chat: &ModelConfig,
        model_cache: &Path,
    ) -> Result<Option<Self>, Phrase> {
        let given = |value: &Option<String>| value.clone().filter(|it| !tidy(it).is_empty());
        let model = given(&config.model);
        let is_local = match given(&config.provider) {
            Some(name) => ServiceProvider::find(KIND, &name)?.name == LOCAL,
            None => model.is_some() && given(&config.url).is_none() && config.api_key.is_none(),
        };
        if !is_local {
            return Ok(Service::new(KIND, config, chat)?.map(|it| Self(Runner::Server(it.into()))));
        }
        let name = model.as_deref().unwrap_or(LOCAL_MODEL).trim();
        let timeout = config.timeout_seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
        Ok(Some(Self(Runner::InProcess {
            model: whisper(name, model_cache)?.into(),
            tariff: Tariff::free(KIND, name.to_owned()),
            timeout: timeout.unwrap_or(LOCAL_TIMEOUT),
        })))
    }

    pub fn tariff(&self) -> &Tariff {
        match &self.0 {
            Runner::InProcess { tariff, .. } => tariff,
            Runner::Server(service) => &service.tariff,
        }
    }

    /// Whether no sound leaves this process.
    pub fn is_in_process(&self) -> bool {
        matches!(self.0, Runner::InProcess { .. })
    }

    /// Loads the model, or sends a second of silence, which tries the key and the model's name.
    pub(super) async fn check(&self) -> Result<(), ServiceError> {
        if let Runner::InProcess { model, .. } = &self.0 {
            let loaded = model.transcribe(Vec::new(), String::new()).await;
            return loaded.map(drop).map_err(ServiceError::unbilled);
        }
        let silence = Sound { samples: vec![0.0; SPEECH_RATE as usize], rate: SPEECH_RATE };
        self.transcribe(silence, &[]).await.map(drop)
    }

    /// `names` tells the model how to spell those that may be said.
    pub async fn transcribe(&self, sound: Sound, names: &[&str]) -> ServiceResult<String> {
        let (sound, hint) = (sound.at_rate(SPEECH_RATE), names.join(", "));
        let Served { value, cost } = match &self.0 {
            Runner::Server(service) => on_server(service, sound, &hint).await?,
            Runner::InProcess { model, timeout, .. } => {
                let late = phrase!("voice-local-slow", seconds = timeout.as_secs());
                let words = model.transcribe(sound.samples, hint);
                let words = tokio::time::timeout(*timeout, words).await.unwrap_or(Err(late));
                Served {
                    value: with_names(&words.map_err(ServiceError::unbilled)?, names),
                    cost: None,
                }
            }
        };
        let words = text::one_line(&value.replace(char::is_control, " "));
        Ok(Served { value: text::excerpt(&words, MAX_CHARS), cost })
    }
}

/// Every server reads WAV, and it is then sent exactly the length that was reserved for.
async fn on_server(service: &Service, sound: Sound, names: &str) -> ServiceResult<String> {
    let is_whisper_cpp = service.provider.name == WHISPER_CPP;
    // Left to itself, it takes everything for English.
    let language = if is_whisper_cpp { "auto" } else { "" };
    let fields = [
        ("model", service.model.as_str()),
        ("prompt", names),
        ("language", language),
        ("response_format", "json"),
    ];
    let fields = fields.into_iter().filter(|(_, value)| !value.is_empty());
    let form = fields.fold(Form::default(), |form, (name, value)| form.text(name, value));
    let form = form.file("file", "speech.wav", "audio/wav", &sound.to_wav());
    drop(sound);
    let route = if is_whisper_cpp { "inference" } else { "audio/transcriptions" };
    let answer = service.json(&service.post_form(route, form).await?)?;
    let words = answer["text"].as_str().ok_or_else(|| service.nonsense())?;
    let cost = answer["usage"]["cost"].as_f64().filter(|dollars| (0.0..=1e3).contains(dollars));
    Ok(Served { value: words.to_owned(), cost: cost.map(Money::from_dollars) })
}
