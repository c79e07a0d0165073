//! One service as the operator has set it up, and single, bounded requests to it.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use secrecy::SecretString;
use serde_json::Value;
use tabane_domain::{Money, Phrase, phrase, refuse};
use tabane_net::Form;
use url::Url;

use super::{ServiceKind, ServiceProvider, Tariff};
use crate::http::classify::ErrorBody;
use crate::http::endpoint::{Endpoint, JSON, read};
use crate::http::retry::Failed;
use crate::http::url::{is_public, parse, tidy};
use crate::{ModelConfig, ModelError};

/// One kind's settings. With none of the first four, it is not set up.
#[derive(Clone, Debug, Default)]
pub struct ServiceConfig {
    pub provider: Option<String>,
    pub url: Option<String>,
    pub api_key: Option<SecretString>,
    pub model: Option<String>,
    /// Only for speech.
    pub voice: Option<String>,
    /// In US dollars for each unit.
    pub price: Option<f64>,
    pub timeout_seconds: Option<f64>,
}

pub struct Served<T> {
    pub value: T,
    /// What the service says that it cost.
    pub cost: Option<Money>,
}

#[derive(Debug)]
pub struct ServiceError {
    pub problem: Phrase,
    /// The service may have begun its work. False for a request that was turned away.
    pub may_be_billed: bool,
    pub(super) cause: Option<Box<ModelError>>,
}

impl ServiceError {
    /// For an answer that came, and is of no use.
    pub fn billed(problem: Phrase) -> Self {
        Self { problem, may_be_billed: true, cause: None }
    }

    pub fn unbilled(problem: Phrase) -> Self {
        Self { problem, may_be_billed: false, cause: None }
    }
}

pub type ServiceResult<T> = Result<Served<T>, ServiceError>;

pub struct Service {
    pub provider: &'static ServiceProvider,
    /// Empty if there is none.
    pub model: String,
    pub tariff: Tariff,
    endpoint: Endpoint,
    timeout: Duration,
}

impl Service {
    /// `None` if nothing is set.
    pub fn new(
        kind: ServiceKind,
        config: &ServiceConfig,
        chat: &ModelConfig,
    ) -> Result<Option<Self>, Phrase> {
        let given = |value: &Option<String>| value.as_deref().map(tidy).filter(|it| !it.is_empty());
        let (settings, model) = (kind.settings(), given(&config.model));
        let address = |url: &str| {
            parse(url).map_err(|_| phrase!("service-bad-url", settings = kind.settings()))
        };
        let url = given(&config.url).as_deref().map(address).transpose()?;
        let provider = match (given(&config.provider), &url) {
            (Some(name), _) => Some(ServiceProvider::find(kind, &name)?),
            (None, Some(url)) => ServiceProvider::at(kind, url),
            (None, None) if model.is_none() && config.api_key.is_none() => return Ok(None),
            // It is not guessed: that could send the key to a company that did not issue it.
            (None, None) => None,
        };
        let provider = provider.ok_or_else(|| ServiceProvider::unknown(kind))?;
        let base = provider.base(match (url, provider.default_url) {
            (Some(url), _) => url,
            (None, Some(url)) => address(url)?,
            (None, None) => refuse!("service-no-url", settings = settings, name = provider.name),
        });
        let (key, mut headers) = match &config.api_key {
            None if is_chat_server(&base, chat) => (chat.api_key.clone(), chat.headers.clone()),
            key => (key.clone(), BTreeMap::new()),
        };
        let has_key = key.is_some() || !headers.is_empty();
        if let Some(url) = provider.key_url
            && (!has_key && provider.needs_key() && provider.is_home(&base))
        {
            refuse!("service-no-key", settings = settings, name = provider.brand, url = url);
        }
        let keyless = provider.keyless.filter(|_| !has_key);
        headers.extend(keyless.map(|(name, value)| (name.to_owned(), value.into())));
        if kind == ServiceKind::Search {
            headers.insert("accept".to_owned(), JSON.into());
        }

        let usual = provider.default_model.unwrap_or_default();
        let model = model.unwrap_or_else(|| usual.to_owned());
        let is_free = provider.is_local
            || keyless.is_some()
            || provider.key_url.is_none() && !is_public(&base);
        let known = if is_free { Some(0.0) } else { provider.price.filter(|_| model == usual) };
        let name = if model.is_empty() { provider.name } else { &model }.to_owned();
        let timeout = config.timeout_seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
        Ok(Some(Self {
            provider,
            model,
            tariff: Tariff::new(kind, name, config.price.or(known)),
            endpoint: Endpoint::of_service(base, key.as_ref(), provider.key_header, headers)?,
            timeout: timeout.unwrap_or(kind.terms().timeout),
        }))
    }

