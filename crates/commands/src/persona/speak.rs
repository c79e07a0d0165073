//! `/persona speak` and `/tool continue`: a turn that no message asks for.

use tabane_domain::{MessageId, Persona, PersonaId};
use tabane_engine::TurnRequest;

use crate::Result;
use crate::prelude::*;

command! {
    "persona speak", Anyone, Local, Speak { #[Selected] persona: Option<String> = persona() }
    "tool continue", Anyone, Local, Continue {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Speak::command(), Continue::command()]
}

impl Run for Speak {
    const NEEDS: &'static [Need] = &[Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, channels) = (cx.speaker(self.persona.as_deref())?, cx.engine.channels());
        cx.check_may_address(&persona)?;
        let last = channels.window(cx.here.at()).await?.pop();
        let last =
            last.filter(|it| it.persona() == Some(persona.id) && channels.has_broken_off(it.id));
        speak(cx, &persona, last.map(|it| it.id)).await
    }
}

impl Run for Continue {
    const NEEDS: &'static [Need] = &[Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let window = cx.engine.channels().window(cx.here.at()).await?;
        let refreshed_at = cx.here.records.state.refreshed_at(cx.here.channel.id);
        let since = window.iter().rev().take_while(|it| it.id > refreshed_at);
        let last = since.filter_map(|it| Some((it.persona()?, it.id))).next();
        let (persona, last) = last.ok_or(phrase!("no-reply-yet"))?;
        speak(cx, cx.here.persona(persona)?, Some(last)).await
    }
}

/// Has a persona speak, or go on `after` a message of its own.
async fn speak(cx: &Cx<'_>, persona: &Persona, after: Option<MessageId>) -> Outcome {
    let channels = cx.engine.channels();
    cx.check_present(persona)?;
    cx.admit_call(persona)?;
    let _lock = channels.lock_replies(cx.here.channel.id).await;
    if is_about_to_speak(cx, persona.id).await? || cx.has_just_spoken(persona.id).await? {
        return cx.done(phrase!("persona-already-speaking", name = &persona.name));
    }
    let (continues, was_cut_off) =
        (after.is_some(), after.is_some_and(|it| channels.has_broken_off(it)));
    let request = TurnRequest {
        continues,
        was_cut_off,
        ..TurnRequest::unprompted(persona.id, &cx.caller.account)
    };
    channels.request_turn(cx.here.at(), request).await?;
    let done =
        if continues { phrase!("persona-will-continue") } else { phrase!("persona-will-speak") };
    cx.done(done.with("name", &persona.name))
}

/// Whether another such command has begun a turn of which the caller can have seen nothing.
async fn is_about_to_speak(cx: &Cx<'_>, persona: PersonaId) -> Result<bool> {
    let running = cx.engine.channels().running_turn(cx.here.at()).await?;
    let Some((turn, _)) = running.filter(|(_, it)| it.persona == persona && it.triggers.is_empty())
    else {
        return Ok(false);
    };
    let posts = cx.store().posts_of_turn(cx.here.channel.id, turn).await?;
    Ok(posts.iter().all(|post| post.id > cx.caller.moment))
}
