//! Where the words in a prompt came from, so that a copy of it goes when any of them does.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{
    ChannelId, Conditioning, Memory, Message, MessageId, Reach, ServerId, UserBlock, UserId,
};

/// Something whose removal takes with it all that was made from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Server(ServerId),
    Channel(ChannelId),
    Person(UserId),
    Message(MessageId),
    /// The messages that a chapter tells of, which are too many to list.
    Span {
        first: MessageId,
        last: MessageId,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provenance(BTreeSet<Origin>);

/// Data that can say where it came from.
pub trait Traced {
    fn trace(&self, provenance: &mut Provenance);
}

impl Provenance {
    pub fn add(&mut self, origin: Origin) {
        self.0.insert(origin);
    }

    /// Adds the origins of `data`, and hands it back.
    pub fn traced<T: Traced>(&mut self, data: T) -> T {
        data.trace(self);
        data
    }

    pub fn contains(&self, origin: &Origin) -> bool {
        let spans = |held: &Origin| match (*held, origin) {
            (Origin::Span { first, last }, Origin::Message(id)) => (first..=last).contains(id),
            _ => false,
        };
        let least = Origin::Span { first: MessageId(i64::MIN), last: MessageId(i64::MIN) };
        self.0.contains(origin) || self.0.range(least..).any(spans)
    }

    pub fn origins(&self) -> impl Iterator<Item = Origin> {
        self.0.iter().copied()
    }

    pub fn channels(&self) -> impl Iterator<Item = ChannelId> {
        self.origins().filter_map(|origin| match origin {
            Origin::Channel(channel) => Some(channel),
            _ => None,
        })
    }
}

impl Traced for Message {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.add(Origin::Message(self.id));
        provenance.add(Origin::Message(self.original_id()));
        provenance.add(Origin::Channel(self.channel));
        provenance.add(Origin::Person(self.author.id));
    }
}

impl Traced for Reach {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.0.extend(self.channel().map(Origin::Channel));
    }
}

impl Traced for Memory {
    fn trace(&self, provenance: &mut Provenance) {
        self.reach.trace(provenance);
        let people = self.about.into_iter().chain(self.taught_by);
        provenance.0.extend(people.chain(self.also_about.iter().copied()).map(Origin::Person));
    }
}

/// Only its reason is anyone's words.
impl Traced for Conditioning {
    fn trace(&self, provenance: &mut Provenance) {
        if self.reason.is_some() {
            provenance.add(Origin::Channel(self.channel));
            provenance.add(Origin::Person(self.by));
        }
    }
}

/// Only its reason is anyone's words.
impl Traced for UserBlock {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.0.extend(self.origin.filter(|_| self.reason.is_some()).map(Origin::Channel));
    }
}

impl<T: Traced> Traced for Arc<T> {
    fn trace(&self, provenance: &mut Provenance) {
        T::trace(self, provenance);
    }
}

impl<T: Traced> Traced for Option<T> {
    fn trace(&self, provenance: &mut Provenance) {
        self.iter().for_each(|item| item.trace(provenance));
    }
}

impl<T: Traced> Traced for Vec<T> {
    fn trace(&self, provenance: &mut Provenance) {
        self.iter().for_each(|item| item.trace(provenance));
    }
}

impl<K, T: Traced> Traced for std::collections::HashMap<K, T> {
    fn trace(&self, provenance: &mut Provenance) {
        self.values().for_each(|item| item.trace(provenance));
    }
}
