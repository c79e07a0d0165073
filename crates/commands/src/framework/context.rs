//! What a handler is given, and the small steps that many handlers share.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use tabane_domain::{
    Capability, Channel, ChannelId, ChannelRef, ChannelSettings, Failure, ImageId, Named, Persona,
    PersonaId, Phrase, Reach, ServerId, Settings, phrase, refuse, text,
};
use tabane_engine::{Button, Caller, ChannelContext, Engine, FrontError};
use tabane_llm::Model;
use tabane_store::{Store, Tx};

use crate::framework::options::FromValue;
use crate::framework::tokens::Tokens;
use crate::{Answer, File, Reply, Responder, Result, Spec, Value, Values};

pub(crate) struct Cx<'a> {
    pub engine: &'a Engine,
    pub tokens: &'a Tokens,
    pub caller: &'a Caller,
    pub here: ChannelContext,
    pub responder: &'a dyn Responder,
    pub spec: &'static Spec,
    /// As given, for a form to carry along.
    pub values: Values,
    /// It was reached by a button or a form.
    pub is_resumed: bool,
    /// The first persona that the handler has looked up, for a form to name.
    pub first_persona: OnceLock<Arc<Persona>>,
}

/// Why a handler stops early.
pub(crate) enum Halt {
    Failed(Failure),
    /// To ask for these options in a form, which the command's subject fills in.
    Ask(&'static [&'static str]),
}

pub(crate) type Outcome<T = Reply> = std::result::Result<T, Halt>;

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Phrase> for Halt {
    fn from(phrase: Phrase) -> Self {
        Self::Failed(phrase.into())
    }
}

impl From<FrontError> for Halt {
    fn from(error: FrontError) -> Self {
        Self::Failed(error.into())
    }
}

