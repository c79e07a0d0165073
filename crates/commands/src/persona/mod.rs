//! `/persona`: who can speak in this server.

mod card;
mod generate;
mod greet;
mod greeting;
mod import;
mod lists;
mod lore;
mod lore_import;
mod prompt;
mod secrets;
mod speak;
mod sprites;
mod stm;
mod view;
mod visit;
mod voice;

use tabane_domain::{Persona, ServerId, Upload, is_barred_name, text};
use tabane_engine::{Button, persona_identity};
use tabane_store::Tx;

use crate::prelude::*;
use crate::{Result, Surface};

const TRIGGER_LIST_CHARS: usize = 4_000;
/// The last word of the command behind a button that insists.
const ANYWAY: &str = "anyway";

command! {
    "persona create", Manager, Home, Create {
        name: String = text(limits::NAME_CHARS),
        triggers: Option<String> = text(TRIGGER_LIST_CHARS),
        avatar: Option<Upload> = file(limits::IMAGE_BYTES),
    }
    "persona edit", Manager, Home, Edit {
        #[Selected] name: String = persona(),
        #[Asked] new_name: Option<String> = text(limits::NAME_CHARS),
        triggers: Option<String> = text(TRIGGER_LIST_CHARS),
        avatar: Option<Upload> = file(limits::IMAGE_BYTES),
    }
    "persona remove", Manager, Home, Remove { #[Selected] name: String = persona() }
    "persona list", Anyone, Reading, List {}
    "persona main", Manager, Home, MakeMain { #[Selected] persona: String = persona() }
}

pub(crate) fn commands() -> Vec<Command> {
    [
        own_commands(),
        speak::commands(),
        prompt::commands(),
        lists::commands(),
        sprites::commands(),
        greet::commands(),
        greeting::commands(),
        generate::commands(),
        view::commands(),
        lore::commands(),
        stm::commands(),
        secrets::commands(),
        visit::commands(),
        voice::commands(),
        import::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn own_commands() -> Vec<Command> {
    let insisting = [Create::command(), Edit::command(), Remove::command()]
        .map(|it| it.named(ANYWAY).on(Surface::Button));
    let offered = [
        Create::command(),
        Edit::command(),
        Remove::command(),
        List::command(),
        MakeMain::command(),
    ];
    offered.into_iter().chain(insisting).collect()
}

/// Refuses a name or a trigger word that is blank, too long, or another persona's.
pub(crate) fn check_identity(persona: &Persona, others: &[Persona]) -> Result<()> {
    if text::key(&persona.name).is_empty() || persona.name.chars().count() > limits::NAME_CHARS {
        refuse!("persona-bad-name", limit = limits::NAME_CHARS);
    }
    if persona.triggers.len() > limits::TRIGGERS
        || persona.triggers.iter().any(|it| it.chars().count() > limits::NAME_CHARS)
    {
        refuse!("persona-bad-triggers", limit = limits::TRIGGERS, length = limits::NAME_CHARS);
    }
    for other in others {
        if text::key(&other.name) == text::key(&persona.name) {
            refuse!("persona-name-taken", name = &other.name);
        }
        let is_taken =
            |word: &&String| other.triggers.iter().any(|own| text::key(own) == text::key(word));
        if let Some(word) = persona.triggers.iter().find(is_taken) {
            refuse!("persona-trigger-taken", word = word, name = &other.name);
        }
    }
    Ok(())
}

/// Checks the cap and the identity, and gives the persona back with its id.
pub(crate) async fn add(tx: &mut Tx, server: ServerId, persona: Persona) -> Result<Persona> {
    let others = tx.personas(server).await?;
    if others.len() >= limits::PERSONAS {
        refuse!("personas-full", limit = limits::PERSONAS);
    }
    check_identity(&persona, &others)?;
    tx.add_persona(server, persona).await
}

/// A button that makes the persona the main one, for the answer to a server's first create or
/// import.
pub(crate) fn offer_as_main(cx: &Cx, persona: &Persona) -> Option<Button> {
    let is_first = cx.here.records.setup.personas.len() == 1;
    is_first.then(|| {
        cx.button(phrase!("button-make-main"), "persona main", &[("persona", persona.name.clone())])
    })
}

/// The answer to a new persona, with buttons for what can be done `next`.
fn welcome(cx: &Cx, persona: &Persona, done: Phrase, next: Vec<Button>) -> Reply {
    let offer = offer_as_main(cx, persona);
    let (is_menu, buttons) = (offer.is_none(), offer.into_iter().chain(next).collect());
    Reply::Answer(Answer { buttons, is_menu, ..cx.answer(done) })
}

/// Changes nothing yet, and offers to go ahead all the same.
fn warn_of_barred_name(cx: &Cx, name: &str) -> Option<Reply> {
    (is_barred_name(name) && cx.last_word() != ANYWAY).then(|| {
        let buttons = vec![cx.confirmation(phrase!("button-use-name"), ANYWAY)];
        Reply::Answer(Answer {
            failed: true,
            buttons,
            ..cx.answer(phrase!("persona-barred-name", name = name))
        })
    })
}

fn triggers_of(cx: &Cx, persona: &Persona) -> String {
    if persona.triggers.is_empty() {
        cx.say(phrase!("persona-no-triggers"))
    } else {
        persona.triggers.join(", ")
    }
}

impl Run for Create {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let name = text::one_line(&self.name);
        if let Some(warning) = warn_of_barred_name(cx, &name) {
            return Ok(warning);
        }
        let triggers = self.triggers.map_or_else(|| vec![name.clone()], |typed| text::list(&typed));
        let image = cx.optional_image(self.avatar).await?;
        let mut tx = cx.write().await?;
        let avatar = cx.add_image(&mut tx, image).await?;
        let persona =
            add(&mut tx, cx.server(), Persona { name, triggers, avatar, ..Persona::default() })
                .await?;
        tx.commit().await?;
        let done =
            phrase!("persona-created", name = &persona.name, triggers = triggers_of(cx, &persona));
        Ok(welcome(cx, &persona, done, view::part_buttons(cx, &persona)))
    }
}

impl Run for Edit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let persona = cx.persona(Some(&cx.needed("name")?))?;
        Ok(Subject::of("new_name", &persona.name).with("triggers", persona.triggers.join(", ")))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let before = cx.persona(Some(&self.name))?;
        if self.new_name.is_none() && self.triggers.is_none() && self.avatar.is_none() {
            return Err(Halt::Ask(&["new_name", "triggers"]));
        }
        let name = self.new_name.as_deref().map(text::one_line).filter(|name| *name != before.name);
        if let Some(warning) = name.as_ref().and_then(|name| warn_of_barred_name(cx, name)) {
            return Ok(warning);
        }
        let image = cx.optional_image(self.avatar).await?;
        let changes_look = name.is_some() || image.is_some();
        let mut tx = cx.write().await?;
        let avatar = cx.add_image(&mut tx, image).await?;
        let edited = tx.change_persona(cx.server(), before.id, |persona, others| {
            if let Some(typed) = &self.triggers {
                persona.triggers = text::list(typed);
            }
            if let Some(name) = name {
                let was_name = |word: &&mut String| text::key(word) == text::key(&before.name);
                persona
                    .triggers
                    .iter_mut()
                    .filter(was_name)
                    .for_each(|word| word.clone_from(&name));
                (persona.name, persona.nickname) = (name, None);
            }
            persona.avatar = avatar.or(persona.avatar.take());
            check_identity(persona, others).map(|()| persona.clone())
        });
        let persona = edited.await?;
        tx.commit().await?;
        let is_main = persona.id == cx.here.records.setup.main_persona().id;
        let trouble = if is_main && changes_look { set_profile(cx, &persona).await? } else { None };
        let done =
            phrase!("persona-edited", name = &persona.name, triggers = triggers_of(cx, &persona));
        view::changed(cx, &persona, cx.answer_lines([done].into_iter().chain(trouble)))
    }
}

/// Gives why the bot could not take the persona's name and avatar, if it could not.
async fn set_profile(cx: &Cx<'_>, persona: &Persona) -> Result<Option<Phrase>> {
    if cx.here.server.is_dm {
        return Ok(None);
    }
    let identity = persona_identity(cx.store(), cx.server(), persona, None).await?;
    let outcome = match cx.engine.directory().front_of(cx.server().home()) {
        Some((front, _)) => {
            front.set_profile(cx.server().home(), &identity).await.map_err(Into::into)
        }
        None => cx.here.front().map(drop),
    };
    Ok(outcome.err().map(|failure| phrase!("persona-not-dressed", cause = failure.into_phrase())))
}

impl Run for Remove {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(Some(&self.name))?;
        if persona.id == cx.here.records.setup.main_persona().id {
            refuse!("persona-is-main", name = &persona.name);
        }
        if cx.last_word() != ANYWAY {
            let buttons = vec![cx.confirmation(phrase!("button-remove"), ANYWAY)];
            return Ok(Reply::Answer(Answer {
                buttons,
                ..cx.answer(phrase!("persona-remove-confirm", name = &persona.name))
            }));
        }
        let mut tx = cx.write().await?;
        tx.remove_persona(cx.server(), persona.id).await?;
        tx.commit().await?;
        cx.done(phrase!("persona-removed", name = &persona.name))
    }
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let setup = &cx.here.records.setup;
        let lines = setup.personas.iter().map(|persona| {
            let line = match persona.id == setup.main_persona().id {
                true => phrase!("persona-entry-main"),
                false => phrase!("persona-entry"),
            };
            cx.say(line.with("name", &persona.name).with("triggers", triggers_of(cx, persona)))
        });
        cx.list(phrase!("personas-heading"), lines, phrase!("personas-heading"))
    }
}

impl Run for MakeMain {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(Some(&self.persona))?;
        cx.change_settings(|settings| settings.main_persona = persona.id).await?;
        cx.done_lines([
            Some(phrase!("persona-now-main", name = &persona.name)),
            set_profile(cx, &persona).await?,
        ])
    }
}
