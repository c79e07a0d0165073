//! Reading the note-taker's answer. Nothing in it is trusted: a note is kept only if every line,
//! name and id that it gives was in the request.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;
use tabane_domain::{
    Account, Citation, Message, Named, Note, NoteKind, Persona, Speaker, Teller, UserId, limits,
    names_character, text,
};

use super::{object_in, tidy};
use crate::Scene;
use crate::names::{handle, plain_name};
use crate::presets::Preset;
use crate::writer::Writer;

/// The most notes that are read from one answer.
const MAX_NOTES: usize = 80;
const MAX_CUES: usize = 12;
const CUE_CHARS: usize = 40;
const CHAPTER_CHARS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Empty if nothing happened.
    pub chapter: String,
    /// The store gives them their ids and `shown_from`.
    pub notes: Vec<Note>,
    /// How many notes were discarded as invalid.
    pub invalid: usize,
}

/// What is kept of an answer to the scene's request. `None` if it is no such answer at all.
pub fn read_notes(scene: &Scene, answer: &str) -> Option<Answer> {
    let (object, writer) = (object_in(answer)?, Writer::new(scene, &[]));
    let written = object["notes"].as_array()?.iter().take(MAX_NOTES);
    let mut answer =
        Answer { chapter: tidy(object["chapter"].as_str()?, CHAPTER_CHARS), ..Answer::default() };
    for written in written {
        let Some(note) = read_note(&writer, written) else {
            answer.invalid += 1;
            continue;
        };
        let is_repeat = |it: &Note| text::key(&it.text) == text::key(&note.text);
        if !answer.notes.iter().any(is_repeat) && note.may_be_kept(&scene.settings) {
            answer.notes.push(note);
        }
    }
    Some(answer)
}

fn read_note(writer: &Writer, written: &Value) -> Option<Note> {
    let scene = writer.scene;
    let text = tidy(written["text"].as_str()?, limits::TAKEN_NOTE_CHARS);
    let lines: BTreeSet<_> = written["sources"].as_array()?.iter().map(number).collect();
    let line =
        |number: Option<i64>| scene.history.get(usize::try_from(number?).ok()?.checked_sub(1)?);
    let sources: Vec<&Message> =
        lines.into_iter().map(|it| line(it).map(AsRef::as_ref)).collect::<Option<_>>()?;
    if sources.is_empty() || !text.contains(char::is_alphanumeric) {
        return None;
    }
    let replaced = match &written["replaces"] {
        id if is_nothing(id) => None,
        id => Some(&scene.notes.iter().find(|it| Some(it.item.id.0) == number(id))?.item),
    };
    let subject = match &written["about"] {
        name if is_nothing(name) => None,
        name => subject(writer, name.as_str()?, &sources)?,
    };
    let about = subject.filter(|_| !is_role_play(scene));

    let mut also_about = scene.roster.named_properly_in(&text, &scene.settings);
    let authors = sources.iter().filter(|it| it.speaker == Speaker::Member).map(|it| &it.author);
    let cited =
        authors.chain(sources.iter().flat_map(|it| &it.mentions)).filter(|it| is_named(&text, it));
    also_about.extend(cited.map(|account| account.id).chain(subject));
    also_about.sort_unstable();
    also_about.dedup();
    also_about.retain(|&user| Some(user) != about && user != scene.bot);
    let has_spoken = |user: &UserId| sources.iter().any(|it| it.person() == Some(*user));
    let is_hearsay = match about {
        Some(person) => !has_spoken(&person),
        // What a persona narrates of the players is their story, and no rumour.
        None => {
            !also_about.iter().all(has_spoken) && sources.iter().any(|it| it.persona().is_none())
        }
    };

    // What someone has said of themselves is theirs to change, though anyone can see a promise kept.
    let is_anothers = |old: &Note| {
        !old.is_hearsay
            && old.kind != NoteKind::Open
            && old.about.is_some_and(|it| !has_spoken(&it))
    };
    let may_change = replaced.filter(|old| !is_anothers(old));

    let mut tellers = Vec::new();
    for Message { author, speaker, .. } in &sources {
        let teller = Teller { author: author.clone(), speaker: *speaker };
        tellers.extend((!tellers.contains(&teller)).then_some(teller));
    }
    let cues = written["cues"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let kind = written["kind"].as_str().and_then(|kind| NoteKind::from_name(&text::key(kind)));
    let cite =
        |it: &&Message| Citation { message: it.id, channel: it.channel, author: it.author.id };
    let sources: Vec<_> = sources.iter().map(cite).collect();
    let inherited: BTreeSet<_> = replaced.into_iter().flat_map(Note::citations).copied().collect();
    let said_at = sources.last()?.message;
    Some(Note {
        id: Default::default(),
        channel: scene.channel.id,
        shown_from: Default::default(),
        text,
        cues: cues.take(MAX_CUES).map(|cue| tidy(cue, CUE_CHARS)).collect(),
        kind: kind.unwrap_or_default(),
        about,
        also_about,
        tellers,
        is_hearsay,
        sources,
        replaces: may_change.filter(|old| old.said_at() < said_at).map(|it| it.id),
        inherited: inherited.into_iter().collect(),
    })
}

/// Models that are asked in words write a null in several ways.
fn is_nothing(value: &Value) -> bool {
    value.is_null()
        || value.as_str().is_some_and(|it| matches!(&*text::key(it), "" | "null" | "none"))
}

/// A line's number or a note's id, also as `"12"`, `"[12]"` or `"#12"`.
fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| text::key(value.as_str()?).trim_matches(['#', '[', ']']).parse().ok())
}

