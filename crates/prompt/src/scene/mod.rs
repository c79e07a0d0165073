//! Everything that a prompt is made from. Whatever is in a scene may be shown in its channel:
//! `gather` has left out the rest.

mod characters;
mod knowledge;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use tabane_domain::{
    Account, Cause, Channel, ChannelId, ChannelPrompt, Chapter, Characters, ChatPreset,
    Conditioning, ContextNote, ExpressionId, Layout, Locale, Memory, Message, MessageId, Note,
    Occasion, Origin, Passage, Person, Persona, PersonaId, Phrase, Picture, Provenance, Rating,
    Roster, Sampling, Server, Settings, ToolSpec, Traced, UserBlock, UserId, Zone,
};
use tabane_schedule::Reminder;

use crate::lore::Firing;

pub use characters::{PresentCharacter, characters_present};
pub use knowledge::{KnowledgeBase, Link};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub now: Timestamp,
    /// Whether the time is given to the hour only. A slow local model would otherwise read the
    /// history anew whenever the minute changed.
    pub has_hourly_clock: bool,
    pub seed: u64,
    pub layout: Layout,
    /// The language of the prompt's own words.
    pub locale: Locale,
    pub capacity: Capacity,
    pub sampling: Sampling,
    /// The preset that orders the prompt. The layout is then `classic`.
    pub preset: Option<Arc<ChatPreset>>,
    /// The most of a reply that will be posted.
    pub max_reply_chars: Option<usize>,
    pub server: Arc<Server>,
    pub channel: Channel,
    pub settings: Settings,
    pub persona: Arc<Persona>,
    /// All the server's personas, for the names of other speakers.
    pub personas: Vec<Arc<Persona>>,
    /// Those of them that a manager has put in this channel, the lead first.
    pub cast: Vec<PersonaId>,
    /// The persona that has given this one the floor.
    pub handed_over_by: Option<PersonaId>,
    /// The bot's own account. A mention of it is a mention of the lead, or else of the main persona.
    pub bot: UserId,
    pub roster: Arc<Roster>,
    /// Whoever triggered the turn.
    pub asker: Account,
    /// The messages of the history that this turn answers, oldest first.
    pub triggers: Vec<MessageId>,
    /// Nobody called the persona by name.
    pub may_stay_silent: bool,
    /// Why the persona speaks, if nobody has called it.
    pub cause: Option<Cause>,
    /// The note that a follow-up is about. `None` if it has gone or been closed since.
    pub followed_up: Option<Note>,
    /// The persona is to go on where its last reply broke off.
    pub continues: bool,
    /// That reply is known to lack its end.
    pub was_cut_off: bool,
    /// The reply that a retry replaces.
    pub draft: Option<String>,
    pub channel_prompt: Option<ChannelPrompt>,
    pub note: Option<ContextNote>,
    /// How long the asker was away, if that calls for a reunion note.
    pub days_away: Option<i64>,
    /// What the asker wants done differently in a retry.
    pub hint: Option<String>,
    pub blocks: Vec<UserBlock>,
    pub memories: Vec<Scored<Memory>>,
    pub descriptions: HashMap<ExpressionId, String>,
    pub participants: Vec<Participant>,
    /// The lasting notes about the participants. One that bears on the turn has a score above 0.
    pub lasting: Vec<Scored<Note>>,
    pub story: Story,
    /// The asker's pending reminders, the soonest first.
    pub reminders: Vec<Reminder>,
    /// The asker's own zone, if they have set one.
    pub asker_zone: Option<Zone>,
    pub summary: Option<String>,
    pub wants_summary: bool,
    pub other_channels: Vec<OtherChannel>,
    /// The recalled messages, best first. Some may be in the history too, and count if the budget
    /// drops them there.
    pub recalled: Vec<Scored<Arc<Message>>>,
    /// The recalled notes, best first.
    pub notes: Vec<Scored<Note>>,
    /// The passages, each with its document's name: best first, or in their order if there are all.
    pub passages: Vec<Scored<(String, Passage)>>,
    pub knowledge_base: KnowledgeBase,
    /// The messages that the asker has linked to.
    pub links: Vec<Link>,
    /// The files that the turn may be about, the likeliest first.
    pub files: Vec<AttachedFile>,
    pub lore: Firing,
    pub conditioning: Vec<Conditioning>,
    /// The persona's replies that people have rated, newest first.
    pub ratings: Vec<RatedReply>,
    /// The window, oldest first.
    pub history: Vec<Arc<Message>>,
    /// Where the previous turn's history began.
    pub window_start: MessageId,
    /// The messages that those of the history reply to.
    pub answered: HashMap<MessageId, Arc<Message>>,
    /// The names of the channels that messages here come from.
    pub channel_names: HashMap<ChannelId, String>,
    pub sees_pictures: bool,
    pub pictures: Vec<(MessageId, Picture)>,
    pub tools: Vec<ToolSpec>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    pub context_tokens: usize,
    pub reply_tokens: usize,
    /// The model's tokens for each token of our estimate, as learned from reported usage.
    pub scale: f64,
}

