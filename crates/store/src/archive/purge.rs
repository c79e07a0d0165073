//! Takes the keys of deleted texts out of SQLite's full-text index.
//!
//! FTS5 only marks a text as deleted, in the segment of the index that holds it, until that segment
//! is next merged. Its `optimize` merges everything in one transaction, for which every turn would
//! wait. So the same is done here in small ones.

use std::time::Duration;

use tabane_domain::Failure;

use super::Corpus;
use crate::db::query::sql;
use crate::{Backend, Result, Store, Tx};

/// The pages of the index that one transaction writes.
const STEP: i64 = 24;
/// Time for others to take the lock, since another process's wait for it is no queue.
const PAUSE: Duration = Duration::from_millis(1);

impl Store {
    pub(crate) async fn purge_index(&self) -> Result<()> {
        if self.backend() == Backend::Postgres {
            return Ok(());
        }
        for corpus in Corpus::ALL {
            let mut purge = Purge::begin(self, corpus).await?;
            while purge.step(self).await? {
                tokio::time::sleep(PAUSE).await;
            }
        }
        Ok(())
    }
}

struct Purge {
    index: String,
    /// The segments that had marks when we began, and still do. Later deletions are not waited for,
    /// or a busy server would keep us going for good.
    marked: Vec<i64>,
}

impl Purge {
    async fn begin(store: &Store, corpus: Corpus) -> Result<Self> {
        let index = format!("{}_index", corpus.prefix());
        let mut tx = store.write_in_bulk().await?;
        let marked = tx.marked_segments(&index).await?;
        // Otherwise three new segments would hold up a merge that is under way.
        tx.run(sql!(format!("INSERT INTO {index} ({index}, rank) VALUES ('usermerge', 2)")))
            .await?;
        tx.commit().await.map(|()| Self { index, marked })
    }

    /// Merges a little. False if there was nothing left to do.
    async fn step(&mut self, store: &Store) -> Result<bool> {
        let mut tx = store.write_in_bulk().await?;
        let marked = tx.marked_segments(&self.index).await?;
        self.marked.retain(|segment| marked.contains(segment));
        if self.marked.is_empty() {
            return Ok(false);
        }
        // A negative count starts a merge of all segments over, so it is only for when none goes on.
        if !tx.merge(&self.index, STEP).await? && !tx.merge(&self.index, -STEP).await? {
            return Err(Failure::fault("the index has deleted texts, and does not merge them"));
        }
        tx.commit().await.map(|()| true)
    }
}

impl Tx {
    /// A page's id holds its segment from bit 37 up, with bit 53 set for a page of marks.
    async fn marked_segments(&mut self, index: &str) -> Result<Vec<i64>> {
        let find = format!("SELECT DISTINCT id >> 37 FROM {index}_data WHERE id >= 1 << 53");
        self.column(sql!(find)).await
    }

    /// Gives whether there was anything to merge, which FTS5 tells only by the rows that change.
    async fn merge(&mut self, index: &str, pages: i64) -> Result<bool> {
        let before = self.rows_changed().await?;
        let merge = format!("INSERT INTO {index} ({index}, rank) VALUES ('merge', $1)");
        self.run(sql!(merge, pages)).await?;
        Ok(self.rows_changed().await? - before > 1)
    }

    async fn rows_changed(&mut self) -> Result<i64> {
        Ok(self.first(sql!("SELECT total_changes()")).await?.map_or(0, |(count,)| count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    async fn run(store: &Store, script: String) {
        let mut tx = store.write_in_bulk().await.unwrap();
        tx.run_script(script).await.unwrap();
        tx.commit().await.unwrap();
    }

    #[tokio::test]
    async fn a_deleted_key_leaves_a_large_index_in_small_steps_while_texts_come_and_go() {
        for (corpus, arrivals) in
            [(Corpus::Messages, 0), (Corpus::Messages, 1), (Corpus::Passages, 3)]
        {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::open(&Location::File(folder.path().join("a.db"))).await.unwrap();
            let index = format!("{}_index", corpus.prefix());
            let fill = format!(
                "WITH RECURSIVE n (i) AS (VALUES (2) UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
                 INSERT INTO {index} (rowid, keys) SELECT i, hex(randomblob(20)) FROM n;
                 INSERT INTO {index} (rowid, keys) VALUES (1, 'zquokka');
                 INSERT INTO {index} ({index}) VALUES ('optimize')"
            );
            run(&store, fill).await;
            run(&store, format!("DELETE FROM {index} WHERE rowid = 1")).await;
            let count = async |rows: String| {
                store.column::<i64>(sql!(format!("SELECT COUNT(*) FROM {rows}"))).await.unwrap()[0]
            };
            let holding = format!("{index}_data WHERE instr(block, CAST('quokka' AS BLOB))");
            assert_eq!(count(holding.clone()).await, 1);

            let (mut purge, mut steps) = (Purge::begin(&store, corpus).await.unwrap(), 0);
            while purge.step(&store).await.unwrap() {
                steps += 1;
                assert!(steps < 500, "the merge keeps starting over");
                for text in 0..arrivals {
                    let add = format!("INSERT INTO {index} (rowid, keys) VALUES");
                    run(&store, format!("{add} ({}, 'new')", 40_000 + steps * 3 + text)).await;
                    let id = 10 + steps * 3 + text;
                    run(&store, format!("DELETE FROM {index} WHERE rowid = {id}")).await;
                }
            }

            assert!(steps >= 5, "{steps} steps");
            assert_eq!(count(holding).await, 0);
            assert_eq!(count(format!("{index}('new')")).await, steps * arrivals);
            run(&store, format!("INSERT INTO {index} ({index}) VALUES ('integrity-check')")).await;
        }
    }
}
