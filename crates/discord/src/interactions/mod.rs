//! Commands, buttons, forms and autocomplete.

mod exchange;
mod forms;
mod input;
mod late;
mod pages;
pub(crate) mod registration;

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabane_commands::{Answer, Dispatcher, Reply, Values};
use tabane_domain::{Locale, Phrase, phrase};
use tabane_engine::{Caller, Engine, Event};

use crate::delivery::payload;
use crate::front::Discord;
use crate::gateway::relay;
use crate::rest::RestError;
use exchange::{Callback, Exchange};
use forms::Forms;
use input::{Interaction, Request};
use late::LateAnswers;

/// How long a command may take before its answer is deferred. Discord waits three seconds for a
/// first answer, the way there and back included.
const TIMEOUT: Duration = Duration::from_millis(1_500);
const SUGGESTION_TIMEOUT: Duration = Duration::from_millis(2_200);

pub struct Interactions {
    discord: Arc<Discord>,
    engine: Engine,
    dispatcher: Dispatcher,
    invite_url: String,
    forms: Forms,
    late: LateAnswers,
}

impl Interactions {
    pub fn new(discord: Arc<Discord>, engine: Engine, invite_url: String) -> Arc<Self> {
        Arc::new(Self {
            discord,
            dispatcher: Dispatcher::new(engine.clone()),
            engine,
            invite_url,
            forms: Forms::default(),
            late: LateAnswers::default(),
        })
    }

    /// Reads an interaction, and gives the work of answering it.
    pub fn accept(self: &Arc<Self>, json: &str) -> Option<impl Future<Output = ()> + use<>> {
        let interaction: Interaction = serde_json::from_str(json)
            .inspect_err(|error| {
                tracing::warn!(column = error.column(), "a command could not be read")
            })
            .ok()?;
        if !self.discord.is_first_delivery(interaction.id) {
            return None;
        }
        let caller = self.caller(&interaction)?;
        let interactions = Arc::clone(self);
        Some(async move {
            if let Err(error) = interactions.answer(interaction, &caller).await {
                tracing::warn!(channel = caller.at.channel.0, %error, "a command's answer was lost");
            }
        })
    }

    fn caller(&self, interaction: &Interaction) -> Option<Caller> {
        let (cache, member) = (&self.discord.cache, interaction.member.as_ref());
        let at = relay::channel_ref(interaction.guild_id, interaction.channel_id()?);
        let locale = Locale::from_tag(&interaction.locale);
        if interaction.guild_id.is_none() && cache.open_dm(at.channel) {
            self.engine.notify(Event::Available(at.server));
        }
        // What an interaction tells of a thread is all there is to know; of a channel, it is not.
        interaction
            .channels()
            .filter(|it| it.is_thread())
            .for_each(|it| cache.learn(at.server, it));
        self.discord.sent.observe(interaction.id);
        let account = cache.account(at.server, interaction.user()?, member);
        if let Some(member) = member {
            cache.note_roles(at.server, account.id, member);
        }
        Some(Caller {
            account,
            at,
            is_manager: interaction.is_by_manager(),
            locale,
            moment: interaction.id,
        })
    }

    async fn answer(&self, interaction: Interaction, caller: &Caller) -> Result<(), RestError> {
        let Some(request) = interaction.request(&self.discord.cache, caller.at.server) else {
            return Ok(());
        };
        let exchange = Arc::new(Exchange::new(Arc::clone(&self.discord), &interaction, caller));
        let is_here = self.discord.cache.server(caller.at.server).is_some();
        if !matches!(request, Request::Suggest { .. }) {
            let exchange = Arc::clone(&exchange);
            // The deferral has a task of its own, which a busy command cannot keep waiting.
            tokio::spawn(async move {
                tokio::time::sleep(TIMEOUT).await;
                exchange.defer().await
            });
            // A failed look-up is ignored: the engine refuses a channel that stays unknown.
            let _ = self.discord.look_up(caller.at).await;
        }
        if exchange.is_under_reply() {
            // The press may delete the very message that it was on.
            exchange.defer().await?;
        }
        let reply = match &request {
            Request::Suggest { path, focused, values } => {
                return self.suggest(&exchange, caller, path, focused, values).await;
            }
            _ if !is_here => {
                failure(&phrase!("discord-not-here", url = &self.invite_url), caller.locale)
            }
            Request::Run { path, values } => {
                self.dispatcher.run(caller, path, values.clone(), &*exchange).await
            }
            Request::Resume { token, values } => {
                match self.forms.reopen(token, caller.locale).or(self.late.reopen(token, caller)) {
                    Some(reply) => reply,
                    None => self.dispatcher.resume(caller, token, values.clone(), &*exchange).await,
                }
            }
        };
        match reply {
            Reply::Answer(answer) => exchange.answer_or_offer(answer, caller, &self.late).await,
            Reply::Announced => exchange.conclude().await,
            Reply::Form(form) => {
                if let Some(answer) = forms::as_file(&form, request.path(), caller.locale) {
                    return exchange.answer(answer).await;
                }
                if exchange.open_form(forms::modal(&form)).await? {
                    return Ok(());
                }
                exchange.answer(self.forms.offer(form, caller.locale)).await
            }
        }
    }

    async fn suggest(
        &self,
        exchange: &Exchange,
        caller: &Caller,
        path: &str,
        focused: &str,
        values: &Values,
    ) -> Result<(), RestError> {
        let asked = self.dispatcher.suggest(caller, path, focused, values);
        let suggestions = tokio::time::timeout(SUGGESTION_TIMEOUT, asked).await.unwrap_or_default();
        // A suggestion that Discord would refuse is left out, or the whole list would be refused.
        let choices = suggestions.iter().filter_map(|it| {
            let name = payload::fitted(&it.label, 100);
            let is_accepted = !name.is_empty() && (1..=100).contains(&payload::length(&it.value));
            is_accepted.then(|| json!({"name": name, "value": it.value}))
        });
        let choices = json!({"choices": Vec::from_iter(choices.take(25))});
        exchange.call_back(Callback::Suggestions, choices, None).await.map(drop)
    }
}

fn failure(reason: &Phrase, locale: Locale) -> Reply {
    Reply::Answer(Answer { text: reason.text(locale), failed: true, ..Answer::default() })
}