impl Scene {
    pub fn occasion(&self) -> Occasion {
        match (self.continues, self.draft.as_ref().or(self.hint.as_ref())) {
            (true, _) => Occasion::Continue,
            (false, Some(_)) => Occasion::Retry,
            (false, None) => Occasion::Reply,
        }
    }

    pub fn characters(&self) -> Characters<'_> {
        Characters::new(&self.roster, &self.channel, &self.settings)
    }

    /// The newest of the messages that this turn answers.
    pub fn trigger(&self) -> Option<&Arc<Message>> {
        self.history.iter().rfind(|message| self.triggers.contains(&message.id))
    }

    /// The newest of them that is a reply, with the message that it replies to.
    pub fn replied_to(&self) -> Option<(&Arc<Message>, &Arc<Message>)> {
        replied_to(&self.triggers, &self.history, &self.answered)
    }

    /// Every message that a prompt could quote.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        let in_other_channels = self.other_channels.iter().flat_map(|it| &it.messages);
        let older = self.recalled.iter().map(|it| &it.item).chain(self.answered.values());
        let older = older.chain(self.links.iter().flat_map(|it| &it.message));
        self.history.iter().chain(in_other_channels).chain(older).map(AsRef::as_ref)
    }
}

/// [`Scene::replied_to`], for a scene that is still being gathered.
pub fn replied_to<'a>(
    triggers: &[MessageId],
    history: &'a [Arc<Message>],
    answered: &'a HashMap<MessageId, Arc<Message>>,
) -> Option<(&'a Arc<Message>, &'a Arc<Message>)> {
    let mut triggers = history.iter().rev().filter(|message| triggers.contains(&message.id));
    triggers.find_map(|reply| Some((reply, answered.get(&reply.reply_to?)?)))
}

impl<T: Traced> Traced for Scored<T> {
    fn trace(&self, provenance: &mut Provenance) {
        self.item.trace(provenance);
    }
}

impl Traced for Participant {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.add(Origin::Person(self.person.account.id));
    }
}

impl Traced for OtherChannel {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.add(Origin::Channel(self.channel));
        self.chapter.trace(provenance);
        self.messages.trace(provenance);
    }
}

impl Traced for Story {
    fn trace(&self, provenance: &mut Provenance) {
        self.chapters.trace(provenance);
        self.threads.trace(provenance);
        self.older_threads.trace(provenance);
        self.missed.iter().for_each(|missed| missed.chapters.trace(provenance));
    }
}

impl Default for Capacity {
    fn default() -> Self {
        Self { context_tokens: 16_384, reply_tokens: 2_048, scale: 1.0 }
    }
}

impl Capacity {
    /// The room for a prompt, in tokens of our estimate.
    pub fn room(&self) -> usize {
        (self.context_tokens.saturating_sub(self.reply_tokens) as f64 / self.scale) as usize
    }

    /// An estimate in the model's tokens.
    pub fn corrected(&self, estimate: usize) -> usize {
        (estimate as f64 * self.scale) as usize
    }
}

#[derive(Clone, Debug)]
pub struct Scored<T> {
    pub item: T,
    pub score: f32,
}

#[derive(Clone, Debug)]
pub struct Participant {
    /// Without nickname and aliases while personalization is off.
    pub person: Person,
    /// False for someone who is only spoken of.
    pub wrote: bool,
    pub is_staff: bool,
}

#[derive(Clone, Debug)]
pub struct RatedReply {
    pub reply: Message,
    pub ratings: Vec<Rating>,
}

impl Traced for RatedReply {
    fn trace(&self, provenance: &mut Provenance) {
        self.reply.trace(provenance);
        self.ratings.iter().for_each(|it| provenance.add(Origin::Person(it.by)));
    }
}

#[derive(Clone, Debug)]
pub struct AttachedFile {
    pub message: Arc<Message>,
    /// On one line, and unlike any other's.
    pub name: String,
    /// It is on a message to be answered, or on the one replied to.
    pub is_asked_about: bool,
    /// Or why it could not be read.
    pub text: Result<FileText, Phrase>,
}

#[derive(Clone, Debug)]
pub struct FileText {
    /// Some or all, each with its number, those to be shown first.
    pub parts: Vec<Scored<(usize, Passage)>>,
    pub count: usize,
    /// The file goes on after its last part.
    pub is_cut: bool,
}

/// Another channel in which the persona spoke lately.
#[derive(Clone, Debug)]
pub struct OtherChannel {
    pub channel: ChannelId,
    pub summary: Option<String>,
    /// Its latest chapter, if it has no summary.
    pub chapter: Option<Chapter>,
    pub messages: Vec<Arc<Message>>,
}

/// What the note-taker has made of this channel. Each list is oldest first.
#[derive(Clone, Debug, Default)]
pub struct Story {
    pub chapters: Vec<Chapter>,
    /// The notes that are still open.
    pub threads: Vec<Note>,
    /// Set if the turn is about what is still open: the threads that are older than `threads`.
    pub older_threads: Option<Vec<Note>>,
    /// Set if the asker wants to know what they missed.
    pub missed: Option<Missed>,
}

#[derive(Clone, Debug, Default)]
pub struct Missed {
    pub since: MessageId,
    /// The chapters of single batches from then on, oldest first.
    pub chapters: Vec<Chapter>,
}
