//! A PostgreSQL that goes away and returns, played by a loopback proxy in front of the real one.

use std::time::Duration;

use tabane_store::Store;
use tabane_testkit::database::{Database, location};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

use crate::{refusal, sample};

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Up,
    /// Connections are closed, as by a server that restarts.
    Down,
    /// Connections stay open and carry nothing, as when a cable is pulled.
    Silent,
}

/// The database's address through the proxy, and the proxy's switch.
async fn proxy(database: &Database) -> (String, watch::Sender<Link>) {
    let mut url: Url = database.url.parse().unwrap();
    let target = url.socket_addrs(|| Some(5432)).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let (switch, link) = watch::channel(Link::Up);
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let (mut link, mut server) =
                (link.clone(), TcpStream::connect(&*target).await.unwrap());
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    _ = link.wait_for(|&link| link != Link::Up) => {}
                    _ = tokio::io::copy_bidirectional(&mut client, &mut server) => return,
                }
                let _ = link.wait_for(|&link| link != Link::Silent).await;
            });
        }
    });
    (url.into(), switch)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn work_is_refused_while_the_database_is_away_and_goes_on_when_it_returns() {
    let (url, link) = proxy(&Database::postgres().await).await;
    let store = Store::open(&location(&url)).await.unwrap();
    sample::add_server(&store).await.unwrap();
    sample::remember(&store, "before").await.unwrap();
    let mut unfinished = store.write().await.unwrap();
    unfinished
        .remove_memories(sample::SERVER, &[sample::state(&store).await.memories[0].id])
        .await
        .unwrap();

    link.send(Link::Down).unwrap();
    assert_eq!(refusal(unfinished.commit().await), "database-away");
    assert_eq!(refusal(sample::remember(&store, "during").await), "database-away");
    assert_eq!(refusal(store.records(sample::SERVER).await), "database-away");
    assert_eq!(refusal(Store::open(&location(&url)).await.map(drop)), "database-away");

    link.send(Link::Up).unwrap();
    // The store trusts a connection that it used within the last second.
    tokio::time::sleep(Duration::from_millis(1_100)).await;
    sample::remember(&store, "after").await.unwrap();
    assert_eq!(sample::memories(&store).await, ["before", "after"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_falls_silent_is_given_up_on_and_used_again_when_it_answers() {
    let (url, link) = proxy(&Database::postgres().await).await;
    let store = Store::open(&location(&url)).await.unwrap();
    sample::add_server(&store).await.unwrap();
    let unfinished = store.write_quickly().await.unwrap();

    link.send(Link::Silent).unwrap();
    tokio::time::pause();
    assert_eq!(refusal(unfinished.commit().await), "database-away");
    assert_eq!(refusal(store.records(sample::SERVER).await), "database-away");
    tokio::time::resume();

    link.send(Link::Up).unwrap();
    tokio::time::sleep(Duration::from_millis(1_100)).await;
    sample::remember(&store, "after").await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_restart_while_idle_goes_unnoticed() {
    let (url, link) = proxy(&Database::postgres().await).await;
    let store = Store::open(&location(&url)).await.unwrap();
    sample::add_server(&store).await.unwrap();
    futures_util::future::try_join_all((0..5).map(|_| store.ping())).await.unwrap();

    link.send(Link::Down).unwrap();
    tokio::time::sleep(Duration::from_millis(1_500)).await;
    link.send(Link::Up).unwrap();
    sample::remember(&store, "after").await.unwrap();
    assert_eq!(sample::memories(&store).await, ["after"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_does_not_exist_is_named_as_the_cause() {
    let mut url: Url = Database::postgres().await.url.parse().unwrap();
    url.set_path("misspelt");
    assert_eq!(refusal(Store::open(&location(url.as_str())).await.map(drop)), "database-login");
}
