//! The reference server of the protocol's makers, which `.ci/mcp-server` installs.

use std::process::Stdio;

use serde_json::json;
use tabane_mcp::Servers;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::eventually;
use crate::mcp::{names, servers};

fn script() -> String {
    std::env::var("TABANE_TEST_MCP_SERVER").expect("run `eval \"$(.ci/mcp-server)\"` first")
}

async fn assert_it_works(servers: &Servers) {
    assert!(servers.check("it").await.unwrap() > 5);
    assert!(names(servers, "it").await.contains(&"get-sum".to_owned()));
    let schemas = json!(servers.tools("it").await).to_string();
    assert!(!schemas.contains("\"$schema\"") && !schemas.contains("\"default\""), "{schemas}");

    let sum = servers.call("it", "get-sum", json!({ "a": 40, "b": 2 })).await;
    assert!(!sum.is_error && sum.text.contains("42"), "{sum:?}");
    let echo = servers.call("it", "echo", json!({ "message": "港の地図" })).await;
    assert!(echo.text.contains("港の地図"), "{echo:?}");
    assert!(servers.call("it", "get-sum", json!({ "a": "many" })).await.is_error);
    let picture = servers.call("it", "get-tiny-image", json!({})).await;
    assert!(picture.text.contains("[a picture") && picture.text.len() < 500, "{picture:?}");
}

#[tokio::test]
#[ignore = "needs the reference MCP server"]
async fn it_works_over_stdio() {
    let table = format!("command = 'node'\nargs = {}", json!([script(), "stdio"]));
    let servers = servers(&[("it", &table)]);
    assert_it_works(&servers).await;

    let environment = servers.call("it", "get-env", json!({})).await.text;
    assert!(environment.contains("PATH") && !environment.contains("TABANE_TEST_MCP_SERVER"));
    servers.shutdown().await;
}

async fn listening(port: u16) -> Child {
    let mut command = Command::new("node");
    command.args([&script(), "streamableHttp"]).env("PORT", port.to_string());
    command.stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut server = command.spawn().unwrap();
    let mut said = BufReader::new(server.stderr.as_mut().unwrap()).lines();
    while !said.next_line().await.unwrap().expect("it ended early").contains("listening") {}
    server
}

#[tokio::test]
#[ignore = "needs the reference MCP server"]
async fn it_works_over_http_and_again_after_a_restart() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut server = listening(port).await;
    let servers = servers(&[("it", &format!("url = 'http://127.0.0.1:{port}/mcp'"))]);
    assert_it_works(&servers).await;

    server.kill().await.unwrap();
    let _server = listening(port).await;
    let answers = async || !servers.call("it", "echo", json!({ "message": "hi" })).await.is_error;
    eventually("it reconnects", answers).await;
    servers.shutdown().await;
}
