//! What a tool's handler is given, and the small steps that many handlers share.

use serde_json::{Map, Value};

use super::Effects;
use crate::domain::{Account, Failure, Locale, Message, text};
use crate::engine::Plan;
use crate::engine::turn::Turn;
use crate::store::{Tx, Undo};

/// One call.
pub(super) struct Use<'a> {
    pub turn: &'a Turn<'a>,
    pub plan: &'a Plan,
    pub effects: &'a mut Effects,
    pub arguments: Map<String, Value>,
}

/// What the model did wrong, in words that let it do better.
pub(super) struct Mistake(pub String);

pub(super) type Outcome = Result<String, Mistake>;

impl From<&str> for Mistake {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<Failure> for Mistake {
    fn from(failure: Failure) -> Self {
        Self(failure.into_phrase().text(Locale::English))
    }
}

impl Use<'_> {
    /// `None` if absent or blank. Models send numbers for texts, and texts for numbers.
    pub fn text(&self, name: &str) -> Option<String> {
        let given = match self.arguments.get(name)? {
            Value::String(given) => text::clean(given),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(given).filter(|given| !given.is_empty())
    }

    pub fn required(&self, name: &str, most_chars: usize) -> Result<String, Mistake> {
        match self.text(name) {
            None => Err(Mistake(format!("`{name}` is required, as a string."))),
            Some(given) if given.chars().count() > most_chars => Err(Mistake(format!(
                "`{name}` can have {most_chars} characters at most. Shorten it."
            ))),
            Some(given) => Ok(given),
        }
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>, Mistake> {
        let read =
            |given: String| given.trim_matches(['[', ']', '#']).parse::<f64>().map(|it| it as i64);
        self.text(name)
            .map(read)
            .transpose()
            .map_err(|_| Mistake(format!("`{name}` must be a whole number.")))
    }

    pub fn participants(&self) -> impl Iterator<Item = &Account> + Clone {
        self.plan.scene.participants.iter().map(|participant| &participant.person.account)
    }

    /// Refuses if someone in the prompt has hidden or erased their words since it was gathered,
    /// which the model might otherwise save anew.
    pub async fn write(&self) -> Result<Tx, Mistake> {
        let seen: Vec<_> = self.plan.scene.messages().collect();
        let mut tx = self.turn.engine.store().write().await?;
        let withheld = tx.withheld(&seen).await?;
        let is_own = |it: &Message| self.plan.is_private && it.author.id == self.turn.ask.asker.id;
        if seen
            .iter()
            .any(|it| withheld.is_removed(it) || withheld.is_hidden(it.author.id) && !is_own(it))
        {
            return Err(
                "Someone has just withdrawn their words, so nothing can be saved this turn.".into(),
            );
        }
        Ok(tx)
    }

    /// Commits a tool's write together with the way to take it back.
    pub async fn commit(&self, mut tx: Tx, undo: Undo) -> Result<(), Mistake> {
        let at = self.turn.site.at();
        tx.note_undo((at.server, at.channel), self.turn.id, &undo).await?;
        if self.turn.cancel.is_cancelled() {
            return Err("Cancelled.".into());
        }
        Ok(tx.commit().await?)
    }
}

/// By handle, or else by a name that only one of them has.
pub(super) fn find_person<'a>(
    given: &str,
    among: impl Iterator<Item = &'a Account> + Clone,
) -> Result<&'a Account, Mistake> {
    let given = text::key(given);
    let given = given.rsplit('@').next().unwrap_or_default().trim_end_matches([')', '>']);
    let by_handle =
        among.clone().find(|it| text::key(&it.handle) == given || it.id.to_string() == given);
    let by_name: Vec<_> = among.clone().filter(|it| text::key(&it.name) == given).collect();
    by_handle.or(by_name.first().copied().filter(|_| by_name.len() == 1)).ok_or_else(|| {
        let handles: Vec<_> = among.map(|account| format!("@{}", account.handle)).collect();
        Mistake(format!("That is nobody's handle here. Choose from: {}.", handles.join(", ")))
    })
}
