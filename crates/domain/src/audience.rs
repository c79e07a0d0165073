//! Who may hear what: what was said in a channel surfaces only where everyone who can read could
//! have read the original.
//!
//! We never see a server's member list, so the rule is decided for any member who could exist:
//! any set of roles, with or without an overwrite of their own.

use crate::{ChannelId, RoleId, Server, Thread, UserId};

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const READ_MESSAGE_HISTORY: u64 = 1 << 16;
pub const CONNECT: u64 = 1 << 20;

const READING: [u64; 3] = [VIEW_CHANNEL, READ_MESSAGE_HISTORY, CONNECT];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Role {
    pub id: RoleId,
    pub name: String,
    pub permissions: u64,
    /// Discord made it for a bot, and no person can hold it.
    pub is_for_bot: bool,
}

/// What decides who can read a channel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audience {
    pub overwrites: Vec<Overwrite>,
    pub age_restricted: bool,
    /// Whether it is a voice channel, whose chat's past also takes the Connect permission.
    pub voice: bool,
    /// The bot may not read its past, and so would miss deletions. Nothing crosses to or from it.
    pub shuts_out_bot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overwrite {
    pub holder: Holder,
    pub allow: u64,
    pub deny: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Role(RoleId),
    Member(UserId),
}

/// A channel, or a thread with its parent. The front cannot look up an archived thread by its id.
#[derive(Clone, Copy, Debug)]
pub struct ChannelLineage {
    pub channel: ChannelId,
    pub thread: Option<Thread>,
}

/// Whether something said in `source` may surface in `target`, both in `server`.
pub fn may_surface(server: &Server, source: ChannelLineage, target: ChannelLineage) -> bool {
    if source.channel == target.channel {
        return true;
    }
    if server.is_dm || source.thread.is_some_and(|thread| thread.private) {
        return false;
    }
    // A private thread's readers are some of its parent's, so as a target it counts as its parent.
    let audience = |lineage: ChannelLineage| {
        let channel = lineage.thread.map_or(lineage.channel, |thread| thread.parent);
        server.channels.get(&channel)?.audience.as_ref().filter(|it| !it.shuts_out_bot)
    };
    match (audience(source), audience(target)) {
        (Some(source), Some(target)) if source == target => true,
        (Some(source), Some(target)) => {
            (target.age_restricted || !source.age_restricted)
                && !someone_reads(
                    server,
                    |_| true,
                    source,
                    target,
                    |source, target| target > source,
                )
        }
        _ => false,
    }
}

/// Whether someone could be in a channel who sees its new messages but may not read its past. True
/// if its audience is unknown.
pub fn hides_past(server: &Server, ChannelLineage { channel, thread }: ChannelLineage) -> bool {
    if server.is_dm {
        return false;
    }
    let channel = server.channels.get(&thread.map_or(channel, |thread| thread.parent));
    let Some(audience) = channel.and_then(|it| it.audience.as_ref()) else { return true };
    // Most channels take the past from nobody, and a turn asks this of each.
    let needed = needed_for_past(audience);
    let is_granted = everyone(server).is_some_and(|it| it.permissions & needed == needed);
    if is_granted && audience.overwrites.iter().all(|it| it.deny & needed == 0) {
        return false;
    }
    someone_reads(
        server,
        |role| !role.is_for_bot,
        audience,
        audience,
        |reads, _| reads == Reads::NewMessages,
    )
}

fn everyone(server: &Server) -> Option<&Role> {
    server.roles.iter().find(|role| role.id.0 == server.id.0)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    allow: u64,
    deny: u64,
}

impl Change {
    fn of(audience: &Audience, holder: Holder) -> Self {
        let own = audience.overwrites.iter().filter(|overwrite| overwrite.holder == holder);
        own.map(|it| Self { allow: reading_bits(it.allow), deny: reading_bits(it.deny) })
            .fold(Self::default(), Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self { allow: self.allow | other.allow, deny: self.deny | other.deny }
    }

    fn apply(self, permissions: u64) -> u64 {
        permissions & !self.deny | self.allow
    }
}

fn reading_bits(permissions: u64) -> u64 {
    permissions & (VIEW_CHANNEL | READ_MESSAGE_HISTORY | CONNECT)
}

/// All that a role, a set of roles or a member's own overwrite does to the two channels.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Effect {
    granted: u64,
    source: Change,
    target: Change,
}

