//! What tells the model which message to answer, and how. A small model carries on from whatever it
//! read last, so all of this precedes that message.

use tabane_domain::{
    Message, MessageId, Named, Persona, Phrase, TurnRole, named_enum, phrase, text,
};

use super::causes;
use super::history::{pictures, spoken};
use super::reactions::reactions;
use crate::draft::{Item, Tier, cut_to};
use crate::transcript::{QUOTE_CHARS, indented, inline, quotable};
use crate::writer::Writer;
use crate::{RECENT_MESSAGES, Scene, Source, markup, transcript};

/// What a model writes in order to say nothing.
pub(crate) const SILENCE: &str = "[silent]";
/// The longest message that Discord lets anyone send.
const QUOTED_CHARS: usize = 4_000;
const DRAFT_TOKENS: usize = 800;
const LINKED_TOKENS: usize = 1_000;
/// The most for a message that is in the history already.
const REPEATED_TOKENS: usize = 300;
const LAST_WORDS_CHARS: usize = 80;

pub(super) struct Cues {
    /// The message that `before` precedes. `None` unless the history ends on what is to be answered.
    pub first_answered: Option<MessageId>,
    pub before: Vec<Item>,
    /// What follows the whole history.
    pub after: Vec<Item>,
}

pub(super) fn note(writer: &Writer, source: Source, tier: Tier, phrase: Phrase) -> Item {
    said(source, tier, format!("[{}]", writer.say(phrase)))
}

fn said(source: Source, tier: Tier, text: String) -> Item {
    Item::new(source, tier, text).said_by(TurnRole::User).volatile()
}

pub(super) fn cues(writer: &Writer) -> Cues {
    let scene = writer.scene;
    let cue =
        |phrase| Item { stands_apart: true, ..note(writer, Source::Text, Tier::Never, phrase) };
    let mut items = reactions(writer);
    items.extend(answered(writer).into_iter().chain(linked(writer)).chain(retry(writer)));
    let caused = scene.cause.as_ref().map(|cause| causes::cue(writer, cause));
    if let Some((source, phrase)) = caused.clone().filter(|_| scene.trigger().is_none()) {
        items.push(Item { stands_apart: true, ..note(writer, source, Tier::Never, phrase) });
        return Cues { first_answered: None, before: Vec::new(), after: items };
    }
    let uncalled = caused.map(|(_, phrase)| phrase).or_else(|| {
        let silence =
            || phrase!("prompt-cue-uncalled", persona = &scene.persona.name, mark = SILENCE);
        scene.may_stay_silent.then(silence)
    });
    let go_on =
        broken_off(writer).map(|reply| phrase!("prompt-cue-continue", quote = last_words(&reply)));
    let giver = scene
        .handed_over_by
        .filter(|_| scene.trigger().is_none())
        .and_then(|id| writer.names.persona(id));
    let handed_over = giver
        .map(|name| phrase!("prompt-cue-handed-over", persona = &scene.persona.name, name = name));
    let go_on = go_on.or(handed_over);
    // A turn that no message asked for takes up the last, unless that is the persona's own.
    let last =
        scene.history.last().filter(|it| it.persona() != Some(scene.persona.id) && go_on.is_none());
    let Some(trigger) = scene.trigger().or(last) else {
        // Providers refuse a prompt that ends with the assistant's own turn.
        items.push(cue(go_on.unwrap_or(phrase!("prompt-cue-speak", name = &scene.persona.name))));
        return Cues { first_answered: None, before: Vec::new(), after: items };
    };
    let to_asker = |cue: Phrase| {
        cue.with("name", writer.names.speaker(trigger)).with("persona", &scene.persona.name)
    };
    let mut later = scene.history.iter().rev().take_while(|it| it.id != trigger.id);
    if !later.all(|it| it.person() == trigger.person()) {
        items.push(cue(uncalled.unwrap_or(to_asker(phrase!("prompt-cue-earlier")))));
        items.push(said(
            Source::Text,
            Tier::Never,
            cut_to(&spoken(writer, trigger).1, REPEATED_TOKENS),
        ));
        return Cues { first_answered: None, before: Vec::new(), after: items };
    }
    // The asker's own run of lines, from the first that this turn answers.
    let run = scene.history.iter().rev().take_while(|it| it.person() == trigger.person());
    let first = run.filter(|it| scene.triggers.contains(&it.id)).last().unwrap_or(trigger);
    let previous = scene.history.iter().rfind(|it| it.id < first.id);
    // After others' lines, a model would rather write the next of those. One cue cannot name several.
    let is_lost_in_talk = previous.is_some_and(|it| it.persona() != Some(scene.persona.id));
    let is_only_asker = scene.triggers.first().is_none_or(|&id| id == first.id);
    let answer = (is_lost_in_talk && is_only_asker).then(|| to_asker(phrase!("prompt-cue-answer")));
    items.extend(uncalled.or(answer).map(cue));
    Cues { first_answered: Some(first.id), before: items, after: Vec::new() }
}

