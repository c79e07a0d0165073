//! The results of checks, a line each, as `run` and `doctor` print them and the page shows them.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use tabane_domain::{Cap, Money, Phrase, Prices, phrase};
use tabane_llm::{Embedder, Model, ModelError, Models};
use tabane_terminal::{Screen, Style};

use crate::settings::General;
use crate::wiring::policy;

/// What is sent for notes, and to which model. Nobody asks for those requests, so each start says.
pub fn notes_disclosure(models: &Models) -> Phrase {
    match (models.for_notes(), models.get(None)) {
        (Some(model), _) => phrase!("check-notes-model", model = model.name()),
        (None, default) if default.is_starter() => phrase!("check-notes-none"),
        (None, default) => phrase!("check-notes-reply-model", model = default.name()),
    }
}

/// A model's failure, which says so if it is the one chosen for notes.
pub fn model_failure(models: &Models, model: &Arc<Model>, error: &ModelError) -> Phrase {
    let (name, problem) = (model.name(), error.phrase());
    match models.for_notes().is_some_and(|notes| Arc::ptr_eq(notes, model)) {
        true => phrase!("check-notes-model-failed", model = name, problem = problem),
        false => phrase!("check-model-failed", model = name, problem = problem),
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Fine,
    Warning,
    Problem,
}

/// The default one prints nothing.
#[derive(Clone, Default)]
pub struct Report {
    screen: Option<Arc<Screen>>,
    lines: Arc<Mutex<Vec<(Level, Phrase)>>>,
}

impl Report {
    pub fn on(screen: Arc<Screen>) -> Self {
        Self { screen: Some(screen), ..Self::default() }
    }

    fn line(&self, level: Level, phrase: &Phrase) {
        self.lines.lock().push((level, phrase.clone()));
        let Some(screen) = &self.screen else { return };
        let (style, mark) = match level {
            Level::Fine => (Style::Good, "✓"),
            Level::Warning => (Style::Warning, "!"),
            Level::Problem => (Style::Bad, "✗"),
        };
        screen.marked(style, mark, &phrase.text(screen.locale()));
    }

    pub fn lines(&self) -> Vec<(Level, Phrase)> {
        self.lines.lock().clone()
    }

    pub fn fine(&self, phrase: &Phrase) {
        self.line(Level::Fine, phrase);
    }

    /// Reports something that the bot can run with.
    pub fn warning(&self, phrase: &Phrase) {
        self.line(Level::Warning, phrase);
    }

    pub fn problem(&self, phrase: &Phrase) {
        self.line(Level::Problem, phrase);
    }

    /// The value, or else `None` with the problem reported.
    pub fn accept<T>(&self, outcome: Result<T, Phrase>) -> Option<T> {
        outcome.inspect_err(|problem| self.problem(problem)).ok()
    }

    pub fn problems(&self) -> Vec<Phrase> {
        let problems = self.lines().into_iter().filter(|(level, _)| *level == Level::Problem);
        problems.map(|(_, problem)| problem).collect()
    }

    /// A model that passed its check, and whether anything limits what it costs.
    pub async fn working_model(&self, model: &Model, general: &General) {
        let facts = model.info().await;
        let name = model.name();
        self.fine(&phrase!("check-model-ready", model = name, context = facts.context_tokens));
        if facts.is_deprecated {
            self.warning(&phrase!("check-model-deprecated", model = name));
        }
        self.budget(model, general).await;
    }

    /// A model that the provider does not list, but may serve all the same.
    pub async fn unlisted_model(&self, model: &Model, failure: &Phrase, general: &General) {
        self.warning(failure);
        self.budget(model, general).await;
    }

    /// States the embedding model's price, if it is only assumed.
    pub fn embedding_price(&self, embedder: Option<&Embedder>) {
        if let Some((model, price)) = embedder.and_then(|it| Some((it.name(), it.assumed_price()?)))
        {
            let price = Money::from_dollars(price);
            self.warning(&phrase!("check-embedding-price-assumed", model = model, price = price));
        }
    }

    async fn budget(&self, model: &Model, general: &General) {
        let (facts, name) = (model.info().await, model.name());
        facts.price_warning(name).iter().for_each(|warning| self.warning(warning));
        match (facts.prices, general.monthly_budget) {
            (None, None) => self.warning(&phrase!("check-price-unknown", model = name)),
            (None, Some(Cap::Money(budget))) => {
                self.warning(&phrase!("check-budget-unkept", model = name, budget = budget));
            }
            (Some(prices), _) if prices == Prices::default() => {}
            _ => {
                let (budget, share) = (policy(general).budget(), policy(general).daily_share());
                self.fine(&phrase!("check-budget", budget = budget, share = share));
            }
        }
    }
}
