//! The results of checks, a line each, as `run` and `doctor` print them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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

#[derive(Clone)]
pub struct Report {
    pub screen: Arc<Screen>,
    problems: Arc<AtomicUsize>,
}

impl Report {
    pub fn new(screen: Arc<Screen>) -> Self {
        Self { screen, problems: Arc::default() }
    }

    fn line(&self, style: Style, mark: &str, phrase: &Phrase) {
        self.screen.marked(style, mark, &phrase.text(self.screen.locale()));
    }

    pub fn fine(&self, phrase: &Phrase) {
        self.line(Style::Good, "✓", phrase);
    }

    /// Reports something that the bot can run with.
    pub fn warning(&self, phrase: &Phrase) {
        self.line(Style::Warning, "!", phrase);
    }

    pub fn problem(&self, phrase: &Phrase) {
        self.problems.fetch_add(1, Ordering::Relaxed);
        self.line(Style::Bad, "✗", phrase);
    }

    /// The value, or else `None` with the problem reported.
    pub fn accept<T>(&self, outcome: Result<T, Phrase>) -> Option<T> {
        outcome.inspect_err(|problem| self.problem(problem)).ok()
    }

    pub fn problems(&self) -> usize {
        self.problems.load(Ordering::Relaxed)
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
