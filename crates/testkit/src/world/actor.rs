//! A person in a channel, and the things that people do.

use async_trait::async_trait;
use parking_lot::Mutex;
use tabane_commands::{Answer, Form, Reply, Responder, Value, Values};
use tabane_domain::{
    Account, ChannelRef, Locale, Message, MessageId, ReactionChange, Speaker, Upload, UserId,
};
use tabane_engine::{Button, Caller, Event, Front, FrontResult, Post};

use super::{BOT, World};

pub struct Actor<'a> {
    world: &'a World,
    pub account: Account,
    pub at: ChannelRef,
    pub locale: Locale,
    is_manager: bool,
    /// What their commands have reported along the way.
    pub progress: Mutex<Vec<String>>,
}

impl<'a> Actor<'a> {
    pub(super) fn new(world: &'a World, account: Account, is_manager: bool) -> Self {
        Self {
            world,
            account,
            at: world.general(),
            locale: Locale::English,
            is_manager,
            progress: Mutex::default(),
        }
    }

    /// The same person in another channel.
    pub fn visiting(&self, at: ChannelRef) -> Self {
        Self {
            at,
            locale: self.locale,
            ..Self::new(self.world, self.account.clone(), self.is_manager)
        }
    }

    pub fn in_dm(&self) -> Self {
        self.visiting(self.world.town.dm(&self.account))
    }

    /// Posts without waiting. `@bot` in the text mentions the bot.
    pub fn posts(&self, text: &str, change: impl FnOnce(&mut Message)) -> MessageId {
        let mentions =
            text.contains("@bot").then(|| self.world.town.own_account()).into_iter().collect();
        let mut message = Message {
            id: self.world.town.clock.fresh_id(),
            channel: self.at.channel,
            author: self.account.clone(),
            text: text.replace("@bot", &format!("<@{BOT}>")),
            mentions,
            ..Message::default()
        };
        change(&mut message);
        self.world.town.put(message.clone());
        self.world.notify(Event::Created(self.at.server, message.clone()));
        message.id
    }

    /// Posts, and waits for whatever comes of it.
    pub async fn says(&self, text: &str) -> MessageId {
        self.sends(text, |_| {}).await
    }

    /// Says something as PluralKit has it: the message is posted again under `name`, and deleted.
    pub async fn says_as(&self, name: &str, text: &str) -> MessageId {
        let original = self.posts(&format!("p: {text}"), |_| {});
        let proxy = Account { id: UserId(77), name: name.into(), handle: String::new() };
        let repost = self.posts(text, |it| (it.speaker, it.author) = (Speaker::Webhook, proxy));
        self.world.delete(self.at, original).await;
        repost
    }

    /// Says so many things of no importance.
    pub async fn chatters(&self, count: usize) {
        (1..=count).for_each(|number| _ = self.posts(&format!("blah {number}"), |_| {}));
        self.world.idle(self.at).await;
    }

    pub async fn sends(&self, text: &str, change: impl FnOnce(&mut Message)) -> MessageId {
        let id = self.posts(text, change);
        self.world.idle(self.at).await;
        id
    }

    pub async fn replies_to(&self, target: MessageId, text: &str) -> MessageId {
        let answered = self.world.town.message(self.at, target).map(Into::into);
        self.sends(text, |message| (message.reply_to, message.answered) = (Some(target), answered))
            .await
    }

    pub async fn edits(&self, id: MessageId, text: &str) {
        let message =
            Message { text: text.into(), ..self.world.town.message(self.at, id).unwrap() };
        self.world.town.put(message.clone());
        self.world.notify(Event::Edited(self.at.server, message));
        self.world.idle(self.at).await;
    }

    pub async fn reacts(&self, id: MessageId, emoji: &str) {
        self.changes_reaction(
            id,
            ReactionChange::Added { emoji: emoji.into(), by: self.account.id },
        )
        .await;
    }

    pub async fn takes_back(&self, id: MessageId, emoji: &str) {
        self.changes_reaction(
            id,
            ReactionChange::Removed { emoji: emoji.into(), by: self.account.id },
        )
        .await;
    }

    async fn changes_reaction(&self, id: MessageId, change: ReactionChange) {
        self.world.notify(Event::Reacted(self.at, id, change));
        self.world.idle(self.at).await;
    }

    /// Mentions the bot with `text`, and gives all the text of the request that this causes.
    pub async fn asks(&self, text: &str) -> String {
        let before = self.world.model().requests().len();
        self.says(&format!("@bot {text}")).await;
        let requests = self.world.model().requests();
        let request = requests
            .get(before)
            .unwrap_or_else(|| panic!("no request: {:?}", self.world.town.notices(self.at)));
        request.text()
    }

