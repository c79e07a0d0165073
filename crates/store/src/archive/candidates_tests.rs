//! With `TABANE_TEST_POSTGRES` set, this runs on PostgreSQL, and also counts the rows read.

use tabane_domain::{ChannelId, Message, ServerId};
use tabane_search::Lookup;
use tabane_testkit::database::Database;

use super::*;
use crate::Location;

const TEXTS: i64 = 6_000;
const LIMIT: usize = 12;
type Rule = fn(i64) -> bool;
/// Each word, the messages that hold it, and the most rows that finding the newest may read.
const WORDS: [(&str, Rule, i64); 5] = [
    ("kettle", |id| id % 2 == 0, 100),
    ("lantern", |id| id % 20 == 0, 700),
    ("quokka", |id| id % 1_000 == 0, 300),
    // Lately talked of, and otherwise only long ago.
    ("picnic", |id| !(20..=TEXTS - 8).contains(&id), 2_000),
    ("volcano", |_| false, 300),
];

/// One message in three is in channel 2.
fn message(id: i64) -> Message {
    let words = WORDS.iter().filter(|(_, is_in, _)| is_in(id)).map(|word| word.0);
    let text = words.collect::<Vec<_>>().join(" ");
    let channel = ChannelId(if id % 3 == 0 { 2 } else { 1 });
    Message { id: MessageId(id), channel, text, ..Message::default() }
}

async fn rows_read(store: &Store, query: Query) -> i64 {
    let count = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
                 WHERE relid = CAST('message_index' AS REGCLASS)";
    let mut tx = store.snapshot().await.unwrap();
    let before: Vec<i64> = tx.column(sql!(count)).await.unwrap();
    tx.run(query).await.unwrap();
    tx.column::<i64>(sql!(count)).await.unwrap()[0] - before[0]
}

#[tokio::test]
async fn the_newest_matches_are_found_without_reading_all_matches_or_other_servers_texts() {
    let database = Database::fresh().await;
    let store = Store::open(&Location::Url(database.url.as_str().into())).await.unwrap();
    let mut tx = store.write().await.unwrap();
    for (server, ids) in [(1, 1..=TEXTS), (2, TEXTS + 1..=2 * TEXTS)] {
        let messages: Vec<_> = ids.map(message).collect();
        tx.save_messages(ServerId(server), &Vec::from_iter(&messages)).await.unwrap();
    }
    tx.commit().await.unwrap();
    if store.backend() == Backend::Postgres {
        store.run_alone(sql!("ANALYZE message_index, message_terms")).await.unwrap();
    }
    let channels = [(ChannelId(1), MessageId(0))].into();
    let scope =
        Scope { server: ServerId(1), channels, without: Vec::new(), before: MessageId(i64::MAX) };

    for (word, is_in, most_rows) in WORDS {
        for ids in [0..i64::MAX, 10..3_002, 5_980..5_998] {
            let mut lookup = Lookup::holding(word).unwrap();
            lookup.ids = ids.clone();
            let round = Round { lookups: vec![lookup], limit: LIMIT };
            let found = store.look_up_messages(&scope, &round).await.unwrap().concat();
            let wanted =
                (1..=TEXTS).rev().filter(|id| ids.contains(id) && is_in(*id) && id % 3 > 0);
            let found: Vec<_> = found.iter().map(|header| header.id.0).collect();
            assert_eq!(found, Vec::from_iter(wanted.take(LIMIT)), "{word} in {ids:?}");

            if store.backend() == Backend::Postgres && ids.end - ids.start > 1_000 {
                let rows = rows_read(&store, lookup_query(&scope, &round, store.backend())).await;
                assert!((1..=most_rows).contains(&rows), "{rows} rows for {word} in {ids:?}");
            }
        }
    }
}
