//! Who is here or spoken of, what is known about them, and the time.

use std::sync::Arc;

use tabane_domain::{Account, Memory, Persona, phrase, text};

use super::memories::{choose_learned, memory_item};
use crate::draft::{Block, Item, Tier};
use crate::names::{handle, plain_name};
use crate::transcript::{indented, inline, weekday};
use crate::writer::{Position, Writer};
use crate::{BlockId, Participant, PresentCharacter, Scored, Source, characters_present};

pub fn participants(writer: &Writer) -> Block {
    let scene = writer.scene;
    let mut items = Vec::new();
    let mut lasting = super::notes::lasting(writer);
    for participant in &scene.participants {
        let account = &participant.person.account;
        let worth = u8::from(participant.wrote) + u8::from(account.id == scene.asker.id);
        let line = introduction(writer, participant);
        items.push(Item::new(Source::Person(account.id), Tier::People, line).worth(worth.into()));
        items.extend(memories(writer, account, None));
        items.extend(lasting.extract_if(.., |(about, _)| *about == account.id).map(|it| it.1));
        for character in characters_present(scene, account.id) {
            items.extend(
                character_items(writer, account, character)
                    .map(|it| it.worth(f64::from(worth) - 0.1)),
            );
            items.extend(memories(writer, account, Some(character.name)));
        }
    }
    items.extend(other_personas(writer).map(|line| Item::new(Source::Text, Tier::People, line)));
    items.push(Item::new(Source::Text, Tier::People, footer(writer)).worth(1.5));
    let items = items.into_iter().map(|item| item.volatile());
    choose_learned(
        writer,
        Block::new(BlockId::Participants, Some(writer.say(phrase!("heading-participants"))), items),
    )
}

/// What is remembered of a person, or of one of their characters.
fn memories(writer: &Writer, account: &Account, character: Option<&str>) -> Vec<Item> {
    let called = character.map_or_else(|| writer.names.in_person(account), plain_name);
    let is_theirs = |memory: &Memory| {
        memory.about == Some(account.id)
            && memory.character.as_deref().map(text::key) == character.map(text::key)
    };
    let item = |it: &Scored<Memory>| {
        let secret =
            it.item.is_secret.then(|| format!(" ({})", writer.say(phrase!("prompt-secret"))));
        let marks = hearsay_mark(writer, &it.item) + &secret.unwrap_or_default();
        memory_item(writer, it, Some(&called), Position::Changing, ["  ", &marks])
    };
    writer.scene.memories.iter().filter(|it| is_theirs(&it.item)).filter_map(item).collect()
}

/// A character's line, and their description, which gives way sooner.
fn character_items(
    writer: &Writer,
    player: &Account,
    character: PresentCharacter,
) -> impl Iterator<Item = Item> {
    let (name, source) = (plain_name(character.name), Source::Person(player.id));
    let line = writer.say(phrase!("prompt-character", name = &name, handle = handle(player)));
    let description = character.description.map(|description| {
        let text = writer.render_for(Some(&name), description, Position::Changing).text;
        Item::new(source.clone(), Tier::AddedMemories, format!("  {}", indented(&text)))
    });
    [Item::new(source, Tier::People, format!("- {line}"))].into_iter().chain(description)
}

/// A line for each other persona that is in the cast, has spoken in the history, or is called by the
/// turn's message.
fn other_personas(writer: &Writer) -> impl Iterator<Item = String> {
    let scene = writer.scene;
    let asked = scene.trigger().map(|message| text::key(&message.text)).unwrap_or_default();
    let is_present = move |persona: &&Arc<Persona>| {
        scene.cast.contains(&persona.id)
            || scene.history.iter().any(|message| message.persona() == Some(persona.id))
            || scene.cast.is_empty()
                && persona
                    .triggers
                    .iter()
                    .any(|word| text::find_name(&asked, &text::key(word)).is_some())
    };
    let others = scene.personas.iter().filter(|persona| persona.id != scene.persona.id);
    others.filter(is_present).map(|it| {
        let remark = match scene.cast.contains(&it.id) {
            true => phrase!("prompt-in-cast"),
            false => phrase!("prompt-other-persona"),
        };
        format!("- {}; {}", it.name, writer.say(remark))
    })
}

/// What follows a memory that one person taught about another.
fn hearsay_mark(writer: &Writer, memory: &Memory) -> String {
    let Some(source) = memory.taught_by.filter(|_| memory.is_hearsay()) else {
        return String::new();
    };
    let name = writer.names.by_id(source).unwrap_or_else(|| writer.roster_name(source));
    format!(" ({})", writer.say(phrase!("prompt-hearsay", name = name)))
}

fn introduction(writer: &Writer, Participant { person, wrote, is_staff }: &Participant) -> String {
    let (label, handle) =
        (writer.names.person(&person.account), format!("@{}", handle(&person.account)));
    let name = if label.contains(&handle) { label } else { format!("{label} ({handle})") };
    let aliases: Vec<_> = person.aliases.iter().map(|alias| plain_name(alias)).collect();
    let remarks = [
        is_staff.then(|| phrase!("prompt-staff")),
        person.nickname.as_ref().map(|it| phrase!("prompt-nickname", name = plain_name(it))),
        (!aliases.is_empty()).then(|| phrase!("prompt-aliases", names = aliases.join(", "))),
        (!wrote).then(|| phrase!("prompt-only-named")),
    ];
    remarks
        .into_iter()
        .flatten()
        .fold(format!("- {name}"), |line, it| line + "; " + &writer.say(it))
}

pub(crate) fn footer(writer: &Writer) -> String {
    let (scene, now) = (writer.scene, &writer.now);
    let time = format!(
        "{} ({}) {} {}",
        now.date(),
        weekday(writer, now.date()),
        now.strftime(if scene.has_hourly_clock { "%H:00–%H:59" } else { "%H:%M" }),
        scene.settings.zone.name()
    );
    writer.say(match scene.server.is_dm {
        true => phrase!("prompt-footer-dm", time = time),
        false => phrase!("prompt-footer", channel = inline(&scene.channel.name), time = time),
    })
}
