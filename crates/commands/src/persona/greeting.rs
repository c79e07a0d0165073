//! `/persona greeting`: writing what `/persona greet` posts.

use tabane_domain::Persona;

use super::lists::check_room;
use super::view::changed;
use crate::Result;
use crate::prelude::*;

const MAX_NUMBER: i64 = limits::GREETINGS as i64 + 1;

command! {
    "persona greeting set", Manager, Home, SetGreeting {
        #[Asked] text: Option<String> = text(limits::SAMPLE_CHARS),
        #[Selected] persona: Option<String> = persona(),
        #[Target] number: Option<usize> = integer(1, MAX_NUMBER),
    }
    "persona greeting remove", Manager, Home, RemoveGreeting {
        #[Selected] persona: Option<String> = persona(),
        #[Target] number: Option<usize> = integer(1, MAX_NUMBER),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetGreeting::command(), RemoveGreeting::command()]
}

fn unknown(persona: &Persona, number: usize) -> Phrase {
    let (name, count) = (&persona.name, persona.greetings.len());
    phrase!("greeting-unknown", name = name, number = number, count = count, next = count + 1)
}

impl Run for SetGreeting {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (persona, number) = (cx.given_persona()?, cx.given::<usize>("number").unwrap_or(1));
        Ok(Subject::default().with_any("text", persona.greetings.get(number - 1)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, number) = (cx.persona(self.persona.as_deref())?, self.number.unwrap_or(1));
        if number > persona.greetings.len() + 1 {
            return Err(unknown(&persona, number).into());
        }
        let greeting = cx.template(self.text, None).await?;
        let saved = cx.change_persona(persona.id, |it| {
            if let Some(old) = it.greetings.get_mut(number - 1) {
                *old = greeting;
                return Ok(number);
            }
            check_room(it.greetings.len(), limits::GREETINGS, &it.name, "persona greeting remove")?;
            it.greetings.push(greeting);
            Ok(it.greetings.len())
        });
        let done = phrase!("greeting-saved", name = &persona.name, number = saved.await?);
        changed(cx, &persona, cx.answer(done))
    }
}

impl Run for RemoveGreeting {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (persona, number) = (cx.given_persona()?, cx.given::<usize>("number").unwrap_or(1));
        let greeting = persona.greetings.get(number - 1).ok_or(unknown(&persona, number))?;
        Ok(Subject::removal(Some(greeting)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, number) = (cx.persona(self.persona.as_deref())?, self.number.unwrap_or(1));
        let former = cx.change_persona(persona.id, |it| match number <= it.greetings.len() {
            true => Ok(it.greetings.remove(number - 1)),
            false => Err(unknown(it, number).into()),
        });
        let done = phrase!("greeting-removed", name = &persona.name, number = number);
        cx.done_with_copy(done, Some(former.await?))
    }
}
