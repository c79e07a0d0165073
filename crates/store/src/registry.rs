//! Every table: how it is backed up, and what becomes of its rows when a server, a channel or a
//! person is removed. A test fails for a table that is left out.

use futures_util::future::BoxFuture;
use jiff::civil::Date;
use tabane_domain::{ChannelId, Origin, ServerId, UserId};

use crate::{Result, Tx};
use Removal::{Custom, Delete, DeleteInBatches, Stays, Unrelated, Update, With};

pub(crate) struct Table {
    pub name: &'static str,
    pub backup: Backup,
    /// Its rows are what was said, or copies of it. They go as soon as a channel is switched off
    /// or a person hides, and not only at a deletion or an erase.
    pub holds_messages: bool,
    pub by_server: Removal<OfServer>,
    pub by_channel: Removal<OfChannels>,
    pub by_person: Removal<OfPerson>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Backup {
    Saved,
    /// Saved, and read a row at a time, since one may take megabytes.
    SavedSingly,
    /// Only the rows that meet this condition are saved, and replaced by a restore.
    SavedWhere(&'static str),
    /// Not saved, and emptied by a restore.
    Discarded,
    /// Not saved: a restore makes it anew from the saved tables.
    Rebuilt,
    /// It describes the installation, and not its data.
    Untouched,
}

impl Backup {
    pub fn is_saved(self) -> bool {
        matches!(self, Self::Saved | Self::SavedSingly | Self::SavedWhere(_))
    }

    /// The rows that a backup saves or a restore replaces, as a condition.
    pub fn rows(self) -> &'static str {
        if let Self::SavedWhere(condition) = self { condition } else { "TRUE" }
    }
}

pub(crate) enum Removal<Of> {
    /// Deletes the rows that meet this condition.
    Delete(&'static str),
    /// The same, in small transactions of its own, so that no turn waits long to write. Not for a
    /// person, whose removal is one transaction.
    DeleteInBatches(&'static str),
    /// The rows stay, changed by this `SET … WHERE …`.
    Update(&'static str),
    /// Gives how many rows with the subject's words or name in them it removed.
    Custom(for<'a> fn(&'a mut Tx, &'a Of) -> BoxFuture<'a, Result<u64>>),
    /// The database deletes its rows together with those of this table.
    With(#[cfg_attr(not(test), expect(dead_code, reason = "a test follows it"))] &'static str),
    /// Its rows stay on purpose, for this reason.
    Stays(#[expect(dead_code, reason = "it is there to be read by people")] &'static str),
    /// No row is tied to such a subject.
    Unrelated,
}

/// In a condition, `$1` lists the server and its playground.
pub(crate) struct OfServer(pub ServerId);

/// In a condition, `$1` is the server, and `$2` lists the channel and its threads.
pub(crate) struct OfChannels {
    pub server: ServerId,
    pub channels: Vec<ChannelId>,
}

/// In a condition, `$1` is the person, and `$2` lists the servers in which they have left a trace.
pub(crate) struct OfPerson {
    pub user: UserId,
    pub servers: Vec<ServerId>,
    pub today: Date,
}

const IN_SERVER: Removal<OfServer> = Delete("server_id IN LIST($1)");
const IN_CHANNEL: Removal<OfChannels> = Delete("server_id = $1 AND channel_id IN LIST($2)");

const CONDITIONING_REASONS: &str = "reason = '' WHERE server_id = $1 AND channel_id IN LIST($2)";
const BLOCK_REASONS: &str = "reason = NULL WHERE server_id = $1 AND channel_id IN LIST($2)";

/// What was learned from a channel's talk, in tables that hold more than talk. It goes when the
/// channel is switched off, while what managers added there stays.
pub(crate) const LEARNED: &[(&str, Removal<OfChannels>)] = &[
    ("memories", Delete("server_id = $1 AND channel_id IN LIST($2) AND taught_by IS NOT NULL")),
    ("conditioning", Update(CONDITIONING_REASONS)),
    ("user_blocks", Update(BLOCK_REASONS)),
];

/// A table of what managers set up for a whole server.
const fn setup(name: &'static str, backup: Backup) -> Table {
    Table {
        name,
        backup,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: Unrelated,
        by_person: Unrelated,
    }
}

/// A table of the search index.
const fn index(name: &'static str, of: &'static str) -> Table {
    Table {
        name,
        backup: Backup::Rebuilt,
        holds_messages: false,
        by_server: With(of),
        by_channel: With(of),
        by_person: With(of),
    }
}

/// A table that is about no server, channel or person.
const fn unrelated(name: &'static str, backup: Backup) -> Table {
    Table { by_server: Unrelated, ..setup(name, backup) }
}

/// Every table, in the order of a backup, where `servers` is first because every writer locks it
/// first. Removal goes from last to first, so a condition may look at any table above its own.
pub(crate) const TABLES: &[Table] = &[
    Table { by_server: Delete("id IN LIST($1)"), ..setup("servers", Backup::Saved) },
    Table {
        name: "counters",
        backup: Backup::SavedWhere("name NOT LIKE 'index %'"),
        holds_messages: false,
        by_server: Custom(|tx, of| Box::pin(tx.forget_dm(of.0))),
        by_channel: Unrelated,
        by_person: Stays("whose a DM is must be known until that DM has gone too"),
    },
    setup("personas", Backup::SavedSingly),
    setup("images", Backup::SavedSingly),
    setup("lore", Backup::Saved),
    setup("presets", Backup::SavedSingly),
    setup("expressions", Backup::Saved),
    Table {
        by_channel: Delete("server_id = $1 AND id IN LIST($2)"),
        ..setup("channels", Backup::Saved)
    },
    Table {
        name: "cuts",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        by_person: Update("user_id = 0 WHERE user_id = $1"),
    },
    Table {
        name: "memories",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        by_person: Delete("about_id = $1 OR taught_by = $1"),
    },
    Table {
        name: "short_term",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        // A summary can draw on other channels, so all of a server's go.
        by_person: Update("summary = NULL WHERE server_id IN LIST($2)"),
    },
    Table {
        name: "conditioning",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: Update(CONDITIONING_REASONS),
        by_person: Delete("user_id = $1"),
    },
    Table {
        name: "user_blocks",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: Update(BLOCK_REASONS),
        // A block stays, without its reason: erasing is no way round it.
        by_person: Update("reason = NULL WHERE user_id = $1 AND reason IS NOT NULL"),
    },
    Table { by_person: Delete("user_id = $1"), ..setup("people", Backup::Saved) },
    Table {
        by_channel: IN_CHANNEL,
        by_person: Delete("user_id = $1"),
        ..setup("characters", Backup::Saved)
    },
    Table { by_person: Delete("user_id = $1"), ..setup("visits", Backup::Saved) },
    Table {
        by_channel: IN_CHANNEL,
        by_person: Delete("user_id = $1"),
        ..setup("reminders", Backup::Saved)
    },
    setup("own_keys", Backup::Saved),
    Table { by_person: Delete("user_id = $1"), ..unrelated("zones", Backup::Saved) },
    Table { by_channel: IN_CHANNEL, ..setup("initiatives", Backup::Saved) },
    Table {
        by_person: Stays("it keeps their choices, and their old messages from being read again"),
        ..unrelated("privacy", Backup::Saved)
    },
    Table {
        by_server: Stays("it keeps those messages from being read again if the bot returns"),
        ..setup("forgotten", Backup::Saved)
    },
    Table {
        name: "posts",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        by_person: Delete("asker_id = $1"),
    },
    Table {
        name: "notices",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        // A notice can quote anyone, even someone who has only had a picture drawn.
        by_person: Delete(
            "server_id IN LIST($2) OR server_id IN (SELECT server_id FROM spending WHERE user_id = $1)",
        ),
    },
    Table {
        name: "undo_steps",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        by_person: Delete("server_id IN LIST($2) AND holds_text = 1"),
    },
    Table {
        name: "reply_versions",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        // A version can quote anyone, or hold a memory about them.
        by_person: Delete("asker_id = $1 OR server_id IN LIST($2)"),
    },
    Table {
        name: "spending",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: Stays("it is what the operator paid"),
        by_channel: Unrelated,
        by_person: Custom(|tx, of| {
            Box::pin(async { tx.make_spending_anonymous(of.user).await.map(|()| 0) })
        }),
    },
    Table {
        name: "tallies",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: Stays("inviting the bot again is no way round a cap, and tallies expire"),
        by_channel: Unrelated,
        by_person: Custom(|tx, of| Box::pin(tx.drop_past_tallies(of.user, of.today))),
    },
    Table {
        name: "messages",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: DeleteInBatches(
            "channel_id IN (SELECT id FROM channels WHERE server_id IN LIST($1))",
        ),
        by_channel: DeleteInBatches("channel_id IN LIST($2)"),
        by_person: Delete("author_id = $1"),
    },
    Table {
        backup: Backup::Saved,
        holds_messages: true,
        by_person: Delete("user_id = $1"),
        ..index("ratings", "messages")
    },
    Table {
        name: "jobs",
        // Each is scheduled anew by what it is for.
        backup: Backup::Untouched,
        holds_messages: false,
        by_server: IN_SERVER,
        by_channel: Delete("server_id = $1 AND kind <> 'catch-up' AND subject_id IN LIST($2)"),
        by_person: Unrelated,
    },
    Table {
        name: "note_cursors",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        // A provider's error can quote what it was sent.
        by_person: Update("failure = NULL WHERE server_id IN LIST($2) AND failure IS NOT NULL"),
    },
    Table {
        name: "chapters",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: IN_CHANNEL,
        by_person: Custom(|tx, of| Box::pin(tx.clear_chapters_of(&of.servers, of.user))),
    },
    Table {
        name: "notes",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: Custom(|tx, of| Box::pin(delete_notes_of_channels(tx, of))),
        by_person: Custom(|tx, of| Box::pin(tx.delete_notes_of(of.user))),
    },
    Table { backup: Backup::Saved, ..index("note_origins", "notes") },
    Table { by_channel: Delete("channel_id IN LIST($2)"), ..setup("documents", Backup::Saved) },
    Table {
        name: "document_messages",
        backup: Backup::Saved,
        holds_messages: true,
        by_server: With("documents"),
        by_channel: Custom(|tx, of| Box::pin(tx.remove_document_messages_in(&of.channels))),
        by_person: Custom(|tx, of| Box::pin(tx.remove_document_messages_by(of.user))),
    },
    Table {
        name: "passages",
        backup: Backup::Saved,
        holds_messages: false,
        by_server: Delete("document_id IN (SELECT id FROM documents WHERE server_id IN LIST($1))"),
        by_channel: Delete(
            "document_id IN (SELECT id FROM documents WHERE channel_id IN LIST($2))",
        ),
        by_person: Unrelated,
    },
    Table {
        name: "kept_turns",
        // These are whole prompts, which we promise to hold for a day at most.
        backup: Backup::Discarded,
        holds_messages: true,
        by_server: IN_SERVER,
        by_channel: Custom(|tx, of| Box::pin(drop_logs_of_channels(tx, of))),
        by_person: Custom(|tx, of| Box::pin(drop_logs_of_person(tx, of))),
    },
    Table {
        by_server: Stays("it voids what other processes hold, and goes after a day"),
        by_person: Stays("it voids what other processes hold, and goes after a day"),
        ..unrelated("withdrawals", Backup::Discarded)
    },
    unrelated("document_drafts", Backup::Rebuilt),
    index("message_terms", "messages"),
    index("message_index", "message_terms"),
    index("message_vectors", "message_terms"),
    index("passage_terms", "passages"),
    index("passage_index", "passage_terms"),
    index("passage_vectors", "passage_terms"),
    index("note_terms", "notes"),
    index("note_index", "note_terms"),
    index("note_vectors", "note_terms"),
    unrelated("migrations", Backup::Untouched),
    unrelated("identifies", Backup::Untouched),
];

async fn delete_notes_of_channels(tx: &mut Tx, of: &OfChannels) -> Result<u64> {
    let channels: Vec<_> = of.channels.iter().map(|channel| channel.0).collect();
    tx.delete_notes_from("channel", channels).await
}

async fn drop_logs_of_channels(tx: &mut Tx, of: &OfChannels) -> Result<u64> {
    let channels: Vec<_> = of.channels.iter().copied().map(Origin::Channel).collect();
    tx.drop_turn_logs_from(of.server, &channels).await.map(|()| 0)
}

async fn drop_logs_of_person(tx: &mut Tx, of: &OfPerson) -> Result<u64> {
    for &server in &of.servers {
        tx.clear_turn_log(server).await?;
    }
    tx.drop_turn_logs_anywhere(Origin::Person(of.user)).await.map(|()| 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::query::sql;
    use crate::{Location, Store};

    async fn open(folder: &tempfile::TempDir) -> Store {
        Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap()
    }

    #[tokio::test]
    async fn every_table_is_in_the_registry() {
        let folder = tempfile::tempdir().unwrap();
        let find = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')
                    AND name NOT LIKE 'sqlite_%' ORDER BY name";
        let found: Vec<String> = open(&folder).await.column(sql!(find)).await.unwrap();
        let mut listed: Vec<_> = TABLES.iter().map(|table| table.name).collect();
        listed.sort_unstable();
        assert_eq!(found, listed, "add the new table to `TABLES`");
    }

    #[tokio::test]
    async fn no_table_calls_itself_unrelated_to_what_a_column_names() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await;
        for table in TABLES {
            let find = sql!("SELECT name FROM pragma_table_info($1)", table.name);
            for column in store.column::<String>(find).await.unwrap() {
                let is_unrelated = match column.as_str() {
                    "server_id" => matches!(table.by_server, Unrelated),
                    "channel_id" => matches!(table.by_channel, Unrelated),
                    "user_id" | "author_id" | "asker_id" | "about_id" | "taught_by" => {
                        matches!(table.by_person, Unrelated)
                    }
                    _ => false,
                };
                assert!(!is_unrelated, "{}.{column}", table.name);
            }
            assert!(!matches!(table.by_person, DeleteInBatches(_)), "{}", table.name);
        }
    }

    #[tokio::test]
    async fn the_database_does_delete_the_rows_that_go_with_others() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await;
        let links = "SELECT name FROM sqlite_master
            WHERE type = 'trigger' AND tbl_name = $2 AND sql LIKE '%DELETE FROM ' || $1 || ' %'
            UNION ALL SELECT \"table\" FROM pragma_foreign_key_list($1)
            WHERE \"table\" = $2 AND on_delete = 'CASCADE'";
        for table in TABLES {
            if let With(parent) = table.by_server {
                let found: Vec<String> =
                    store.column(sql!(links, table.name, parent)).await.unwrap();
                assert_eq!(found.len(), 1, "{} with {parent}", table.name);
            }
        }
    }
}
