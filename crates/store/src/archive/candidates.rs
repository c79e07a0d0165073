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

    async fn look_up<F: Filter, T>(
        &self,
        filter: &F,
        round: &Round,
        read: fn(&str) -> Option<T>,
    ) -> Result<Vec<Vec<T>>> {
        let mut found: Vec<Vec<T>> = round.lookups.iter().map(|_| Vec::new()).collect();
        let within = filter.ids();
        if found.is_empty() || within.is_empty() {
            return Ok(found);
        }
        let lookups = round.lookups.iter().enumerate().map(|(index, lookup)| {
            let expression = dialect::expression(self.backend(), filter.server(), lookup);
            (index, expression, lookup.ids.start.max(within.start), lookup.ids.end.min(within.end))
        });
        let query = filter.bind(Query::new(lookup_sql(filter, self.backend())));
        let query = query.bind(Json(lookups.collect::<Vec<_>>())).bind(round.limit as i64);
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

/// The statement for a round of lookups. It gives `index;match;match|index;match…`.
fn lookup_sql<F: Filter>(filter: &F, backend: Backend) -> String {
    let (corpus, found, (with, allowed)) = (F::CORPUS.prefix(), F::MATCH, filter.sql(backend));
    let (lookups, limit) = (rows(backend, &format!("${}", F::NEXT)), F::NEXT + 1);
    let newest_first = match backend {
        Backend::Sqlite => format!(
            "SELECT {found} AS found FROM {corpus}_index(q.expression) i
             CROSS JOIN {corpus}_terms t ON t.id = i.rowid
             WHERE i.rowid >= q.first AND i.rowid < q.beyond AND {allowed} ORDER BY i.rowid DESC"
        ),
        // `+ 0` and `OFFSET 0` hold the planner to this: use the GIN index, sort, then read only
        // as many rows as it takes. Left alone, it may read a whole table to find a rare term.
        Backend::Postgres => format!(
            "SELECT found FROM
               (SELECT rowid FROM {corpus}_index WHERE keys @@ CAST(q.expression AS TSQUERY)
                AND rowid + 0 BETWEEN q.first AND q.beyond - 1 ORDER BY rowid + 0 DESC OFFSET 0) i,
               LATERAL (SELECT {found} AS found FROM {corpus}_terms t
                        WHERE t.id = i.rowid AND {allowed} OFFSET 0) admitted"
        ),
    };
    format!(
        "{with} SELECT string_agg(q.position || ';' ||
           (SELECT string_agg(found, ';') FROM ({newest_first} LIMIT ${limit}) matches), '|')
         FROM (WITH once AS MATERIALIZED (
                 SELECT value->>0 AS position, value->>1 AS expression, {} AS first, {} AS beyond
                 FROM {lookups}) SELECT * FROM once) q",
        number(2),
        number(3)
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
