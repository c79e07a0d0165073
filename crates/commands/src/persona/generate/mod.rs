//! `/persona generate`: a model drafts a persona, and a manager keeps, redoes or drops it.
//!
//! Until it is kept, a draft and its picture are only in the tokens of its buttons.

mod portrait;

use bytes::Bytes;
use tabane_domain::{Failure, Persona, Picture, Upload, is_barred_name, text};
use tabane_engine::{Button, Call, Payer};
use tabane_prompt::drafting::{Idea, draft_request, gist, read_draft};

use super::card::{self, Part};
use super::view::view_button;
use super::{add, triggers_of, welcome};
use crate::framework::import::off_thread;
use crate::prelude::*;
use crate::{File, Result, Surface, Value, Values};

const IDEA_CHARS: usize = 4_000;
const PICTURE_SIDE: u32 = 512;
const TRIES: usize = 2;

command! {
    "persona generate", Manager, Home, Generate {
        idea: String = text(IDEA_CHARS),
        picture: Option<Upload> = file(limits::IMAGE_BYTES),
        draw_avatar: Option<bool> = flag(),
    }
    "persona generate redo", Manager, Home, Redo {
        idea: String = text(IDEA_CHARS),
        rejected: Option<String> = text(IDEA_CHARS),
        picture: Option<Upload> = file(limits::IMAGE_BYTES),
        draw_avatar: Option<bool> = flag(),
    }
    "persona generate draw", Manager, Home, Draw {
        idea: String = text(IDEA_CHARS),
        draft: String = text(2 * limits::PROMPT_CHARS),
        picture: Option<Upload> = file(limits::IMAGE_BYTES),
    }
    "persona generate keep", Manager, Home, Keep {
        draft: String = text(2 * limits::PROMPT_CHARS),
        #[Asked] new_name: Option<String> = text(limits::NAME_CHARS),
        picture: Option<Upload> = file(limits::IMAGE_BYTES),
    }
    "persona generate drop", Manager, Local, DropDraft {}
}

pub(crate) fn commands() -> Vec<Command> {
    let buttons = [Redo::command(), Draw::command(), Keep::command(), DropDraft::command()];
    [Generate::command()].into_iter().chain(buttons.map(|it| it.on(Surface::Button))).collect()
}

impl Run for Generate {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let Self { idea, picture, draw_avatar } = self;
        Redo { idea, rejected: None, picture, draw_avatar }.run(cx).await
    }
}

impl Run for Redo {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if text::key(&self.idea).is_empty() {
            refuse!("option-missing", name = "idea");
        }
        if cx.here.records.setup.personas.len() >= limits::PERSONAS {
            refuse!("personas-full", limit = limits::PERSONAS);
        }
        if cx.main_model().is_starter() {
            refuse!("draft-starter");
        }
        let draws = self.draw_avatar == Some(true);
        if draws {
            cx.engine.calls().painter(&cx.here)?;
        }
        let avatar = cx.optional_image(self.picture).await?.map(Bytes::from);
        let can_see = cx.main_model().info().await.vision;
        let picture = match avatar.clone().filter(|_| can_see) {
            Some(png) => {
                Some(off_thread(move || tabane_images::picture(&png, PICTURE_SIDE)).await?)
            }
            None => None,
        };
        cx.responder.progress(cx.say(phrase!("draft-progress"))).await;
        let mut remarks = vec![phrase!("draft-unsaved")];
        let drafted = ask(cx, &self.idea, self.rejected.as_deref(), picture, &mut remarks).await?;
        let wish = Wish { idea: &self.idea, picture: avatar, draws };
        let Some(mut draft) = drafted else {
            remarks[0] = phrase!("draft-unusable");
            let buttons = vec![wish.redo_button(cx, self.rejected.as_deref().unwrap_or_default())];
            return Ok(Reply::Answer(Answer { failed: true, buttons, ..cx.answer_lines(remarks) }));
        };
        yield_triggers(cx, &mut draft);
        remarks.extend(wish.picture.as_ref().filter(|_| !draws).map(|_| match can_see {
            true => phrase!("draft-has-avatar"),
            false => phrase!("draft-picture-unseen"),
        }));
        wish.offer(cx, &draft, remarks).await
    }
}

impl Run for Draw {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let draft = serde_json::from_str(&self.draft).map_err(|_| phrase!("ticket-expired"))?;
        let picture = cx.optional_image(self.picture).await?.map(Bytes::from);
        let wish = Wish { idea: &self.idea, picture, draws: true };
        wish.offer(cx, &draft, vec![phrase!("draft-unsaved")]).await
    }
}

/// What the manager asked for, which each new draft starts from.
struct Wish<'a> {
    idea: &'a str,
    picture: Option<Bytes>,
    /// The avatar is to be drawn.
    draws: bool,
}

