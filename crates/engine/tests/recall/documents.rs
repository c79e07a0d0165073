//! A document is stored whole or not at all.

use std::time::Duration;

use tabane_domain::{PersonaId, ServerId};
use tabane_store::archive::NewDocument;
use tokio::sync::Notify;

use crate::archive::{Archive, SERVER, document};

#[tokio::test]
async fn the_same_name_replaces_a_document_and_removing_leaves_nothing() {
    let archive = Archive::new().await;
    let store = &archive.store;
    let first =
        store.add_document(SERVER, document("Rules", &["be kind"; 100]), |_| ()).await.unwrap();
    let second = document("ＲＵＬＥＳ", &["no spoilers", "no \0spam", "no ads"]);
    let second = store.add_document(SERVER, second, |_| ()).await.unwrap();
    assert_eq!((first, second), (false, true));
    assert!(archive.find_passages("kind").await.is_empty());
    assert_eq!(archive.find_passages("spam").await, ["no spam"]);
    let id = store.records(SERVER).await.unwrap().unwrap().setup.documents[0].id;
    let page = store.document_passages(id, 2, 5).await.unwrap();
    assert!(matches!(&page[..], [last] if last.text == "no ads" && last.page == Some(2)));

    assert!(!store.remove_document(ServerId(11), id).await.unwrap());
    assert!(store.remove_document(SERVER, id).await.unwrap());
    for table in ["documents", "document_drafts", "passages", "passage_terms", "passage_index"] {
        assert_eq!(archive.rows(table).await, 0, "{table}");
    }
}

#[tokio::test]
async fn a_document_cut_off_midway_is_never_seen_and_is_swept_up() {
    let archive = Archive::new().await;
    let store = &archive.store;
    store.add_document(SERVER, document("Rules", &["be kind"]), |_| ()).await.unwrap();
    let begun = Notify::new();
    let new = document("Rules", &["no spoilers"; 500]);
    let mut adding = Box::pin(store.add_document(SERVER, new, |_| begun.notify_one()));
    tokio::select! {
        _ = &mut adding => panic!("it was stored in one go"),
        () = begun.notified() => {}
    }
    assert!(archive.rows("passages").await > 1);
    assert!(archive.find_passages("spoilers").await.is_empty());
    // What the next start does after a crash. The writer may hold the lock, so it must run on.
    let (outcome, swept) = tokio::join!(adding, store.sweep_drafts());
    swept.unwrap();
    assert_eq!(outcome.unwrap_err().into_phrase().key(), "recall-document-interrupted");
    assert_eq!((archive.rows("passages").await, archive.rows("document_drafts").await), (1, 0));
    assert_eq!(archive.find_passages("kind").await, ["be kind"]);
}

#[tokio::test]
async fn a_document_whose_persona_is_gone_is_refused_and_leaves_nothing() {
    let archive = Archive::new().await;
    let new = NewDocument { persona: Some(PersonaId(99)), ..document("Rules", &["be kind"; 40]) };
    let refusal = archive.store.add_document(SERVER, new, |_| ()).await.unwrap_err();
    assert_eq!(refusal.into_phrase().key(), "recall-document-ownerless");
    let swept = async {
        while archive.rows("passages").await + archive.rows("document_drafts").await > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), swept).await.unwrap();
}
