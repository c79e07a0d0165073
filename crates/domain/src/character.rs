//! The characters that members play.

use crate::{
    Capability, Channel, ChannelId, Message, Roster, Settings, Speaker, UserId, aside, text,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Character {
    pub player: UserId,
    /// `None`: the whole server.
    pub channel: Option<ChannelId>,
    pub name: String,
    pub description: Option<String>,
    /// The player's own messages are this character's. Others speak only through a proxy bot.
    pub is_played: bool,
}

/// The characters that hold in one channel.
#[derive(Clone, Copy)]
pub struct Characters<'a> {
    /// `None` while personalization is off.
    roster: Option<&'a Roster>,
    channel: &'a Channel,
}

impl<'a> Characters<'a> {
    pub fn new(roster: &'a Roster, channel: &'a Channel, settings: &Settings) -> Self {
        Self { roster: settings.allows(Capability::Personalization).then_some(roster), channel }
    }

    /// The channel's own come first, then its parent's, then the server's.
    pub fn of(self, player: UserId) -> impl Iterator<Item = &'a Character> {
        let all = self.roster.map_or(&[][..], |roster| roster.characters_of(player));
        let parent = self.channel.thread.map(|thread| Some(thread.parent));
        let scopes = [Some(self.channel.id)].into_iter().chain(parent).chain([None]);
        scopes.flat_map(move |scope| all.iter().filter(move |it| it.channel == scope))
    }

    pub fn played_by(self, player: UserId) -> Option<&'a Character> {
        self.of(player).find(|it| it.is_played)
    }

    /// The one that `name` is, or opens with, since proxy bots put a system's tag after a name.
    pub fn called(self, player: UserId, name: &str) -> Option<&'a Character> {
        let name = text::key(name);
        let opens = |it: &&Character| text::find_name(&name, &text::key(&it.name)) == Some(0);
        self.of(player).filter(opens).min_by_key(|it| std::cmp::Reverse(it.name.len()))
    }

    /// The name of the character as whom a member said this, if they did.
    pub fn speaking_in(self, message: &'a Message) -> Option<&'a str> {
        let author = &message.author;
        match message.speaker {
            Speaker::Proxy => {
                Some(self.called(author.id, &author.name).map_or(&author.name, |it| &it.name))
            }
            Speaker::Member | Speaker::Event | Speaker::Roll
                if message.channel == self.channel.id =>
            {
                let played = self.played_by(author.id)?;
                (!aside::is_aside(&message.text)).then_some(&played.name)
            }
            _ => None,
        }
    }

    /// The characters whose name, or first name, is in a folded text.
    pub fn named_in(self, said: &str) -> impl Iterator<Item = &'a Character> {
        let players = self.roster.into_iter().flat_map(Roster::players);
        players.flat_map(move |player| self.of(player)).filter(|it| names_character(said, &it.name))
    }
}

/// Whether a folded text has a character's name, or their first name.
pub fn names_character(said: &str, name: &str) -> bool {
    /// "The" and "Sir" are nobody's first name.
    const MIN_FIRST_NAME_BYTES: usize = 4;
    let name = text::key(name);
    let first = name.split([' ', '・']).next().filter(|it| it.len() >= MIN_FIRST_NAME_BYTES);
    text::find_name(said, first.unwrap_or(&name)).is_some()
}
