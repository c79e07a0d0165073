//! MCP servers that work, and ones that are slow, dead or verbose.

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::json;
use tabane::settings::Sources;
use tabane_domain::{Locale, ToolResult};
use tabane_mcp::{RESULT_CHARS, Servers};

use crate::eventually;
use crate::mcp_server::{HttpServer, KEY, serve_stdio_if_asked, stdio_table};

pub fn servers(tables: &[(&str, &str)]) -> Servers {
    let folder = tempfile::tempdir().unwrap();
    let tables: Vec<_> = tables.iter().map(|(name, it)| format!("[mcp.{name}]\n{it}")).collect();
    std::fs::write(folder.path().join("tabane.toml"), tables.join("\n")).unwrap();
    let sources = Sources::gather(&[("TABANE_DATA_DIR".into(), "data".into())], folder.path());
    tabane::mcp_servers(&sources.unwrap().settings().unwrap()).unwrap()
}

async fn connected(table: &str) -> Servers {
    let servers = servers(&[("it", table)]);
    servers.check("it").await.unwrap();
    servers
}

async fn call(servers: &Servers, tool: &str, word: &str) -> ToolResult {
    servers.call("it", tool, json!({ "word": word })).await
}

pub async fn names(servers: &Servers, server: &str) -> Vec<String> {
    servers.tools(server).await.into_iter().map(|tool| tool.name).collect()
}

#[tokio::test]
async fn tools_arrive_sorted_and_portable_under_names_of_their_own() {
    let server = HttpServer::start().await;
    let chosen = server.table() + "tools = ['fetch_url', 'echo']";
    let servers = servers(&[("it", &server.table()), ("other", &chosen)]);
    servers.start();
    assert_eq!((servers.check("it").await, servers.check("other").await), (Ok(8), Ok(2)));

    let all = ["die", "echo", "env", "fail", "it_fetch_url", "learn", "slow", "verbose"];
    assert_eq!(names(&servers, "it").await, all);
    assert_eq!(names(&servers, "other").await, ["other_echo", "other_fetch_url"]);
    let schema = json!({ "type": "object", "properties": { "word": { "type": "string" } } });
    assert_eq!(*servers.tools("it").await[0].parameters, schema);

    let echoed = servers.call("other", "other_echo", json!({ "word": "港" })).await;
    assert_eq!(echoed, ToolResult { text: "港".into(), is_error: false });
    assert!(servers.call("other", "verbose", json!({ "word": "1" })).await.is_error);
    assert!(servers.call("other", "other_echo", json!("港")).await.is_error);
}

