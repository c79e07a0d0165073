//! `/server schedule`: posts that a persona writes at set times.

use tabane_domain::{ChannelId, ChannelRef};
use tabane_prompt::template;
use tabane_schedule::TYPED_CHARS;

use crate::Result;
use crate::prelude::*;
use crate::reminder::{self, Wish};

command! {
    "server schedule add", Manager, Local, Add {
        prompt: String = text(limits::POST_PROMPT_CHARS),
        when: String = text(TYPED_CHARS),
        repeat: Option<String> = text(TYPED_CHARS),
        channel: Option<ChannelId> = channel(),
        persona: Option<String> = persona(),
    }
    "server schedule list", Manager, Reading, List {}
    "server schedule remove", Manager, Local, Remove {
        #[Target] id: String = suggested(Topic::Schedule),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Add::command(), List::command(), Remove::command()]
}

impl Run for Add {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        template::check(&self.prompt)?;
        let at = ChannelRef { server: cx.server(), channel: cx.channel(self.channel).id };
        let persona = &cx.speaker_in(&cx.destination(at).await?, self.persona.as_deref())?;
        let (when, repeat) = (&self.when, self.repeat.as_deref());
        reminder::add(cx, Wish { is_schedule: true, at, persona, text: self.prompt, when, repeat })
            .await
    }
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let schedules = cx.store().schedules(cx.server()).await?;
        let lines = schedules.iter().map(|it| reminder::line(cx, it));
        cx.list(phrase!("schedules-heading"), lines, phrase!("schedules-empty"))
    }
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let all = cx.store().schedules(cx.server()).await?;
        reminder::removal(cx, &all, phrase!("schedule-unknown"))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let all = cx.store().schedules(cx.server()).await?;
        let removed =
            reminder::remove(cx, &all, &self.id).await?.ok_or(phrase!("schedule-unknown"))?;
        cx.done_with_copy(
            phrase!("reminder-removed", line = reminder::line(cx, &removed)),
            Some(removed.text),
        )
    }
}
