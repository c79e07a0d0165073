//! What a search may see. It is applied in SQL, before any limit.

use std::collections::BTreeMap;

use tabane_domain::{ChannelId, Chapter, DocumentId, MessageId, Note, ServerId, UserId};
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

    /// [`Filter::sql`] for the channels and their refreshes alone. `moment` is when a text was said.
    pub(super) fn channels_sql(&self, backend: Backend, moment: &str) -> (String, String) {
        let condition = format!("t.channel_id IN ({})", numbers(backend, "$1"));
        // Most searches leave out no refreshed stretch, and need not test each match.
        if self.refreshes().next().is_none() {
            return (String::new(), condition);
        }
        let (channel, refreshed_at, refreshes) = (number(0), number(1), rows(backend, "$2"));
        let with = format!(
            "WITH refreshed AS MATERIALIZED
             (SELECT {channel} AS channel_id, {refreshed_at} AS moment FROM {refreshes})"
        );
        let refreshed = "SELECT 1 FROM refreshed r WHERE r.channel_id = t.channel_id";
        (with, format!("{condition} AND NOT EXISTS ({refreshed} AND r.moment >= {moment})"))
    }

    /// Whether every message that a note rests on is within the scope, however new it is.
    pub fn admits_note(&self, note: &Note) -> bool {
        note.citations().all(|it| self.covers(it.channel, it.message))
            && !note.authors().any(|author| self.without.contains(&author))
    }

    /// The same for a chapter.
    pub fn admits_chapter(&self, chapter: &Chapter) -> bool {
        self.covers(chapter.channel, chapter.first)
            && !self.without.iter().any(|user| chapter.authors.contains(user))
    }

    /// The moment up to which nothing in a channel counts.
    pub fn floor(&self, channel: ChannelId) -> MessageId {
        self.channels.get(&channel).copied().unwrap_or(MessageId(i64::MAX))
    }

    fn covers(&self, channel: ChannelId, message: MessageId) -> bool {
        self.floor(channel) < message
    }

    pub(super) fn admits(&self, header: &IndexHeader) -> bool {
        self.covers(header.channel, header.id)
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
        let (with, mut condition) = self.channels_sql(backend, "t.id");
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
