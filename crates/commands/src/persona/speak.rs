//! `/persona speak`.

use tabane_domain::PersonaId;
use tabane_engine::TurnRequest;

use crate::Result;
use crate::prelude::*;

command! {
    "persona speak", Anyone, Local, Speak { persona: Option<String> = persona() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Speak::command()]
}

impl Run for Speak {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, channels) = (cx.persona(self.persona.as_deref())?, cx.engine.channels());
        cx.admit_call(&persona)?;
        let _lock = channels.lock_replies(cx.here.channel.id).await;
        if is_about_to_speak(cx, persona.id).await? || cx.has_just_spoken(persona.id).await? {
            return cx.done(phrase!("persona-already-speaking", name = &persona.name));
        }
        let request = TurnRequest::unprompted(persona.id, &cx.caller.account);
        channels.request_turn(cx.here.at(), request).await?;
        cx.done(phrase!("persona-will-speak", name = &persona.name))
    }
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