#[tokio::test]
async fn an_argument_that_providers_would_refuse_has_another_name_for_the_model_alone() {
    let servers = connected(&(HttpServer::start().await.table() + "tools = ['fetch_url']")).await;
    let tool = servers.tools("it").await.remove(0);
    let shown: Vec<_> = tool.parameters["properties"].as_object().unwrap().keys().collect();
    assert_eq!(shown, ["word"]);
    assert_eq!(call(&servers, &tool.name, "hi").await.text, r#"{"$word":"hi"}"#);
}

#[tokio::test]
async fn a_verbose_or_failing_tool_gives_a_bounded_result_without_the_key() {
    let servers = connected(&HttpServer::start().await.table()).await;
    let long = call(&servers, "verbose", "100000").await.text;
    assert!(long.starts_with("港港") && long.chars().count() < RESULT_CHARS + 100);
    let vast = call(&servers, "verbose", "6000000").await;
    assert!(vast.is_error && vast.text.len() < 200, "{}", vast.text.len());
    eventually("it answers again", async || call(&servers, "echo", "hi").await.text == "hi").await;

    let failed = call(&servers, "fail", "").await;
    assert_eq!(failed, ToolResult { text: "cannot do that with [hidden]".into(), is_error: true });
}

#[tokio::test]
async fn a_slow_tool_costs_one_error_and_the_tools_stay_listed() {
    let servers = connected(&(HttpServer::start().await.table() + "timeout_seconds = 1")).await;
    let slow = call(&servers, "slow", "").await;
    assert!(slow.is_error && slow.text.contains("1 s"), "{slow:?}");
    assert_eq!(servers.tools("it").await.len(), 8);
    eventually("it answers again", async || call(&servers, "echo", "hi").await.text == "hi").await;
}

#[tokio::test(start_paused = true)]
async fn a_server_that_never_answers_holds_up_no_turn_once_the_bot_has_started() {
    let server = HttpServer::start().await;
    server.is_hung.store(true, Ordering::SeqCst);
    let servers = servers(&[("it", &server.table())]);
    servers.start();
    tokio::time::sleep(Duration::from_secs(3)).await;

    let tools = futures_util::FutureExt::now_or_never(servers.tools("it"));
    assert_eq!(tools, Some(Vec::new()));
    assert_eq!(servers.check("it").await.unwrap_err().key(), "mcp-silent");
}

#[tokio::test]
async fn a_program_that_dies_costs_one_error_and_is_started_again() {
    serve_stdio_if_asked();
    let test = "mcp::a_program_that_dies_costs_one_error_and_is_started_again";
    let servers = connected(&stdio_table(test)).await;

    assert!(call(&servers, "die", "").await.is_error);
    assert_eq!(servers.tools("it").await.len(), 8);
    assert_eq!(call(&servers, "echo", "back").await.text, "back");

    servers.shutdown().await;
    assert!(call(&servers, "echo", "again").await.is_error);
}

#[tokio::test]
async fn a_program_gets_its_own_variables_and_none_of_ours() {
    serve_stdio_if_asked();
    let test = "mcp::a_program_gets_its_own_variables_and_none_of_ours";
    if std::env::var("TABANE_API_KEY").is_err() {
        return crate::rerun_with(test, &[("TABANE_API_KEY", "ours")]).await;
    }
    let servers = connected(&stdio_table(test)).await;
    assert_eq!(call(&servers, "env", "TABANE_API_KEY").await.text, "unset");
    assert_eq!(call(&servers, "env", "API_KEY").await.text, "[hidden]");
    assert_eq!(call(&servers, "env", "PATH").await.text, std::env::var("PATH").unwrap());
}

#[tokio::test]
async fn a_server_on_this_machine_is_not_reached_through_the_proxy() {
    if let Ok(table) = std::env::var("MCP_TABLE") {
        connected(&table).await;
        return;
    }
    let table = HttpServer::start().await.table();
    let proxy = format!("http://{}", crate::serve(axum::Router::new()).await);
    let variables = [("http_proxy", &*proxy), ("HTTP_PROXY", &*proxy), ("MCP_TABLE", &*table)];
    let test = "mcp::a_server_on_this_machine_is_not_reached_through_the_proxy";
    crate::rerun_with(test, &variables).await;
}

#[tokio::test]
async fn a_change_of_tools_is_picked_up() {
    serve_stdio_if_asked();
    let servers = connected(&stdio_table("mcp::a_change_of_tools_is_picked_up")).await;
    call(&servers, "learn", "").await;
    let has_learned = async || names(&servers, "it").await.contains(&"learned".to_owned());
    eventually("the new tool is listed", has_learned).await;
}

#[tokio::test]
async fn a_check_says_what_is_wrong_and_never_the_key() {
    let server = HttpServer::start().await;
    let quits = format!("command = {}\nargs = ['--bad']", json!(std::env::current_exe().unwrap()));
    for (table, key, detail) in [
        ("command = 'no-such-program'".to_owned(), "mcp-unstartable", "`command`"),
        (quits, "mcp-unreachable", "bad"),
        (format!("url = '{}?key={KEY}'", server.url), "mcp-unreachable", "401"),
        (format!("url = '{}/{KEY}'", server.url), "mcp-unreachable", "404"),
        (server.table() + "tools = ['ehco']", "mcp-missing-tool", "ehco"),
    ] {
        let refusal = servers(&[("it", &table)]).check("it").await.unwrap_err();
        let text = refusal.text(Locale::English);
        assert!(refusal.key() == key && text.contains(detail) && !text.contains(KEY), "{text}");
    }
}
