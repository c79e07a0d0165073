//! A page of a playground's conversation, as the lines that the browser shows.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::{Failure, Message, MessageId, Phrase, Speaker, phrase};
use tabane_engine::{
    Button, Caller, ChannelContext, ComponentToken, Engine, Entry, ReplyButton, TranscriptPage,
};

use crate::chat::list;
use crate::visit::Visit;
use crate::{App, Refusal, commands, files};

pub const NEWEST: MessageId = MessageId(i64::MAX);

#[derive(Deserialize)]
pub struct Earlier {
    before: MessageId,
}

pub async fn earlier(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(Earlier { before }): Query<Earlier>,
) -> Result<Json<Value>, Refusal> {
    page(&app.engine, &visit, before).await.map(Json).map_err(|failure| visit.refusal(failure))
}

/// `messages`, `has_older` and `is_busy`.
pub async fn page(engine: &Engine, visit: &Visit, before: MessageId) -> Result<Value, Failure> {
    let playground = visit.playground.as_ref().ok_or(phrase!("web-not-a-playground"))?;
    let (store, Caller { at, locale, .. }) = (engine.store(), &visit.caller);
    // A turn that begins or ends during the reading must not pass for one that broke off.
    let running_before = engine.channels().running_turn(*at).await?;
    let TranscriptPage { entries, has_older } = playground.transcript(*at, before).await?;
    let running_after = engine.channels().running_turn(*at).await?;
    let running: Vec<_> = running_before.iter().chain(&running_after).map(|it| it.0).collect();

    let here = engine.context(*at).await?;
    let posts = store.posts(at.channel, &Vec::from_iter(entries.keys().copied())).await?;
    let latest_speech = store.latest_speech(at.channel, NEWEST).await?.map(|it| it.id);
    let refreshed_at = here.records.state.refreshed_at(at.channel);
    let mut lines = Vec::new();
    for (&id, entry) in &entries {
        let turn = posts.iter().find(|post| post.id == id).and_then(|post| post.turn);
        let is_running = turn.is_some_and(|turn| running.contains(&turn));
        let button = |label: Phrase, path, option: Option<&'static str>| {
            let token = ComponentToken::of(path, option.map(|name| (name, id.to_string())))?;
            Some(commands::button(&Button {
                label: label.text(*locale),
                is_dangerous: false,
                token,
            }))
        };
        let mut line = json!({
            "id": id, "kind": "notice", "name": "", "text": "", "files": [], "buttons": [], "turn": turn,
        });
        match entry {
            Entry::Refresh => {
                line["kind"] = "refresh".into();
                line["text"] = phrase!("web-refreshed").text(*locale).into();
                line["undo"] =
                    button(phrase!("button-undo"), "tool refresh undo", Some("moment")).into();
            }
            Entry::Notice(notice) => {
                line["text"] = notice.text_in(*locale).into();
                line["files"] = list(&notice.attachments, files::describe);
                let is_last = before == NEWEST && entries.keys().next_back() == Some(&id);
                let has_spoken =
                    posts.iter().any(|it| it.turn == turn && it.speaker.persona().is_some());
                if is_last && turn.is_some() && !has_spoken && running.is_empty() {
                    line["retry"] = button(phrase!("button-retry"), "tool retry", None).into();
                }
            }
            Entry::Recent(message) | Entry::Earlier(message) => {
                describe(&mut line, &here, message);
                if message.is_unfinished {
                    line["unfinished"] = if is_running { "writing" } else { "broken" }.into();
                }
                if let Some(turn) = turn.filter(|_| message.persona().is_some() && !is_running) {
                    line["edit"] =
                        button(phrase!("web-edit-reply"), "Edit reply", Some("message")).into();
                    line["delete"] =
                        button(phrase!("web-delete-reply"), "Delete reply", Some("message")).into();
                    if latest_speech == Some(id) && id > refreshed_at {
                        let buttons = ReplyButton::under(store, at.channel, turn, *locale).await?;
                        line["buttons"] = list(&buttons, commands::button);
                    }
                }
            }
        }
        if let Entry::Recent(message) = entry {
            let viewer = visit.caller.account.id;
            line["reactions"] = list(
                &message.reactions,
                |it| json!({"emoji": it.emoji, "count": it.count, "is_own": it.by.contains(&viewer)}),
            );
        }
        lines.push(line);
    }
    Ok(json!({"messages": lines, "has_older": has_older, "is_busy": !running.is_empty()}))
}

fn describe(line: &mut Value, here: &ChannelContext, message: &Message) {
    let persona = message.persona().and_then(|id| here.records.setup.persona(id));
    let kind = match message.speaker {
        Speaker::Persona(_) | Speaker::Ours => "persona",
        Speaker::Notice | Speaker::Event | Speaker::Roll | Speaker::PersonaRoll(_) => "notice",
        _ => "person",
    };
    let face = persona.and_then(|persona| {
        let sprite = persona.sprites.iter().find(|it| Some(&it.name) == message.sprite.as_ref());
        sprite.map(|it| &it.image).or(persona.avatar.as_ref())
    });
    line["kind"] = kind.into();
    line["name"] = json!(persona.map_or(&message.author.name, |persona| &persona.name));
    line["face"] = json!(face);
    line["text"] = json!(message.text);
    line["files"] = list(&message.attachments, files::describe);
}
