//! Fetching a model's files.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use axum::http::StatusCode;
use tabane_domain::Locale;
use tabane_local_models::{GenerateError, STARTER_MODEL, Starter};
use tempfile::TempDir;

use crate::hub::{Conduct, Hub, REPO, WEIGHTS, content};

struct Setting {
    hub: Hub,
    cache: TempDir,
}

impl Setting {
    async fn new(conduct: Conduct) -> Self {
        Self { hub: Hub::start(conduct).await, cache: tempfile::tempdir().unwrap() }
    }

    fn starter(&self, repo: &str) -> Starter {
        Starter::new(repo, self.cache.path().into()).with_endpoint(&self.hub.url)
    }

    fn path(&self, file: &str) -> PathBuf {
        self.cache.path().join(REPO).join(file)
    }

    fn hold_part(&self, bytes: &[u8]) {
        std::fs::create_dir_all(self.path("")).unwrap();
        std::fs::write(self.path("model.safetensors.part"), bytes).unwrap();
    }

    async fn assert_prepares(&self) {
        self.starter(REPO).prepare().await.unwrap();
        for file in ["config.json", "tokenizer.json", WEIGHTS] {
            assert!(std::fs::read(self.path(file)).unwrap() == content(file), "{file}");
        }
    }

    /// Another process that prepares the model, told of the hub by `HF_ENDPOINT`.
    fn other_process(&self) -> tokio::process::Child {
        tokio::process::Command::new(std::env::current_exe().unwrap())
            .args(["download::a_model_downloads_once", "--nocapture"])
            .envs([("HF_ENDPOINT", &*self.hub.url), ("LC_ALL", "C"), ("LANGUAGE", "en")])
            .env(CHILD_CACHE, self.cache.path())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap()
    }
}

/// With this set, the first test below plays the other process.
const CHILD_CACHE: &str = "TABANE_TEST_CHILD_CACHE";

#[tokio::test]
async fn a_model_downloads_once_from_hf_endpoint_with_plain_progress_lines() {
    if let Some(cache) = std::env::var_os(CHILD_CACHE) {
        return Starter::new(REPO, cache.into()).prepare().await.unwrap();
    }
    let setting = Setting::new(Conduct::Sound).await;
    let output = setting.other_process().wait_with_output().await.unwrap();
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && told.contains(REPO), "{told}");
    assert!((2..=11).contains(&told.lines().count()) && !told.contains(['\r', '\x1b']), "{told}");

    setting.assert_prepares().await;
    assert_eq!(setting.hub.starts(WEIGHTS), [0]);
}

#[tokio::test]
async fn a_connection_that_keeps_breaking_still_brings_the_file() {
    let setting = Setting::new(Conduct::Breaks(2_000_000)).await;
    setting.assert_prepares().await;
    let starts = setting.hub.starts(WEIGHTS);
    assert!(starts.len() >= 6 && starts.is_sorted(), "{starts:?}");
}

#[tokio::test]
async fn a_waiting_process_carries_on_where_a_killed_one_stopped() {
    let setting = Setting::new(Conduct::Stalls(5_000_000)).await;
    let mut other = setting.other_process();
    let held =
        || std::fs::metadata(setting.path("model.safetensors.part")).map_or(0, |it| it.len());
    while held() < 2_000_000 {
        assert!(other.try_wait().unwrap().is_none());
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    setting.hub.behave(Conduct::Sound);
    let kill_later = async {
        tokio::time::sleep(Duration::from_millis(500)).await;
        assert_eq!(setting.hub.starts(WEIGHTS), [0], "two downloads at once");
        other.kill().await.unwrap();
    };
    tokio::join!(setting.assert_prepares(), kill_later);
    assert!(matches!(setting.hub.starts(WEIGHTS)[..], [0, 2_000_000..=5_000_000]));
}

#[tokio::test]
async fn a_part_that_cannot_be_continued_is_started_again() {
    for (conduct, held) in [(Conduct::IgnoresRanges, 1_000), (Conduct::Sound, 13_000_000)] {
        let setting = Setting::new(conduct).await;
        setting.hold_part(&vec![7; held]);
        setting.assert_prepares().await;
    }
}

#[tokio::test]
async fn a_file_that_is_not_the_pinned_one_is_discarded() {
    let setting = Setting::new(Conduct::Sound).await;
    let refusal = setting.starter(STARTER_MODEL).prepare().await.unwrap_err();
    assert_eq!(refusal.key(), "local-mismatch");
    let left = std::fs::read_dir(setting.cache.path().join(STARTER_MODEL)).unwrap();
    assert_eq!(left.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(), [".lock"]);
}

#[tokio::test]
async fn a_hub_that_refuses_or_fails_is_named_without_its_password() {
    let cases = [
        (StatusCode::NOT_FOUND, "local-not-found", 1),
        (StatusCode::BAD_GATEWAY, "local-unreachable", 3),
    ];
    for (status, key, tries) in cases {
        let setting = Setting::new(Conduct::Answers(status)).await;
        let endpoint = setting.hub.url.replace("//", "//me:hunter2@");
        let refusal = setting.starter(REPO).with_endpoint(&endpoint).prepare().await.unwrap_err();
        let text = refusal.text(Locale::English);
        assert_eq!((refusal.key(), setting.hub.starts("config.json").len()), (key, tries));
        assert!(text.contains("127.0.0.1") && text.contains(status.as_str()), "{text}");
        assert!(!text.contains("hunter2"), "{text}");
    }
}

#[tokio::test]
async fn bad_names_endpoints_and_folders_are_refused_with_their_cause() {
    let setting = Setting::new(Conduct::Sound).await;
    let refusal = async |starter: Starter| starter.prepare().await.unwrap_err().key().to_owned();
    for name in ["", "tiny", "../up", "a/../../b", "a/b?c", "/abs/olute", "C:\\models/x"] {
        assert_eq!(refusal(setting.starter(name)).await, "local-bad-name", "{name}");
    }
    assert_eq!(refusal(setting.starter(REPO).with_endpoint("no such")).await, "local-bad-endpoint");
    std::fs::write(setting.cache.path().join("someone"), "a file").unwrap();
    assert_eq!(refusal(setting.starter(REPO)).await, "local-unwritable");
}

#[tokio::test]
async fn files_that_are_no_model_fail_with_the_folder_to_delete() {
    let setting = Setting::new(Conduct::Sound).await;
    let outcome = setting.starter(REPO).generate(r#"{"messages":[]}"#.into(), &mut |_| {}).await;
    let Err(GenerateError::Failed(refusal)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(refusal.key(), "local-unloadable");
}
