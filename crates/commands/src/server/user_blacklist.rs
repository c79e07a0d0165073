//! `/server user-blacklist`: mutes and blocks that a manager imposes, and how long a persona's
//! own may last.

use tabane_domain::{Account, BlockKind, Capability, UserBlock};

use crate::Result;
use crate::prelude::*;

command! {
    "server user-blacklist add", Manager, Local, Add {
        user: Account = user(),
        kind: Option<BlockKind> = choice::<BlockKind>(),
        persona: Option<String> = persona(),
    }
    "server user-blacklist remove", Manager, Local, Remove { user: Option<Account> = user() }
    "server user-blacklist limit", Manager, Home, Limit { minutes: u32 = integer(1, 7 * 24 * 60) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Add::command(), Remove::command(), Limit::command()]
}

impl Run for Add {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, kind) =
            (cx.persona_scope(self.persona.as_deref())?, self.kind.unwrap_or(BlockKind::Block));
        if cx.here.front().is_ok_and(|front| front.own_account().id == self.user.id) {
            refuse!("blacklist-own-account");
        }
        if cx.here.records.state.blocks.len() >= limits::USER_BLOCKS {
            refuse!("blacklist-full", limit = limits::USER_BLOCKS);
        }
        let block = UserBlock {
            user: self.user.id,
            persona,
            kind,
            until: None,
            reason: None,
            origin: None,
        };
        let mut tx = cx.write().await?;
        tx.upsert_people(cx.server(), &[&self.user]).await?;
        tx.save_block(cx.server(), &block).await?;
        let cleared = match kind {
            BlockKind::Block => tx.clear_summaries_of(cx.server(), self.user.id, persona).await?,
            BlockKind::Mute => 0,
        };
        if kind == BlockKind::Block {
            tx.clear_chapters_of(&[cx.server()], self.user.id).await?;
        }
        tx.commit().await?;
        let (name, personas) = (self.user.name, cx.scope_name(persona));
        cx.done_lines([
            Some(phrase!("blacklist-added", name = name, kind = kind.name(), personas = personas)),
            (cleared > 0).then(|| phrase!("blacklist-summaries-cleared", count = cleared)),
        ])
    }
}

impl Run for Limit {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("minutes", cx.here.settings().max_block_minutes))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.max_block_minutes = self.minutes).await?;
        let done = phrase!("blacklist-limit-set", minutes = self.minutes);
        cx.done_under(Capability::UserBlocking, done)
    }
}

impl Run for Remove {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let Some(user) = self.user else { return list(cx) };
        let mut tx = cx.write().await?;
        if tx.remove_blocks(cx.server(), user.id, None).await? == 0 {
            refuse!("blacklist-absent", name = user.name);
        }
        tx.commit().await?;
        cx.done(phrase!("blacklist-removed", name = user.name))
    }
}

fn list(cx: &Cx) -> Outcome {
    let now = cx.now();
    let blocks =
        cx.here.records.state.blocks.iter().filter(|it| it.until.is_none_or(|end| now < end));
    let lines = blocks.map(|block| {
        let person = cx.here.records.people.get(block.user).map(|person| &person.account);
        cx.say(phrase!(
            "blacklist-entry",
            name =
                person.map_or(block.user.to_string(), |it| format!("{} (@{})", it.name, it.handle)),
            kind = block.kind.name(),
            personas = cx.scope_name(block.persona),
            minutes = block.until.map_or(0, |end| end.duration_since(now).as_mins() + 1),
        ))
    });
    cx.list(phrase!("blacklist-heading"), lines, phrase!("blacklist-empty"))
}