    /// `route` lies under the API's base, and may have a query that is already encoded.
    pub async fn get(&self, route: &str) -> Result<Bytes, ServiceError> {
        self.send(route, None).await
    }

    pub async fn post(
        &self,
        route: &str,
        media_type: &str,
        body: Bytes,
    ) -> Result<Bytes, ServiceError> {
        self.send(route, Some((media_type, &body))).await
    }

    pub async fn post_json(&self, route: &str, body: &Value) -> Result<Bytes, ServiceError> {
        self.post(route, JSON, body.to_string().into()).await
    }

    pub async fn post_form(&self, route: &str, form: Form) -> Result<Bytes, ServiceError> {
        let (media_type, body) = form.finish();
        self.post(route, &media_type, body.into()).await
    }

    async fn send(&self, route: &str, body: Option<(&str, &Bytes)>) -> Result<Bytes, ServiceError> {
        let exchange = async {
            let response = self.endpoint.call(route, body).await?;
            Ok(read(response, self.tariff.kind.terms().max_answer_bytes).await?)
        };
        let outcome = tokio::time::timeout(self.timeout, exchange).await;
        let outcome = outcome.unwrap_or_else(|_| Err(ModelError::silent(self.timeout).into()));
        outcome.map_err(|Failed { error, may_be_billed, .. }| ServiceError {
            problem: self.problem(&error),
            may_be_billed,
            cause: Some(error.into()),
        })
    }

    pub fn json(&self, answer: &[u8]) -> Result<Value, ServiceError> {
        let json = serde_json::from_slice(answer).ok().filter(Value::is_object);
        let json = json.ok_or_else(|| self.nonsense())?;
        if json["error"].is_string() || json["error"].is_object() {
            let (error, _) = ErrorBody::of_event(&json).judge(&self.endpoint);
            return Err(ServiceError::billed(self.problem(&error)));
        }
        Ok(json)
    }

    pub fn nonsense(&self) -> ServiceError {
        let kind = self.tariff.kind;
        let (service, settings) = (kind.label(), kind.settings());
        ServiceError::billed(phrase!("service-nonsense", service = service, settings = settings))
    }

    /// [`ModelError`]'s own remedies name the chat model's settings.
    fn problem(&self, error: &ModelError) -> Phrase {
        let kind = self.tariff.kind;
        let (service, settings) = (kind.label(), kind.settings());
        match error {
            ModelError::BadKey => {
                phrase!("service-bad-key", service = service, settings = settings)
            }
            ModelError::NoCredit => phrase!("service-no-credit", service = service),
            ModelError::RateLimited { .. } => phrase!("service-busy", service = service),
            ModelError::Refusal => phrase!("service-refusal", service = service),
            ModelError::Broken => phrase!("service-broken", service = service),
            ModelError::Endless => {
                let mebibytes = kind.terms().max_answer_bytes >> 20;
                phrase!("service-oversized", service = service, mebibytes = mebibytes)
            }
            ModelError::Silent { seconds } => {
                phrase!(
                    "service-silent",
                    service = service,
                    seconds = *seconds,
                    settings = settings
                )
            }
            ModelError::Unavailable { words } => {
                phrase!("service-unavailable", service = service, words = words)
            }
            ModelError::Forbidden { words }
            | ModelError::NotFound { words }
            | ModelError::Rejected { words }
            | ModelError::SamplerUnsupported { words }
            | ModelError::Redirected { to: words }
            | ModelError::Unreachable { cause: words, .. } => {
                phrase!("service-failed", service = service, words = words, settings = settings)
            }
            _ => phrase!("service-rejected", service = service, settings = settings),
        }
    }
}

/// The chat model's key and headers go nowhere but to the chat model's own server.
fn is_chat_server(base: &Url, chat: &ModelConfig) -> bool {
    let endpoint =
        chat.chosen_provider().and_then(|it| Endpoint::new(it, chat.url.as_deref(), None));
    endpoint.is_ok_and(|chat| chat.origin() == base.origin().ascii_serialization())
}
