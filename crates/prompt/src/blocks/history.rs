//! The conversation, with the notes that sit inside it.

use tabane_domain::{Message, Picture, TurnRole, phrase};

use super::cues;
use crate::draft::{Block, Depth, Item, Step, Tier};
use crate::writer::{Position, Writer};
use crate::{BlockId, RECENT_MESSAGES, Source, transcript};

pub fn history(writer: &Writer) -> Block {
    let scene = writer.scene;
    let first_recent = scene.history.len().saturating_sub(RECENT_MESSAGES);
    let (trigger, cues::Cues { first_answered, mut before, after }) =
        (scene.trigger(), cues::cues(writer));
    let mut items = Vec::with_capacity(scene.history.len() + 4);
    let (mut previous, mut label) = (None, String::new());
    for (index, message) in scene.history.iter().enumerate() {
        label = new_label(writer, previous.replace(message.as_ref()), message).unwrap_or(label);
        let tier = match index {
            _ if trigger.is_some_and(|it| it.id == message.id) => Tier::Never,
            index if index < first_recent => Tier::OldHistory,
            _ => Tier::RecentHistory,
        };
        let is_answered = first_answered == Some(message.id);
        if is_answered {
            items.extend(before.drain(..).map(|cue| cue.under(&label)));
        }
        let (role, line) = spoken(writer, message);
        let item = Item::new(Source::Message(message.id), tier, line).said_by(role);
        items.push(item.worth(index as f64).under(&label).volatile_if(is_answered));
        if index >= first_recent {
            items.extend(pictures(writer, message).map(|it| it.worth(index as f64).under(&label)));
        }
    }
    items.extend(after.into_iter().chain(notes(writer).into_iter().flatten()));
    Block::new(BlockId::History, None, items)
}

/// The cue by which the persona goes on from a reply that broke off.
pub(crate) fn cue_to_go_on(writer: &Writer, history: &Block) -> Option<Item> {
    let last = history.items.iter().rfind(|item| item.depth.is_none());
    let goes_on = writer.scene.continues && writer.scene.trigger().is_none();
    last.filter(|item| goes_on && item.piece.source == Source::Text).cloned()
}

/// The cue that hands the turn back after a text that an author has put in the persona's mouth.
pub(crate) fn closing(writer: &Writer, history: &Block) -> Item {
    let phrase = phrase!("prompt-cue-closing", persona = &writer.scene.persona.name);
    cue_to_go_on(writer, history)
        .unwrap_or_else(|| cues::note(writer, Source::Text, Tier::Never, phrase))
}

/// The line above a message that opens a day, or that follows an hour or more of silence.
fn new_label(writer: &Writer, previous: Option<&Message>, message: &Message) -> Option<String> {
    let (day, sent_at) = (transcript::day_of(writer, message), message.id.sent_at());
    let hours = previous.map_or(0, |it| sent_at.duration_since(it.id.sent_at()).as_hours());
    if hours == 0 && previous.is_some_and(|it| transcript::day_of(writer, it) == day) {
        return None;
    }
    let date = format!("{day} ({})", transcript::weekday(writer, day));
    let time = writer.zone.to_datetime(sent_at).strftime("%H:%M");
    Some(match hours {
        0 => format!("[{date}]"),
        // Days are plain from the dates.
        48.. => format!("[{date} {time}]"),
        _ => format!("[{date} {time}, {}]", writer.say(phrase!("prompt-later", hours = hours))),
    })
}

pub(super) fn spoken(writer: &Writer, message: &Message) -> (TurnRole, String) {
    if message.persona() == Some(writer.scene.persona.id) {
        return (TurnRole::Assistant, transcript::own_words(writer, message));
    }
    let answered = message.reply_to.filter(|_| message.persona().is_none());
    let answered = answered.and_then(|id| writer.scene.answered.get(&id));
    (TurnRole::User, transcript::line(writer, message, answered.map(AsRef::as_ref)))
}

pub(super) fn pictures(writer: &Writer, message: &Message) -> impl Iterator<Item = Item> {
    let own = writer.scene.pictures.iter().filter(|(id, _)| *id == message.id);
    own.map(|(_, it)| picture(writer, message, it))
}

fn picture(writer: &Writer, message: &Message, picture: &Picture) -> Item {
    const PIXELS_PER_TOKEN: u32 = 750;
    let caption = writer.say(phrase!("prompt-picture-from", name = writer.names.speaker(message)));
    let mut item = Item::new(Source::Picture(message.id), Tier::Pictures, format!("[{caption}]"));
    item.piece.tokens +=
        (picture.width * picture.height).div_ceil(PIXELS_PER_TOKEN).max(256) as usize;
    Item { picture: Some(picture.clone()), ..item.said_by(TurnRole::User) }
}

/// The notes whose depth an owner has chosen.
fn notes(writer: &Writer) -> [Option<Item>; 2] {
    let scene = writer.scene;
    let note = |source, depth, phrase| Item {
        depth: Some(Depth::new(depth, Step::Note)),
        ..cues::note(writer, source, Tier::Notes, phrase)
    };
    let context = scene.note.as_ref().and_then(|it| {
        let text =
            Some(writer.render(&it.text, Position::Changing).text).filter(|it| !it.is_empty())?;
        Some(note(Source::ContextNote, it.depth, phrase!("prompt-note", text = text)))
    });
    let reunion = scene.days_away.map(|days| {
        let phrase =
            phrase!("prompt-reunion", name = writer.names.person(&scene.asker), days = days);
        note(Source::ReunionNote, scene.settings.reunion_depth, phrase)
    });
    [reunion, context]
}
