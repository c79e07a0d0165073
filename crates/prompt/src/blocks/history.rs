//! The conversation, with the notes that sit inside it.

use tabane_domain::{Message, Picture, TurnRole, phrase};

use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::{Position, Writer};
use crate::{BlockId, RECENT_MESSAGES, Source, transcript};

pub fn history(writer: &Writer) -> Block {
    let scene = writer.scene;
    let first_recent = scene.history.len().saturating_sub(RECENT_MESSAGES);
    let mut items = Vec::with_capacity(scene.history.len() + 3);
    let mut day = None;
    let mut label = String::new();
    for (index, message) in scene.history.iter().enumerate() {
        let today = transcript::day_of(writer, message);
        if day.replace(today) != Some(today) {
            label = format!("[{today} ({})]", transcript::weekday(writer, today));
        }
        let tier = match index {
            _ if Some(message.id) == scene.trigger => Tier::Never,
            index if index < first_recent => Tier::OldHistory,
            _ => Tier::RecentHistory,
        };
        let (role, line) = spoken(writer, message);
        let item = Item::new(Source::Message(message.id), tier, line).said_by(role);
        items.push(item.worth(index as f64).under(&label));
        let pictures =
            scene.pictures.iter().filter(|(id, _)| *id == message.id && tier != Tier::OldHistory);
        items.extend(
            pictures.map(|(_, it)| picture(writer, message, it).worth(index as f64).under(&label)),
        );
    }
    items.extend(notes(writer).into_iter().flatten());
    Block::new(BlockId::History, None, items)
}

fn spoken(writer: &Writer, message: &Message) -> (TurnRole, String) {
    if message.persona() == Some(writer.scene.persona.id) {
        return (TurnRole::Assistant, transcript::own_words(writer, message));
    }
    let answered = message.reply_to.filter(|_| message.persona().is_none());
    let answered = answered.and_then(|id| writer.scene.answered.get(&id));
    (TurnRole::User, transcript::line(writer, message, answered.map(AsRef::as_ref)))
}

fn picture(writer: &Writer, message: &Message, picture: &Picture) -> Item {
    const PIXELS_PER_TOKEN: u32 = 750;
    let caption = writer.say(phrase!("prompt-picture-from", name = writer.names.speaker(message)));
    let mut item = Item::new(Source::Picture(message.id), Tier::Pictures, format!("[{caption}]"));
    item.piece.tokens +=
        (picture.width * picture.height).div_ceil(PIXELS_PER_TOKEN).max(256) as usize;
    Item { picture: Some(picture.clone()), ..item.said_by(TurnRole::User) }
}

fn notes(writer: &Writer) -> [Option<Item>; 4] {
    let scene = writer.scene;
    let note = |source, tier, depth, phrase| Item {
        depth: Some(depth),
        ..Item::new(source, tier, format!("[{}]", writer.say(phrase)))
            .said_by(TurnRole::User)
            .volatile()
    };
    let asker = || writer.names.person(&scene.asker);
    let context = scene.note.as_ref().and_then(|it| {
        let text =
            Some(writer.render(&it.text, Position::Changing).text).filter(|it| !it.is_empty())?;
        Some(note(Source::ContextNote, Tier::Notes, it.depth, phrase!("prompt-note", text = text)))
    });
    let reunion = scene.days_away.map(|days| {
        let phrase = phrase!("prompt-reunion", name = asker(), days = days);
        note(Source::ReunionNote, Tier::Notes, scene.settings.reunion_depth, phrase)
    });
    let hint = scene.hint.as_ref().map(|hint| {
        note(
            Source::Text,
            Tier::Never,
            0,
            phrase!("prompt-hint", name = asker(), text = inline(hint)),
        )
    });
    // Providers refuse a prompt that ends with the assistant's own turn.
    let last = scene.history.last().filter(|it| it.persona() != Some(scene.persona.id));
    let cue = last.is_none().then(|| {
        let phrase = match scene.history.iter().find(|it| Some(it.id) == scene.trigger) {
            Some(it) => phrase!(
                "prompt-cue-answer",
                name = writer.names.speaker(it),
                quote = transcript::quote(writer, it)
            ),
            None => phrase!("prompt-cue-speak", name = &scene.persona.name),
        };
        note(Source::Text, Tier::Never, 0, phrase)
    });
    [reunion, context, hint, cue]
}
