//! Provider, address, key and model.

use std::sync::Arc;

use secrecy::ExposeSecret;
use tabane_domain::{Phrase, phrase, refuse, text};
use tabane_llm::{Model, ModelError, Models, Provider, providers};
use tabane_terminal::Style;

use super::dialogue::{Dialogue, numbered};
use crate::settings::values::Verbatim;
use crate::settings::{Change, ModelSettings, Settings};
use crate::wiring::model_config;

/// The most models that are shown. A longer list is searched instead.
const LISTED_MODELS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Provider,
    Address,
    Key,
    Listing,
    Name,
    Trial,
    Done,
}

struct Choice<'a> {
    dialogue: &'a Dialogue,
    settings: &'a Settings,
    provider: &'static Provider,
    draft: ModelSettings,
    listed: Vec<String>,
    /// The key was just typed, so a refusal is worth asking for it again at once.
    is_key_new: bool,
}

/// `is_saved` tells whether the settings file already describes the model in use.
pub async fn choose(
    dialogue: &Dialogue,
    settings: &Settings,
    is_saved: bool,
) -> Result<(Arc<Model>, Vec<Change>), Phrase> {
    let draft = settings.model.clone();
    let implied = draft.url.as_ref().map_or("openrouter", |_| "openai-compatible");
    let provider = draft.provider.map_or_else(|| Provider::find(implied), Ok)?;
    let mut choice =
        Choice { dialogue, settings, provider, draft, listed: Vec::new(), is_key_new: false };
    let mut step = Step::Provider;
    while step != Step::Done {
        step = match step {
            Step::Provider => choice.provider().await?,
            Step::Address => choice.address().await?,
            Step::Key => choice.key().await?,
            Step::Listing => choice.listing().await?,
            Step::Name => choice.name().await?,
            Step::Trial | Step::Done => choice.trial().await?,
        };
    }
    let (before, after) = (written(&settings.model), written(&choice.draft));
    let is_wanted = |change: &&Change| !before.contains(change) || (!is_saved && before != after);
    let mut changes: Vec<_> = after.iter().filter(is_wanted).cloned().collect();
    if settings.model.headers.is_some() && choice.draft.headers.is_none() {
        changes.push(("headers", None));
    }
    let ModelSettings { context_tokens, prices, vision, .. } = &choice.draft;
    let is_described = context_tokens.is_some() || prices.is_some() || vision.is_some();
    if is_described && settings.model.model != choice.draft.model {
        dialogue.screen.say(Style::Warning, &phrase!("setup-model-leftovers"));
    }
    Ok((choice.model()?, changes))
}

