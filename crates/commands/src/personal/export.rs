//! `/personal export`: all that is held about the caller, as a file.

use std::io::Write;

use serde_json::json;
use tabane_domain::{Failure, Locale, Note, UserId};
use tabane_schedule::Reminder;

use super::forget::{is_theirs_to_see, messages_of};
use crate::prelude::*;

/// The largest export that is sent uncompressed: below the 10 MiB that Discord takes.
const PLAIN_EXPORT_BYTES: usize = 8 << 20;

command! {
    "personal export", Anyone, Personal, Export {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Export::command()]
}

impl Run for Export {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let user = cx.caller.account.id;
        let data = cx.store().personal_data(user).await?;
        let messages = messages_of(cx, None, |_| true).await?;
        let (memories, unseen): (Vec<_>, Vec<_>) =
            data.memories.iter().partition(|it| is_theirs_to_see(cx, it));
        let mut notes = cx.store().notes_of_person(user).await?;
        notes.retain(|note| note.sources.iter().any(|it| it.author == user));
        let (notes, shared): (Vec<_>, Vec<_>) = notes.iter().partition(|it| is_wholly_of(it, user));
        let (characters, visit) =
            (cx.store().characters_of(user).await?, cx.store().visit_of(user).await?);
        let choices = cx.store().privacy_choices([user], &[]).await?;
        let (schedules, reminders): (Vec<_>, Vec<_>) =
            cx.store().reminders_of(user).await?.into_iter().partition(|it| it.is_schedule);
        let timed = |it: &Reminder| {
            let repeat = it.repeat.as_ref().map(|repeat| repeat.phrase().text(Locale::English));
            json!({"id": it.id, "server": it.server, "channel": it.channel, "text": it.text, "set_at": it.set_at, "due": it.due, "repeat": repeat})
        };
        let (zone, ratings) =
            (cx.store().agenda(cx.server(), user).await?.zone, cx.store().ratings_by(user).await?);
        let export = json!({
            "format": "tabane-personal-export",
            "version": 1,
            "exported_at": cx.now(),
            "user": user,
            "hidden": choices.is_hidden(user),
            "allows_initiative": choices.allows_initiative(user),
            "timezone": zone.as_ref().map(|zone| zone.name()),
            "reminders": reminders.iter().map(timed).collect::<Vec<_>>(),
            "schedules": schedules.iter().map(timed).collect::<Vec<_>>(),
            "ratings": ratings.iter().map(|(reply, emoji)| json!({"message": reply, "emoji": emoji})).collect::<Vec<_>>(),
            "profiles": data.profiles.iter().map(|(server, it)| json!({
                "server": server, "name": it.account.name, "handle": it.account.handle, "nickname": it.nickname, "aliases": it.aliases,
            })).collect::<Vec<_>>(),
            "memories": memories.iter().map(|it| json!({
                "id": it.id, "text": it.text, "about_you": it.about == Some(user), "learned": it.is_learned(), "reach": it.reach,
                "written_at": it.written_at, "character": it.character,
            })).collect::<Vec<_>>(),
            "characters": characters.iter().map(|(server, it)| json!({
                "server": server, "channel": it.channel, "name": it.name, "description": it.description, "played": it.is_played,
            })).collect::<Vec<_>>(),
            "visit": visit.map(|it| json!({"server": it.host, "renewed_at": it.renewed_at})),
            "notes": notes.iter().map(|it| json!({
                "id": it.id, "text": it.text, "cues": it.cues, "kind": it.kind, "about_you": it.concerns(user), "channel": it.channel,
                "sources": it.sources.iter().map(|source| source.message).collect::<Vec<_>>(),
            })).collect::<Vec<_>>(),
            "conditioning": data.conditioning.iter().map(|(server, action, reason, times)| json!({
                "server": server, "action": action, "reason": reason, "times": times,
            })).collect::<Vec<_>>(),
            "messages": messages.iter().map(|it| json!({
                "id": it.id, "channel": it.channel, "sent_at": it.id.sent_at(), "text": it.said(),
            })).collect::<Vec<_>>(),
        });
        let file = export_file(serde_json::to_vec_pretty(&export).map_err(Failure::fault)?)
            .map_err(Failure::fault)?;
        let done = phrase!("export-done", messages = messages.len(), memories = memories.len());
        let lines = [done]
            .into_iter()
            .chain((!unseen.is_empty()).then(|| phrase!("export-unseen", count = unseen.len())))
            .chain((!notes.is_empty()).then(|| phrase!("export-notes", count = notes.len())))
            .chain(
                (!shared.is_empty()).then(|| phrase!("export-notes-shared", count = shared.len())),
            );
        Ok(Reply::Answer(Answer { file: Some(file), ..cx.answer_lines(lines) }))
    }
}

/// Whether a note can hold nobody else's words: not from a source, from a note that it replaced, or
/// from a correction. Others' words may be in a channel that is closed to the caller by now.
fn is_wholly_of(note: &Note, user: UserId) -> bool {
    note.citations().all(|it| it.author == user)
        && note.tellers.iter().all(|it| it.author.id == user)
}

fn export_file(json: Vec<u8>) -> std::io::Result<File> {
    if json.len() <= PLAIN_EXPORT_BYTES {
        return Ok(File { name: "my-data.json".to_owned(), bytes: json.into() });
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(&json)?;
    Ok(File { name: "my-data.json.gz".to_owned(), bytes: packed.finish()?.into() })
}
