//! Asks for provider, address, key and model.

use std::sync::Arc;

use tabane_domain::{Phrase, phrase, refuse, text};
use tabane_llm::{Model, ModelError, Provider, providers};
use tabane_terminal::Style;

use super::dialogue::{Dialogue, numbered};
use crate::settings::values::Verbatim;
use crate::settings::{Change, Settings};
use crate::setup::model::{Draft, label};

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
    draft: Draft<'a>,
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
    let draft = Draft::of(settings)?;
    let mut choice = Choice { dialogue, draft, listed: Vec::new(), is_key_new: false };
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
    let draft = choice.draft;
    draft.leftovers().iter().for_each(|warning| dialogue.screen.say(Style::Warning, warning));
    Ok((draft.model()?, draft.changes(is_saved)))
}

impl Choice<'_> {
    async fn provider(&mut self) -> Result<Step, Phrase> {
        let locale = self.dialogue.screen.locale();
        self.dialogue.tell(&phrase!("setup-provider-help"));
        self.dialogue.list(providers().iter().map(|each| label(each).text(locale)));
        let current = self.draft.provider.name;
        let number = providers().iter().take_while(|it| it.name != current).count() + 1;
        let read = |typed: &str| {
            let chosen = numbered(typed, providers()).or(Provider::find(typed).ok());
            chosen.ok_or(phrase!("setup-pick-a-number", last = providers().len()))
        };
        let chosen =
            self.dialogue.ask(&phrase!("setup-provider"), &number.to_string(), read).await?;
        self.draft.set_provider(chosen);
        if chosen.is_starter() {
            self.dialogue.tell(&phrase!("setup-starter"));
            return Ok(Step::Done);
        }
        Ok(if self.draft.asks_address() { Step::Address } else { Step::Key })
    }

    async fn address(&mut self) -> Result<Step, Phrase> {
        let (label, draft) = (phrase!("setup-address"), &self.draft);
        self.draft = self.dialogue.ask(&label, draft.address(), |typed| draft.at(typed)).await?;
        Ok(if self.draft.provider.is_local { Step::Listing } else { Step::Key })
    }

    async fn key(&mut self) -> Result<Step, Phrase> {
        let otherwise = match (&self.draft.values.api_key, self.draft.provider.key_url) {
            (Some(_), _) => Some(phrase!("setup-enter-keeps")),
            (None, Some(url)) => {
                self.dialogue.tell(&phrase!("setup-key-help", url = url));
                None
            }
            (None, None) => Some(phrase!("setup-enter-for-none")),
        };
        let typed = self.dialogue.secret(&phrase!("setup-key"), otherwise).await?;
        self.is_key_new = typed.is_some();
        self.draft.values.api_key = typed.or(self.draft.values.api_key.take());
        Ok(Step::Listing)
    }

    async fn listing(&mut self) -> Result<Step, Phrase> {
        self.dialogue.trying();
        self.listed.clear();
        match self.draft.model()?.list().await {
            Ok(listed) => self.listed = listed,
            Err(error) => return self.mend(error, Step::Listing, Step::Name).await,
        }
        Ok(Step::Name)
    }

    async fn name(&mut self) -> Result<Step, Phrase> {
        let default = &self.draft.usual_name(&self.listed);
        if let Some(name) = self.draft.suggested(&self.listed) {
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
                None if shown.is_empty() || typed == *default => break typed,
                None => {}
            }
        };
        self.draft.values.model = Some(Verbatim(name));
        Ok(Step::Trial)
    }

    async fn trial(&mut self) -> Result<Step, Phrase> {
        self.dialogue.trying();
        let model = self.draft.model()?;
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
            self.draft.values.model = None;
        }
        Ok(step)
    }

    /// Says what went wrong at `failed`, and where to go on from.
    async fn mend(&mut self, error: ModelError, failed: Step, next: Step) -> Result<Step, Phrase> {
        let draft = &self.draft;
        let again = match &error {
            ModelError::BadKey if draft.values.api_key.is_none() => {
                draft.provider.is_local.then_some(Step::Key)
            }
            ModelError::BadKey => self.is_key_new.then_some(Step::Key),
            ModelError::UnknownModel { .. } => return self.unlisted().await,
            ModelError::Retired { .. } => Some(Step::Name),
            _ => None,
        };
        self.dialogue.screen.say(Style::Bad, &draft.problem(&error));
        if again == Some(Step::Name) {
            self.draft.values.model = None;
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
