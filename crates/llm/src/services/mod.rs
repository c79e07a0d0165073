//! Outside services other than chat and embeddings, with a file for each kind.
//!
//! A kind's client wraps a [`Service`], which holds the address and the key, and has a [`Tariff`],
//! by which the engine meters it. No request is ever sent twice, since each may be billed.

mod image;
mod provider;
mod respelling;
mod search;
mod service;
mod speech;
mod tariff;
mod transcription;

use std::path::Path;
use std::time::Duration;

use tabane_domain::{Capability, Named, Phrase, named_enum};

use crate::ModelConfig;

pub use image::{Drawing, Painter, Shape};
pub use provider::ServiceProvider;
pub use search::{SearchQuery, SearchResult, WebSearch};
pub use service::{Served, Service, ServiceConfig, ServiceError, ServiceResult};
pub use speech::{Recording, Synthesizer, Voice};
pub use tariff::Tariff;
pub use transcription::Transcriber;

named_enum! {
    /// Its name begins the names of its settings.
    ServiceKind {
        Search = "search",
        Image = "image",
        Transcription = "transcription",
        Speech = "speech",
    }
}

/// What holds for every provider of a kind.
struct Terms {
    at_once: usize,
    /// How long a call may take, unless the operator says otherwise.
    timeout: Duration,
    max_answer_bytes: usize,
    /// In US dollars for each unit. It is meant to be too high.
    cautious_price: f64,
}

impl ServiceKind {
    pub fn gate(self) -> Capability {
        match self {
            Self::Search => Capability::WebSearch,
            Self::Image => Capability::ImageGeneration,
            Self::Transcription => Capability::Transcription,
            Self::Speech => Capability::VoiceMessages,
        }
    }

    /// In the order in which to offer them.
    pub fn providers(self) -> &'static [ServiceProvider] {
        match self {
            Self::Search => search::PROVIDERS,
            Self::Image => image::PROVIDERS,
            Self::Transcription => transcription::PROVIDERS,
            Self::Speech => speech::PROVIDERS,
        }
    }

    fn terms(self) -> Terms {
        let (at_once, seconds, mebibytes, cautious_price) = match self {
            Self::Search => (8, 20, 4, 0.02),
            Self::Image => (4, 180, 32, 0.2),
            Self::Transcription => (4, 120, 4, 0.02),
            Self::Speech => (4, 60, 32, 0.2),
        };
        let timeout = Duration::from_secs(seconds);
        Terms { at_once, timeout, max_answer_bytes: mebibytes << 20, cautious_price }
    }

    pub fn label(self) -> Phrase {
        Phrase::new(format!("service-label-{}", self.name()))
    }

    /// What its price is for.
    pub fn unit(self) -> Phrase {
        Phrase::new(format!("service-unit-{}", self.name()))
    }

    /// How its settings begin as variables: `TABANE_SEARCH`.
    pub fn settings(self) -> String {
        format!("TABANE_{}", self.name().to_uppercase())
    }
}

/// The services that the operator has set up.
#[derive(Default)]
pub struct OutsideServices {
    pub search: Option<WebSearch>,
    pub image: Option<Painter>,
    pub transcription: Option<Transcriber>,
    pub speech: Option<Synthesizer>,
}

impl OutsideServices {
    /// Checks one kind's settings, without the network. Blank ones leave it unset.
    pub fn set_up(
        &mut self,
        kind: ServiceKind,
        config: &ServiceConfig,
        chat: &ModelConfig,
        model_cache: &Path,
    ) -> Result<(), Phrase> {
        let service = || Service::new(kind, config, chat);
        match kind {
            ServiceKind::Search => self.search = service()?.map(WebSearch),
            ServiceKind::Image => self.image = service()?.map(Painter),
            ServiceKind::Transcription => {
                self.transcription = Transcriber::new(config, chat, model_cache)?
            }
            ServiceKind::Speech => self.speech = Synthesizer::new(config, chat)?,
        }
        Ok(())
    }

    /// `None` for a kind that is not set up.
    pub fn tariff(&self, kind: ServiceKind) -> Option<&Tariff> {
        match kind {
            ServiceKind::Search => self.search.as_ref().map(WebSearch::tariff),
            ServiceKind::Image => self.image.as_ref().map(Painter::tariff),
            ServiceKind::Transcription => self.transcription.as_ref().map(Transcriber::tariff),
            ServiceKind::Speech => self.speech.as_ref().map(Synthesizer::tariff),
        }
    }

    /// Tries a service as cheaply as it allows. One that is not set up passes.
    pub async fn check(&self, kind: ServiceKind) -> Result<(), ServiceError> {
        match kind {
            ServiceKind::Search if let Some(search) = &self.search => search.check().await,
            ServiceKind::Image if let Some(painter) = &self.image => painter.check().await,
            ServiceKind::Transcription if let Some(it) = &self.transcription => it.check().await,
            ServiceKind::Speech if let Some(it) = &self.speech => it.check().await,
            _ => Ok(()),
        }
    }

    /// Whether this gate is that of a service which is not set up.
    pub fn lacks(&self, gate: Capability) -> bool {
        ServiceKind::ALL.iter().any(|&kind| kind.gate() == gate && self.tariff(kind).is_none())
    }
}
