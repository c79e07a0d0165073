use std::fs;
use std::time::Duration;

use tabane_testkit::binary::Tabane;
use tabane_testkit::provider::{Gate, Script};
use tokio::io::AsyncWriteExt;

use crate::{assert_holds, with_model};

#[tokio::test]
async fn each_line_of_a_script_waits_for_its_answer() {
    let (tabane, model) = with_model().await;
    model.will_say("First answer.");
    model.will_say("Second\nanswer.");

    let output = tabane.chat("one\n\n//two \\\nand more\n/quit\nnever said").await;

    let lines: Vec<_> = output.lines().map(|line| line.rsplit(": ").next().unwrap()).collect();
    assert_eq!(lines, ["First answer.", "Second", "answer."]);
    assert_eq!(model.requests().len(), 2);
    assert_eq!(model.last_request().assistant_texts(), ["First answer."]);
    assert_holds(&model.last_request().text(), &["/two", "and more"]);
}

#[tokio::test]
async fn a_reply_appears_while_it_is_written() {
    let ((tabane, model), gate) = (with_model().await, Gate::new());
    model.will(Script::say("The first line.\nThe second ").pause(&gate).and_say("line."));
    let mut chat = tabane.start(&["chat"]);

    chat.send("Hello\n").await;
    chat.wait_for("The first line.").await;
    gate.release();

    assert!(chat.end().await.success().ends_with(": The first line.\nThe second line.\n"));
}

#[tokio::test]
async fn a_fact_and_the_conversation_survive_a_restart_and_a_kill() {
    let (tabane, _model) = with_model().await;
    let mut first = tabane.start(&["chat"]);
    first
        .send(
            "my cat is grey\n／memory　server　add　text：Doors open: 19:30\n/memory server list\n",
        )
        .await;
    first.wait_for("19:30").await;
    first.kill().await;

    let snapshot = tabane.chat("/tool prompt snapshot").await;
    assert_holds(&snapshot, &["my cat is grey", "Doors open: 19:30", "server_memories"]);
}

#[tokio::test]
async fn the_json_snapshot_is_what_the_model_received_byte_for_byte() {
    let (tabane, model) = with_model().await;
    tabane.chat("「猫」 \u{9b}\u{7f}\u{202e} `code` **bold**").await;

    let output = tabane.chat("/tool prompt snapshot format:json turn:last").await;

    assert_eq!(output.strip_suffix('\n').unwrap().as_bytes(), model.only_request().raw);
}

#[tokio::test]
async fn neither_the_model_nor_stored_text_can_steer_the_terminal() {
    let (tabane, model) = with_model().await;
    model.will(Script::pieces(["a\x1b", "]0;title\x07 b\x1b[2J \u{9b}31m c\rd\x08 end"]));

    let output = tabane
        .chat("Hello\n/memory server add x\x1b[2Jy\n/memory server list\n/tool prompt snapshot")
        .await;

    assert_holds(&output, &[" end"]);
    assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{output:?}");
}

#[tokio::test]
async fn a_form_takes_the_next_lines() {
    let (tabane, model) = with_model().await;
    tabane.chat("/config system-prompt set\nSpeak like\\\na sailor.\n/config system-prompt set\n\nHello").await;
    assert_holds(&model.only_request().text(), &["Speak like\na sailor."]);
}

#[tokio::test]
async fn a_script_edits_a_lore_entry_with_one_line() {
    let (tabane, _model) = with_model().await;
    let script = "/persona lore add keys:dragon text:Old\n/persona lore edit id:1\nNew\n/persona lore list\n";
    let said = tabane.chat(script).await;
    assert_eq!(said.matches("dragon").count(), 3, "{said}");
}

#[tokio::test]
async fn a_button_is_pressed_by_its_number_and_ignored_by_any_other_line() {
    let (tabane, model) = with_model().await;
    tabane.chat("my cat is grey\n/tool refresh\n1\nwhat colour?").await;
    assert!(model.last_request().contains("my cat is grey"));

    tabane.chat("/tool refresh\nyes").await;
    assert_eq!(model.requests().len(), 3);
    assert!(!model.last_request().contains("my cat is grey"));
}

