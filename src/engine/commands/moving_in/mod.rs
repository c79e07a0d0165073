//! Cards, lorebooks and exports from other programs.

mod lore_import;
mod personas;
mod tomori;

use tokio::sync::Semaphore;

use super::prelude::*;
use crate::domain::{Failure, Upload};
use crate::engine::Result;
use crate::formats::cards::{self, Import};

pub(super) fn commands() -> Vec<Command> {
    personas::commands().into_iter().chain(tomori::commands()).collect()
}

/// Runs work on a large file off the async threads, and few at a time to bound memory.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> std::result::Result<T, Phrase> + Send + 'static,
) -> Result<T> {
    static AT_ONCE: Semaphore = Semaphore::const_new(2);
    let permit = AT_ONCE.acquire().await.map_err(Failure::fault)?;
    let outcome = tokio::task::spawn_blocking(move || (work(), permit).0);
    Ok(outcome.await.map_err(Failure::fault)??)
}

async fn read(cx: &Cx<'_>, file: Upload) -> Result<Import> {
    let bytes = cx.download(file).await?;
    off_thread(move || cards::read(&bytes)).await
}

/// The refusal of a file that another command imports.
fn belongs_elsewhere(import: &Import) -> Phrase {
    match import {
        Import::Card(_) | Import::Lorebook(_) => phrase!("import-is-a-card"),
        Import::Tomori(data) if data.config.is_some() => phrase!("import-is-config"),
        Import::Tomori(data) if data.server_memories.is_some() => phrase!("import-is-server"),
        Import::Tomori(_) => phrase!("import-is-personal"),
    }
}

/// `lines`, and then `remarks` as a list.
fn report(cx: &Cx, mut lines: Vec<Phrase>, remarks: Vec<Phrase>) -> Answer {
    lines.extend((!remarks.is_empty()).then(|| phrase!("import-remarks")));
    lines.extend(remarks.into_iter().map(|remark| phrase!("import-item", item = remark)));
    cx.answer_lines(lines)
}

/// An import takes a malformed conditional, which a command would refuse, and says where it is.
fn malformed<'a>(texts: impl IntoIterator<Item = &'a String>) -> Option<Phrase> {
    let problem = |text: &'a String| Some((text, crate::prompt::template::check(text).err()?));
    let mut problems = texts.into_iter().filter_map(problem);
    let (text, problem) = problems.next()?;
    let (text, count) = (crate::domain::text::excerpt(text, 40), problems.count() + 1);
    Some(phrase!("import-malformed", count = count, text = text, problem = problem))
}
