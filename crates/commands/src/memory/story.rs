//! `/memory story`: a channel's chapters and open threads.

use tabane_domain::markup::literal;
use tabane_domain::{Capability, Chapter, ChapterId, MessageId, Note, NoteKind, text};
use tabane_engine::{FoundNote, OPEN_THREADS};
use tabane_store::notes::StandingNotes;

use super::hearing::{Hearing, days_of};
use super::notes;
use crate::Result;
use crate::prelude::*;

command! {
    "memory story view", Anyone, Reading, View {}
    "memory story edit", Manager, Local, Edit {
        #[Target] chapter: Option<String> = suggested(Topic::Chapter),
        #[Asked] text: Option<String> = text(limits::CHAPTER_CHARS),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![View::command(), Edit::command()]
}

async fn hearing<'a>(cx: &Cx<'a>) -> Result<Hearing<'a>> {
    if cx.here.hides_past() {
        refuse!("channel-hides-past");
    }
    Hearing::of(cx.engine, &cx.here).await
}

/// That there is no chapter, and how one comes about.
fn no_chapter(cx: &Cx) -> Phrase {
    let hindrance = cx.here.notes_model(&cx.engine.services().models).err();
    phrase!("story-none", next = hindrance.unwrap_or(phrase!("story-comes")))
}

/// Why personas do not read the story, if they do not.
fn reminder(cx: &Cx) -> Option<Phrase> {
    let has_no_room = cx.here.settings().story_tokens == 0;
    cx.gate_reminder(Capability::Notes).or(has_no_room.then(|| phrase!("story-no-room")))
}

/// What the story lacks for now. The cause of a pause can tell of caps and providers, so only managers
/// are told that.
async fn delays(cx: &Cx<'_>, hearing: &Hearing<'_>) -> Result<[Option<Phrase>; 2]> {
    let channel = cx.here.channel.id;
    let floor = hearing.story_scope().floor(channel);
    let waiting = cx.store().unfinished_batches(channel, floor).await?.len();
    let cursor = cx.store().note_cursor(channel).await?.filter(|_| cx.is_manager());
    Ok([
        (waiting > 0).then(|| phrase!("story-waiting", count = waiting)),
        cursor.and_then(|it| it.failure).map(|cause| phrase!("story-paused", cause = cause)),
    ])
}

async fn threads(cx: &Cx<'_>, hearing: &Hearing<'_>) -> Result<Vec<Note>> {
    let (here, scope) = (&hearing.here, hearing.story_scope());
    let wanted = StandingNotes {
        server: here.server.id,
        among: &[],
        people: &[],
        threads: (here.channel.id, OPEN_THREADS),
        window_start: MessageId(i64::MAX),
    };
    let read = || cx.store().standing_notes(&wanted);
    let heard = cx.engine.retrieval().heard_notes(here, &scope, read).await?;
    let is_open = |it: &&Note| it.kind == NoteKind::Open && it.channel == here.channel.id;
    Ok(heard.current().filter(is_open).cloned().collect())
}

impl Run for View {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let hearing = hearing(cx).await?;
        let (chapters, threads) = (hearing.story().await?, threads(cx, &hearing).await?);
        let line = |it: &Chapter| {
            let (days, told) = (days_of(&cx.here, it), literal(&text::one_line(&it.text)));
            format!("- [{}] **{days}** {told}", it.id)
        };
        let heading = if chapters.is_empty() { no_chapter(cx) } else { phrase!("story-heading") };
        let mut lines = vec![cx.say(heading)];
        lines.extend(chapters.iter().map(line));
        lines.extend((!threads.is_empty()).then(|| cx.say(phrase!("story-threads"))));
        let open = threads.into_iter().map(|note| FoundNote { note, replaced_by: None });
        lines.extend(open.map(|it| notes::line(cx, &it)));
        lines.extend(delays(cx, &hearing).await?.into_iter().flatten().map(|it| cx.say(it)));
        lines.extend(reminder(cx).filter(|_| !chapters.is_empty()).map(|it| cx.say(it)));
        Ok(Reply::Answer(Answer { text: lines.join("\n"), ..Answer::default() }))
    }
}

/// The named chapter, which may be part of a condensed one, or else the latest.
async fn chapter(cx: &Cx<'_>, typed: Option<String>) -> Result<Chapter> {
    let hearing = hearing(cx).await?;
    let Some(typed) = typed.as_deref().filter(|typed| !typed.is_empty()) else {
        return Ok(hearing.story().await?.pop().ok_or_else(|| no_chapter(cx))?);
    };
    let (id, scope) = (ChapterId(cx.id(typed)?), hearing.story_scope());
    let is_here = |it: &Chapter| it.channel == cx.here.channel.id && scope.admits_chapter(it);
    Ok(cx.store().chapter(id).await?.filter(is_here).ok_or(phrase!("story-unknown", id = id))?)
}

impl Run for Edit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let chapter = chapter(cx, cx.given("chapter")).await?;
        Ok(Subject::of("text", chapter.text).at("chapter", chapter.id))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let chapter = chapter(cx, self.chapter).await?;
        let text = cx.text(self.text)?;
        let mut tx = cx.write().await?;
        if !tx.edit_chapter(&chapter, &text).await? {
            refuse!("story-changed", id = chapter.id);
        }
        cx.engine.turn_log().withdraw(&mut tx, cx.caller.account.id, &[cx.server()]).await?;
        tx.commit().await?;
        let condensed = (chapter.level > 0).then(|| phrase!("story-edited-condensed"));
        let tokens = cx.here.settings().story_tokens;
        let is_long = tokens > 0 && tabane_prompt::tokens::estimate(&text) > tokens / 2;
        let crowding = is_long.then(|| phrase!("story-edit-long", tokens = tokens));
        cx.done_lines([
            Some(phrase!("story-edited", id = chapter.id)),
            condensed,
            crowding,
            reminder(cx),
        ])
    }
}
