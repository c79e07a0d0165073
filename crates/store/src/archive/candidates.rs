//! Answering a search's lookups. Every row that reaches Rust costs more than reading it did, so
//! each statement here joins its results into a few strings.

use tabane_domain::{MessageId, PassageId};
use tabane_search::{Entry, IndexHeader, Round, Shortlist};

use super::dialect::{number, numbers, rows};
use super::scope::Filter;
use super::{Library, Scope, dialect};
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Backend, Result, Store};

/// On PostgreSQL a lookup counts as common with this many matches among so many texts.
const COMMON_MATCHES: usize = 3;
const SAMPLED_TEXTS: usize = 256;
/// How far the texts are read for a common lookup, which may have been only a passing topic.
const MAX_TEXTS_PER_MATCH: usize = 128;

impl Store {
    /// For each lookup, the newest messages that fit it and the scope.
    pub async fn look_up_messages(
        &self,
        scope: &Scope,
        round: &Round,
    ) -> Result<Vec<Vec<IndexHeader>>> {
        self.look_up(scope, round, IndexHeader::parse).await
    }

    /// For each lookup, the last passages that fit it, of the library's documents.
    pub async fn look_up_passages(
        &self,
        library: &Library,
        round: &Round,
    ) -> Result<Vec<Vec<PassageId>>> {
        self.look_up(library, round, |id| id.parse().ok().map(PassageId)).await
    }

    pub(super) async fn look_up<F: Filter, T>(
        &self,
        filter: &F,
        round: &Round,
        read: fn(&str) -> Option<T>,
    ) -> Result<Vec<Vec<T>>> {
        let mut found: Vec<Vec<T>> = round.lookups.iter().map(|_| Vec::new()).collect();
        if found.is_empty() || filter.ids().is_empty() {
            return Ok(found);
        }
        let query = lookup_query(filter, round, self.backend());
        for joined in self.column::<Option<String>>(query).await?.iter().flatten() {
            for (index, matches) in joined.split('|').filter_map(|it| it.split_once(';')) {
                if let Some(slot) = index.parse().ok().and_then(|index: usize| found.get_mut(index))
                {
                    slot.extend(matches.split(';').filter_map(read));
                }
            }
        }
        Ok(found)
    }

    /// The shortlisted messages and their neighbours, as far as the scope admits them.
    pub async fn message_entries(
        &self,
        scope: &Scope,
        shortlist: &Shortlist,
    ) -> Result<Vec<Entry>> {
        let centres: Vec<_> = shortlist.with_neighbours.iter().map(|it| (it.0.0, it.1.0)).collect();
        let alone = shortlist.alone.iter().copied().chain(centres.iter().map(|it| MessageId(it.0)));
        let query = sql!(entries_sql(self.backend()), list(alone), Json(&centres));
        let joined: Vec<Option<String>> = self.column(query).await?;
        let read = |line: &str| {
            let (header, terms) = line.split_once(';')?;
            Some(Entry {
                header: IndexHeader::parse(header).filter(|it| scope.admits(it))?,
                terms: terms.to_owned(),
            })
        };
        Ok(joined.iter().flatten().flat_map(|it| it.split('|')).filter_map(read).collect())
    }

    /// The terms of these passages, in the order of their ids.
    pub async fn passage_entries(&self, ids: &[PassageId]) -> Result<Vec<(PassageId, String)>> {
        let find = "SELECT id, terms FROM passage_terms WHERE id IN LIST($1) ORDER BY id";
        self.all(sql!(find, list(ids.iter().copied()))).await
    }
}

fn lookup_query(filter: &impl Filter, round: &Round, backend: Backend) -> Query {
    let within = filter.ids();
    let area = format!("{:04x}", dialect::area(filter.server()));
    let lookups = round.lookups.iter().enumerate().map(|(index, lookup)| {
        let expression = dialect::expression(backend, filter.server(), lookup);
        let ids = &lookup.ids;
        (index, expression, ids.start.max(within.start), ids.end.min(within.end), &area)
    });
    let query = filter.bind(Query::new(lookup_sql(filter, backend)));
    query.bind(Json(lookups.collect::<Vec<_>>())).bind(round.limit as i64)
}

/// The statement for a round of lookups. It gives `index;match;match|index;match…`.
fn lookup_sql<F: Filter>(filter: &F, backend: Backend) -> String {
    let (with, allowed) = filter.sql(backend);
    let (lookups, limit) = (rows(backend, &format!("${}", F::NEXT)), format!("${}", F::NEXT + 1));
    let (expression, matches) = match backend {
        Backend::Sqlite => ("value->>1", sqlite_matches::<F>(&allowed, &limit)),
        Backend::Postgres => {
            ("CAST(value->>1 AS TSQUERY)", postgres_matches::<F>(&allowed, &limit))
        }
    };
    format!(
        "{with} SELECT string_agg(q.position || ';' || {matches}, '|')
         FROM (WITH once AS MATERIALIZED (
                 SELECT value->>0 AS position, {expression} AS expression, {} AS first,
                   {} AS beyond, value->>4 AS area
                 FROM {lookups}) SELECT * FROM once) q",
        number(2),
        number(3)
    )
}

