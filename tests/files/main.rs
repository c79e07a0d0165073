//! What comes from outside: documents, web pages and MCP servers.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod docx;
mod fetching;
mod mcp;
mod mcp_reference;
mod mcp_server;
mod office;
mod pdf;
mod pdf_layout;
mod reader;
mod scenarios;
mod tables;
mod texts;

use std::net::SocketAddr;
use std::time::Duration;

use tabane_documents::Reader;
use tabane_domain::{Passage, Phrase};

fn passages(bytes: &[u8]) -> Result<Vec<Passage>, Phrase> {
    Ok(tabane_documents::passages(bytes, &|_, _| {})?)
}

/// Each passage as `[page] heading: text`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let show = |Passage { page, heading, text, .. }| {
        let page = page.map(|page| format!("[{page}] ")).unwrap_or_default();
        page + &heading.map(|heading| heading + ": ").unwrap_or_default() + &text
    };
    passages(bytes.as_ref()).unwrap().into_iter().map(show).collect()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    passages(bytes.as_ref()).unwrap_err().key().to_owned()
}

fn reader() -> Reader {
    Reader::new(env!("CARGO_BIN_EXE_tabane").into())
}

async fn serve(routes: axum::Router) -> SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, routes).into_future());
    address
}

async fn eventually(what: &str, condition: impl AsyncFn() -> bool) {
    for _ in 0..2_400 {
        if condition().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    panic!("never happened: {what}");
}

/// The arguments with which this program runs one of its tests alone.
fn only(test: &str) -> [String; 4] {
    [test, "--exact", "--quiet", "--nocapture"].map(String::from)
}

/// Runs a test again in a process that has these variables, which no test can set in its own.
async fn rerun_with(test: &str, variables: &[(&str, &str)]) {
    let mut command = tokio::process::Command::new(std::env::current_exe().unwrap());
    command.args(only(test)).envs(variables.iter().copied());
    let output = command.env_remove("NO_PROXY").env_remove("no_proxy").output().await.unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}{}", String::from_utf8_lossy(&output.stderr));
}