    pub fn caller(&self) -> Caller {
        let (account, moment) = (self.account.clone(), self.world.town.clock.fresh_id());
        Caller { account, at: self.at, is_manager: self.is_manager, locale: self.locale, moment }
    }

    /// Runs `/path option:value option:value`, with these files as further options.
    pub async fn tries(&self, line: &str, files: &[(&str, Upload)]) -> Reply {
        let (path, mut values) = parse(line);
        values.extend(
            files.iter().map(|(name, upload)| ((*name).to_owned(), Value::File(upload.clone()))),
        );
        self.world.dispatcher().run(&self.caller(), path, values, self).await
    }

    /// A command that must succeed. One that only announces gives an empty answer.
    pub async fn runs(&self, line: &str) -> Answer {
        self.uploads(line, &[]).await
    }

    pub async fn uploads(&self, line: &str, files: &[(&str, Upload)]) -> Answer {
        let answer = answer(self.tries(line, files).await);
        assert!(!answer.failed, "{line}: {}", answer.text);
        answer
    }

    /// A command that must fail. Gives what it said.
    pub async fn is_refused(&self, line: &str) -> String {
        self.is_refused_with(line, &[]).await
    }

    pub async fn is_refused_with(&self, line: &str, files: &[(&str, Upload)]) -> String {
        let answer = answer(self.tries(line, files).await);
        assert!(answer.failed, "{line} went through: {}", answer.text);
        answer.text
    }

    pub async fn opens(&self, line: &str) -> Form {
        match self.tries(line, &[]).await {
            Reply::Form(form) => form,
            other => panic!("{line} opened no form: {other:?}"),
        }
    }

    pub async fn submits(&self, form: &Form, fields: &[(&str, &str)]) -> Answer {
        let values =
            fields.iter().map(|(name, text)| ((*name).to_owned(), Value::Text((*text).to_owned())));
        answer(
            self.world
                .dispatcher()
                .resume(&self.caller(), &form.token, values.collect(), self)
                .await,
        )
    }

    pub async fn presses(&self, button: &Button) -> Answer {
        answer(
            self.world
                .dispatcher()
                .resume(&self.caller(), &button.token, Values::new(), self)
                .await,
        )
    }

    /// The labels suggested for `option`.
    pub async fn is_offered(&self, line: &str, option: &str) -> Vec<String> {
        let (path, values) = parse(line);
        let suggestions =
            self.world.dispatcher().suggest(&self.caller(), path, option, &values).await;
        suggestions.into_iter().map(|suggestion| suggestion.label).collect()
    }

    /// The text snapshot of the next turn, with any further options. Takes a manager.
    pub async fn snapshot(&self, options: &str) -> String {
        let file = self.runs(&format!("/tool prompt snapshot {options}")).await.file.unwrap();
        String::from_utf8(file.bytes.to_vec()).unwrap()
    }
}

fn answer(reply: Reply) -> Answer {
    match reply {
        Reply::Answer(answer) => answer,
        Reply::Announced => Answer::default(),
        Reply::Form(form) => panic!("a form opened: {form:?}"),
    }
}

fn parse(line: &str) -> (&'static str, Values) {
    let line = line.strip_prefix('/').unwrap();
    let specs = tabane_commands::specs().filter(|spec| line.starts_with(spec.path));
    let spec =
        specs.max_by_key(|spec| spec.path.len()).unwrap_or_else(|| panic!("no command: {line}"));
    let marks =
        spec.options.iter().filter_map(|it| Some((line.find(&format!(" {}:", it.name))?, it.name)));
    let mut marks: Vec<_> = marks.collect();
    marks.sort_unstable();
    assert_eq!(
        line[spec.path.len()..marks.first().map_or(line.len(), |mark| mark.0)].trim(),
        "",
        "in {line}"
    );
    let ends = marks.iter().skip(1).map(|mark| mark.0).chain([line.len()]);
    let value = |(&(start, name), end): (&(usize, &str), usize)| {
        (name.to_owned(), Value::Text(line[start + name.len() + 2..end].to_owned()))
    };
    (spec.path, marks.iter().zip(ends).map(value).collect())
}

#[async_trait]
impl Responder for Actor<'_> {
    async fn progress(&self, text: String) {
        self.progress.lock().push(text);
    }

    async fn announce(&self, post: &Post) -> FrontResult<MessageId> {
        self.world.town.post(self.at, post).await
    }
}
