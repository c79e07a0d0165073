use tabane_testkit::binary::Tabane;
use tabane_testkit::provider::{API_KEY, Dialect, MODEL, MockProvider};

use crate::{assert_holds, with_model};

#[tokio::test]
async fn help_and_completions_need_no_sound_settings() {
    let tabane = Tabane::new().with("TABANE_LANGUAGE", "ja");
    tabane.write(".env", "not a setting");
    let help = tabane.run(&["--help"], "").await.success();
    assert_holds(&help, &["chat", "restore", "ターミナル"]);
    assert!(!help.contains("read-document"));
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert_holds(&tabane.run(&["completions", shell], "").await.success(), &["overwrite"]);
    }
    assert!(!tabane.data().exists());
}

#[tokio::test]
async fn a_misspelt_setting_is_one_message_and_a_failure() {
    let tabane = Tabane::new();
    tabane.write(".env", format!("TABANE_API_KYE={API_KEY}"));
    for verb in ["chat", "run", "doctor"] {
        let output = tabane.run(&[verb], "").await.failure();
        assert!(output.starts_with("There is no setting called `TABANE_API_KYE` (in "), "{output}");
        assert!(output.ends_with(".env, line 1). Did you mean `TABANE_API_KEY`?\n"), "{output}");
    }
}

#[tokio::test]
async fn an_unwritable_data_directory_is_one_message_and_a_failure() {
    let tabane = Tabane::new().with("TABANE_DATA_DIR", "file/data");
    tabane.write("file", "in the way");
    for verb in ["chat", "setup"] {
        let output = tabane.run(&[verb], "").await.failure();
        assert!(output.contains("TABANE_DATA_DIR") && output.lines().count() == 1, "{output}");
    }
}

#[tokio::test]
async fn a_backup_moves_the_data_and_overwrites_only_when_told() {
    let ((old, _model), (new, _other)) = (with_model().await, with_model().await);
    old.chat("/memory server add Movie night is Friday").await;
    new.chat("/memory server add The picnic is on Sunday").await;
    let file = old.folder().join("my backup");
    let file = file.to_str().unwrap();

    old.run(&["backup", file], "").await.success();
    assert_holds(&new.run(&["restore", file], "").await.failure(), &["--overwrite"]);
    assert_holds(&new.chat("/memory server list").await, &["picnic"]);
    new.run(&["restore", file, "--overwrite"], "").await.success();

    let memories = new.chat("/memory server list").await;
    assert!(memories.contains("Movie night") && !memories.contains("picnic"), "{memories}");
}

#[tokio::test]
async fn a_backup_of_the_wrong_place_is_not_a_backup_of_nothing() {
    for tabane in [Tabane::new(), Tabane::new().with("TABANE_DATABASE_URL", "sqlite:tabnae.db")] {
        assert_holds(&tabane.run(&["backup", "file"], "").await.failure(), &["TABANE_DATA_DIR"]);
        assert_eq!(std::fs::read_dir(tabane.folder()).unwrap().count(), 0);
    }
}

#[tokio::test]
async fn the_doctor_says_why_notes_fail_where_a_persona_spoke_lately() {
    let (tabane, model) = with_model().await;
    assert!(!tabane.run(&["doctor"], "").await.failure().contains("Notes are failing"));
    model.takes_notes(|_| tabane_testkit::provider::Script::say("no JSON here"));
    tabane.chat("hello\n/memory notes update\n").await;
    let output = tabane.run(&["doctor"], "").await.failure();
    assert_holds(
        &output,
        &["Notes are failing or paused. Channels affected: 1", "no usable answer"],
    );
}

#[tokio::test]
async fn the_doctor_checks_the_model_for_notes_and_says_what_it_is_sent() {
    let (tabane, model) = with_model().await;
    let output = tabane.run(&["doctor"], "").await.failure();
    assert_holds(&output, &["not addressed", &format!("the model that replies (`{MODEL}`")]);

    model.serve("/v1/models", 200, serde_json::json!({"data": [{"id": MODEL}, {"id": "tiny"}]}));
    let tabane = tabane.with("TABANE_NOTES_MODEL", "tiny");
    let output = tabane.run(&["doctor"], "").await.failure();
    assert_holds(&output, &["in batches to `tiny`", "The model `tiny` is ready"]);

    let output = tabane.with("TABANE_NOTES_MODEL", "tinny").run(&["doctor"], "").await.failure();
    assert_holds(&output, &["`tinny`, which TABANE_NOTES_MODEL chooses"]);
}

#[tokio::test]
async fn a_start_says_once_what_is_sent_for_notes() {
    let (tabane, _model) = with_model().await;
    let tabane = tabane.with("TABANE_LOG_LEVEL", "info").with("TABANE_WEB_ADDRESS", "0");
    assert_eq!(tabane.run(&["chat"], "/quit").await.stderr.matches("For notes").count(), 1);
    let web = tabane.start(&["web"]);
    web.wait_for("For notes").await;
    web.kill().await;
}

#[tokio::test]
async fn the_tables_give_the_default_model_and_its_fallback() {
    let (first, second) =
        (MockProvider::start(Dialect::Chat).await, MockProvider::start(Dialect::Anthropic).await);
    let table = |name, mock: &MockProvider| {
        let (provider, url) = (mock.provider_name(), mock.url());
        format!(
            "[models.{name}]\nprovider='{provider}'\nurl='{url}'\nmodel='{MODEL}'\napi_key='{API_KEY}'\n"
        )
    };
    let tabane = Tabane::new();
    let tables = table("spare", &second) + &table("usual", &first) + "extra = { top_p = 0.5 }";
    tabane.write("tabane.toml", format!("model = 'usual'\nfallback = 'spare'\n{tables}"));
    first.will_keep_failing(tabane_testkit::provider::Fault::NoCredit);
    second.will_say("From the spare.");

    assert_holds(&tabane.chat("Hello").await, &["From the spare."]);
    assert_eq!(first.only_request().json["top_p"], 0.5);
}

#[cfg(feature = "local-models")]
#[tokio::test]
async fn a_download_tells_of_itself_in_the_chosen_language_and_log_format() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let empty_hub = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new()).into_future());
    for format in ["text", "json"] {
        let tabane = Tabane::new()
            .with("HF_ENDPOINT", &empty_hub)
            .with("TABANE_MODEL_CACHE", "models")
            .with("TABANE_LANGUAGE", "ja")
            .with("TABANE_LOG_LEVEL", "info")
            .with("TABANE_LOG_FORMAT", format);
        let mut doctor = tabane.command(&["doctor"]);
        let told = String::from_utf8(doctor.output().await.unwrap().stderr).unwrap();
        let notice = told.lines().find(|line| line.contains("初回のみ")).expect(&told);
        assert_eq!(notice.starts_with('{'), format == "json", "{notice}");
    }
}
