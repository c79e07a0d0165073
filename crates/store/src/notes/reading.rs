//! Reading notes. None of this decides who may hear one.

use tabane_domain::{ChannelId, Message, MessageId, Note, NoteId, ServerId, UserId};

use crate::archive::dialect::{number, rows};
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

/// The notes that are in a prompt whatever is asked.
pub struct StandingNotes<'a> {
    pub server: ServerId,
    /// The channels that may be heard.
    pub among: &'a [ChannelId],
    /// Each person, with how many of the newest lasting notes about them are wanted.
    pub people: &'a [(UserId, usize)],
    /// The channel whose open notes are wanted, and how many of the newest.
    pub threads: (ChannelId, usize),
    /// What was opened or closed from here on does not count yet.
    pub window_start: MessageId,
}

/// Which of a server's notes a list wants.
#[derive(Clone, Copy, Debug)]
pub struct NoteFilter<'a> {
    pub server: ServerId,
    pub among: &'a [ChannelId],
    /// Only those that someone said, or that name them.
    pub person: Option<UserId>,
}

/// The notes whose ids a query gives, and all that replace them, as one JSON array: each row fetched
/// costs more than its parsing. `with` is nothing, or further tables for that query and a comma.
fn with_replacements(with: &str, ids: &str) -> Query {
    sql!(format!(
        "WITH RECURSIVE {with} wanted (id) AS (
           SELECT * FROM ({ids}) chosen
           UNION SELECT notes.id FROM wanted JOIN notes ON notes.replaces = wanted.id)
         SELECT '[' || COALESCE(string_agg((SELECT body FROM notes WHERE id = wanted.id), ','), '') || ']'
         FROM wanted"
    ))
}

fn sorted(found: Option<(Json<Vec<Note>>,)>) -> Vec<Note> {
    let mut notes = found.map(|(Json(all),)| all).unwrap_or_default();
    notes.sort_unstable_by_key(|note| note.id);
    notes
}

const BY_ID: &str = "SELECT id FROM notes WHERE id IN LIST($1)";

/// Every method here that gives notes by id also gives those that replace them.
impl Store {
    pub async fn has_notes(&self, server: ServerId) -> Result<bool> {
        let any = sql!("SELECT id FROM notes WHERE server_id = $1 LIMIT 1", server);
        Ok(self.first::<(NoteId,)>(any).await?.is_some())
    }

    /// These notes, and those that replace a note which cited one of these messages.
    pub async fn notes(&self, ids: &[NoteId], citing: &[MessageId]) -> Result<Vec<Note>> {
        let ids_sql = format!(
            "{BY_ID} UNION ALL SELECT n.id FROM note_origins o CROSS JOIN notes n
             WHERE o.kind = 'message' AND o.origin_id IN LIST($2)
               AND n.id = o.note_id AND n.replaces + 0 IS NOT NULL"
        );
        let find = with_replacements("", &ids_sql).bind(list(ids.iter().copied()));
        self.first(find.bind(list(citing.iter().copied()))).await.map(sorted)
    }

    pub async fn standing_notes(&self, wanted: &StandingNotes<'_>) -> Result<Vec<Note>> {
        let StandingNotes { server, among, people, threads: (channel, threads), window_start } =
            *wanted;
        let newest = "SELECT id FROM notes WHERE about_id = p.person AND server_id = $1
                      AND channel_id + 0 IN LIST($2) ORDER BY said_at DESC";
        let (person, most, asked) = (number(0), number(1), rows(self.backend(), "$3"));
        let with =
            format!("p AS MATERIALIZED (SELECT {person} AS person, {most} AS most FROM {asked}),");
        let lasting = match self.backend() {
            // SQLite has no lateral joins, and no limit that differs by row. In a crowd, each has one.
            crate::Backend::Sqlite => format!(
                "SELECT value FROM p, json_each(CASE p.most
                   WHEN 1 THEN (SELECT json_group_array(id) FROM ({newest} LIMIT 1))
                   ELSE (SELECT json_group_array(id) FROM ({newest} LIMIT $6)) END)
                 WHERE key < p.most"
            ),
            crate::Backend::Postgres => {
                format!("SELECT id FROM p, LATERAL ({newest} LIMIT LEAST(p.most, $6)) own")
            }
        };
        // A thread that this channel has closed would only take the place of one that is open.
        let ids = format!(
            "{lasting} UNION ALL SELECT id FROM (
               SELECT id FROM notes n WHERE channel_id = $4 AND is_open = 1
                 AND (SELECT shown_from FROM chapters WHERE id = n.batch_id) < $7 AND NOT EXISTS (
                 SELECT 1 FROM notes later WHERE later.replaces = n.id AND later.channel_id = $4
                 AND (SELECT shown_from FROM chapters WHERE id = later.batch_id) < $7)
               ORDER BY said_at DESC LIMIT $5) threads"
        );
        let most = people.iter().map(|it| it.1).max().unwrap_or(0) as i64;
        let people: Vec<_> = people.iter().map(|&(person, most)| (person.0, most)).collect();
        let find = with_replacements(&with, &ids).bind(server).bind(list(among.iter().copied()));
        let find = find.bind(Json(people)).bind(channel).bind(threads as i64).bind(most);
        self.first(find.bind(window_start)).await.map(sorted)
    }

    /// The newest `limit` notes before `before` that pass the filter.
    pub async fn list_notes(
        &self,
        filter: NoteFilter<'_>,
        before: NoteId,
        limit: usize,
    ) -> Result<Vec<NoteId>> {
        let find = "SELECT id FROM notes WHERE server_id = $1 AND channel_id + 0 IN LIST($2) AND id < $3
            AND ($4 = 0 OR id IN (SELECT note_id FROM note_origins WHERE kind = 'person' AND origin_id = $4))
            ORDER BY id DESC LIMIT $5";
        let (among, person) =
            (list(filter.among.iter().copied()), filter.person.unwrap_or_default());
        self.column(sql!(find, filter.server, among, before, person, limit as i64)).await
    }

    pub async fn notes_of_messages(&self, messages: &[Message]) -> Result<Vec<Note>> {
        let ids =
            "SELECT note_id FROM note_origins WHERE kind = 'message' AND origin_id IN LIST($1)";
        let messages = list(messages.iter().map(|it| it.id));
        self.first(with_replacements("", ids).bind(messages)).await.map(sorted)
    }

    /// The notes of every server that someone said, or that name them.
    pub async fn notes_of_person(&self, user: UserId) -> Result<Vec<Note>> {
        let ids = "SELECT note_id FROM note_origins WHERE kind = 'person' AND origin_id = $1";
        self.first(with_replacements("", ids).bind(user)).await.map(sorted)
    }
}

impl Tx {
    pub(crate) async fn notes(
        &mut self,
        ids: impl IntoIterator<Item = NoteId>,
    ) -> Result<Vec<Note>> {
        self.first(with_replacements("", BY_ID).bind(list(ids))).await.map(sorted)
    }
}
