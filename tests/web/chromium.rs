//! Headless Chromium, driven over WebDriver. Both programs are found on `PATH`.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::client::http;

const TIMEOUT: Duration = Duration::from_secs(120);
pub const ENTER: &str = "\u{e007}";

pub struct Chromium {
    session: String,
    scratch: TempDir,
    _driver: tokio::process::Child,
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

/// Tries until `attempt` succeeds, and otherwise fails with its last complaint.
async fn patiently<T>(attempt: impl AsyncFn() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(complaint) => assert!(start.elapsed() < TIMEOUT, "{complaint}"),
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn post(url: String, body: Value) -> Result<Value, String> {
    let response = http().post(url).json(&body).send().await.unwrap();
    let is_success = response.status().is_success();
    let value = response.json::<Value>().await.unwrap()["value"].take();
    if is_success { Ok(value) } else { Err(format!("{body}: {}", value["message"])) }
}

impl Chromium {
    pub async fn start() -> Self {
        let path = std::env::var_os("PATH").unwrap();
        let mut programs = std::env::split_paths(&path).map(|folder| folder.join("chromium"));
        let program = programs.find(|it| it.is_file()).expect("chromium is not on PATH");
        let mut driver = tokio::process::Command::new("chromedriver");
        driver.arg("--port=0").stdout(Stdio::piped()).kill_on_drop(true);
        let mut driver = driver.spawn().expect("chromedriver is not on PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        let port = loop {
            let line = lines.next_line().await.unwrap().expect("chromedriver ended");
            if let Some((_, port)) = line.split_once("successfully on port ") {
                break port.trim_end_matches('.').to_owned();
            }
        };
        let scratch = TempDir::new().unwrap();
        // Through a pipe, the browser ends with its driver even when a test fails.
        let flags = "--headless --remote-debugging-pipe --disable-gpu --disable-quic \
            --no-first-run --disable-background-networking --disable-component-update \
            --disable-sync --disable-dev-shm-usage --window-size=1400,1000";
        let profile = format!("--user-data-dir={}", scratch.path().join("profile").display());
        let mut flags: Vec<_> = flags.split(' ').chain([profile.as_str()]).collect();
        flags.extend(is_root().then_some("--no-sandbox"));
        let prefs =
            json!({"download.default_directory": scratch.path(), "intl.accept_languages": "en"});
        let wanted = json!({"capabilities": {"alwaysMatch": {
            "goog:chromeOptions": {"binary": program, "args": flags, "prefs": prefs},
            "goog:loggingPrefs": {"browser": "WARNING"},
        }}});
        let sessions = format!("http://127.0.0.1:{port}/session");
        let created = post(sessions.clone(), wanted).await.unwrap();
        let session = format!("{sessions}/{}", created["sessionId"].as_str().unwrap());
        Self { session, scratch, _driver: driver }
    }

    async fn send(&self, path: &str, body: Value) -> Result<Value, String> {
        post(format!("{}/{path}", self.session), body).await
    }

    pub async fn open(&self, link: &str) {
        self.send("url", json!({"url": link})).await.unwrap();
    }

    /// Opens the link in a window of its own, and goes on there. Gives the window that was left.
    #[cfg(unix)]
    pub async fn open_window(&self, link: &str) -> Value {
        let left = http().get(format!("{}/window", self.session)).send().await.unwrap();
        let left = left.json::<Value>().await.unwrap()["value"].take();
        let opened = self.send("window/new", json!({"type": "window"})).await.unwrap();
        self.go_to_window(&opened["handle"]).await;
        self.open(link).await;
        left
    }

    #[cfg(unix)]
    pub async fn go_to_window(&self, handle: &Value) {
        self.send("window", json!({"handle": handle})).await.unwrap();
    }

    /// Waits until the expression is true.
    pub async fn until(&self, expression: &str) {
        patiently(async || match self.evaluate(expression).await {
            Value::Bool(true) => Ok(()),
            other => Err(format!("{expression} is {other}")),
        })
        .await;
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.send("execute/sync", script).await.unwrap()
    }

    /// Finds the element anew each time, since the page may have drawn it again.
    async fn act(&self, selector: &str, action: &str, body: Value) {
        patiently(async || {
            let query = json!({"using": "css selector", "value": selector});
            let found = self.send("element", query).await?;
            let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
            self.send(&format!("element/{id}/{action}"), body.clone()).await
        })
        .await;
    }

    pub async fn click(&self, selector: &str) {
        self.act(selector, "click", json!({})).await;
    }

    /// Into a file input, the path of the file to choose.
    pub async fn types(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text})).await;
    }

    /// Waits until the element shows the text, or holds it as its value.
    pub async fn sees(&self, selector: &str, text: &str) {
        let element = format!("document.querySelector({})", json!(selector));
        let shown = format!("{element}?.innerText || {element}?.value");
        patiently(async || match self.evaluate(&shown).await {
            Value::String(shown) if shown.contains(text) => Ok(()),
            shown => Err(format!("{selector} lacks {text:?}: {shown}")),
        })
        .await;
    }

    pub async fn downloaded(&self, name: &str) -> Vec<u8> {
        let path: PathBuf = self.scratch.path().join(name);
        let read = || std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty());
        patiently(async || read().ok_or(format!("{name} was not downloaded"))).await
    }

    /// The console's warnings and errors since the last call.
    pub async fn complaints(&self) -> Value {
        self.send("se/log", json!({"type": "browser"})).await.unwrap()
    }

    pub async fn quit(self) {
        http().delete(&self.session).send().await.unwrap();
    }
}
