//! The one way from a channel to a request: gather, assemble, encode.

use std::sync::Arc;

use super::commands::Caller;
use super::gather::{self, Question};
use super::rooms::Ask;
use super::{Engine, Result, Site};
use crate::domain::{ChannelMode, Layout, Message, ModelChoice, PersonaId, refuse, text};
use crate::llm::{Exchange, Facts, Model};
use crate::prompt::{self, Capacity, Report, Scene};

/// A turn that is ready to be sent, or to be looked at.
pub struct Plan {
    pub model: Arc<Model>,
    pub facts: Facts,
    pub scene: Scene,
    pub report: Arc<Report>,
    pub exchange: Exchange,
    /// Whether the model has reported usage, by which the token counts are corrected.
    pub is_calibrated: bool,
    /// The asker is hidden, so this holds what nobody else's turn may.
    pub is_private: bool,
}

/// Departures from what the server's settings would choose.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub model: Option<Arc<Model>>,
    pub layout: Option<Layout>,
    /// After an overflow, the most tokens that the prompt may have.
    pub most_tokens: Option<usize>,
}

impl Site {
    /// A channel's choice beats a persona's, which beats the server's.
    pub fn model_choice(&self, persona: PersonaId) -> Option<&ModelChoice> {
        let of_persona = || self.records.setup.persona(persona)?.model.as_ref();
        self.setting(|it| it.model.as_ref()).or_else(of_persona).or(self.settings().model.as_ref())
    }
}

impl Engine {
    pub fn layout(&self, site: &Site) -> Layout {
        site.settings().layout.unwrap_or(self.parts().policy.layout)
    }

    pub fn model_for(&self, site: &Site, persona: PersonaId) -> &Arc<Model> {
        self.parts().models.get(site.model_choice(persona).map(|choice| choice.name.as_str()))
    }

    pub(super) async fn plan(
        &self,
        site: &Site,
        ask: &Ask,
        window: Vec<Arc<Message>>,
        choices: &Choices,
    ) -> Result<Plan> {
        let model =
            choices.model.as_ref().unwrap_or_else(|| self.model_for(site, ask.persona)).clone();
        let facts = model.facts().await;
        let scale = self.0.calibration.scale(model.name(), site.server.id);
        let most_context = choices.most_tokens.map_or(usize::MAX, |most| most + facts.reply_tokens);
        let capacity = Capacity {
            context_tokens: facts.context_tokens.min(most_context),
            reply_tokens: facts.reply_tokens,
            scale: scale.unwrap_or(1.0),
        };
        // The starter model copies whatever follows the question, rather than answering it.
        let usual = if model.is_starter() { Layout::Classic } else { self.layout(site) };
        let layout = choices.layout.unwrap_or(usual);
        let question = Question { engine: self, site, ask, facts: &facts, layout };
        let (mut scene, is_private) = gather::scene(&question, window).await?;
        scene.capacity = capacity;
        scene.has_hourly_clock = model.is_starter();
        scene.temperature = site.model_choice(ask.persona).and_then(|choice| choice.temperature);
        let prompt = prompt::assemble(&scene).map_err(|too_large| too_large.phrase())?;
        let exchange = model.exchange(&prompt.request).await;
        let (report, is_calibrated) = (Arc::new(prompt.report), scale.is_some());
        Ok(Plan { model, facts, scene, report, exchange, is_calibrated, is_private })
    }

    /// What would be sent now: with `said`, as if the caller had just said it. Changes nothing.
    pub async fn preview(
        &self,
        caller: &Caller,
        persona: PersonaId,
        said: Option<&str>,
        layout: Option<Layout>,
    ) -> Result<Plan> {
        let mut window = self.window(caller.at).await?;
        let site = self.site(caller.at).await?;
        if site.mode(site.place.id) == ChannelMode::Off {
            refuse!("channel-is-off");
        }
        let mut ask = Ask::unprompted(persona, &caller.account);
        if let Some(said) = said {
            let id = window.last().map_or(caller.moment, |last| caller.moment.max(last.id.next()));
            let (channel, author, text) =
                (site.place.id, caller.account.clone(), text::clean(said));
            window.push(Arc::new(Message { id, channel, author, text, ..Message::default() }));
            ask.triggers.push(id);
        }
        self.plan(&site, &ask, window, &Choices { layout, ..Choices::default() }).await
    }
}