#[tokio::test]
async fn files_are_taken_by_path_and_saved_without_overwriting() {
    let (tabane, model) = with_model().await;
    tabane.write("my prompts/sailor.txt", "Speak like a sailor.");

    let script = "/config system-prompt set file:nowhere.txt\n/config system-prompt set file:my prompts\n\
                  /config system-prompt set file:my\\ prompts/sailor.txt\nHello\n/personal export\n/personal export";
    let output = tabane.chat(script).await;

    assert_holds(&output, &["no file `nowhere.txt`", "not a folder", "-2.json"]);
    assert!(model.only_request().contains("Speak like a sailor."));
    let files = fs::read_dir(tabane.folder()).unwrap().map(|file| file.unwrap().path());
    let saved: Vec<_> = files.flat_map(fs::read_to_string).collect();
    assert!(saved.len() == 2 && saved.iter().all(|file| file.contains("Hello")), "{saved:?}");
}

#[tokio::test]
async fn people_and_channels_can_be_switched_and_are_the_same_after_a_restart() {
    let (tabane, model) = with_model().await;
    tabane
        .chat("/as Ren\n/channel #kitchen\n/memory personal add I am vegan\nthe soup is ready")
        .await;

    tabane.chat("/as ＲＥＮ\n/channel garden\nwhat did I say?").await;

    assert_holds(
        &model.last_request().text(),
        &["garden", "I am vegan", "kitchen", "the soup is ready"],
    );
}

#[tokio::test]
async fn a_slip_or_a_failing_model_does_not_end_the_chat() {
    let (tabane, _model) = with_model().await;
    let output = tabane
        .with("TABANE_API_KEY", "sk-wrong-key")
        .chat("/memroy server list\nHello\n/tool")
        .await;
    assert_holds(&output, &["`/memory server list`", "TABANE_API_KEY", "/tool prompt snapshot"]);
}

#[tokio::test]
async fn a_script_in_shift_jis_reaches_the_model_intact() {
    let (tabane, model) = with_model().await;
    tabane.chat(encoding_rs::SHIFT_JIS.encode("金曜日は映画の夜です。表で待ちます。\r\n").0).await;
    assert!(model.only_request().contains("金曜日は映画の夜です。表で待ちます。"));
}

#[tokio::test]
async fn a_closed_pipe_ends_the_chat_quietly_and_spends_no_more() {
    let (tabane, model) = with_model().await;
    let mut chat = tabane.command(&["chat"]).spawn().unwrap();
    drop(chat.stdout.take());

    chat.stdin.as_mut().unwrap().write_all(b"one\ntwo\nthree\n").await.unwrap();
    let ended = chat.wait_with_output().await.unwrap();

    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    assert_eq!(model.requests().len(), 1);
}

#[tokio::test]
#[ignore = "needs the SmolLM2-135M model, which it downloads"]
async fn the_starter_model_holds_a_conversation_that_survives_a_restart() {
    let tabane = Tabane::new()
        .with("TABANE_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
        .with("TABANE_MODEL_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/models"))
        .with("TABANE_REPLY_TOKENS", 24)
        .inheriting(&[
            "TABANE_MODEL_CACHE",
            "HF_ENDPOINT",
            "SSL_CERT_FILE",
            "HTTPS_PROXY",
            "https_proxy",
        ])
        .waiting(Duration::from_secs(1800));

    let first =
        tabane.chat("Hello! Who are you?\n/memory server add text:Our mascot is a heron").await;
    let request = tabane.chat("/tool prompt snapshot format:json").await;

    assert_eq!(first.matches("`tabane setup`").count(), 1, "{first}");
    assert_holds(&request, &["Hello! Who are you?", "Our mascot is a heron"]);
    let request: serde_json::Value = serde_json::from_str(&request).unwrap();
    let reply = request["messages"].as_array().unwrap().iter().find(|it| it["role"] == "assistant");
    let reply = reply.unwrap()["content"].as_str().unwrap();
    assert!(reply.split(' ').count() > 1 && first.contains(reply), "{reply:?} in {first}");
}

#[tokio::test]
async fn an_attached_file_goes_with_the_next_message() {
    let (tabane, model) = with_model().await;
    tabane.write("harbour notes.txt", "The winch is jammed.");
    let output = tabane.chat("/attach harbour notes.txt\nwhat is wrong?\n").await;
    assert_holds(&output, &["harbour notes.txt goes with your next message"]);
    assert!(model.only_request().contains(" | The winch is jammed."));
}