/// The newest matches of the lookup `q`, as `match;match…`.
fn sqlite_matches<F: Filter>(allowed: &str, limit: &str) -> String {
    let (corpus, found) = (F::CORPUS.prefix(), F::MATCH);
    format!(
        "(SELECT string_agg(found, ';') FROM
           (SELECT {found} AS found FROM {corpus}_index(q.expression) i
            CROSS JOIN {corpus}_terms t ON t.id = i.rowid
            WHERE i.rowid >= q.first AND i.rowid < q.beyond AND {allowed}
            ORDER BY i.rowid DESC LIMIT {limit}) matches)"
    )
}

/// The same on PostgreSQL, whose GIN index has no order: to give the newest matches, it reads them
/// all. So a lookup that is common among the server's newest texts is answered by reading on through
/// those. GIN answers the rest, and any for which that falls short. Both ways give the same.
///
/// `+ 0`, `OFFSET 0` and a limit that it cannot foresee hold the planner to these two ways. Left
/// alone, it may read a whole table to find a rare term.
fn postgres_matches<F: Filter>(allowed: &str, limit: &str) -> String {
    let (corpus, found) = (F::CORPUS.prefix(), F::MATCH);
    let among_newest = |texts: &str| {
        format!(
            "SELECT rowid FROM
               (SELECT rowid, keys FROM {corpus}_index
                WHERE left((tsvector_to_array(keys))[1], 4) = q.area
                AND -rowid > -q.beyond AND -rowid <= -q.first
                ORDER BY -rowid LIMIT (SELECT {texts})) newest
             WHERE keys @@ q.expression"
        )
    };
    let by_key = format!(
        "SELECT rowid FROM {corpus}_index WHERE keys @@ q.expression
         AND rowid + 0 BETWEEN q.first AND q.beyond - 1 ORDER BY rowid + 0 DESC"
    );
    let joined = |ids: &str| {
        format!(
            "SELECT string_agg(found, ';') FROM (SELECT found FROM ({ids} OFFSET 0) i,
               LATERAL (SELECT {found} AS found FROM {corpus}_terms t
                        WHERE t.id = i.rowid AND {allowed} OFFSET 0) admitted
             LIMIT {limit}) matches"
        )
    };
    let sample = among_newest(&SAMPLED_TEXTS.to_string());
    let in_order = joined(&among_newest(&format!("{limit} * {MAX_TEXTS_PER_MATCH}")));
    format!(
        "COALESCE(
           CASE WHEN (SELECT COUNT(*) FROM ({sample} LIMIT {COMMON_MATCHES}) s) = {COMMON_MATCHES}
             THEN ({in_order} HAVING COUNT(*) = {limit}) END,
           ({}))",
        joined(&by_key)
    )
}

/// The statement for a shortlist's entries. It gives `header;terms|header;terms…`.
fn entries_sql(backend: Backend) -> String {
    let kinds = [
        (
            Shortlist::BEFORE,
            "messages WHERE channel_id = c.channel AND id < c.centre ORDER BY id DESC",
        ),
        (Shortlist::AFTER, "messages WHERE channel_id = c.channel AND id > c.centre ORDER BY id"),
        (Shortlist::REPLIES, "message_terms WHERE reply_to = c.centre ORDER BY id"),
    ];
    let near = kinds.into_iter().flat_map(|(count, kind)| {
        (0..count).map(move |skip| {
            format!("SELECT (SELECT id FROM {kind} LIMIT 1 OFFSET {skip}) FROM centres c")
        })
    });
    let ids =
        [numbers(backend, "$1")].into_iter().chain(near).collect::<Vec<_>>().join(" UNION ALL ");
    let wanted = match backend {
        Backend::Sqlite => format!("IN ({ids})"),
        Backend::Postgres => format!("= ANY (ARRAY({ids}))"),
    };
    format!(
        "WITH centres AS MATERIALIZED (SELECT {} AS centre, {} AS channel FROM {})
         SELECT string_agg(t.id || ' ' || t.head || ';' || t.terms, '|') FROM message_terms t
         WHERE t.id {wanted}",
        number(0),
        number(1),
        rows(backend, "$2")
    )
}

#[cfg(test)]
#[path = "candidates_tests.rs"]
mod tests;