fn is_named(text: &str, account: &Account) -> bool {
    text::find_name(&text::fold(text), &text::key(&plain_name(&account.name))).is_some()
}

/// The member whom a name stands for. `Some(None)` for a character, a persona, anyone else whom the
/// request speaks of, or a name that several share. `None` for a stranger.
fn subject(writer: &Writer, name: &str, sources: &[&Message]) -> Option<Option<UserId>> {
    let scene = writer.scene;
    let name = text::key(name);
    let is_called = |account: &&Account| {
        let saved = scene.roster.get(account.id).into_iter();
        let saved = saved.flat_map(|it| it.nickname.iter().chain(&it.aliases)).cloned();
        let given = [writer.names.person(account), plain_name(&account.name), handle(account)];
        // "Ren 🌸" is spoken of as "Ren".
        let plain = |it: &str| text::key(it.trim_matches(|c: char| !c.is_alphanumeric()));
        given
            .into_iter()
            .chain(saved)
            .any(|it| plain(&it) == plain(&name) && !plain(&it).is_empty())
    };
    let batch = || scene.history.iter().map(AsRef::as_ref);
    let members = |messages: Vec<&'_ Message>| -> BTreeSet<_> {
        let own = messages
            .into_iter()
            .filter(|it| matches!(it.speaker, Speaker::Member | Speaker::Event | Speaker::Roll));
        own.map(|it| &it.author).filter(is_called).map(|it| it.id).collect()
    };
    let is_character = |it: &Message| {
        let bare = name.split(" (@").next().unwrap_or_default();
        scene.characters().speaking_in(it).is_some_and(|character| {
            text::key(character) == bare || names_character(bare, character)
        })
    };
    let is_in_request = || {
        let said = batch().flat_map(|it: &Message| it.texts().chain([&*it.author.name]));
        let earlier = scene.notes.iter().map(|it| &*it.item.text);
        let story = scene.story.chapters.iter().map(|it| &*it.text);
        let personas = scene.personas.iter().map(|it| &*it.name);
        let mut all = said.chain(earlier).chain(story).chain(personas);
        all.any(|it| text::find_name(&text::fold(it), &name).is_some())
            || batch().any(|it| text::key(&writer.names.speaker(it)) == name || is_character(it))
    };
    if sources.iter().any(|it| is_character(it)) {
        return Some(None);
    }
    let mentioned = batch().flat_map(|it| &it.mentions).filter(is_called).map(|it| it.id);
    let known = || scene.roster.all().map(|it| &it.account).filter(is_called).map(|it| it.id);
    let mut found = [members(sources.to_vec()), members(batch().collect()), mentioned.collect()]
        .into_iter()
        .find(|found| !found.is_empty());
    if found.is_none() {
        found = is_in_request().then(|| known().collect());
    }
    found.map(|found| found.first().copied().filter(|&it| found.len() == 1 && it != scene.bot))
}

/// Whether a persona here is a narrator, before whom members speak as their characters.
fn is_role_play(scene: &Scene) -> bool {
    let prompts =
        [scene.channel_prompt.as_ref().map(|it| &it.text), scene.settings.system_prompt.as_ref()];
    let has_spoken =
        |it: &&Arc<Persona>| scene.history.iter().any(|said| said.persona() == Some(it.id));
    let own = scene.personas.iter().filter(has_spoken).map(|it| it.system_prompt.as_ref());
    prompts.into_iter().chain(own).flatten().any(|prompt| Preset::Narrator.opens(prompt))
}
