//! Who gets in, and what stays out of reach.

use reqwest::{Method, StatusCode};
use serde_json::json;
use tabane_domain::{ChannelRef, Locale};
use tabane_testkit::world::World;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::client::{Client, FORM, answered, http, outcome, playground, real};

#[tokio::test]
async fn every_route_needs_this_runs_token() {
    let world = World::new().await;
    let (client, other) = (Client::of(&world).await, Client::of(&world).await);
    for route in tabane_web::routes().into_iter().chain(["GET /elsewhere"]) {
        let (method, path) = route.split_once(' ').unwrap();
        for query in ["", "?token=", &format!("?token={}", other.token)] {
            let url = format!("{}{}{query}", client.origin, path.replace("{name}", "main.js"));
            let (status, text) = outcome(http().request(method.parse().unwrap(), url)).await;
            assert_eq!(status, StatusCode::UNAUTHORIZED, "{route}{query}");
            assert!(text.contains("link") && !text.contains(&client.token), "{text}");
        }
    }
}

#[tokio::test]
async fn other_hosts_and_origins_are_refused_even_with_the_token() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    for (header, value, status) in [
        ("host", "localhost:9000", StatusCode::OK),
        ("host", "[::1]:9000", StatusCode::OK),
        ("origin", client.origin.as_str(), StatusCode::OK),
        ("host", "rebound.example", StatusCode::FORBIDDEN),
        ("host", "localhost.rebound.example", StatusCode::FORBIDDEN),
        ("host", "192.0.2.1", StatusCode::FORBIDDEN),
        ("origin", "https://elsewhere.example", StatusCode::FORBIDDEN),
        ("origin", "http://127.0.0.1:1", StatusCode::FORBIDDEN),
        ("origin", "null", StatusCode::FORBIDDEN),
    ] {
        let request = client.request(Method::GET, "/", "").header(header, value);
        assert_eq!(outcome(request).await.0, status, "{header}: {value}");
    }
}

#[tokio::test]
async fn the_page_may_load_nothing_but_its_own_files() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    let response = client.request(Method::GET, "/", "").send().await.unwrap();
    let policy = response.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self';"), "{policy}");
    assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe"), "{policy}");
}

#[tokio::test]
async fn a_taken_port_is_named_with_the_way_out() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let refusal = tabane_web::bind(address).await.err().unwrap().text(Locale::English);
    assert!(refusal.contains(&format!("already listening on {address}")), "{refusal}");
    assert!(refusal.contains("TABANE_WEB_ADDRESS"), "{refusal}");
}

#[tokio::test]
async fn an_oversized_upload_is_refused_before_it_is_read() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    let host = client.origin.trim_start_matches("http://");
    let head = format!(
        "POST /api/command?token={}&server=-1&path=persona+import HTTP/1.1\r\nHost: {host}\r\n\
         Connection: close\r\nContent-Type: {FORM}\r\nContent-Length: 500000000\r\n\r\n",
        client.token
    );
    let mut socket = tokio::net::TcpStream::connect(host).await.unwrap();
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).await.unwrap();
    assert!(response.starts_with("HTTP/1.1 413") && response.contains("100 MB"), "{response}");
}

#[tokio::test]
async fn a_dm_is_not_browsable_by_any_route() {
    let world = World::new().await;
    let ren = world.member("Ren").in_dm();
    ren.says("my secret is marzipan").await;
    world.member("Ren").says("Tabane, hello").await;
    let client = Client::of(&world).await;
    let turn = world.engine().turn_log().entries(ren.at.server).await.unwrap()[0];

    let disguised = ChannelRef { server: world.general().server, channel: ren.at.channel };
    for target in [real(ren.at), playground(ren.at), real(disguised)] {
        let draft = json!({"persona": turn.persona, "text": "hello"});
        let typing = json!({"path": "memory server edit", "focused": "id", "values": {}});
        for request in [
            client.request(Method::GET, "/api/room", &target),
            client.request(Method::GET, "/api/earlier", &format!("{target}&before=1")),
            client.request(Method::GET, "/api/kept", &format!("{target}&turn={}", turn.id)),
            client.request(Method::POST, "/api/next", &target).json(&draft),
            client.request(Method::POST, "/api/say", &target).json(&draft),
            client.request(Method::POST, "/api/suggest", &target).json(&typing),
            client.command(&target, "tool prompt snapshot", &[("turn", "last")]),
        ] {
            let (status, text) = outcome(request).await;
            assert_eq!(status, StatusCode::UNPROCESSABLE_ENTITY, "{target}: {text}");
            assert!(text.contains("cannot be shown here"), "{text}");
        }
    }
    let servers = &client.get("/api/room", &real(world.general())).await["servers"];
    assert_eq!(servers.as_array().unwrap().len(), 1, "{servers}");
}

#[tokio::test]
async fn a_hidden_persons_turn_is_neither_listed_nor_compared_with() {
    let world = World::new().await;
    let (ren, target) = (world.member("Ren"), real(world.general()));
    ren.runs("/personal privacy hidden:true").await;
    ren.says("Tabane, my secret is marzipan").await;
    let turn = world.engine().turn_log().entries(ren.at.server).await.unwrap()[0];
    let client = Client::of(&world).await;

    assert_eq!(client.get("/api/room", &target).await["turns"], json!([]));
    let kept = client.request(Method::GET, "/api/kept", &format!("{target}&turn={}", turn.id));
    assert_eq!(outcome(kept).await.0, StatusCode::UNPROCESSABLE_ENTITY);
    assert!(!client.next(&target, "").await.to_string().contains("marzipan"));
    let snapshot = client.command(&target, "tool prompt snapshot", &[("turn", "last")]);
    assert_eq!(answered(snapshot).await["failed"], true);
}
