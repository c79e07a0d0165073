//! What a tool's handler is given, and the small steps that many handlers share.

use jiff::Timestamp;
use serde_json::{Map, Value};
use tabane_domain::{Account, Failure, Locale, Message, Person, TurnId, UserId, text};
use tabane_llm::{Model, ServiceResult, Tariff};
use tabane_prompt::{Report, Scene, plain_name};
use tabane_store::{Store, Tx, Undo};
use tokio_util::sync::CancellationToken;

use super::{Effects, Tools};
use crate::calls::{Metered, Payer};
use crate::context::ChannelContext;
use crate::request::TurnRequest;

/// What a tool may know of the turn that called it.
#[derive(Clone, Copy)]
pub(crate) struct TurnView<'a> {
    pub id: TurnId,
    pub here: &'a ChannelContext,
    pub request: &'a TurnRequest,
    pub scene: &'a Scene,
    pub report: &'a Report,
    pub model: &'a Model,
    /// The asker is hidden.
    pub is_private: bool,
    pub cancel: &'a CancellationToken,
}

/// One call of a tool.
pub(super) struct ToolContext<'a> {
    pub tools: &'a Tools,
    pub turn: TurnView<'a>,
    pub effects: &'a mut Effects,
    pub arguments: Map<String, Value>,
}

/// What the model did wrong, in words that let it do better.
pub(crate) struct ToolError(pub String);

pub(crate) type Outcome = Result<String, ToolError>;

impl From<&str> for ToolError {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<Failure> for ToolError {
    fn from(failure: Failure) -> Self {
        Self(failure.into_phrase().text(Locale::English))
    }
}

impl ToolContext<'_> {
    pub fn store(&self) -> &Store {
        &self.tools.services.store
    }

    pub fn now(&self) -> Timestamp {
        self.tools.services.clock.now()
    }

    /// A text argument, or `None` if absent or blank. A number counts too, since models send those
    /// for texts.
    pub fn text(&self, name: &str) -> Option<String> {
        let given = match self.arguments.get(name)? {
            Value::String(given) => text::clean(given),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(given).filter(|given| !given.is_empty())
    }

    pub fn required(&self, name: &str, max_chars: usize) -> Result<String, ToolError> {
        match self.text(name) {
            None => Err(ToolError(format!("`{name}` is required, as a string."))),
            Some(given) if given.chars().count() > max_chars => Err(ToolError(format!(
                "`{name}` can have {max_chars} characters at most. Shorten it."
            ))),
            Some(given) => Ok(given),
        }
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>, ToolError> {
        let read =
            |given: String| given.trim_matches(['[', ']', '#']).parse::<f64>().map(|it| it as i64);
        self.text(name)
            .map(read)
            .transpose()
            .map_err(|_| ToolError(format!("`{name}` must be a whole number.")))
    }

    /// Models also send a flag as a text.
    pub fn flag(&self, name: &str) -> bool {
        self.arguments.get(name) == Some(&Value::Bool(true))
            || self.text(name).is_some_and(|it| text::key(&it) == "true")
    }

    pub fn participants(&self) -> impl Iterator<Item = &Person> + Clone {
        self.turn.scene.participants.iter().map(|participant| &participant.person)
    }

    /// The messages that the turn answers.
    pub fn triggers(&self) -> impl Iterator<Item = &Message> {
        let history = self.turn.scene.history.iter().map(AsRef::as_ref);
        history.filter(|it: &&Message| self.turn.request.triggers.contains(&it.id))
    }

    pub fn is_manager(&self, user: UserId) -> bool {
        let here = self.turn.here;
        here.server.is_dm || here.front().is_ok_and(|front| front.is_manager(here.at(), user))
    }

    /// Calls an outside service at the asker's cost.
    pub async fn use_service<T>(
        &mut self,
        tariff: &Tariff,
        units: f64,
        call: impl Future<Output = ServiceResult<T>>,
    ) -> Result<T, ToolError> {
        let TurnView { here, request, cancel, .. } = self.turn;
        let payer = Payer { here, user: here.payer_of(request) };
        let Metered { value, warnings } =
            self.tools.calls.use_service(payer, tariff, units, cancel, call).await?;
        self.effects.notices.extend(warnings);
        Ok(value?)
    }

    /// Begins a tool's write. Refuses if someone in the prompt has hidden or erased their words
    /// since it was gathered, which the model might otherwise save anew.
    pub async fn write(&self) -> Result<Tx, ToolError> {
        let seen: Vec<_> = self.turn.scene.messages().collect();
        let mut tx = self.store().write().await?;
        let choices = tx.privacy_choices(&seen).await?;
        let is_own =
            |it: &Message| self.turn.is_private && it.author.id == self.turn.request.asker.id;
        if seen
            .iter()
            .any(|it| choices.is_removed(it) || choices.is_hidden(it.author.id) && !is_own(it))
        {
            return Err(
                "Someone has just withdrawn their words, so nothing can be saved this turn.".into(),
            );
        }
        Ok(tx)
    }

    /// Commits a tool's write together with the way to take it back.
    pub async fn commit(&self, mut tx: Tx, undo: Undo) -> Result<(), ToolError> {
        let at = self.turn.here.at();
        tx.note_undo((at.server, at.channel), self.turn.id, &undo).await?;
        if self.turn.cancel.is_cancelled() {
            return Err("Cancelled.".into());
        }
        Ok(tx.commit().await?)
    }
}

/// Finds a person by handle, or else by a name, nickname or alias that only one of them has.
pub(crate) fn find_person<'a>(
    given: &str,
    among: impl Iterator<Item = &'a Person> + Clone,
) -> Result<&'a Account, ToolError> {
    let given = text::key(given);
    let handle = given.rsplit('@').next().unwrap_or_default().trim_end_matches([')', '>']);
    let mut accounts = among.clone().map(|person| &person.account);
    let by_handle =
        accounts.find(|it| text::key(&it.handle) == handle || it.id.to_string() == handle);
    // The model knows a name as the prompt writes it.
    let is_given = |name: &String| text::key(&plain_name(name)) == plain_name(&given);
    let mut named = among.clone().filter(|it| {
        [&it.account.name].into_iter().chain(&it.nickname).chain(&it.aliases).any(is_given)
    });
    let by_name = named.next().map(|person| &person.account);
    let by_name = by_name.filter(|first| named.all(|other| other.account.id == first.id));
    by_handle.or(by_name).ok_or_else(|| {
        let handles: Vec<_> = among.map(|it| format!("@{}", it.account.handle)).collect();
        ToolError(format!("That is nobody's handle here. Choose from: {}.", handles.join(", ")))
    })
}
