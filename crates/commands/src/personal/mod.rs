//! `/personal nickname` and `/personal privacy`: how someone is known, and whether at all.

mod characters;
mod erase;
mod export;
mod forget;
mod forget_noted;
mod timing;

use tabane_domain::{Capability, Person, text};
use tabane_store::Visibility;

use crate::Result;
use crate::prelude::*;

command! {
    "personal nickname", Anyone, Personal, Nickname {
        name: Option<String> = text(limits::NICKNAME_CHARS),
        aliases: Option<String> = text(limits::ALIASES * (limits::NICKNAME_CHARS + 2)),
    }
    "personal privacy", Anyone, Personal, Privacy { hidden: bool = flag() }
}

pub(crate) fn commands() -> Vec<Command> {
    [
        own_commands(),
        characters::commands(),
        timing::commands(),
        forget::commands(),
        export::commands(),
        erase::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn own_commands() -> Vec<Command> {
    vec![Nickname::command(), Privacy::command()]
}

impl Run for Nickname {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::Personalization)];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let person = cx.here.records.people.get(cx.caller.account.id).cloned().unwrap_or_default();
        Ok(Subject::of("aliases", person.aliases.join(", ")).with_any("name", person.nickname))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let account = cx.caller.account.clone();
        let before = cx.here.records.people.get(account.id).cloned().unwrap_or_default();
        if self.name.is_none() && self.aliases.is_none() {
            return Err(Halt::Ask(&["name", "aliases"]));
        }
        let nickname = self
            .name
            .map(|name| text::one_line(&name))
            .or(before.nickname)
            .filter(|it| !text::key(it).is_empty());
        let aliases = self.aliases.map_or(before.aliases, |typed| text::list(&typed));
        if aliases.len() > limits::ALIASES
            || aliases.iter().any(|it| it.chars().count() > limits::NICKNAME_CHARS)
        {
            refuse!("aliases-too-many", limit = limits::ALIASES, length = limits::NICKNAME_CHARS);
        }
        let lines = [
            Some(phrase!("nickname-set", name = nickname.as_ref().unwrap_or(&account.name))),
            (!aliases.is_empty()).then(|| phrase!("aliases-set", aliases = aliases.join(", "))),
            cx.gate_reminder(Capability::Personalization),
        ];
        let mut tx = cx.write().await?;
        tx.save_person(cx.server(), &Person { account, nickname, aliases }).await?;
        tx.commit().await?;
        cx.done_lines(lines)
    }
}

impl Run for Privacy {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let user = cx.caller.account.id;
        Ok(Subject::of("hidden", cx.store().privacy_choices([user], &[]).await?.is_hidden(user)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let user = cx.caller.account.id;
        let mut tx = cx.write().await?;
        let visibility = if self.hidden { Visibility::Hidden } else { Visibility::Visible };
        let servers = tx.set_visibility(user, visibility, cx.caller.moment).await?;
        cx.engine.turn_log().withdraw(&mut tx, user, &servers).await?;
        tx.commit().await?;
        cx.done(if self.hidden { phrase!("privacy-hidden") } else { phrase!("privacy-visible") })
    }
}
