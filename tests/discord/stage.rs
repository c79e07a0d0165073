//! A server with a channel, a manager and a member, and the bot between it and a model.

use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use tabane_testkit::discord::*;
use tabane_testkit::provider::{API_KEY, Dialect, MODEL, MockProvider};
use tempfile::TempDir;

pub const SEND: &str = "POST channels/_/messages";
pub const EXECUTE_WEBHOOK: &str = "POST webhooks/_/_";

pub struct Stage {
    discord: Discord,
    pub model: MockProvider,
    pub guild: Id,
    pub general: Id,
    /// Has Manage Server.
    pub aoi: Id,
    pub ren: Id,
    home: TempDir,
    replies: AtomicUsize,
}

impl Deref for Stage {
    type Target = Discord;

    fn deref(&self) -> &Discord {
        &self.discord
    }
}

impl Stage {
    pub async fn new() -> Self {
        let (discord, model) = (Discord::start().await, MockProvider::start(Dialect::Chat).await);
        let mut world = discord.world();
        // A busy machine can miss any deadline. One test checks that slow commands are deferred.
        world.callback_time = Some(TIMEOUT);
        let guild = world.add_guild("Harbour");
        let general = world.add_channel(guild, "general");
        let (aoi, ren) = (world.add_manager(guild, "Aoi"), world.add_member(guild, "Ren", &[]));
        drop(world);
        Self {
            discord,
            model,
            guild,
            general,
            aoi,
            ren,
            home: TempDir::new().unwrap(),
            replies: 0.into(),
        }
    }

    pub async fn running() -> (Self, Bot) {
        let stage = Self::new().await;
        let bot = stage.start().await;
        (stage, bot)
    }

    pub fn spawn(&self, settings: &[(&'static str, &str)]) -> Bot {
        let url = self.model.url();
        let usual = [
            ("TABANE_PROVIDER", self.model.provider_name()),
            ("TABANE_MODEL", MODEL),
            ("TABANE_MODEL_URL", &url),
            ("TABANE_API_KEY", API_KEY),
            ("TABANE_LOG_LEVEL", "trace"),
        ];
        Bot::spawn(
            Path::new(env!("CARGO_BIN_EXE_tabane")),
            self.home.path(),
            self,
            &[&usual, settings].concat(),
        )
    }

    pub async fn start(&self) -> Bot {
        let before = self.world().identifies.len();
        let bot = self.spawn(&[]);
        self.identifies_reach(before + 1).await;
        bot
    }

    pub async fn identifies_reach(&self, count: usize) {
        let is_ready =
            |world: &World| world.identifies.len() >= count && !world.commands.is_empty();
        self.until("identify", |world| is_ready(world).then_some(())).await;
    }

    /// Says `text`, which must trigger a persona. Gives its reply, and the prompt behind that.
    pub async fn turn(&self, user: Id, channel: Id, text: &str) -> (Message, String) {
        let reply = format!("Reply number {}.", self.replies.fetch_add(1, Ordering::Relaxed));
        self.model.will_say(&reply);
        self.world().say(user, channel, text);
        (self.said(channel, &reply).await, self.model.last_request().text())
    }

    /// Mentions the bot, and gives the prompt of its reply.
    pub async fn ask(&self, user: Id, channel: Id, text: &str) -> String {
        self.turn(user, channel, &format!("<@{BOT}> {text}")).await.1
    }

    /// Ren mentions the bot in the usual channel, and the model says `reply`.
    pub fn prompt_to_say(&self, reply: &str) {
        self.model.will_say(reply);
        self.world().mention(self.ren, self.general, "go on");
    }

    pub async fn command(&self, user: Id, channel: Id, path: &str, options: Value) -> Message {
        let interaction = self.world().slash(user, channel, path, options);
        self.answer(interaction, "").await
    }

    /// The manager runs a command in the usual channel, and it must succeed.
    pub async fn manage(&self, path: &str, options: Value) -> Message {
        let answer = self.command(self.aoi, self.general, path, options).await;
        assert!(!is_failure(&answer), "/{path}: {}", answer.content);
        answer
    }

    /// Waits for the first answer to an interaction, and gives its type and data.
    pub async fn callback(&self, interaction: Id) -> (u64, Value) {
        let first = |world: &World| {
            let it = &world.interactions[&interaction];
            Some((it.callback?, it.shown.clone()))
        };
        self.until("callback", first).await
    }

    /// The interaction that shows the form, which a slow command offers by a button.
    pub async fn form(&self, mut interaction: Id) -> Id {
        while self.callback(interaction).await.0 != 9 {
            let offer = self.answer(interaction, "").await;
            interaction = self.world().press(self.aoi, &offer);
        }
        interaction
    }

    pub fn assert_nothing_refused(&self) {
        assert_eq!(self.world().refused(), []);
        assert_eq!(self.model.refused(), [""; 0]);
    }
}

pub fn is_failure(answer: &Message) -> bool {
    answer.content.starts_with('⚠')
}