impl Effect {
    fn and(self, other: Self) -> Self {
        Self {
            granted: self.granted | other.granted,
            source: self.source.and(other.source),
            target: self.target.and(other.target),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reads {
    Nothing,
    NewMessages,
    Everything,
}

fn needed_for_past(audience: &Audience) -> u64 {
    READ_MESSAGE_HISTORY | if audience.voice { CONNECT } else { 0 }
}

fn reads(permissions: u64, audience: &Audience) -> Reads {
    let for_the_past = needed_for_past(audience);
    match (permissions & VIEW_CHANNEL != 0, permissions & for_the_past == for_the_past) {
        (false, _) => Reads::Nothing,
        (true, false) => Reads::NewMessages,
        (true, true) => Reads::Everything,
    }
}

/// Whether a member could exist for whom `test` holds of what they read of `source` and of `target`.
/// It must be a test that takes a bit to be missing in the source, and others held in the target.
fn someone_reads(
    server: &Server,
    can_be_held: fn(&Role) -> bool,
    source: &Audience,
    target: &Audience,
    test: fn(Reads, Reads) -> bool,
) -> bool {
    let effect = |holder, granted| Effect {
        granted: reading_bits(granted),
        source: Change::of(source, holder),
        target: Change::of(target, holder),
    };
    let distinct = |mut effects: Vec<Effect>| {
        effects.sort_unstable();
        effects.dedup();
        effects
    };
    let Some(everyone) = everyone(server) else { return true };
    if everyone.permissions & ADMINISTRATOR != 0 {
        return false;
    }
    let base = effect(Holder::Role(everyone.id), everyone.permissions);
    let others = server.roles.iter().filter(|role| role.id != everyone.id && can_be_held(role));
    let roles = others.filter(|role| role.permissions & ADMINISTRATOR == 0);
    let roles =
        distinct(roles.map(|role| effect(Holder::Role(role.id), role.permissions)).collect());
    let holders = source.overwrites.iter().chain(&target.overwrites).map(|it| it.holder);
    let members = holders.filter(|holder| matches!(holder, Holder::Member(_)));
    let members = distinct(members.map(|it| effect(it, 0)).chain([Effect::default()]).collect());

    candidates(&roles).any(|held| {
        members.iter().any(|own| {
            let permissions = |side: fn(&Effect) -> Change| {
                let steps = [side(&base), side(&held), side(own)];
                steps.iter().fold(base.granted | held.granted, |bits, step| step.apply(bits))
            };
            test(
                reads(permissions(|it| it.source), source),
                reads(permissions(|it| it.target), target),
            )
        })
    })
}

/// The few sets of roles that stand for all 2^n of them.
///
/// A member who reads more of the target lacks one bit in the source. Unless their own overwrite
/// denies it, they hold no role that allows it there; and either something denies it, or none of
/// their roles grants it. Each bit that they have in the target is either allowed by one of their
/// roles, or denied by none. Every combination of these cases only rules some roles out, and taking
/// all the remaining roles keeps it true.
fn candidates(roles: &[Effect]) -> impl Iterator<Item = Effect> {
    let cases = READING.into_iter().flat_map(|lacking| [(lacking, 0), (lacking, lacking)]);
    cases.chain([(0, 0)]).flat_map(move |(lacking, ungranted)| {
        (0..1 << READING.len()).map(move |choice: usize| {
            let chosen = READING.iter().enumerate().filter(|(index, _)| choice >> index & 1 == 1);
            let undenied: u64 = chosen.map(|(_, bit)| bit).sum();
            let is_left = |role: &&Effect| {
                role.source.allow & lacking | role.granted & ungranted | role.target.deny & undenied
                    == 0
            };
            roles.iter().filter(is_left).copied().fold(Effect::default(), Effect::and)
        })
    })
}

#[cfg(test)]
#[path = "audience_tests.rs"]
mod tests;
