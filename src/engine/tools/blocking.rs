//! A persona's own mutes and blocks, which always end by themselves.

use jiff::{SignedDuration, Timestamp};

use super::{Kind, Mistake, Outcome, Tool, Use, find_person, optional, required};
use crate::domain::{
    Account, BlockKind, Capability, Named, UserBlock, limits, phrase, text, tool_name,
};
use crate::store::Undo;

const USUAL_MINUTES: i64 = 10;
const MOST_MINUTES: i64 = 7 * 24 * 60;

pub(super) const BLOCK: Tool = Tool {
    name: tool_name::BLOCK_USER,
    description: "Stop answering someone abusive for a while. mute: they cannot call you; block: you do not see them either.",
    parameters: &[
        required("user", Kind::Text, "@handle"),
        optional("kind", Kind::Choice(BlockKind::NAMES), ""),
        optional("minutes", Kind::Integer, ""),
        optional("reason", Kind::Text, ""),
    ],
    gate: Some(Capability::UserBlocking),
    run: |call| Box::pin(block(call)),
};

pub(super) const UNBLOCK: Tool = Tool {
    name: tool_name::UNBLOCK_USER,
    description: "Lift your mute or block.",
    parameters: &[required("user", Kind::Text, "@handle")],
    gate: Some(Capability::UserBlocking),
    run: |call| Box::pin(unblock(call)),
};

async fn block(call: Use<'_>) -> Outcome {
    let (site, persona) = (call.turn.site, &call.plan.scene.persona);
    let person = find_person(&call.required("user", 100)?, call.participants())?.clone();
    let kind =
        call.text("kind").map_or(Some(BlockKind::Mute), |it| BlockKind::from_name(&text::key(&it)));
    let kind = kind.ok_or("`kind` must be mute or block.")?;
    let minutes = call.integer("minutes")?.unwrap_or(USUAL_MINUTES);
    if !(1..=MOST_MINUTES).contains(&minutes) {
        return Err(Mistake(format!("`minutes` must be from 1 to {MOST_MINUTES}.")));
    }
    if site.records.state.blocks.len() >= limits::USER_BLOCKS {
        return Err("This server's list of blocks is full.".into());
    }
    let block = UserBlock {
        user: person.id,
        persona: Some(persona.id),
        kind,
        until: Some(Timestamp::now() + SignedDuration::from_mins(minutes)),
        reason: call
            .text("reason")
            .filter(|_| !call.plan.is_private)
            .map(|it| text::excerpt(&it, limits::REASON_CHARS)),
        origin: Some(site.place.id),
    };
    change(&call, &person, Some(&block)).await?;
    call.effects.notices.push(phrase!(
        "turn-blocked",
        persona = &persona.name,
        name = person.name,
        minutes = minutes
    ));
    Ok(format!("Done, for {minutes} minutes."))
}

async fn unblock(call: Use<'_>) -> Outcome {
    let scene = &call.plan.scene;
    let blocked =
        scene.blocks.iter().filter_map(|block| scene.roster.get(block.user)).map(|it| &it.account);
    let person =
        find_person(&call.required("user", 100)?, blocked.chain(call.participants()))?.clone();
    change(&call, &person, None).await?;
    call.effects.notices.push(phrase!(
        "turn-unblocked",
        persona = &scene.persona.name,
        name = person.name
    ));
    Ok("Done.".to_owned())
}

async fn change(
    call: &Use<'_>,
    person: &Account,
    block: Option<&UserBlock>,
) -> Result<(), Mistake> {
    let persona = call.turn.ask.persona;
    // An earlier call of this turn may have changed the list.
    let site = call.turn.engine.site(call.turn.site.at()).await?;
    let held: Vec<_> =
        site.blocks(persona, Timestamp::now()).filter(|it| it.user == person.id).collect();
    if held.iter().any(|block| block.origin.is_none()) {
        return Err(
            "A manager has muted or blocked them, and only a manager can change that.".into()
        );
    }
    let before = held.first().copied().cloned();
    let mut tx = call.write().await?;
    match (block, &before) {
        (Some(block), _) => {
            tx.meet(site.server.id, &[person]).await?;
            tx.save_block(site.server.id, block).await?;
        }
        (None, Some(_)) => drop(tx.remove_blocks(site.server.id, person.id, Some(persona)).await?),
        (None, None) => return Err("You have not muted or blocked them.".into()),
    }
    call.commit(tx, Undo::RestoreBlock { user: person.id, persona, before }).await
}