impl Wish<'_> {
    /// Shows a draft with its buttons, also if its avatar could not be drawn.
    async fn offer(&self, cx: &Cx<'_>, draft: &Persona, mut remarks: Vec<Phrase>) -> Outcome {
        let mut drawn = None;
        if self.draws {
            match portrait::draw(cx, self.idea, draft, self.picture.clone(), &mut remarks).await {
                Ok(png) => drawn = Some(png),
                Err(failure) => {
                    remarks.push(phrase!("draft-avatar-failed", cause = failure.into_phrase()))
                }
            }
        }
        remarks.extend(drawn.as_ref().map(|_| phrase!("draft-avatar-drawn")));
        remarks.extend(faults(cx, draft));
        let json = serde_json::to_string(draft).map_err(Failure::fault)?;
        let avatar = drawn.clone().or_else(|| self.picture.clone());
        let keep = carrying(
            cx,
            phrase!("button-keep"),
            "persona generate keep",
            &[("draft", &json)],
            &avatar,
        );
        let draw = cx.engine.calls().painter(&cx.here).ok().map(|_| {
            let texts = [("idea", self.idea), ("draft", &json)];
            carrying(
                cx,
                phrase!("button-draw-avatar"),
                "persona generate draw",
                &texts,
                &self.picture,
            )
        });
        let drop = cx.button(phrase!("button-drop"), "persona generate drop", &[]);
        let mut buttons = vec![keep, self.redo_button(cx, &gist(draft))];
        buttons.extend(draw.into_iter().chain([Button { is_dangerous: true, ..drop }]));
        let parts =
            [card::heading(cx, draft), card::whole(cx, draft), cx.answer_lines(remarks).text];
        let file = drawn.map(|bytes| File { name: "avatar.png".to_owned(), bytes });
        Ok(Reply::Answer(Answer { text: parts.join("\n\n"), file, buttons, ..Answer::default() }))
    }

    fn redo_button(&self, cx: &Cx, rejected: &str) -> Button {
        let draws = self.draws.to_string();
        let texts = [("idea", self.idea), ("rejected", rejected), ("draw_avatar", &draws)];
        carrying(cx, phrase!("button-redo"), "persona generate redo", &texts, &self.picture)
    }
}

/// `None` if the model gave no draft, though it was asked again. Caps that came near are added to
/// `remarks`.
async fn ask(
    cx: &Cx<'_>,
    idea: &str,
    rejected: Option<&str>,
    picture: Option<Picture>,
    remarks: &mut Vec<Phrase>,
) -> Result<Option<Persona>> {
    let (model, personas) = (cx.main_model(), &cx.here.records.setup.personas);
    let idea = Idea {
        text: idea,
        picture,
        taken_names: personas.iter().map(|persona| persona.name.as_str()).collect(),
        rejected: rejected.filter(|gist| !gist.is_empty()),
        locale: cx.caller.locale,
    };
    let info = model.info().await;
    let task = draft_request(idea, info.reply_tokens);
    for _ in 0..TRIES {
        let call = Call::encode(model.clone(), info, &task.request, task.tokens).await;
        let payer = Payer { here: &cx.here, user: cx.caller.account.id };
        let completion = cx.engine.calls().complete(payer, call).await?;
        remarks.extend(completion.warnings);
        if let Some(draft) = read_draft(&completion.text?) {
            return Ok(Some(draft));
        }
    }
    Ok(None)
}

/// A button that takes these texts and the picture along.
fn carrying(
    cx: &Cx,
    label: Phrase,
    path: &str,
    texts: &[(&str, &str)],
    avatar: &Option<Bytes>,
) -> Button {
    let texts = texts.iter().map(|&(name, words)| (name, Value::Text(words.to_owned())));
    let picture = avatar.clone().map(|png| ("picture", Value::File(Upload::from_bytes("", png))));
    let values: Values = texts.chain(picture).map(|(name, it)| (name.to_owned(), it)).collect();
    cx.button_with(label, path, values)
}

fn is_usable_name(cx: &Cx, name: &str) -> bool {
    let personas = &cx.here.records.setup.personas;
    !is_barred_name(name) && personas.iter().all(|it| text::key(&it.name) != text::key(name))
}

fn yield_triggers(cx: &Cx, draft: &mut Persona) {
    let taken = || cx.here.records.setup.personas.iter().flat_map(|it| &it.triggers);
    draft.triggers.retain(|word| taken().all(|other| text::key(other) != text::key(word)));
}

fn faults(cx: &Cx, draft: &Persona) -> impl Iterator<Item = Phrase> {
    let missing = Part::ALL.iter().filter(|part| part.items(draft).is_empty());
    let missing: Vec<_> = missing.map(|part| cx.say(part.title())).collect();
    let lacks = (!missing.is_empty()).then(|| phrase!("draft-lacks", parts = missing.join(", ")));
    let name = tabane_domain::markup::literal(&draft.name);
    let needs_name = !is_usable_name(cx, &draft.name);
    lacks.into_iter().chain(needs_name.then(|| phrase!("draft-needs-name", name = name)))
}

impl Run for Keep {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let draft: Persona =
            serde_json::from_str(&cx.needed("draft")?).map_err(|_| phrase!("ticket-expired"))?;
        Ok(Subject::of("new_name", draft.name))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let mut draft: Persona =
            serde_json::from_str(&self.draft).map_err(|_| phrase!("ticket-expired"))?;
        match self.new_name.as_deref().map(text::one_line) {
            Some(name) => (draft.triggers, draft.name) = (vec![name.clone()], name),
            None if is_usable_name(cx, &draft.name) => {}
            None => return Err(Halt::Ask(&["new_name"])),
        }
        yield_triggers(cx, &mut draft);
        let image = cx.optional_image(self.picture).await?;
        let mut tx = cx.write().await?;
        draft.avatar = cx.add_image(&mut tx, image).await?;
        let persona = add(&mut tx, cx.server(), draft).await?;
        tx.commit().await?;
        let done =
            phrase!("draft-kept", name = &persona.name, triggers = triggers_of(cx, &persona));
        Ok(welcome(cx, &persona, done, vec![view_button(cx, &persona)]))
    }
}

impl Run for DropDraft {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.done(phrase!("draft-dropped"))
    }
}
