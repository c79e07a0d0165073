//! What a note becomes when someone rewrites it.

use std::collections::BTreeSet;

use tabane_domain::{Note, Speaker, Teller, UserId, markup};

use crate::Result;
use crate::prelude::*;

/// The note with the caller's text. It keeps its id and its sources, and so its audience.
pub(super) async fn corrected(cx: &Cx<'_>, note: &Note, text: String) -> Result<Note> {
    if !text.contains(char::is_alphanumeric) {
        refuse!("noted-wordless");
    }
    let mut named = named_in(cx, &text).await?;
    // The cues were written for the old text, and would give it away to a search.
    let mut correction = Note { text, cues: Vec::new(), ..note.clone() };
    if !cx.is_manager() {
        // A member's words must not pass for anyone else's, and must go if that member hides.
        let author = cx.caller.account.clone();
        named.insert(author.id);
        correction.is_hearsay = note.about.is_some_and(|about| about != author.id);
        correction.tellers = vec![Teller { author, speaker: Speaker::Member }];
    }
    correction.also_about = named.into_iter().filter(|&it| Some(it) != note.about).collect();
    if !correction.may_be_kept(cx.here.settings()) {
        refuse!("noted-may-not-teach", id = note.id);
    }
    Ok(correction)
}

/// Whom a text names or mentions, but for those who are hidden.
async fn named_in(cx: &Cx<'_>, text: &str) -> Result<BTreeSet<UserId>> {
    let people = &cx.here.records.people;
    let is_mentioned =
        |&user: &UserId| markup::mention_forms(user).iter().any(|it| text.contains(it));
    let mut named: BTreeSet<_> =
        people.all().map(|it| it.account.id).filter(is_mentioned).collect();
    named.extend(people.named_properly_in(text, cx.here.settings()));
    let choices = cx.store().privacy_choices(named.clone(), &[]).await?;
    let bot = cx.here.front().ok().map(|front| front.own_account().id);
    named.retain(|&user| !choices.is_hidden(user) && Some(user) != bot);
    Ok(named)
}
