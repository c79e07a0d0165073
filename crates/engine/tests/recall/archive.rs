//! A store with one server, and short ways to fill and search it.

use jiff::{Timestamp, ToSpan};
use tabane_domain::{
    Account, ChannelId, Message, MessageId, Passage, Persona, Reach, Server, ServerId, UserId,
};
use tabane_search::{Lookup, Round};
use tabane_store::Store;
use tabane_store::archive::{Library, NewDocument, Scope};
use tabane_testkit::database::Database;

pub const SERVER: ServerId = ServerId(10);

pub struct Archive {
    pub store: Store,
    pub database: Database,
}

/// Message number `n`, sent `n` minutes after the first.
pub fn message(n: i64, channel: i64, author: i64, text: &str) -> Message {
    let start: Timestamp = "2026-01-01T00:00Z".parse().unwrap();
    Message {
        id: MessageId::first_at(start + n.minutes()),
        channel: ChannelId(channel),
        author: Account { id: UserId(author), name: "Ren".into(), handle: "ren".into() },
        text: text.into(),
        ..Message::default()
    }
}

pub fn document(name: &str, texts: &[&str]) -> NewDocument {
    let passage =
        |text: &&str| Passage { text: (*text).into(), page: Some(2), ..Passage::default() };
    let passages = texts.iter().map(passage).collect();
    NewDocument { name: name.into(), persona: None, reach: Reach::Server, passages }
}

pub fn scope(channels: &[i64]) -> Scope {
    let channels = channels.iter().map(|&id| (ChannelId(id), MessageId(0))).collect();
    Scope { server: SERVER, channels, without: Vec::new(), before: MessageId(i64::MAX) }
}

fn round(needle: &str) -> Round {
    Round { lookups: Lookup::holding(needle).into_iter().collect(), limit: 5 }
}

impl Archive {
    pub async fn new() -> Self {
        let database = Database::fresh().await;
        let store = database.open().await;
        let server = Server { id: SERVER, ..Server::default() };
        store.add_server(&server, Persona::default()).await.unwrap();
        Self { store, database }
    }

    pub async fn save(&self, server: ServerId, messages: &[Message]) {
        let mut tx = self.store.write().await.unwrap();
        tx.save_messages(server, &messages.iter().collect::<Vec<_>>()).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// The texts of the newest five messages that hold the needle's terms, oldest first.
    pub async fn find(&self, scope: &Scope, needle: &str) -> Vec<String> {
        let heads = self.store.look_up_messages(scope, &round(needle)).await.unwrap().concat();
        let ids: Vec<_> = heads.iter().map(|head| head.id).collect();
        let messages = self.store.messages(&ids).await.unwrap();
        assert_eq!(messages.len(), ids.len(), "the index names a message that is gone");
        messages.into_iter().map(|message| message.text).collect()
    }

    pub async fn library(&self) -> Library {
        let records = self.store.records(SERVER).await.unwrap().unwrap();
        Library {
            server: SERVER,
            documents: records.setup.documents.iter().map(|it| it.id).collect(),
        }
    }

    pub async fn find_passages(&self, needle: &str) -> Vec<String> {
        let ids = self.store.look_up_passages(&self.library().await, &round(needle)).await.unwrap();
        self.store.passages(&ids.concat()).await.unwrap().into_iter().map(|it| it.1.text).collect()
    }

    pub async fn rows(&self, table: &str) -> i64 {
        self.database.number(&format!("SELECT COUNT(*) FROM {table}")).await
    }
}
