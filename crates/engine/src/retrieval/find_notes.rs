//! Looking notes up by whom they concern and what they say, for lists and for "why".

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use tabane_domain::{ChannelId, MessageId, Note, NoteId, UserId};
use tabane_search::{Lookup, Round, matches};
use tabane_store::archive::Scope;
use tabane_store::notes::NoteFilter;

use super::Retrieval;
use crate::Result;
use crate::context::ChannelContext;

/// The most notes that are considered from the index, and again from among the newest.
const CANDIDATES: usize = 2_000;
/// How many of them are read at once.
const PAGE: usize = 200;

#[derive(Clone, Copy)]
pub struct NoteQuery<'a> {
    /// Someone who said or is named by every wanted note.
    pub person: Option<UserId>,
    pub text: Option<&'a str>,
    pub most: usize,
}

#[derive(Debug)]
pub struct FoundNote {
    pub note: Note,
    /// Set only if that note may be heard too.
    pub replaced_by: Option<NoteId>,
}

#[derive(Debug)]
pub struct FoundNotes {
    /// Newest first.
    pub notes: Vec<FoundNote>,
    /// More were found, or there were too many to read them all.
    pub has_more: bool,
}

impl Retrieval {
    /// The newest notes that may be heard, fit the query and are wanted.
    pub async fn find_notes(
        &self,
        here: &ChannelContext,
        scope: &Scope,
        query: NoteQuery<'_>,
        is_wanted: impl Fn(&Note) -> bool,
    ) -> Result<FoundNotes> {
        let fits =
            |it: &&Note| is_wanted(it) && query.text.is_none_or(|text| matches(text, &it.text));
        let (mut found, mut is_cut) = (BTreeMap::new(), false);
        for lookup in lookups(query.text) {
            let is_last_resort = lookup.is_none() && query.text.is_some();
            let ids = self.note_candidates(scope, lookup, query.person).await?;
            is_cut |= ids.len() >= CANDIDATES && !is_last_resort;
            for page in ids.chunks(PAGE) {
                if found.len() > query.most {
                    break;
                }
                let heard =
                    self.heard_notes(here, scope, || self.services.store.notes(page, &[])).await?;
                for note in page.iter().filter_map(|&id| heard.get(id)).filter(fits) {
                    let replaced_by = heard.replacement(note.id).map(|it| it.id);
                    found.insert(note.id, FoundNote { note: note.clone(), replaced_by });
                }
            }
            if !found.is_empty() && !is_cut {
                break;
            }
        }
        let has_more = is_cut || found.len() > query.most;
        let mut notes: Vec<_> = found.into_values().rev().take(query.most).collect();
        notes.sort_by_key(|it| Reverse(it.note.said_at()));
        Ok(FoundNotes { notes, has_more })
    }

    /// The notes that fit a lookup, or else the newest. Newest first.
    async fn note_candidates(
        &self,
        scope: &Scope,
        lookup: Option<Lookup>,
        person: Option<UserId>,
    ) -> Result<Vec<NoteId>> {
        let store = &self.services.store;
        let Some(lookup) = lookup else {
            let among = &Vec::from_iter(scope.channels.keys().copied());
            let filter = NoteFilter { server: scope.server, among, person };
            return store.list_notes(filter, NoteId(i64::MAX), CANDIDATES).await;
        };
        let round = Round { lookups: vec![lookup], limit: CANDIDATES };
        let mut ids = store.look_up_notes(scope, &round).await?.concat();
        ids.sort_unstable_by_key(|&id| Reverse(id));
        Ok(ids)
    }

    /// Up to `most` of these channels' notes that match a text, with all that replace them. Whether
    /// they may be heard is not checked.
    pub async fn notes_matching(
        &self,
        here: &ChannelContext,
        text: &str,
        channels: &[ChannelId],
        most: usize,
    ) -> Result<Vec<Note>> {
        let (store, server) = (&self.services.store, here.server.id);
        let channels = channels.iter().map(|&channel| (channel, MessageId(0))).collect();
        let scope = Scope { server, channels, without: Vec::new(), before: MessageId(i64::MAX) };
        let mut matching = Vec::new();
        for lookup in lookups(Some(text)) {
            let ids = self.note_candidates(&scope, lookup, None).await?;
            matching = store.notes(&ids, &[]).await?;
            matching
                .retain(|it| scope.channels.contains_key(&it.channel) && matches(text, &it.text));
            if !matching.is_empty() {
                break;
            }
        }
        matching.drain(..matching.len().saturating_sub(most));
        let cited: BTreeSet<_> =
            matching.iter().flat_map(Note::citations).map(|it| it.channel).collect();
        // Catching up may remove them, so they are read again.
        let behind = self.catch_up(here, cited).await;
        let mut notes = store.notes(&Vec::from_iter(matching.iter().map(|it| it.id)), &[]).await?;
        notes.retain(|note| !note.citations().any(|it| behind.contains(&it.channel)));
        Ok(notes)
    }
}

/// The search by a text's words, and then `None` for reading through the newest notes. The index
/// knows whole words only, and not whose a note is.
fn lookups(text: Option<&str>) -> impl Iterator<Item = Option<Lookup>> + use<> {
    text.and_then(Lookup::holding).into_iter().map(Some).chain([None])
}
