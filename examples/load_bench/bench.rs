//! The bot, its surroundings, and turns that can be followed from mention to reply.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use futures_util::future::join_all;
use serde_json::Value;
use tabane_testkit::discord::{BOT, Bot, Discord, Id, TIMEOUT, World};
use tempfile::TempDir;

use crate::model;
use crate::model::Model;

pub const PAST_MESSAGES: usize = 80;
/// What the loopback Discord keeps of a channel, so that a long run does not fill the machine.
const KEPT_MESSAGES: usize = 200;

const WORDS: [&[&str]; 4] = [
    &["I hear", "It seems", "Yesterday", "This morning", "Once more", "For a change", "Luckily"],
    &["the ferry", "my sister", "the chess club", "a stray dog", "our landlord", "the new baker"],
    &["turned up early", "broke a record", "lost the keys", "sang for hours", "changed plans"],
    &["at the market.", "in the rain.", "before breakfast.", "by the river.", "on Tuesday."],
];

pub struct Bench {
    pub discord: Discord,
    model: Model,
    binary: PathBuf,
    home: TempDir,
    random: RefCell<fastrand::Rng>,
    questions: Cell<u64>,
}

pub struct Conversation {
    pub channel: Id,
    pub people: Vec<Id>,
    turns: Cell<usize>,
}

pub struct Turn {
    pub to_request: Duration,
    pub to_reply: Duration,
    pub request: Bytes,
}

impl Bench {
    pub async fn new(binary: &std::path::Path) -> Self {
        let (discord, model, home) =
            (Discord::start().await, Model::start().await, TempDir::new().unwrap());
        let random = fastrand::Rng::with_seed(1).into();
        Self { discord, model, binary: binary.into(), home, random, questions: 0.into() }
    }

    /// With every default on. Gives the bot, and the time until it identified.
    pub async fn start(&self) -> (Bot, Duration) {
        let settings = [
            ("TABANE_PROVIDER", "openai"),
            ("TABANE_MODEL", model::NAME),
            ("TABANE_MODEL_URL", &self.model.url),
            ("TABANE_API_KEY", "sk-bench-0123456789"),
        ];
        let (earlier, began) = (self.discord.world().identifies.len(), Instant::now());
        let bot = Bot::spawn(&self.binary, self.home.path(), &self.discord, &settings);
        let is_ready = |world: &World| {
            world.identifies.get(earlier).filter(|_| !world.commands.is_empty()).copied()
        };
        (bot, self.discord.until("start", is_ready).await.1 - began)
    }

    pub fn database(&self) -> PathBuf {
        self.home.path().join("data/tabane.db")
    }

    /// A channel with people of its own. Every fourth of its past messages is the bot's.
    pub fn conversation(&self, guild: Id, speakers: usize, past_messages: usize) -> Conversation {
        let mut world = self.discord.world();
        let (channel, number) = (world.add_channel(guild, "room"), world.channels.len());
        let name = |index| format!("Guest{number}x{index}");
        let people: Vec<_> =
            (0..speakers).map(|it| world.add_member(guild, &name(it), &[])).collect();
        for index in 0..past_messages {
            let author = if index % 4 == 3 { BOT } else { people[index % speakers] };
            let age = Duration::from_secs(10 * (past_messages - index) as u64);
            world.seed(author, channel, &self.sentence(), age);
        }
        Conversation { channel, people, turns: 0.into() }
    }

    pub fn server(&self, conversations: usize) -> Vec<Conversation> {
        let guild = self.discord.world().add_guild("Bench");
        (0..conversations).map(|_| self.conversation(guild, 3, PAST_MESSAGES)).collect()
    }

    pub async fn configure(&self, conversation: &Conversation, path: &str, options: Value) {
        let asked = {
            let mut world = self.discord.world();
            let guild = world.guild_of(conversation.channel).unwrap();
            let manager = world.add_manager(guild, "Manager");
            world.slash(manager, conversation.channel, path, options)
        };
        let answer = self.discord.answer(asked, "").await.content;
        assert!(!answer.starts_with('⚠'), "/{path}: {answer}");
    }

    /// The room's next person mentions the bot. `None` if the model's words never appear.
    pub async fn turn(&self, conversation: &Conversation) -> Option<Turn> {
        let question = self.questions.replace(self.questions.get() + 1) + 1;
        let speaker = conversation.people
            [conversation.turns.replace(conversation.turns.get() + 1) % conversation.people.len()];
        let text = format!("{} {}", self.sentence(), self.model.expect(question));
        let (answer, began) = (model::answer_to(question), Instant::now());
        self.discord.world().mention(speaker, conversation.channel, &text);
        let is_answered = |world: &World| {
            let (_, last) = world.channels[&conversation.channel].messages.last_key_value()?;
            (last.content == answer).then_some(())
        };
        self.discord.within(TIMEOUT, is_answered).await?;
        let (to_reply, request) = (began.elapsed(), self.model.collect(question)?);
        let mut world = self.discord.world();
        let messages = &mut world.channels.get_mut(&conversation.channel).unwrap().messages;
        while messages.len() > KEPT_MESSAGES {
            messages.pop_first();
        }
        Some(Turn { to_request: request.at - began, to_reply, request: request.body })
    }

    /// One turn in each room, with time between them for the bot to finish what follows a reply.
    pub async fn one_by_one(
        &self,
        conversations: impl IntoIterator<Item = &Conversation>,
    ) -> Vec<Turn> {
        let mut turns = vec![];
        for conversation in conversations {
            turns.push(self.turn(conversation).await.expect("a mention went unanswered"));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        turns
    }

    /// Takes `turns` turns, in `width` rooms at a time, going round all rooms. Gives how many
    /// went unanswered.
    pub async fn swarm(&self, conversations: &[Conversation], width: usize, turns: usize) -> usize {
        let width = width.min(conversations.len());
        let lanes = (0..width).map(|lane| async move {
            let own = conversations.iter().skip(lane).step_by(width).cycle();
            let mut unanswered = 0;
            for conversation in own.take((turns + width - 1 - lane) / width) {
                unanswered += usize::from(self.turn(conversation).await.is_none());
            }
            unanswered
        });
        join_all(lanes).await.into_iter().sum()
    }

    fn sentence(&self) -> String {
        WORDS.map(|words| *self.random.borrow_mut().choice(words).unwrap()).join(" ")
    }
}
