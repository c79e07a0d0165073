//! `/config`: how prompts are built in this server.

mod holder;
mod import;
mod model;
pub(crate) mod preset;
mod system_prompt;

use tabane_domain::{Capability, ChannelId, ContextNote, Layout};

use crate::Result;
use crate::prelude::*;
use holder::Holder;

pub(crate) use model::INHERIT;

const MAX_DEPTH: i64 = limits::WINDOW_MESSAGES as i64;

command! {
    "config message-fetch-limit", Manager, Home, SetFetchLimit {
        limit: usize = integer(20, MAX_DEPTH),
    }
    "config context-note set", Manager, Home, SetNote {
        #[Asked] text: Option<String> = text(limits::NOTE_CHARS),
        depth: Option<usize> = integer(0, MAX_DEPTH),
        #[Target] persona: Option<String> = persona(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "config context-note remove", Manager, Home, RemoveNote {
        #[Target] persona: Option<String> = persona(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "config reunion-note", Manager, Home, SetReunion {
        days: Option<u32> = integer(0, 3650),
        depth: Option<usize> = integer(0, MAX_DEPTH),
    }
    "config prompt-layout", Manager, Home, SetLayout { layout: Layout = choice::<Layout>() }
    "config recall", Manager, Home, SetRecall { tokens: usize = integer(0, 8000) }
    "config story", Manager, Home, SetStory {
        tokens: usize = integer(0, limits::STORY_TOKENS as i64),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    [
        system_prompt::commands(),
        own_commands(),
        model::commands(),
        preset::commands(),
        import::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn own_commands() -> Vec<Command> {
    vec![
        SetFetchLimit::command(),
        SetNote::command(),
        RemoveNote::command(),
        SetReunion::command(),
        SetLayout::command(),
        SetRecall::command(),
        SetStory::command(),
    ]
}

impl Run for SetFetchLimit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("limit", cx.here.settings().fetch_limit))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.fetch_limit = self.limit).await?;
        cx.done(phrase!("fetch-limit-set", limit = self.limit))
    }
}

impl Run for SetNote {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let holder = Holder::given(cx)?;
        let (text, depth) = holder.note(cx).map(|it| (it.text, it.depth)).unwrap_or_default();
        Ok(holder.holds(Subject::of("text", text).with("depth", depth)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let holder = Holder::of(cx, self.persona.as_deref(), self.channel)?;
        let current = holder.note(cx);
        let text = cx.template(self.text, None).await?;
        let depth = self.depth.or(current.map(|it| it.depth)).unwrap_or(0);
        holder.change(cx, |note, _| *note = Some(ContextNote { text, depth })).await?;
        cx.done(phrase!("note-set", holder = holder.name(cx), depth = depth))
    }
}

impl Run for RemoveNote {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let holder = Holder::given(cx)?;
        Ok(holder.holds(Subject::removal(holder.note(cx).map(|it| it.text))))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let holder = Holder::of(cx, self.persona.as_deref(), self.channel)?;
        let Some(former) = holder.note(cx) else {
            refuse!("note-absent", holder = holder.name(cx))
        };
        holder.change(cx, |note, _| *note = None).await?;
        cx.done_with_copy(phrase!("note-removed", holder = holder.name(cx)), Some(former.text))
    }
}

impl Run for SetReunion {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let it = cx.here.settings();
        Ok(Subject::of("days", it.reunion_days).with("depth", it.reunion_depth))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (days, depth) = cx
            .change_settings(|settings| {
                settings.reunion_days = self.days.unwrap_or(settings.reunion_days);
                settings.reunion_depth = self.depth.unwrap_or(settings.reunion_depth);
                (settings.reunion_days, settings.reunion_depth)
            })
            .await?;
        cx.done(phrase!("reunion-set", days = days, depth = depth))
    }
}

impl Run for SetLayout {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::default().with_any("layout", cx.here.settings().layout.map(|it| it.name())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.layout = Some(self.layout)).await?;
        let is_overruled = cx.here.preset(cx.here.records.setup.main_persona().id).is_some();
        cx.done_lines([
            Some(phrase!("layout-set", layout = self.layout.name())),
            is_overruled.then(|| phrase!("preset-beats-layout")),
        ])
    }
}

impl Run for SetRecall {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("tokens", cx.here.settings().recall_tokens))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.recall_tokens = self.tokens).await?;
        cx.done_under(Capability::Recall, phrase!("recall-set", tokens = self.tokens))
    }
}

impl Run for SetStory {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("tokens", cx.here.settings().story_tokens))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let tokens = self.tokens;
        let mut tx = cx.write().await?;
        let former = tx
            .change_settings(cx.server(), |it| std::mem::replace(&mut it.story_tokens, tokens))
            .await?;
        // A story that no longer fits loses its oldest chapters until it is condensed.
        if tokens > 0 && (tokens < former || former == 0) {
            tx.hurry_notes(&Vec::from_iter(cx.here.records.state.channels.keys().copied())).await?;
        }
        tx.commit().await?;
        cx.done_under(Capability::Notes, phrase!("story-tokens-set", tokens = tokens))
    }
}
