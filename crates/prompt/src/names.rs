//! What each speaker is called, such that nobody can pass for anyone else.

use std::collections::HashMap;
use std::sync::Arc;

use tabane_domain::{Account, Capability, Message, PersonaId, Speaker, UserId, text};

use crate::Scene;
use crate::transcript::inline;

/// Names that a model might take for a voice of authority.
const RESERVED: &[&str] = &[
    "system",
    "assistant",
    "user",
    "developer",
    "tool",
    "note",
    "you",
    "システム",
    "アシスタント",
];
const NAME_CHARS: usize = 40;

pub(crate) struct Names<'a> {
    scene: &'a Scene,
    labels: HashMap<UserId, String>,
}

impl<'a> Names<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let is_member = |message: &&Message| matches!(message.speaker, Speaker::Member);
        let recalled = scene.recalled.iter().map(|it| &it.item);
        let other_channels = scene.other_channels.iter().flat_map(|it| &it.messages);
        let others =
            recalled.chain(other_channels).chain(scene.answered.values()).map(AsRef::as_ref);
        let history = scene.history.iter().map(AsRef::as_ref);

        // Later entries win, so each account goes by its most recent name.
        let mut present: HashMap<UserId, &Account> = HashMap::new();
        present
            .extend(scene.participants.iter().map(|it| (it.person.account.id, &it.person.account)));
        present.extend(history.filter(is_member).map(|it| (it.author.id, &it.author)));
        let mut absent: HashMap<UserId, &Message> = HashMap::new();
        for message in others.filter(is_member).filter(|it| !present.contains_key(&it.author.id)) {
            let newest = absent.entry(message.author.id).or_insert(message);
            *newest = if newest.id < message.id { message } else { newest };
        }
        let absent: Vec<_> = absent.values().map(|it| known(scene, &it.author)).collect();

        // Those who are not present do not count against those who are, so that what is recalled
        // never changes the bytes of the history.
        let mut taken: HashMap<String, usize> = HashMap::new();
        taken.extend(reserved(scene).map(|name| (name, 1)));
        let mut labels = HashMap::new();
        for accounts in [present.into_values().collect(), absent] {
            let names: Vec<_> = accounts.iter().map(|account| plain_name(&account.name)).collect();
            for name in &names {
                *taken.entry(text::key(name)).or_default() += 1;
            }
            for (account, name) in accounts.into_iter().zip(names) {
                let is_shared = taken.get(&text::key(&name)).is_some_and(|&count| count > 1);
                labels.insert(
                    account.id,
                    if is_shared { with_handle(&name, account) } else { label(name, account) },
                );
            }
        }
        Self { scene, labels }
    }

    pub fn person(&self, account: &Account) -> String {
        self.labels.get(&account.id).cloned().unwrap_or_else(|| {
            let account = known(self.scene, account);
            let name = plain_name(&account.name);
            let key = text::key(&name);
            let is_shared = reserved(self.scene).any(|taken| taken == key)
                || self.labels.values().any(|taken| text::key(taken) == key);
            if is_shared { with_handle(&name, account) } else { label(name, account) }
        })
    }

    /// A person's label. `None` for someone whom we do not know.
    pub fn by_id(&self, id: UserId) -> Option<String> {
        if id == self.scene.bot {
            return self
                .persona(*self.scene.cast.first().unwrap_or(&self.scene.settings.main_persona));
        }
        let in_roster = || self.scene.roster.get(id).map(|person| self.person(&person.account));
        self.labels.get(&id).cloned().or_else(in_roster)
    }

    /// What `{user}` stands for: the character that they are speaking as, else [`Self::in_person`].
    pub fn called(&self, account: &Account) -> String {
        let (scene, characters) = (self.scene, self.scene.characters());
        let is_theirs = |message: &&Arc<Message>| message.person() == Some(account.id);
        let said = scene.trigger().filter(is_theirs).or(scene.history.iter().rfind(is_theirs));
        let played = || characters.played_by(account.id).map(|it| it.name.as_str());
        let character = said.and_then(|message| characters.speaking_in(message)).or_else(played);
        let character = character.map(plain_name).filter(|name| !name.is_empty());
        character.unwrap_or_else(|| self.in_person(account))
    }

    /// Their nickname where that counts, else their name.
    pub fn in_person(&self, account: &Account) -> String {
        let allowed = self.scene.settings.allows(Capability::Personalization);
        let nickname = self.scene.roster.get(account.id).and_then(|it| it.nickname.as_deref());
        let nickname = nickname.filter(|_| allowed).map(plain_name).filter(|it| !it.is_empty());
        nickname.unwrap_or_else(|| self.person(account))
    }

    /// A character always has its player's handle, since anyone can play under any name.
    pub fn speaker(&self, message: &Message) -> String {
        if let Some(character) = self.scene.characters().speaking_in(message) {
            return with_handle(&plain_name(character), &message.author);
        }
        let name = || plain_name(&message.author.name);
        match message.speaker {
            Speaker::Member | Speaker::Event | Speaker::Roll | Speaker::Proxy => {
                self.person(&message.author)
            }
            Speaker::Persona(id) | Speaker::PersonaRoll(id) => {
                self.persona(id).unwrap_or_else(name)
            }
            Speaker::Bot | Speaker::Webhook | Speaker::Ours | Speaker::Notice => {
                format!("{} (bot)", name())
            }
        }
    }

    /// [`Self::speaker`], whoever else is present.
    pub fn speaker_as_written(&self, message: &Message) -> String {
        let name = plain_name(&message.author.name);
        match message.speaker {
            Speaker::Member | Speaker::Event | Speaker::Roll
                if reserved(self.scene).any(|it| it == text::key(&name)) =>
            {
                with_handle(&name, &message.author)
            }
            Speaker::Member | Speaker::Event | Speaker::Roll => label(name, &message.author),
            _ => self.speaker(message),
        }
    }

    pub fn persona(&self, id: PersonaId) -> Option<String> {
        self.scene.personas.iter().find(|it| it.id == id).map(|it| it.name.clone())
    }
}