/// The whole of the message that the turn's own replies to, unless the newest messages show it.
fn answered(writer: &Writer) -> Vec<Item> {
    let scene = writer.scene;
    let Some((reply, message)) = scene.replied_to() else { return Vec::new() };
    let mut recent = scene.history.iter().rev().take(RECENT_MESSAGES);
    let pictures: Vec<_> =
        pictures(writer, message).map(|it| it.worth(f64::MAX).volatile()).collect();
    let is_short = transcript::body(writer, message).chars().nth(QUOTE_CHARS).is_none();
    if recent.any(|it| it.id == message.id) || is_short && pictures.is_empty() {
        return Vec::new();
    }
    let (name, day) = (writer.names.speaker(reply), transcript::day_of(writer, message));
    let heading = writer.say(phrase!("prompt-answered", name = name, day = day.to_string()));
    let body = text::shorten(&transcript::body(writer, message), QUOTED_CHARS);
    let quoted = format!("[{heading}]\n{}: {}", writer.names.speaker(message), indented(&body));
    let quoted = said(Source::Answered(message.id), Tier::RecentHistory, quoted).worth(f64::MAX);
    [quoted].into_iter().chain(pictures).collect()
}

/// The messages that the asker has linked to. A model would make up one that it is told nothing of.
fn linked<'a>(writer: &'a Writer) -> impl Iterator<Item = Item> + 'a {
    writer.scene.links.iter().map(|link| {
        let id = link.id.to_string();
        let Some(message) = &link.message else {
            return note(
                writer,
                Source::Text,
                Tier::Documents,
                phrase!("prompt-link-closed", id = id),
            );
        };
        let channel = writer.scene.channel_names.get(&message.channel).map(|it| inline(it));
        let (channel, day) = (channel.unwrap_or_default(), transcript::day_of(writer, message));
        let heading =
            writer.say(phrase!("prompt-link", id = id, channel = channel, day = day.to_string()));
        let body = cut_to(&transcript::body(writer, message), writer.share(LINKED_TOKENS));
        let quoted =
            format!("[{heading}]\n | {}: {}", writer.names.speaker(message), indented(&body));
        said(Source::Linked(message.id), Tier::Documents, quoted).worth(f64::MAX)
    })
}

fn retry(writer: &Writer) -> impl Iterator<Item = Item> {
    let scene = writer.scene;
    let draft = scene.draft.as_ref().map(|draft| {
        let draft = indented(&markup::resolve(writer, &Message::default(), draft));
        let heading = writer.say(phrase!("prompt-draft"));
        said(
            Source::Text,
            Tier::Notes,
            format!("[{heading}]\n | {}", cut_to(&draft, writer.share(DRAFT_TOKENS))),
        )
    });
    let hint = scene.hint.as_ref().map(|hint| {
        let phrase =
            phrase!("prompt-hint", name = writer.names.person(&scene.asker), text = inline(hint));
        note(writer, Source::Text, Tier::Never, phrase)
    });
    draft.into_iter().chain(hint)
}

/// The persona's last messages in a row, if it is to go on from them.
pub(crate) fn broken_off(writer: &Writer) -> Option<String> {
    let scene = writer.scene;
    let is_own = |message: &Message| message.persona() == Some(scene.persona.id);
    let end = scene.history.iter().rposition(|it| scene.continues && is_own(it))?;
    let reply = scene.history[..=end].rsplit(|it| !is_own(it)).next()?;
    Some(reply.iter().map(|it| transcript::body(writer, it)).collect::<Vec<_>>().join("\n"))
}

fn last_words(reply: &str) -> String {
    // A code block that broke off was closed for posting.
    let line = quotable(&inline(reply.trim_end_matches(['`', '\n'])));
    let start = line.char_indices().rev().nth(LAST_WORDS_CHARS).map_or(0, |(at, _)| at);
    format!("{}{}", if start > 0 { "…" } else { "" }, &line[start..])
}

named_enum! {
    /// Why a model is asked a second time.
    Lapse {
        /// It wrote as someone else.
        Voice = "voice",
        UnparsedCall = "unparsed-call",
        /// It said that it would look something up, and then nothing.
        Promise = "promise",
    }
}

impl Lapse {
    pub(crate) fn phrase(self, persona: &Persona) -> Phrase {
        Phrase::new(format!("prompt-lapse.{}", self.name())).with("persona", &persona.name)
    }
}

/// The turn that asks a second time. It too ends on the message to be answered.
pub fn correction(scene: &Scene, lapse: Lapse) -> String {
    let writer = Writer::new(scene, &[]);
    let phrase = lapse.phrase(&scene.persona);
    let message = scene.trigger().map(|it| cut_to(&spoken(&writer, it).1, REPEATED_TOKENS));
    message
        .into_iter()
        .fold(format!("[{}]", writer.say(phrase)), |cue, message| cue + "\n" + &message)
}
