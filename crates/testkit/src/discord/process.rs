//! `tabane run` as a process of its own.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::{Discord, TIMEOUT, TOKEN};

/// Killed when dropped.
pub struct Bot {
    child: Child,
    log: PathBuf,
}

impl Bot {
    /// Keeps its data and its log in `home`, and takes no settings but these.
    pub fn spawn(binary: &Path, home: &Path, discord: &Discord, settings: &[(&str, &str)]) -> Self {
        let log = home.join("bot.log");
        let output = File::options().create(true).append(true).open(&log).unwrap();
        let child = Command::new(binary)
            .arg("run")
            .current_dir(home)
            .env_clear()
            .envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)))
            .envs([("HOME", home), ("TABANE_DATA_DIR", &home.join("data"))])
            .envs([
                ("LANG", "en_US.UTF-8"),
                ("DISCORD_TOKEN", TOKEN),
                ("TABANE_DISCORD_API", &discord.url),
            ])
            .envs(settings.iter().copied())
            .stdin(Stdio::null())
            .stdout(output.try_clone().unwrap())
            .stderr(output)
            .kill_on_drop(true)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {}: {error}", binary.display()));
        Self { child, log }
    }

    pub fn pid(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// All that it has printed, in earlier runs too.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    pub async fn logged(&self, text: &str, times: usize) {
        let reading = async {
            while self.log().matches(text).count() < times {
                sleep(Duration::from_millis(25)).await;
            }
        };
        timeout(TIMEOUT, reading).await.unwrap_or_else(|_| panic!("no {text:?} in the log"));
    }

    pub async fn exit(&mut self) -> ExitStatus {
        timeout(TIMEOUT, self.child.wait()).await.expect("the bot is still running").unwrap()
    }

    /// As `kill -9` does.
    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    #[cfg(unix)]
    pub async fn terminate(&mut self) -> ExitStatus {
        let signal = format!("kill -TERM {}", self.pid());
        assert!(Command::new("sh").args(["-c", &signal]).status().await.unwrap().success());
        self.exit().await
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            eprintln!(
                "The end of the bot's log:\n{}",
                &log[log.ceil_char_boundary(log.len().saturating_sub(4_000))..]
            );
        }
    }
}
