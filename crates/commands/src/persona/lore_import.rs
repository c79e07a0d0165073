//! Adding a file's lore entries to those that a server has.

use std::collections::HashSet;

use tabane_cards::{Book, some_of};
use tabane_domain::{LoreEntry, PersonaId};
use tabane_prompt::lore::Patterns;

use super::lore::check_size;
use crate::Result;
use crate::framework::import::{off_thread, report, review_templates};
use crate::prelude::*;

/// Gives the book back, with remarks on what in it will not work as its author meant.
pub(crate) async fn review(mut book: Book) -> Result<Book> {
    off_thread(move || {
        book.remarks.extend(bad_patterns(&book.entries));
        let is_keyless = |it: &&LoreEntry| it.is_enabled && !it.is_constant && it.keys.is_empty();
        let keyless: Vec<_> =
            book.entries.iter().filter(is_keyless).map(LoreEntry::label).collect();
        if !keyless.is_empty() {
            book.remarks.push(phrase!("import-keyless", names = some_of(&keyless)));
        }
        book.remarks.extend(review_templates(book.entries.iter().map(|entry| &entry.text)));
        Ok(book)
    })
    .await
}

fn bad_patterns(entries: &[LoreEntry]) -> Option<Phrase> {
    let (mut patterns, mut seen) = (Patterns::default(), HashSet::new());
    let keys = entries.iter().flat_map(LoreEntry::all_keys).filter(|key| seen.insert(*key));
    let mut problems = keys.filter_map(|key| patterns.check(key).err());
    let problem = problems.next()?;
    Some(phrase!("import-bad-patterns", count = problems.count() + 1, problem = problem))
}

pub(crate) async fn import(
    cx: &Cx<'_>,
    book: Book,
    name: String,
    owner: Option<PersonaId>,
) -> Outcome {
    let Book { mut entries, mut remarks } = review(book).await?;
    if entries.is_empty() {
        let remarks = remarks.into_iter().map(|remark| phrase!("import-item", item = remark));
        let answer = cx.answer_lines([phrase!("import-no-entries")].into_iter().chain(remarks));
        return Ok(Reply::Answer(Answer { failed: true, ..answer }));
    }
    for entry in &mut entries {
        entry.persona = owner;
        entry.book.clone_from(&name);
    }
    let mut tx = cx.write().await?;
    let held = tx.lore(cx.server(), &cx.here.records.setup).await?;
    if let Some(persona) = owner
        && !tx.personas(cx.server()).await?.iter().any(|each| each.id == persona)
    {
        refuse!("persona-gone");
    }
    let known: HashSet<_> = held.iter().map(|it| (it.persona, &it.keys, &it.text)).collect();
    let offered = entries.len();
    entries.retain(|it| !known.contains(&(it.persona, &it.keys, &it.text)));
    check_size(held.iter().chain(&entries))?;
    tx.add_lore(cx.server(), &mut entries).await?;
    tx.commit().await?;

    if entries.len() < offered {
        remarks.push(phrase!("import-known", count = offered - entries.len()));
    }
    let scope = cx.scope_name(owner);
    let done = phrase!("import-book", count = entries.len(), book = name, scope = scope);
    Ok(Reply::Answer(report(cx, vec![done], remarks)))
}
