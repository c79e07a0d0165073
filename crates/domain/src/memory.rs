//! What a persona keeps in mind: facts, running summaries, and how it has been treated.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{ChannelId, ConditioningId, MemoryId, MessageId, PersonaId, UserId, named_enum};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub id: MemoryId,
    pub text: String,
    /// `None`: a server memory.
    pub about: Option<UserId>,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub reach: Reach,
    /// Whose words the model learned it from. `None`: it was added by command.
    pub taught_by: Option<UserId>,
    /// The other people whom its text named when it was learned. They may see and remove it too.
    #[serde(default)]
    pub also_about: Vec<UserId>,
    /// When its text was written, which is what a "tomorrow" in it counts from. `None`: not known.
    #[serde(default)]
    pub written_at: Option<Timestamp>,
    /// Only its persona knows it, and it is never announced. Managers can see it, and those whom it
    /// concerns.
    #[serde(default)]
    pub is_secret: bool,
    /// Set if it is about a character that `about` plays, and not about them.
    #[serde(default)]
    pub character: Option<String>,
}

impl Memory {
    /// One that is yet to be written and saved, for all of a server's personas.
    pub fn blank(about: Option<UserId>) -> Self {
        let (id, text, persona, taught_by, also_about, written_at, is_secret, character) =
            Default::default();
        let reach = Reach::Server;
        Self {
            id,
            text,
            about,
            persona,
            reach,
            taught_by,
            also_about,
            written_at,
            is_secret,
            character,
        }
    }

    pub fn is_learned(&self) -> bool {
        self.taught_by.is_some()
    }

    pub fn concerns(&self, user: UserId) -> bool {
        self.about == Some(user) || self.also_about.contains(&user)
    }

    /// Whether it is what one person said about another.
    pub fn is_hearsay(&self) -> bool {
        let mut subjects = self.about.iter().chain(&self.also_about);
        self.taught_by.is_some_and(|teacher| subjects.any(|&subject| subject != teacher))
    }

    pub fn is_for(&self, persona: PersonaId) -> bool {
        self.persona.is_none_or(|own| own == persona)
    }
}

/// How far a memory or a document may travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// Wherever something said in this channel may surface.
    From(ChannelId),
    Server,
    /// A personal memory that follows its owner into every server and DM.
    Everywhere,
}

impl Reach {
    pub fn channel(self) -> Option<ChannelId> {
        match self {
            Self::From(channel) => Some(channel),
            Self::Server | Self::Everywhere => None,
        }
    }
}

/// A persona's short-term memory of one channel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShortTerm {
    pub channel: ChannelId,
    pub persona: PersonaId,
    pub summary: Option<String>,
    /// The newest message when the summary was written.
    pub summarised_at: MessageId,
    /// A manager wrote the summary.
    pub is_managers: bool,
    /// The persona's latest message there.
    pub spoke_at: MessageId,
    /// Where the `cached` layout's window began in that turn.
    pub window_start: MessageId,
}

impl ShortTerm {
    /// The summary, unless it is older than the refresh. A refresh hides it rather than deleting
    /// it, so that undoing brings it back.
    pub fn summary_after(&self, refreshed_at: MessageId) -> Option<&str> {
        self.summary.as_deref().filter(|_| self.summarised_at > refreshed_at)
    }
}

named_enum! {
    Action {
        Feed = "feed", Headpat = "headpat", Hug = "hug", Kiss = "kiss", Tickle = "tickle",
        Bite = "bite", Bonk = "bonk", Pinch = "pinch", Spank = "spank", Squeeze = "squeeze",
    }
}

impl Action {
    pub fn is_reward(self) -> bool {
        self <= Self::Tickle
    }
}

/// How often one member rewarded or punished a persona in one way, for one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditioning {
    pub id: ConditioningId,
    pub persona: PersonaId,
    pub action: Action,
    pub reason: Option<String>,
    pub count: u32,
    pub by: UserId,
    /// Where the reason was said aloud. It surfaces only where that channel may.
    pub channel: ChannelId,
}
