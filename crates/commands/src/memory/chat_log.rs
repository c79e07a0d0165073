//! `/memory history import file`: carries on a story from a SillyTavern chat log.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use tabane_cards::{ChatLog, Import, Said, all_of, short_names};
use tabane_domain::{Account, Capability, Message, PersonaId, Speaker, Upload, text};
use tabane_engine::{Backlog, Button, Intake, Progress};

use super::notes_update::UNASKED;
use crate::Result;
use crate::framework::import::{belongs_elsewhere, read, report};
use crate::prelude::*;

/// How long the answer waits for the story. A long one goes on being written afterwards.
const STORY_WAIT: Duration = Duration::from_secs(20);
/// What SillyTavern calls a user who has not chosen a name.
const NAMELESS: [&str; 3] = ["", "you", "user"];

/// `understudy` plays the characters that no persona is named after.
pub(super) async fn import(cx: &Cx<'_>, file: Upload, understudy: Option<PersonaId>) -> Outcome {
    let importer = cx.caller.account.id;
    if !cx.here.is_on() {
        refuse!("channel-is-off");
    }
    if cx.store().privacy_choices([importer], &[]).await?.is_hidden(importer) {
        refuse!("log-importer-hidden");
    }
    let ChatLog { lines, mut remarks } = match read(cx, file).await? {
        Import::ChatLog(log) => log,
        other => return Err(belongs_elsewhere(&other).into()),
    };
    if lines.is_empty() {
        return Ok(Reply::Answer(Answer {
            failed: true,
            ..report(cx, vec![phrase!("log-empty")], remarks)
        }));
    }
    let messages = cast(cx, lines, understudy);
    let strangers = messages.iter().filter(|it| it.speaker == Speaker::Webhook);
    let strangers: BTreeSet<_> = strangers.map(|it| &it.author.name).collect();
    if !strangers.is_empty() {
        let names: Vec<_> = strangers.into_iter().cloned().collect();
        remarks.push(phrase!("log-strangers", names = all_of(&names)));
    }

    let Intake { added, known, .. } = cx.engine.channels().import_log(cx.caller, messages).await?;
    remarks.extend((known > 0).then(|| phrase!("import-known", count = known)));
    remarks.push(phrase!("log-retention", days = cx.here.settings().retention_days));
    remarks.extend(cx.gate_reminder(Capability::Recall));
    let (story, button) = begin_story(cx).await?;
    let lines = [phrase!("log-done", count = added)].into_iter().chain(story).collect();
    Ok(Reply::Answer(Answer { buttons: Vec::from_iter(button), ..report(cx, lines, remarks) }))
}

/// Gives each line its speaker. All are the importer's, so that their privacy choices hold for all.
fn cast(cx: &Cx, lines: Vec<Said>, understudy: Option<PersonaId>) -> Vec<Message> {
    let personas = &cx.here.records.setup.personas;
    let mut by_name = HashMap::new();
    // A persona's own name beats another's trigger word.
    for persona in personas {
        let words = persona.triggers.iter().chain(&persona.nickname);
        by_name.extend(words.map(|word| (text::key(word), persona.id)));
    }
    by_name.extend(personas.iter().map(|persona| (text::key(&persona.name), persona.id)));
    let persona_for = |name: &str| {
        let names = [name.to_owned()].into_iter().chain(short_names(name, ""));
        let named = names.filter_map(|name| by_name.get(&text::key(&name)).copied()).next();
        named.or(understudy).or(name.is_empty().then_some(cx.here.settings().main_persona))
    };
    let message = |Said { name, is_user, text }| {
        let importer = &cx.caller.account;
        let key = text::key(&name);
        let (speaker, name) = match is_user {
            false => (persona_for(&name).map_or(Speaker::Webhook, Speaker::Persona), name),
            true if NAMELESS.contains(&key.as_str()) || key == text::key(&importer.name) => {
                (Speaker::Member, importer.name.clone())
            }
            true => (Speaker::Proxy, name),
        };
        Message {
            author: Account { name, ..importer.clone() },
            speaker,
            text,
            ..Message::default()
        }
    };
    lines.into_iter().map(message).collect()
}

/// Starts the note-taker on the log, or says why not.
async fn begin_story(cx: &Cx<'_>) -> Result<(Option<Phrase>, Option<Button>)> {
    let (here, note_taker) = (cx.engine.context(cx.here.at()).await?, cx.engine.note_taker());
    let Backlog { messages, cost } = match note_taker.backlog(&here).await {
        Ok(backlog) => backlog,
        Err(cause) => {
            return Ok((Some(phrase!("log-no-story", cause = cause.into_phrase())), None));
        }
    };
    if let Some(cost) = cost.filter(|&cost| cost > UNASKED) {
        let price = phrase!("notes-update-price", count = messages, cost = cost.to_string());
        let button = cx.button(phrase!("button-take-notes"), "memory notes update confirm", &[]);
        return Ok((Some(phrase!("log-story-price", price = price)), Some(button)));
    }
    if messages == 0 {
        return Ok((None, None));
    }
    note_taker.ask(&here).await?;
    let ending = async {
        loop {
            match note_taker.progress(&here).await {
                Ok(Progress::Working(_)) => {}
                Ok(Progress::Done) => break phrase!("log-story-done"),
                Ok(Progress::Stopped(cause)) => break phrase!("log-no-story", cause = cause),
                Err(cause) => break phrase!("log-no-story", cause = cause.into_phrase()),
            }
        }
    };
    let told = tokio::time::timeout(STORY_WAIT, ending).await;
    Ok((Some(told.unwrap_or_else(|_| phrase!("log-story-begun"))), None))
}