impl Choice<'_> {
    fn model(&self) -> Result<Arc<Model>, Phrase> {
        let config = model_config("", &self.draft);
        let models = Models::new(config, Vec::new(), None, self.settings.model_cache())?;
        Ok(models.get(None).clone())
    }

    async fn provider(&mut self) -> Result<Step, Phrase> {
        let locale = self.dialogue.screen.locale();
        self.dialogue.tell(&phrase!("setup-provider-help"));
        self.dialogue.list(providers().iter().map(|each| {
            match each.is_local && !each.is_starter() {
                true => phrase!("setup-provider-local", label = each.label()).text(locale),
                false => each.label().text(locale),
            }
        }));
        let number = providers().iter().take_while(|it| it.name != self.provider.name).count() + 1;
        let read = |typed: &str| {
            let chosen = numbered(typed, providers()).or(Provider::find(typed).ok());
            chosen.ok_or(phrase!("setup-pick-a-number", last = providers().len()))
        };
        let chosen =
            self.dialogue.ask(&phrase!("setup-provider"), &number.to_string(), read).await?;
        if chosen.name != self.provider.name {
            (self.draft.url, self.draft.api_key, self.draft.model) = (None, None, None);
            self.draft.headers = None;
        }
        (self.provider, self.draft.provider) = (chosen, Some(chosen));
        Ok(match chosen {
            _ if chosen.is_starter() => {
                self.dialogue.tell(&phrase!("setup-starter"));
                Step::Done
            }
            _ if chosen.needs_key && self.draft.url.is_none() => Step::Key,
            _ => Step::Address,
        })
    }

    async fn address(&mut self) -> Result<Step, Phrase> {
        let current = self.draft.url.as_deref().or(self.provider.default_url).unwrap_or_default();
        let read = |typed: &str| {
            if typed.is_empty() {
                refuse!("setup-address-needed");
            }
            let draft = ModelSettings { url: Some(typed.into()), ..self.draft.clone() };
            let config = model_config("", &draft);
            Models::new(config, Vec::new(), None, self.settings.model_cache())?;
            Ok(typed.to_owned())
        };
        let url = self.dialogue.ask(&phrase!("setup-address"), current, read).await?;
        if url != current {
            // The key and the headers were meant for the old address.
            (self.draft.url, self.draft.api_key, self.draft.headers) = (Some(url), None, None);
        }
        Ok(if self.provider.is_local { Step::Listing } else { Step::Key })
    }

    async fn key(&mut self) -> Result<Step, Phrase> {
        let otherwise = match (&self.draft.api_key, self.provider.key_url) {
            (Some(_), _) => Some(phrase!("setup-enter-keeps")),
            (None, Some(url)) => {
                self.dialogue.tell(&phrase!("setup-key-help", url = url));
                None
            }
            (None, None) => Some(phrase!("setup-enter-for-none")),
        };
        let typed = self.dialogue.secret(&phrase!("setup-key"), otherwise).await?;
        self.is_key_new = typed.is_some();
        self.draft.api_key = typed.or(self.draft.api_key.take());
        Ok(Step::Listing)
    }

    async fn listing(&mut self) -> Result<Step, Phrase> {
        self.dialogue.screen.status(&phrase!("setup-trying").text(self.dialogue.screen.locale()));
        self.listed.clear();
        match self.model()?.list().await {
            Ok(listed) => self.listed = listed,
            Err(error) => return self.mend(error, Step::Listing, Step::Name).await,
        }
        Ok(Step::Name)
    }

    async fn name(&mut self) -> Result<Step, Phrase> {
        let is_offered =
            |name: &&str| self.listed.is_empty() || self.listed.iter().any(|it| it == name);
        let only = self.listed.first().filter(|_| self.listed.len() == 1).map(String::as_str);
        let suggested = self.provider.suggested_model.filter(is_offered);
        let current = self.draft.model.as_ref().map(|name| name.0.as_str());
        let default = current.or(suggested).or(only).unwrap_or_default();
        if let Some(name) = suggested {
            self.dialogue.tell(&phrase!("setup-model-suggested", model = name));
        }
        let mut shown: Vec<_> = self.listed.iter().collect();
        let name = loop {
            if shown.len() > LISTED_MODELS {
                self.dialogue.tell(&phrase!("setup-model-search", count = shown.len()));
                shown.clear();
            }
            self.dialogue.list(shown.iter().map(|name| name.to_string()));
            let read = |typed: &str| match numbered(typed, &shown) {
                _ if typed.is_empty() => refuse!("setup-model-needed"),
                Some(name) => Ok(name.to_string()),
                None => Ok(typed.to_owned()),
            };
            let typed = self.dialogue.ask(&phrase!("setup-model"), default, read).await?;
            let words = text::key(&typed);
            let has_words =
                |name: &&String| words.split(' ').all(|it| text::fold(name).contains(it));
            shown = self.listed.iter().filter(has_words).collect();
            match shown.iter().find(|name| text::fold(name) == words) {
                Some(name) => break name.to_string(),
                // An alias is not always listed, and the trial will tell.
                None if shown.is_empty() || typed == default => break typed,
                None => {}
            }
        };
        self.draft.model = Some(Verbatim(name));
        Ok(Step::Trial)
    }

    async fn trial(&mut self) -> Result<Step, Phrase> {
        self.dialogue.screen.status(&phrase!("setup-trying").text(self.dialogue.screen.locale()));
        let model = self.model()?;
        if let Err(error) = model.check().await {
            return self.mend(error, Step::Trial, Step::Done).await;
        }
        self.dialogue.screen.say(Style::Good, &phrase!("setup-model-works", model = model.id()));
        Ok(Step::Done)
    }

    /// Some providers serve models that they do not list, so such a name may be kept.
    async fn unlisted(&mut self) -> Result<Step, Phrase> {
        self.dialogue.screen.say(Style::Warning, &phrase!("setup-model-unknown"));
        let choices = [
            (Step::Name, phrase!("setup-change-answers")),
            (Step::Done, phrase!("setup-keep-anyway")),
        ];
        let step = self.dialogue.choose(&choices).await?;
        if step == Step::Name {
            self.draft.model = None;
        }
        Ok(step)
    }

    /// Says what went wrong at `failed`, and where to go on from.
    async fn mend(&mut self, error: ModelError, failed: Step, next: Step) -> Result<Step, Phrase> {
        let (problem, again) = match &error {
            ModelError::NoKey { .. } => (phrase!("setup-key-needed"), None),
            ModelError::BadKey if self.draft.api_key.is_none() => {
                (phrase!("setup-key-needed"), Some(Step::Key).filter(|_| self.provider.is_local))
            }
            ModelError::BadKey => {
                (phrase!("setup-key-refused"), self.is_key_new.then_some(Step::Key))
            }
            ModelError::UnknownModel { .. } => return self.unlisted().await,
            ModelError::Retired { .. } => (error.phrase(), Some(Step::Name)),
            ModelError::Unreachable { origin, cause } => {
                (phrase!("setup-unreachable", origin = origin, cause = cause), None)
            }
            _ => (error.phrase(), None),
        };
        self.dialogue.screen.say(Style::Bad, &problem);
        if again == Some(Step::Name) {
            self.draft.model = None;
        }
        if let Some(step) = again {
            return Ok(step);
        }
        let choices = [
            (Step::Provider, phrase!("setup-change-answers")),
            (failed, phrase!("setup-try-again")),
            (next, phrase!("setup-keep-anyway")),
        ];
        self.dialogue.choose(&choices).await
    }
}

fn written(model: &ModelSettings) -> [Change; 4] {
    [
        ("provider", model.provider.map(|provider| provider.name.to_owned())),
        ("url", model.url.clone()),
        ("model", model.model.as_ref().map(|name| name.0.clone())),
        ("api_key", model.api_key.as_ref().map(|key| key.expose_secret().to_owned())),
    ]
}