impl Cx<'_> {
    pub fn store(&self) -> &Store {
        self.engine.store()
    }

    pub fn now(&self) -> Timestamp {
        self.engine.clock().now()
    }

    /// The model with which the main persona answers here.
    pub fn main_model(&self) -> &Arc<Model> {
        self.here.model(&self.engine.services().models, self.here.records.setup.main_persona().id)
    }

    pub fn server(&self) -> ServerId {
        self.here.server.id
    }

    pub fn is_manager(&self) -> bool {
        self.caller.is_manager || self.here.server.is_dm && self.here.visit.is_none()
    }

    /// An option's value, for [`Run::subject`](super::declare::Run::subject).
    pub fn given<T: FromValue>(&self, option: &str) -> Option<T> {
        T::from_value(self.values.get(option).cloned())
    }

    /// [`Self::given`] for a text that is required.
    pub fn needed(&self, option: &'static str) -> Result<String> {
        Ok(self.given(option).ok_or(phrase!("option-missing", name = option))?)
    }

    /// The persona that the `persona` option names, or else the main one.
    pub fn given_persona(&self) -> Result<Arc<Persona>> {
        self.persona(self.given::<String>("persona").as_deref())
    }

    /// The channel that the `channel` option names, or else this one.
    pub fn given_channel(&self) -> &Channel {
        self.channel(self.given("channel"))
    }

    /// A persona as an option names it.
    pub fn name_of(&self, persona: Option<PersonaId>) -> Option<&str> {
        Some(&self.here.records.setup.persona(persona?)?.name)
    }

    pub fn last_word(&self) -> &'static str {
        self.spec.path.rsplit(' ').next().unwrap_or_default()
    }

    pub fn say(&self, phrase: Phrase) -> String {
        phrase.text(self.caller.locale)
    }

    pub fn answer(&self, phrase: Phrase) -> Answer {
        self.answer_lines([phrase])
    }

    pub fn answer_lines(&self, lines: impl IntoIterator<Item = Phrase>) -> Answer {
        let lines: Vec<_> = lines.into_iter().map(|line| self.say(line)).collect();
        Answer { text: lines.join("\n"), ..Answer::default() }
    }

    pub fn done(&self, phrase: Phrase) -> Outcome {
        Ok(Reply::Answer(self.answer(phrase)))
    }

    pub fn done_lines(&self, lines: impl IntoIterator<Item = Option<Phrase>>) -> Outcome {
        Ok(Reply::Answer(self.answer_lines(lines.into_iter().flatten())))
    }

    /// Answers with `phrase`, and adds a reminder if a closed gate leaves what was done without
    /// effect.
    pub fn done_under(&self, gate: Capability, phrase: Phrase) -> Outcome {
        self.done_lines([Some(phrase), self.gate_reminder(gate)])
    }

    pub fn gate_reminder(&self, gate: Capability) -> Option<Phrase> {
        (!self.here.allows(gate)).then(|| phrase!("gate-closed", name = gate.name()))
    }

    /// Answers with the text that was just removed attached, so that a slip loses nothing.
    pub fn done_with_copy(&self, phrase: Phrase, former: Option<String>) -> Outcome {
        self.done_in_lines_with_copy([phrase], former)
    }

    pub fn done_in_lines_with_copy(
        &self,
        lines: impl IntoIterator<Item = Phrase>,
        former: Option<String>,
    ) -> Outcome {
        let file = former.map(|text| File { name: "removed.txt".to_owned(), bytes: text.into() });
        Ok(Reply::Answer(Answer { file, ..self.answer_lines(lines) }))
    }

    /// A button that runs this command again with the same options, under one more word.
    pub fn confirmation(&self, label: Phrase, last_word: &str) -> Button {
        let path = format!("{} {last_word}", self.spec.path);
        let token = self.tokens.issue(self.caller.account.id, &path, self.values.clone());
        Button { label: self.say(label), is_dangerous: true, token }
    }

    /// A heading and its lines, or `if_empty`.
    pub fn list(
        &self,
        heading: Phrase,
        lines: impl IntoIterator<Item = String>,
        if_empty: Phrase,
    ) -> Outcome {
        let lines: Vec<_> = lines.into_iter().map(|line| format!("- {line}")).collect();
        let text = if lines.is_empty() {
            self.say(if_empty)
        } else {
            format!("{}\n{}", self.say(heading), lines.join("\n"))
        };
        Ok(Reply::Answer(Answer { text, ..Answer::default() }))
    }

    /// A button that runs the command at `path` with these options.
    pub fn button(&self, label: Phrase, path: &str, options: &[(&str, String)]) -> Button {
        let values = options
            .iter()
            .map(|(name, text)| ((*name).to_owned(), Value::Text(text.clone())))
            .collect();
        self.button_with(label, path, values)
    }

    /// [`Self::button`] for options that are not all texts.
    pub fn button_with(&self, label: Phrase, path: &str, values: Values) -> Button {
        let token = self.tokens.issue(self.caller.account.id, path, values);
        Button { label: self.say(label), is_dangerous: false, token }
    }

    /// The named persona, or else the main one.
    pub fn persona(&self, typed: Option<&str>) -> Result<Arc<Persona>> {
        self.persona_or(typed, self.here.records.setup.main_persona())
    }

    pub fn persona_or(&self, typed: Option<&str>, default: Arc<Persona>) -> Result<Arc<Persona>> {
        let persona = self.named_persona(typed)?.unwrap_or(default);
        self.first_persona.get_or_init(|| persona.clone());
        Ok(persona)
    }

    /// `None` stands for all personas.
    pub fn named_persona(&self, typed: Option<&str>) -> Result<Option<Arc<Persona>>> {
        let Some(typed) = typed.filter(|typed| !typed.is_empty()) else { return Ok(None) };
        let personas = &self.here.records.setup.personas;
        if let Some(persona) = personas.iter().find(|it| text::key(&it.name) == text::key(typed)) {
            self.first_persona.get_or_init(|| persona.clone());
            return Ok(Some(persona.clone()));
        }
        let name = text::excerpt(typed, 80);
        match text::nearest(typed, personas.iter().map(|persona| persona.name.as_str())) {
            Some(near) => refuse!("persona-misspelt", name = name, near = near),
            None => refuse!("persona-unknown", name = name),
        }
    }

    pub fn persona_scope(&self, typed: Option<&str>) -> Result<Option<PersonaId>> {
        Ok(self.named_persona(typed)?.map(|persona| persona.id))
    }

    /// "all personas", or the one's name.
    pub fn scope_name(&self, persona: Option<PersonaId>) -> String {
        let persona = persona.and_then(|id| self.here.records.setup.persona(id));
        persona.map_or_else(|| self.say(phrase!("all-personas")), |persona| persona.name.clone())
    }

    /// The named channel, or else this one.
    pub fn channel(&self, channel: Option<ChannelId>) -> &Channel {
        channel.and_then(|id| self.here.server.channels.get(&id)).unwrap_or(&self.here.channel)
    }

    /// A channel in which a persona is to post later, if it could now.
    pub async fn destination(&self, at: ChannelRef) -> Result<ChannelContext> {
        if at == at.server.as_a_whole() && !self.here.server.channels.contains_key(&at.channel) {
            refuse!("option-missing", name = "channel");
        }
        let there = self.engine.context(at).await?;
        if !there.is_on() {
            refuse!("channel-is-off");
        }
        if there.front().is_ok_and(|front| !front.may_post(at)) {
            refuse!("cannot-post-there", channel = &there.channel.name);
        }
        Ok(there)
    }

    /// The reach of `only_here`. In a channel that is off, nothing could ever find it again.
    pub fn reach_here(&self) -> Result<Reach> {
        if !self.here.is_on() {
            refuse!("channel-is-off");
        }
        Ok(Reach::From(self.here.channel.id))
    }

    /// An id as typed or picked: `12`, `#12`, `[12]`, or a suggestion's whole label.
    pub fn id(&self, typed: &str) -> Result<i64> {
        let typed = text::key(typed);
        let digits =
            typed.trim_start_matches(['#', '[']).split(|c: char| !c.is_ascii_digit()).next();
        Ok(digits.and_then(|digits| digits.parse().ok()).ok_or(phrase!("id-unreadable"))?)
    }

    pub async fn add_image(&self, tx: &mut Tx, image: Option<Vec<u8>>) -> Result<Option<ImageId>> {
        match image {
            Some(image) => tx.add_image(self.server(), image).await.map(Some),
            None => Ok(None),
        }
    }

    /// A transaction that is on the disk once committed, and so may be acknowledged.
    pub async fn write(&self) -> Result<Tx> {
        self.store().write().await
    }

    pub async fn change_settings<T>(
        &self,
        change: impl FnOnce(&mut Settings) -> T + Send,
    ) -> Result<T> {
        let mut tx = self.write().await?;
        let outcome = tx.change_settings(self.server(), change).await?;
        tx.commit().await.map(|()| outcome)
    }

    pub async fn change_persona<T>(
        &self,
        id: PersonaId,
        change: impl FnOnce(&mut Persona) -> Result<T> + Send,
    ) -> Result<T> {
        let mut tx = self.write().await?;
        let outcome = tx.change_persona(self.server(), id, |persona, _| change(persona)).await?;
        tx.commit().await.map(|()| outcome)
    }

    pub async fn change_channel(
        &self,
        channel: &Channel,
        change: impl FnOnce(&mut ChannelSettings) + Send,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        tx.change_channel(self.server(), channel, |record| change(&mut record.settings)).await?;
        tx.commit().await
    }

    /// A channel's own settings, without its parent's.
    pub fn channel_settings(&self, channel: &Channel) -> ChannelSettings {
        self.here
            .records
            .state
            .channels
            .get(&channel.id)
            .map(|it| it.settings.clone())
            .unwrap_or_default()
    }

    /// For commands that make a persona speak: [`Self::check_may_address`], then the caller's roles
    /// and cooldown. It starts the cooldown, so it comes after every other check.
    pub fn admit_call(&self, persona: &Persona) -> Result<()> {
        self.check_may_address(persona)?;
        if self.is_manager() {
            return Ok(());
        }
        Ok(self.engine.channels().admit_command(&self.here, self.caller.account.id)?)
    }

    /// Whether the persona has posted here since the command was given. Its caller then asked for
    /// what they had not yet seen, as with two commands at the same moment.
    pub async fn has_just_spoken(&self, persona: PersonaId) -> Result<bool> {
        let window = self.engine.channels().window(self.here.at()).await?;
        Ok(window.iter().any(|it| it.persona() == Some(persona) && it.id > self.caller.moment))
    }

    /// Checks that the channel is on, and the caller is not muted.
    pub fn check_may_address(&self, persona: &Persona) -> Result<()> {
        if !self.here.is_on() {
            refuse!("channel-is-off");
        }
        if self
            .here
            .blocks(persona.id, self.now())
            .any(|block| block.user == self.caller.account.id)
        {
            refuse!("caller-is-muted", persona = &persona.name);
        }
        Ok(())
    }
}