fn reserved(scene: &Scene) -> impl Iterator<Item = String> {
    let personas = scene.personas.iter().map(|persona| text::key(&persona.name));
    RESERVED.iter().map(|&name| name.to_owned()).chain(personas)
}

/// The account as the roster has it, since stored messages keep the name of their day.
fn known<'a>(scene: &'a Scene, account: &'a Account) -> &'a Account {
    scene.roster.get(account.id).map_or(account, |person| &person.account)
}

/// The label for a name that nobody else here has. One that could pass for another still gets its
/// handle.
fn label(name: String, account: &Account) -> String {
    let has = |range: std::ops::RangeInclusive<char>| name.chars().any(|c| range.contains(&c));
    let has_lookalikes = has('A'..='z') && has('\u{370}'..='\u{52f}');
    let is_distinct = name.chars().any(char::is_alphanumeric) && !has_lookalikes;
    if is_distinct { name } else { with_handle(&name, account) }
}

fn with_handle(name: &str, account: &Account) -> String {
    match name.chars().any(char::is_alphanumeric) {
        true => format!("{name} (@{})", handle(account)),
        false => format!("@{}", handle(account)),
    }
}

pub(crate) fn handle(account: &Account) -> String {
    Some(plain_name(&account.handle)).filter(|it| !it.is_empty()).unwrap_or(account.id.to_string())
}

/// A name without the characters that give a transcript its structure.
pub fn plain_name(name: &str) -> String {
    let is_structure = |c: char| ":：[]［］【】()（）<>＜＞|｜#＃@＠\"".contains(c);
    let visible = name.chars().filter(|&c| !text::is_invisible(c));
    let spaced: String = visible.map(|c| if is_structure(c) { ' ' } else { c }).collect();
    text::shorten(&inline(&spaced), NAME_CHARS)
}
