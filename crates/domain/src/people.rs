//! People, who are known only from their messages and commands, and only by account id.

use std::collections::HashMap;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Account, Capability, ChannelId, Character, PersonaId, Settings, UserId, named_enum, text,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    pub account: Account,
    /// What they asked to be called.
    pub nickname: Option<String>,
    /// Other names by which people speak of them.
    pub aliases: Vec<String>,
}

/// The people of one server, who can be found by what others call them.
#[derive(Debug, Default)]
pub struct Roster {
    people: HashMap<UserId, Person>,
    characters: HashMap<UserId, Vec<Character>>,
    names: OnceLock<Option<(AhoCorasick, Vec<Name>)>>,
}

#[derive(Debug)]
struct Name {
    of: UserId,
    /// A nickname or an alias, which count only while personalization is on.
    is_saved: bool,
}

impl Roster {
    pub fn new(people: impl Iterator<Item = Person>) -> Self {
        Self { people: people.map(|it| (it.account.id, it)).collect(), ..Self::default() }
    }

    pub fn with_characters(mut self, characters: impl IntoIterator<Item = Character>) -> Self {
        for character in characters {
            self.characters.entry(character.player).or_default().push(character);
        }
        self
    }

    /// Someone's characters in all channels. [`Characters`](crate::Characters) has those of one.
    pub fn characters_of(&self, player: UserId) -> &[Character] {
        self.characters.get(&player).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = UserId> {
        self.characters.keys().copied()
    }

    pub fn get(&self, id: UserId) -> Option<&Person> {
        self.people.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Person> {
        self.people.values()
    }

    /// Everyone whose name or handle occurs in `said`, or where `settings` allow it their nickname
    /// or alias.
    pub fn named_in(&self, said: &str, settings: &Settings) -> Vec<UserId> {
        let Some((finder, names)) = self.names.get_or_init(|| self.index()) else {
            return Vec::new();
        };
        let (said, uses_saved) = (text::fold(said), settings.allows(Capability::Personalization));
        let whole = finder
            .find_overlapping_iter(&said)
            .filter(|it| text::is_whole_name(&said, &it.range()));
        let names = whole.filter_map(|found| names.get(found.pattern().as_usize()));
        let mut people: Vec<_> =
            names.filter(|it| uses_saved || !it.is_saved).map(|it| it.of).collect();
        people.sort_unstable();
        people.dedup();
        people
    }

    /// [`Self::named_in`] for words that are a name and nothing else.
    pub fn called(&self, words: &str, settings: &Settings) -> Vec<UserId> {
        let is_whole = |person: &Person| {
            let Account { name, handle, .. } = &person.account;
            let mut names =
                [name, handle].into_iter().chain(&person.nickname).chain(&person.aliases);
            names.any(|name| {
                text::key(name.trim_matches(|c: char| !c.is_alphanumeric())) == text::key(words)
            })
        };
        let mut named = self.named_in(words, settings);
        named.retain(|&id| self.get(id).is_some_and(is_whole));
        named
    }

    /// [`Self::named_in`] for a text in which names have their capitals, so that "will" is nobody.
    pub fn named_properly_in(&self, text: &str, settings: &Settings) -> Vec<UserId> {
        let is_common = |word: &str| {
            word.chars()
                .all(|c| c.is_lowercase() || c.is_ascii_punctuation() && c != '@' && c != '_')
        };
        let words: Vec<_> =
            text.split(' ').map(|word| if is_common(word) { "·" } else { word }).collect();
        self.named_in(&words.join(" "), settings)
    }

    fn index(&self) -> Option<(AhoCorasick, Vec<Name>)> {
        let entries = self.people.values().flat_map(|person| {
            let Account { id, name, handle } = &person.account;
            // "Ren 🌸" is spoken of as "Ren".
            let plain = name.trim_matches(|c: char| !c.is_alphanumeric());
            let given = [plain, handle].map(|name| (name, false));
            let saved =
                person.nickname.iter().chain(&person.aliases).map(|name| (name.as_str(), true));
            given
                .into_iter()
                .chain(saved)
                .map(|(name, is_saved)| (text::key(name), Name { of: *id, is_saved }))
        });
        // One letter or kana is in every sentence, but one kanji can be a name.
        let is_distinct = |name: &str| name.chars().count() > 1 || name >= "\u{3400}";
        let (patterns, names): (Vec<_>, Vec<_>) =
            entries.filter(|(name, _)| is_distinct(name)).unzip();
        let kind = Some(aho_corasick::AhoCorasickKind::ContiguousNFA);
        Some((AhoCorasick::builder().kind(kind).build(patterns).ok()?, names))
    }
}

named_enum! {
    BlockKind {
        /// Cannot trigger the persona.
        Mute = "mute",
        /// Hidden from its history too.
        Block = "block",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserBlock {
    pub user: UserId,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub kind: BlockKind,
    pub until: Option<Timestamp>,
    pub reason: Option<String>,
    /// Where the persona imposed it, and so where its reason came from. `None`: a manager did, and
    /// no persona can lift it.
    pub origin: Option<ChannelId>,
}

impl UserBlock {
    pub fn holds(&self, persona: PersonaId, now: Timestamp) -> bool {
        self.persona.is_none_or(|own| own == persona) && self.until.is_none_or(|end| now < end)
    }
}
