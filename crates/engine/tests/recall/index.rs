//! The index of messages follows the messages, and gives nothing outside a scope.

use tabane_domain::{ChannelId, MessageId, ServerId, UserId};
use tabane_store::Backend;
use tabane_store::archive::{Corpus, Scope};

use crate::archive::{Archive, SERVER, document, message, scope};

#[tokio::test]
async fn a_scope_is_applied_before_the_limit() {
    let archive = Archive::new().await;
    let wanted = message(20, 1, 7, "picnic on Sunday");
    archive.save(SERVER, &[message(10, 1, 7, "picnic before the refresh"), wanted]).await;
    for (first, server, channel, author) in
        [(100, SERVER, 2, 7), (200, SERVER, 1, 8), (300, ServerId(11), 1, 7), (400, SERVER, 1, 7)]
    {
        let crowd: Vec<_> =
            (first..first + 9).map(|n| message(n, channel, author, "picnic")).collect();
        archive.save(server, &crowd).await;
    }
    let mut scope =
        Scope { without: vec![UserId(8)], before: message(400, 1, 7, "").id, ..scope(&[3]) };
    scope.channels.insert(ChannelId(1), message(10, 1, 7, "").id);
    assert_eq!(archive.find(&scope, "picnics").await, ["picnic on Sunday"]);
}

#[tokio::test]
async fn two_characters_are_found_inside_unspaced_text() {
    let archive = Archive::new().await;
    let texts = ["我们周五去海边露营", "海边 is my favourite word"];
    archive.save(SERVER, &[message(1, 1, 7, texts[0]), message(2, 1, 7, texts[1])]).await;
    assert_eq!(archive.find(&scope(&[1]), "海边").await, texts);
}

#[tokio::test]
async fn search_operators_are_only_text() {
    let archive = Archive::new().await;
    let text = "\"otter\" NEAR(badger* ^stoat) keys:x | ! & <-> ';-- \\ {a} \0 %_ 🦦";
    archive.save(SERVER, &[message(1, 1, 7, text), message(2, 1, 7, "an otter")]).await;
    assert_eq!(archive.find(&scope(&[1]), text).await, [text]);
    assert_eq!(archive.find(&scope(&[1]), "otter NOT badger").await, [text]);
    assert!(archive.find(&scope(&[1]), "ott*").await.is_empty());
}

#[tokio::test]
async fn edits_and_deletions_reach_the_index_and_the_vectors() {
    let archive = Archive::new().await;
    let (store, scope) = (&archive.store, scope(&[1]));
    let model = store.vector_model("a model", 2).await.unwrap();
    let pending = async || store.unembedded(Corpus::Messages, model, 9, &[]).await.unwrap();
    let embed = async |texts: Vec<_>| {
        let made: Vec<_> = texts.into_iter().map(|text| (text, Some(vec![0.6, 0.8]))).collect();
        store.save_vectors(Corpus::Messages, model, &made).await.unwrap();
    };
    archive.save(SERVER, &[message(1, 1, 7, "my otter")]).await;
    let before_the_edit = pending().await;
    embed(before_the_edit.clone()).await;
    archive.save(SERVER, &[message(1, 1, 7, "my otter")]).await;
    assert!(pending().await.is_empty());

    archive.save(SERVER, &[message(1, 1, 7, "my stoat"), message(1, 1, 7, "my badger")]).await;
    embed(before_the_edit).await;
    assert!(archive.find(&scope, "otter").await.is_empty());
    assert_eq!(archive.find(&scope, "badger").await, ["my badger"]);
    assert_eq!(archive.rows("message_vectors").await, 0);

    embed(pending().await).await;
    let similar = store.similar_messages(&scope, model, &[0.6, 0.8], 9).await.unwrap();
    assert!(matches!(&similar[..], [(_, cosine)] if *cosine > 0.99));
    let mut tx = store.write().await.unwrap();
    tx.remove_messages(SERVER, ChannelId(1), &[similar[0].0.id]).await.unwrap();
    tx.commit().await.unwrap();
    for table in ["message_terms", "message_index", "message_vectors"] {
        assert_eq!(archive.rows(table).await, 0, "{table}");
    }
}

#[tokio::test]
async fn the_nearest_vectors_are_of_the_current_model_and_within_the_scope() {
    let archive = Archive::new().await;
    let store = &archive.store;
    // Vectors this long take several pages to scan.
    let direction = |angle: f32| [vec![angle.cos(), angle.sin()], vec![0.0; 7_998]].concat();
    let model = store.vector_model("a model", 8_000).await.unwrap();
    let messages: Vec<_> = (0..300).map(|n| message(n, 1 + n % 2, 7, &n.to_string())).collect();
    archive.save(SERVER, &messages).await;
    let texts = store.unembedded(Corpus::Messages, model, 300, &[]).await.unwrap();
    let angle = |text: &str| (text[5..].parse::<f32>().unwrap() / 10.0).min(3.0);
    let made: Vec<_> =
        texts.into_iter().map(|it| (it.clone(), Some(direction(angle(&it.text))))).collect();
    store.save_vectors(Corpus::Messages, model, &made).await.unwrap();

    let nearest = store.similar_messages(&scope(&[2]), model, &direction(0.0), 2).await.unwrap();
    assert_eq!(
        nearest.iter().map(|it| it.0.id).collect::<Vec<_>>(),
        [messages[1].id, messages[3].id]
    );
    let other = store.vector_model("another model", 8_000).await.unwrap();
    assert!(
        store.similar_messages(&scope(&[2]), other, &direction(0.0), 2).await.unwrap().is_empty()
    );
    assert_eq!(store.unembedded(Corpus::Messages, other, 999, &[]).await.unwrap().len(), 300);
}

#[tokio::test]
async fn a_rebuilt_index_finds_what_the_old_one_did() {
    let archive = Archive::new().await;
    let messages: Vec<_> = (0..600).map(|n| message(n, 1, 7, &format!("note{n}"))).collect();
    archive.save(SERVER, &messages).await;
    archive.store.add_document(SERVER, document("Rules", &["no spoilers"]), |_| ()).await.unwrap();
    let mut tx = archive.store.write().await.unwrap();
    tx.rebuild_index().await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(archive.find(&scope(&[1]), "note599").await, ["note599"]);
    assert_eq!(archive.find_passages("spoiler rule").await, ["no spoilers"]);
    assert_eq!(archive.rows("message_index").await, 600);
}

#[tokio::test]
async fn after_an_erasure_the_files_hold_neither_words_nor_stems_nor_keys() {
    let archive = Archive::new().await;
    if archive.store.backend() != Backend::Sqlite {
        return;
    }
    let many: String = (0..500).map(|n| format!("quokkas{n} ")).collect();
    archive
        .save(
            SERVER,
            &[message(1, 1, 7, &format!("skateboarding {many}")), message(2, 1, 8, "picnic")],
        )
        .await;
    let mut tx = archive.store.write().await.unwrap();
    tx.erase(UserId(7), MessageId(i64::MAX)).await.unwrap();
    tx.commit().await.unwrap();
    let large_pages = "message_index_data WHERE length(block) > 500";
    assert!(archive.rows(large_pages).await > 0);
    archive.store.scrub().await.unwrap();

    assert_eq!(archive.rows(large_pages).await, 0);
    assert_eq!(archive.find(&scope(&[1]), "picnic").await, ["picnic"]);
    archive.store.close().await;
    for file in std::fs::read_dir(archive.database.path("")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("skateboard") && !text.contains("quokka"));
    }
}
