//! What a search may see. It is applied in SQL, before any limit.

use std::collections::BTreeMap;

use tabane_domain::{ChannelId, DocumentId, MessageId, ServerId, UserId};
use tabane_search::IndexHeader;

use super::Corpus;
use super::dialect::{number, numbers, rows};
use crate::Backend;
use crate::db::query::{Query, list};
use crate::db::value::Json;

/// The messages that may surface in one turn. `gather` has decided it, and nothing widens it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub server: ServerId,
    /// Each channel with the moment up to which nothing counts: its refresh, or the retention.
    pub channels: BTreeMap<ChannelId, MessageId>,
    pub without: Vec<UserId>,
    /// Only messages older than this.
    pub before: MessageId,
}

impl Scope {
    /// The channels that begin later than the others do, each with its moment.
    fn refreshes(&self) -> impl Iterator<Item = (i64, i64)> {
        let first = self.ids().start;
        let all = self.channels.iter().map(|(channel, after)| (channel.0, after.0));
        all.filter(move |refresh| refresh.1 >= first)
    }

    pub(super) fn admits(&self, header: &IndexHeader) -> bool {
        self.channels.get(&header.channel).is_some_and(|&after| after < header.id)
            && header.id < self.before
            && !self.without.contains(&header.author)
    }
}

/// The documents that may surface in one turn.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub server: ServerId,
    pub documents: Vec<DocumentId>,
}

/// A condition on `t`, a row of the corpus's terms, with the first parameters of a statement.
pub(super) trait Filter: Sync {
    const CORPUS: Corpus;
    /// The parameter after its own.
    const NEXT: usize;
    /// What a match is given as.
    const MATCH: &str;

    /// The server under which its texts are indexed.
    fn server(&self) -> ServerId;
    /// The range of ids that can match. Those outside it can be left unread.
    fn ids(&self) -> std::ops::Range<i64>;
    /// A `WITH` clause, and the condition that uses it.
    fn sql(&self, backend: Backend) -> (String, String);
    fn bind(&self, query: Query) -> Query;
}

impl Filter for Scope {
    const CORPUS: Corpus = Corpus::Messages;
    const NEXT: usize = 4;
    const MATCH: &str = "t.id || ' ' || t.head";

    fn server(&self) -> ServerId {
        self.server
    }

    fn ids(&self) -> std::ops::Range<i64> {
        let floor = self.channels.values().min().map_or(i64::MAX, |floor| floor.0);
        floor.saturating_add(1)..self.before.0
    }

    fn sql(&self, backend: Backend) -> (String, String) {
        // Most searches leave out no author and no refreshed stretch, and need not test each match.
        let mut with = String::new();
        let mut condition = format!("t.channel_id IN ({})", numbers(backend, "$1"));
        if self.refreshes().next().is_some() {
            let (channel, moment, refreshes) = (number(0), number(1), rows(backend, "$2"));
            with = format!(
                "WITH refreshed AS MATERIALIZED
                 (SELECT {channel} AS channel_id, {moment} AS moment FROM {refreshes})"
            );
            condition += " AND NOT EXISTS
                (SELECT 1 FROM refreshed r WHERE r.channel_id = t.channel_id AND r.moment >= t.id)";
        }
        if !self.without.is_empty() {
            condition += &format!(" AND t.author_id NOT IN ({})", numbers(backend, "$3"));
        }
        (with, condition)
    }

    fn bind(&self, query: Query) -> Query {
        query
            .bind(list(self.channels.keys().copied()))
            .bind(Json(self.refreshes().collect::<Vec<_>>()))
            .bind(list(self.without.iter().copied()))
    }
}

impl Filter for Library {
    const CORPUS: Corpus = Corpus::Passages;
    const NEXT: usize = 2;
    const MATCH: &str = "CAST(t.id AS TEXT)";

    fn server(&self) -> ServerId {
        self.server.home()
    }

    fn ids(&self) -> std::ops::Range<i64> {
        0..i64::MAX
    }

    fn sql(&self, backend: Backend) -> (String, String) {
        (String::new(), format!("t.document_id IN ({})", numbers(backend, "$1")))
    }

    fn bind(&self, query: Query) -> Query {
        query.bind(list(self.documents.iter().copied()))
    }
}
