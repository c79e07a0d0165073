//! What `/personal forget` finds and removes among notes and chapters.

use serde::{Deserialize, Serialize};
use tabane_domain::markup::literal;
use tabane_domain::{Chapter, ChapterId, NoteId, text};
use tabane_engine::NoteQuery;
use tabane_search::matches;

use super::forget::{MAX_FORGOTTEN, QUOTE_CHARS};
use crate::Result;
use crate::memory::hearing::Hearing;
use crate::prelude::*;

/// How many matching notes are counted, for saying how many are left.
const COUNTED_NOTES: usize = 500;
/// How many of the newest chapters that rest on someone's words are read through.
const READ_THROUGH: usize = 5_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Noted {
    notes: Vec<NoteId>,
    chapters: Vec<ChapterId>,
}

impl Noted {
    /// Chooses the matching notes about the caller and the matching chapters that rest on their
    /// words, and adds a line for each. Also gives how many more there are.
    pub async fn find(cx: &Cx<'_>, words: &str, lines: &mut Vec<Phrase>) -> Result<(Self, usize)> {
        let (hearing, user) =
            (Hearing::as_stored(cx.engine, &cx.here).await?, cx.caller.account.id);
        let query = NoteQuery { person: Some(user), text: Some(words), most: COUNTED_NOTES };
        let notes = hearing.find(query, |note| note.concerns(user)).await?.notes;
        let chapters = chapters(cx, &hearing, words).await?;
        let quote = |text: &str| literal(&text::excerpt(text, QUOTE_CHARS));
        let mut chosen = Self::default();
        for note in notes.iter().take(MAX_FORGOTTEN).map(|it| &it.note) {
            chosen.notes.push(note.id);
            lines.push(phrase!("forget-note", id = note.id, quote = quote(&note.text)));
        }
        for chapter in chapters.iter().rev().take(MAX_FORGOTTEN) {
            chosen.chapters.push(chapter.id);
            lines.push(phrase!("forget-chapter", id = chapter.id, quote = quote(&chapter.text)));
        }
        let more = notes.len() + chapters.len() - chosen.count();
        Ok((chosen, more))
    }

    pub fn count(&self) -> usize {
        self.notes.len() + self.chapters.len()
    }

    /// It has a transaction of its own, since the lock on notes must be the first that one takes.
    pub async fn remove(&self, cx: &Cx<'_>) -> Result<()> {
        if self.count() == 0 {
            return Ok(());
        }
        let (notes, user) = (cx.store().notes(&self.notes, &[]).await?, cx.caller.account.id);
        let mut tx = cx.write().await?;
        tx.forget_chapters(&self.chapters).await?;
        // Newest first, since removing a note changes the one that replaced it.
        for note in notes.iter().rev().filter(|it| self.notes.contains(&it.id) && it.concerns(user))
        {
            if !tx.strike_note(note, None).await? {
                refuse!("noted-changed", id = note.id);
            }
        }
        cx.engine.turn_log().withdraw(&mut tx, user, &[cx.server()]).await?;
        tx.commit().await
    }
}

async fn chapters(cx: &Cx<'_>, hearing: &Hearing<'_>, words: &str) -> Result<Vec<Chapter>> {
    let (among, user) = (hearing.here.audible_channels(), cx.caller.account.id);
    let read = async || -> Result<Vec<Chapter>> {
        let mut chapters = cx.store().newest_chapters(&among, Some(user), READ_THROUGH).await?;
        chapters.retain(|it| hearing.scope.admits_chapter(it) && matches(words, &it.text));
        Ok(chapters)
    };
    let channels: Vec<_> = read().await?.iter().map(|it| it.channel).collect();
    if channels.is_empty() {
        return Ok(Vec::new());
    }
    // Catching up may take them out, so they are read again.
    let behind = cx.engine.retrieval().catch_up(&hearing.here, channels).await;
    let mut chapters = read().await?;
    chapters.retain(|it| !behind.contains(&it.channel));
    Ok(chapters)
}
