//! What managers can set by command, for a server and for each channel.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    Cap, Initiative, Locale, MessageId, PersonaId, PresetId, RoleId, Sampling, WakingHours, Zone,
    named_enum,
};

named_enum! {
    Capability {
        UserBlocking = "userblocking",
        EmojiUsage = "emojiusage",
        StickerUsage = "stickerusage",
        Personalization = "personalization",
        ShortTermMemory = "shorttermmemory",
        SelfTeaching = "selfteaching",
        Recall = "recall",
        UrlFetch = "urlfetch",
        Conditioning = "conditioning",
        Notes = "notes",
        Dice = "dice",
        WebSearch = "websearch",
        ImageGeneration = "imagegen",
        Transcription = "transcription",
        VoiceMessages = "voicemessage",
        Reminders = "reminders",
        Reactions = "reactions",
    }
}

named_enum! {
    #[derive(Default)]
    Layout { #[default] Classic = "classic", Cached = "cached" }
}

named_enum! {
    #[derive(Default)]
    ChannelMode { #[default] Normal = "normal", Isolated = "isolated", Off = "off" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub main_persona: PersonaId,
    /// `None`: the default one.
    pub system_prompt: Option<String>,
    pub fetch_limit: usize,
    pub note: Option<ContextNote>,
    /// 0: no reunion notes.
    pub reunion_days: u32,
    pub reunion_depth: usize,
    /// `None`: the operator's default.
    pub layout: Option<Layout>,
    pub recall_tokens: usize,
    pub story_tokens: usize,
    pub model: Option<ModelChoice>,
    pub preset: Option<PresetId>,
    pub zone: Zone,
    /// 0: no messages are stored.
    pub retention_days: u32,
    pub monthly_cap: Option<Cap>,
    pub member_daily_cap: Option<Cap>,
    pub members_teach: bool,
    pub members_condition: bool,
    pub members_refresh: bool,
    pub reply_buttons: bool,
    /// Whether reactions to a reply count as conditioning.
    pub reactions_condition: bool,
    /// When personas may speak first.
    pub waking_hours: WakingHours,
    pub access: RoleAccess,
    /// The least time between one member's calls of a persona. 0: none.
    pub cooldown_seconds: u32,
    /// The longest that a persona may mute or block someone for.
    pub max_block_minutes: u32,
    /// The language that a manager chose.
    pub language: Option<Locale>,
    /// The language of the first manager's own Discord, or in a DM that of its person's.
    pub client_language: Option<Locale>,
    pub switched_off: BTreeSet<Capability>,
    /// A manager has switched notes on. Until then they follow `selfteaching`, since whoever switched
    /// that off did not want anything learned.
    pub asked_for_notes: bool,
    /// The operator's MCP servers that a manager has switched on.
    pub mcp_servers: BTreeSet<String>,
    /// The personas that members may talk to in their DMs.
    pub visitable: BTreeSet<PersonaId>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            main_persona: PersonaId::default(),
            system_prompt: None,
            fetch_limit: 80,
            note: None,
            reunion_days: 7,
            reunion_depth: 1,
            layout: None,
            recall_tokens: 1000,
            story_tokens: 800,
            model: None,
            preset: None,
            zone: Zone::default(),
            retention_days: 365,
            monthly_cap: None,
            member_daily_cap: None,
            members_teach: true,
            members_condition: true,
            members_refresh: true,
            reply_buttons: false,
            reactions_condition: false,
            waking_hours: WakingHours::default(),
            access: RoleAccess::default(),
            cooldown_seconds: 0,
            max_block_minutes: 60,
            language: None,
            client_language: None,
            switched_off: BTreeSet::new(),
            asked_for_notes: false,
            mcp_servers: BTreeSet::new(),
            visitable: BTreeSet::new(),
        }
    }
}

impl Settings {
    pub fn counts_reactions(&self) -> bool {
        self.reactions_condition
            && self.allows(Capability::Reactions)
            && self.allows(Capability::Conditioning)
    }

    pub fn allows(&self, capability: Capability) -> bool {
        let follows_teaching = capability == Capability::Notes && !self.asked_for_notes;
        !self.switched_off.contains(&capability)
            && (!follows_teaching || self.allows(Capability::SelfTeaching))
    }

    pub fn switch_on(&mut self, capability: Capability) {
        self.switched_off.remove(&capability);
        self.asked_for_notes |= capability == Capability::Notes;
    }

    /// The first message that retention still covers.
    pub fn oldest_retained(&self, now: Timestamp) -> MessageId {
        match self.retention_days {
            0 => MessageId(i64::MAX),
            days => MessageId::first_at(now - SignedDuration::from_hours(24 * i64::from(days))),
        }
    }
}

/// Which members may call personas. Managers always may.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoleAccess {
    /// A member needs one of these. `None`: no role is needed.
    pub allowed: Option<BTreeSet<RoleId>>,
    /// Any of these shuts a member out, whatever other roles they have.
    pub denied: BTreeSet<RoleId>,
}

impl RoleAccess {
    pub fn admits(&self, roles: &[RoleId]) -> bool {
        let holds_any = |listed: &BTreeSet<RoleId>| roles.iter().any(|role| listed.contains(role));
        !holds_any(&self.denied) && self.allowed.as_ref().is_none_or(holds_any)
    }
}

/// Each of these that a thread leaves unset comes from its parent. So does a mode of `Off`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChannelSettings {
    pub mode: Option<ChannelMode>,
    pub prompt: Option<ChannelPrompt>,
    pub note: Option<ContextNote>,
    pub auto_reply: Option<AutoReply>,
    /// The personas that are present, the lead first. `None`: all of them.
    pub cast: Option<Vec<PersonaId>>,
    pub model: Option<ModelChoice>,
    pub preset: Option<PresetId>,
    pub initiative: Option<Initiative>,
    /// Set in one channel of a server at most, and not handed down to its threads.
    pub welcome: Option<Welcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub prompt: Option<String>,
    pub persona: Option<PersonaId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChannelPrompt {
    pub text: String,
    /// Whether it takes the system prompt's place, rather than following it.
    pub replaces: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContextNote {
    pub text: String,
    /// How many messages follow it in the history.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AutoReply {
    /// 0: off.
    pub every: u32,
    pub persona: Option<PersonaId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelChoice {
    /// One of the operator's names for a model. `None`: the sampling is for whichever is inherited.
    pub name: Option<String>,
    #[serde(flatten)]
    pub sampling: Sampling,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_choice_of_model_keeps_its_temperature_or_its_lack_of_one() {
        let read = |json| serde_json::from_str::<ModelChoice>(json).unwrap();
        let warm = Sampling::of(crate::Sampler::Temperature, 1.0);
        assert_eq!(read(r#"{"name": "a", "temperature": 1}"#).sampling, warm);
        assert!(read(r#"{"name": "a", "temperature": null}"#).sampling.is_empty());
    }
}
