//! Data to store, written as the engine writes it.

use std::sync::Arc;

use jiff::civil::date;
use tabane_domain::{
    Account, ChannelId, Failure, ImageId, Memory, MemoryId, Message, MessageId, Passage, Persona,
    PersonaId, Reach, Server, ServerId, TurnId, UserId,
};
use tabane_search::{Lookup, Round};
use tabane_store::archive::{Library, NewDocument, Scope};
use tabane_store::{Spent, SpentRow, State, Store, TurnLogEntry, TurnLogRow, Visibility};

pub const SERVER: ServerId = ServerId(1_400_000_000_000_000_001);
pub const CHANNEL: ChannelId = ChannelId(1_400_000_000_000_000_002);
pub const AWKWARD_TEXT: &str =
    "猫のミケ🐈 'quoted' \"twice\" \\ $1 --\r\n\t{\"sha256\":\"\"}\u{2028} ";
pub const LOGGED_REQUEST: &str = "a whole prompt";
pub const BATCH: i64 = 40;
/// More rows than one page of a backup.
pub const MANY: i64 = 7 * BATCH;

pub fn picture() -> Vec<u8> {
    (0..=255).cycle().take(70_000).collect()
}

pub fn picture_id() -> ImageId {
    ImageId::of(&picture())
}

pub async fn add_server(store: &Store) -> Result<(), Failure> {
    let server = Server { id: SERVER, name: "Harbour".into(), ..Server::default() };
    store.add_server(&server, Persona { name: "Hina".into(), ..Persona::default() }).await
}

pub async fn remember(store: &Store, text: &str) -> Result<MemoryId, Failure> {
    let (id, text, reach) = (MemoryId(0), text.to_owned(), Reach::Server);
    let memory = Memory { id, text, reach, ..Memory::blank(None) };
    let mut tx = store.write().await?;
    let id = tx.save_memory(SERVER, &memory).await?;
    tx.commit().await.map(|()| id)
}

pub async fn state(store: &Store) -> Arc<State> {
    store.records(SERVER).await.unwrap().unwrap().state
}

pub async fn memories(store: &Store) -> Vec<String> {
    state(store).await.memories.iter().map(|memory| memory.text.clone()).collect()
}

fn account(number: i64) -> Account {
    Account { id: UserId(number), name: format!("Member {number}"), handle: format!("m{number}") }
}

pub fn message(id: i64) -> Message {
    let text = format!("Line {id} about the lighthouse. {AWKWARD_TEXT}");
    Message { id: MessageId(id), channel: CHANNEL, author: account(1), text, ..Message::default() }
}

/// The messages of one batch of an import, with their authors, in one transaction.
pub async fn import_batch(store: &Store, number: i64) -> Result<(), Failure> {
    let ids = (1..=BATCH).map(|place| number * BATCH + place);
    let (messages, accounts): (Vec<_>, Vec<_>) = ids.map(|id| (message(id), account(id))).unzip();
    let mut tx = store.write_quickly().await?;
    tx.upsert_people(SERVER, &accounts.iter().collect::<Vec<_>>()).await?;
    tx.save_messages(SERVER, &messages.iter().collect::<Vec<_>>()).await?;
    tx.commit().await
}

/// Adds or replaces a document that takes several transactions to write.
pub async fn add_document(store: &Store) -> Result<(), Failure> {
    let passage =
        Passage { text: "港の地図 and a ferry timetable".into(), ..Passage::default() };
    let passages = vec![passage; BATCH as usize];
    let document =
        NewDocument { name: "Guide".into(), persona: None, reach: Reach::Server, passages };
    store.add_document(SERVER, document, |_| {}).await.map(drop)
}

/// How many messages and how many passages the index finds for these words.
pub async fn search(store: &Store, words: &str) -> (i64, i64) {
    let round = Round { lookups: Lookup::holding(words).into_iter().collect(), limit: 10_000 };
    let (channels, before) = ([(CHANNEL, MessageId(0))].into(), MessageId(i64::MAX));
    let scope = Scope { server: SERVER, channels, without: Vec::new(), before };
    let records = store.records(SERVER).await.unwrap();
    let documents = records.iter().flat_map(|it| &it.setup.documents).map(|it| it.id).collect();
    let messages = store.look_up_messages(&scope, &round).await.unwrap();
    let passages = store.look_up_passages(&Library { server: SERVER, documents }, &round).await;
    (messages.concat().len() as i64, passages.unwrap().concat().len() as i64)
}

/// Every type of column and of key, and nulls of each type that allows them.
pub async fn fill(store: &Store) {
    add_server(store).await.unwrap();
    remember(store, AWKWARD_TEXT).await.unwrap();
    for number in 0..MANY / BATCH {
        import_batch(store, number).await.unwrap();
    }
    add_document(store).await.unwrap();
    let mut tx = store.write().await.unwrap();
    for bytes in [picture(), Vec::new(), vec![0]] {
        tx.add_image(SERVER, bytes).await.unwrap();
    }
    tx.set_visibility(UserId(i64::MAX), Visibility::Hidden, MessageId(0)).await.unwrap();
    for number in 0..MANY {
        let (day, model) = (date(2026, 1, 1 + (number % 3) as i8), format!("Model-{}", number / 3));
        let spent = Spent { calls: 1, ..Spent::default() };
        let row = SpentRow { day, server: SERVER, user: UserId(1), model, spent };
        tx.record_spending(&row).await.unwrap();
    }
    let entry =
        TurnLogEntry { id: TurnId(9), server: SERVER, channel: CHANNEL, persona: PersonaId(1) };
    let (record, request) = (LOGGED_REQUEST.into(), LOGGED_REQUEST.into());
    tx.log_turn(&TurnLogRow {
        entry,
        provenance: Default::default(),
        record,
        request,
        was_received: true,
    })
    .await
    .unwrap();
    tx.commit().await.unwrap();
}
