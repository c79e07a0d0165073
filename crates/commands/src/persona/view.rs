//! `/persona view`: a persona's card, with buttons that lead to the form of each part.

use tabane_domain::{Persona, markup, text};
use tabane_engine::Button;

use super::card::{self, Part};
use crate::prelude::*;
use crate::{Result, Surface};

const ITEMS_PER_PAGE: usize = 10;
const ITEM_CHARS: usize = 140;

command! {
    "persona view", Anyone, Reading, View { #[Selected] persona: Option<String> = persona() }
    "persona view list", Manager, Reading, ViewList {
        persona: String = persona(),
        part: String = choice::<Part>(),
        page: Option<usize> = integer(0, 1_000),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![View::command(), ViewList::command().on(Surface::Button)]
}

/// A button that runs a command on this persona.
fn button(
    cx: &Cx,
    label: Phrase,
    path: &str,
    persona: &Persona,
    options: &[(&str, String)],
) -> Button {
    cx.button(label, path, &[options, &[("persona", persona.name.clone())]].concat())
}

pub(super) fn view_button(cx: &Cx, persona: &Persona) -> Button {
    button(cx, phrase!("button-view", name = &persona.name), "persona view", persona, &[])
}

/// A button for each part. One that is empty, or a single text, opens its form at once.
pub(super) fn part_buttons(cx: &Cx, persona: &Persona) -> Vec<Button> {
    let to_part = |&part: &Part| match part == Part::Prompt || part.items(persona).is_empty() {
        true => adding(cx, part.title(), persona, part),
        false => listing(cx, part.title(), persona, part, 0),
    };
    Part::ALL.iter().map(to_part).collect()
}

/// The answer to a change. If that came from a button or a form, it leads back to the card.
pub(super) fn changed(cx: &Cx, persona: &Persona, done: Answer) -> Outcome {
    let buttons = cx.is_resumed.then(|| view_button(cx, persona)).into_iter().collect();
    Ok(Reply::Answer(Answer { buttons, is_menu: true, ..done }))
}

fn adding(cx: &Cx, label: Phrase, persona: &Persona, part: Part) -> Button {
    let next = [("number", (persona.greetings.len() + 1).to_string())];
    match part {
        Part::Prompt => button(cx, label, "persona prompt set", persona, &[]),
        Part::Attributes => button(cx, label, "persona attribute add", persona, &[]),
        Part::Samples => button(cx, label, "persona sample-dialogue add", persona, &[]),
        Part::Greetings => button(cx, label, "persona greeting set", persona, &next),
    }
}

fn listing(cx: &Cx, label: Phrase, persona: &Persona, part: Part, page: usize) -> Button {
    let options = [("part", part.name().to_owned()), ("page", page.to_string())];
    button(cx, label, "persona view list", persona, &options)
}

impl Run for View {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let (heading, file) = (card::heading(cx, &persona), avatar(cx, &persona).await?);
        if !cx.is_manager() {
            let text = format!("{heading}\n{}", cx.say(phrase!("view-for-managers")));
            return Ok(Reply::Answer(Answer { text, file, ..Answer::default() }));
        }
        let rest = cx.answer_lines(other_parts(cx, &persona)).text;
        let text = [heading, card::fitted(cx, &persona), rest].join("\n\n").trim_end().to_owned();
        let name = [("name", persona.name.clone())];
        let mut buttons = vec![cx.button(phrase!("button-identity"), "persona edit", &name)];
        buttons.extend(part_buttons(cx, &persona));
        Ok(Reply::Answer(Answer { text, file, buttons, is_menu: true, ..Answer::default() }))
    }
}

/// Discord shows it under the card. The terminal and the playground would only save it as a file.
async fn avatar(cx: &Cx<'_>, persona: &Persona) -> Result<Option<File>> {
    let Some(id) = persona.avatar.as_ref().filter(|_| !cx.server().is_local()) else {
        return Ok(None);
    };
    let bytes = cx.store().image(cx.server(), id).await?;
    Ok(bytes.map(|bytes| File { name: "avatar.png".to_owned(), bytes }))
}

fn other_parts(cx: &Cx, persona: &Persona) -> Vec<Phrase> {
    let shown = |words: &str| markup::literal(&text::excerpt(words, ITEM_CHARS));
    let sprites: Vec<_> = persona.sprites.iter().map(|it| it.name.as_str()).collect();
    let lore = cx.here.records.setup.lore.entries().iter();
    let (lore, name) = (lore.filter(|it| it.persona == Some(persona.id)).count(), &persona.name);
    let lines = [
        (!sprites.is_empty()).then(|| phrase!("view-sprites", names = shown(&sprites.join(", ")))),
        (lore > 0).then(|| phrase!("view-lore", count = lore, name = name)),
        persona.note.as_ref().map(|note| phrase!("view-note", text = shown(&note.text))),
        persona.avatar.is_none().then(|| phrase!("view-avatar-advice", name = name)),
    ];
    lines.into_iter().flatten().collect()
}

impl Run for ViewList {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, page) = (cx.persona(Some(&self.persona))?, self.page.unwrap_or(0));
        let (part, edit, remove, option) = match Part::from_name(&self.part) {
            Some(part @ Part::Attributes) => {
                (part, "persona attribute edit", "persona attribute remove", "id")
            }
            Some(part @ Part::Samples) => {
                (part, "persona sample-dialogue edit", "persona sample-dialogue remove", "id")
            }
            Some(part @ Part::Greetings) => {
                (part, "persona greeting set", "persona greeting remove", "number")
            }
            Some(Part::Prompt) | None => refuse!("ticket-expired"),
        };
        let heading =
            phrase!("view-list", name = &persona.name, part = part.title(), command = remove);
        let (items, mut answer) = (part.items(&persona), cx.answer(heading));
        for (number, words) in items.iter().skip(page * ITEMS_PER_PAGE).take(ITEMS_PER_PAGE) {
            answer.text +=
                &format!("\n{}", card::item_line(*number, &text::excerpt(words, ITEM_CHARS)));
            let label = phrase!("button-edit-item", number = number.to_string());
            answer.buttons.push(button(cx, label, edit, &persona, &[(option, number.to_string())]));
        }
        if items.len() > (page + 1) * ITEMS_PER_PAGE {
            answer.buttons.push(listing(cx, phrase!("button-more"), &persona, part, page + 1));
        }
        answer.buttons.push(adding(cx, phrase!("button-add"), &persona, part));
        answer.buttons.push(view_button(cx, &persona));
        Ok(Reply::Answer(Answer { is_menu: true, ..answer }))
    }
}
