//! `/server welcome`: a persona greets each new member.

use tabane_domain::{Cause, ChannelId, ChannelRef, Welcome, text};
use tabane_engine::TurnRequest;
use tabane_prompt::template;

use crate::Result;
use crate::prelude::*;

command! {
    "server welcome", Manager, Local, SetWelcome {
        channel: Option<ChannelId> = channel(),
        prompt: Option<String> = text(limits::POST_PROMPT_CHARS),
        persona: Option<String> = persona(),
        enabled: Option<bool> = flag(),
    }
    "server welcome try", Manager, Local, TryWelcome {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetWelcome::command(), TryWelcome::command().on(crate::Surface::Button)]
}

fn current(cx: &Cx) -> Option<(ChannelRef, Welcome)> {
    let mut channels = cx.here.records.state.channels.iter();
    let (channel, welcome) =
        channels.find_map(|(&id, it)| Some((id, it.settings.welcome.clone()?)))?;
    Some((ChannelRef { server: cx.server(), channel }, welcome))
}

impl Run for SetWelcome {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (at, welcome) = current(cx).unzip();
        let Welcome { prompt, persona } = welcome.unwrap_or_default();
        Ok(Subject::default()
            .with_any("channel", at.map(|it| it.channel))
            .with_any("prompt", prompt)
            .with_any("persona", cx.name_of(persona))
            .with_any("enabled", at.map(|_| true)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.here.server.is_dm {
            refuse!("welcome-not-here");
        }
        let (former, before) = current(cx).unzip();
        let before = before.unwrap_or_default();
        let former = match former {
            Some(at) => Some(cx.engine.context(at).await?.channel),
            None => None,
        };
        if self.enabled == Some(false) {
            if let Some(former) = &former {
                cx.change_channel(former, |settings| settings.welcome = None).await?;
            }
            return cx.done_with_copy(phrase!("welcome-off"), before.prompt);
        }
        // Whatever is left out stays as it is.
        let channel =
            self.channel.or(former.as_ref().map(|it| it.id)).unwrap_or(cx.here.channel.id);
        let there = cx.destination(ChannelRef { server: cx.server(), channel }).await?;
        let persona = match self.persona {
            Some(typed) => cx.chosen_speaker_in(&there, &typed)?,
            None => before.persona,
        };
        let prompt = self.prompt.or(before.prompt).filter(|it| !it.is_empty());
        prompt.iter().try_for_each(|prompt| template::check(prompt))?;
        let lines = [
            Some(phrase!(
                "welcome-set",
                persona = &there.chosen_or_lead(persona).name,
                channel = &there.channel.name
            )),
            prompt
                .as_ref()
                .map(|it| phrase!("welcome-instructions", text = text::excerpt(it, 300))),
            cx.here.server.hides_joins.then(|| phrase!("welcome-joins-hidden")),
        ];
        let mut tx = cx.write().await?;
        if let Some(former) = &former {
            tx.change_channel(cx.server(), former, |it| it.settings.welcome = None).await?;
        }
        let welcome = Some(Welcome { prompt, persona });
        tx.change_channel(cx.server(), &there.channel, |it| it.settings.welcome = welcome).await?;
        tx.commit().await?;
        let buttons = vec![cx.button(phrase!("button-try-welcome"), "server welcome try", &[])];
        Ok(Reply::Answer(Answer {
            buttons,
            is_menu: true,
            ..cx.answer_lines(lines.into_iter().flatten())
        }))
    }
}

impl Run for TryWelcome {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (at, Welcome { prompt, persona }) = current(cx).ok_or(phrase!("welcome-off"))?;
        let there = cx.destination(at).await?;
        let persona = there.chosen_or_lead(persona);
        let request =
            TurnRequest::caused_by(Cause::Welcome { prompt }, persona.id, &cx.caller.account);
        cx.engine.channels().request_turn(at, request).await?;
        cx.done(phrase!("welcome-trying", persona = &persona.name, channel = &there.channel.name))
    }
}
