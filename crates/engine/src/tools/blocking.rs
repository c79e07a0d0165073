//! A persona's own mutes and blocks, which always end by themselves.

use jiff::SignedDuration;
use tabane_domain::{
    Account, BlockKind, Capability, Named, UserBlock, limits, phrase, text, tool_name,
};
use tabane_store::Undo;

use super::context::{ToolContext, ToolError};
use super::{Kind, Outcome, Tool, find_person, optional, required};
use crate::context::ChannelContext;

const USUAL_MINUTES: i64 = 10;

pub(super) const BLOCK: Tool = Tool {
    name: tool_name::BLOCK_USER,
    description: "Ignore whoever you are answering for a while, if they are abusive. mute: they cannot call you; block: you do not see them either.",
    parameters: &[
        required("user", Kind::Text, "@handle"),
        optional("kind", Kind::Choice(BlockKind::NAMES), ""),
        optional("minutes", Kind::Integer, ""),
        optional("reason", Kind::Text, ""),
    ],
    gate: Some(Capability::UserBlocking),
    is_usable: has_members,
    brings_news: false,
    run: |cx| Box::pin(block(cx)),
};

pub(super) const UNBLOCK: Tool = Tool {
    name: tool_name::UNBLOCK_USER,
    description: "Lift your mute or block.",
    parameters: &[required("user", Kind::Text, "@handle")],
    gate: Some(Capability::UserBlocking),
    is_usable: has_members,
    brings_news: false,
    run: |cx| Box::pin(unblock(cx)),
};

/// In a DM, the terminal and the playground, everyone is a manager, whom no persona may block.
fn has_members(here: &ChannelContext) -> bool {
    !here.server.is_dm && !here.server.id.is_local()
}

async fn block(cx: ToolContext<'_>) -> Outcome {
    let (here, persona) = (cx.turn.here, &cx.turn.scene.persona);
    let person = find_person(&cx.required("user", 100)?, cx.participants())?.clone();
    let request = cx.turn.request;
    if person.id != request.asker.id || request.others().next().is_some() {
        // With several askers there is no telling on whose word the model acts.
        return Err("You can mute or block only the one person whom you are answering.".into());
    }
    if cx.is_manager(person.id) {
        return Err("You cannot mute or block a manager.".into());
    }
    let kind =
        cx.text("kind").map_or(Some(BlockKind::Mute), |it| BlockKind::from_name(&text::key(&it)));
    let kind = kind.ok_or("`kind` must be mute or block.")?;
    let minutes = cx.integer("minutes")?.unwrap_or(USUAL_MINUTES);
    if minutes < 1 {
        return Err("`minutes` must be at least 1.".into());
    }
    let minutes = minutes.min(here.settings().max_block_minutes.into());
    if here.records.state.blocks.len() >= limits::USER_BLOCKS {
        return Err("This server's list of blocks is full.".into());
    }
    let block = UserBlock {
        user: person.id,
        persona: Some(persona.id),
        kind,
        until: Some(cx.now() + SignedDuration::from_mins(minutes)),
        reason: cx
            .text("reason")
            .filter(|_| !cx.turn.is_private && !here.hides_past())
            .map(|it| text::excerpt(&it, limits::REASON_CHARS)),
        origin: Some(here.channel.id),
    };
    change(&cx, &person, Some(&block)).await?;
    cx.effects.notices.push(phrase!(
        "turn-blocked",
        persona = &persona.name,
        name = person.name,
        minutes = minutes
    ));
    Ok(format!("Done, for {minutes} minutes."))
}

async fn unblock(cx: ToolContext<'_>) -> Outcome {
    let scene = cx.turn.scene;
    let blocked = scene.blocks.iter().filter_map(|block| scene.roster.get(block.user));
    let person = find_person(&cx.required("user", 100)?, blocked.chain(cx.participants()))?.clone();
    change(&cx, &person, None).await?;
    cx.effects.notices.push(phrase!(
        "turn-unblocked",
        persona = &scene.persona.name,
        name = person.name
    ));
    Ok("Done.".to_owned())
}

async fn change(
    cx: &ToolContext<'_>,
    person: &Account,
    block: Option<&UserBlock>,
) -> Result<(), ToolError> {
    let persona = cx.turn.request.persona;
    // The blocks are read again, since an earlier call of this turn may have changed them.
    let here = cx.tools.directory.context(cx.turn.here.at()).await?;
    let held: Vec<_> = here.blocks(persona, cx.now()).filter(|it| it.user == person.id).collect();
    if held.iter().any(|block| block.origin.is_none()) {
        return Err(
            "A manager has muted or blocked them, and only a manager can change that.".into()
        );
    }
    let before = held.first().copied().cloned();
    let mut tx = cx.write().await?;
    match (block, &before) {
        (Some(block), _) => {
            tx.upsert_people(here.server.id, &[person]).await?;
            tx.save_block(here.server.id, block).await?;
        }
        (None, Some(_)) => drop(tx.remove_blocks(here.server.id, person.id, Some(persona)).await?),
        (None, None) => return Err("You have not muted or blocked them.".into()),
    }
    cx.commit(tx, Undo::RestoreBlock { user: person.id, persona, before }).await
}
