//! Ids that cannot be swapped for one another.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

macro_rules! ids {
    ($($(#[$note:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$note])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl From<$name> for crate::locale::Argument {
            fn from(id: $name) -> Self {
                Self::Text(id.to_string())
            }
        }

        // Ids are written as strings, because JavaScript rounds numbers of this size.
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&self.0)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
            }
        }
    )+};
}

ids! {
    /// A Discord server. A DM is a server of its own, under the id of its only channel.
    ServerId,
    ChannelId,
    UserId,
    RoleId,
    /// A snowflake on every front, so it also tells when the message was sent.
    MessageId,
    /// A custom emoji or a sticker.
    ExpressionId,
    PersonaId,
    MemoryId,
    LoreId,
    PresetId,
    DocumentId,
    PassageId,
    ConditioningId,
    NoteId,
    ChapterId,
    ReminderId,
    /// The snowflake of the moment at which a turn began.
    TurnId,
}

impl ServerId {
    /// Where `tabane chat` takes place.
    pub const TERMINAL: Self = Self(1);

    /// A sandbox that shares this server's personas, settings, lore and documents, but keeps its
    /// own conversation, people and memories.
    pub fn playground(self) -> Self {
        Self(-self.home().0)
    }

    /// The server that a playground stands in for. Any other server is its own home.
    pub fn home(self) -> Self {
        Self(self.0.saturating_abs())
    }

    pub fn is_playground(self) -> bool {
        self.0 < 0
    }

    /// Whether this is the terminal or a playground, which only the operator can reach.
    pub fn is_local(self) -> bool {
        self == Self::TERMINAL || self.is_playground()
    }
}

impl UserId {
    /// Whom the cost of taking notes is put down to. No account has a negative id.
    pub const NOTES: Self = Self(-1);
    /// The same for timed posts, welcomes and speaking first.
    pub const UNASKED: Self = Self(-2);
}

const SNOWFLAKE_EPOCH_MS: i64 = 1_420_070_400_000;
const SNOWFLAKE_SERIAL_BITS: u32 = 22;

impl MessageId {
    /// The smallest id that a message sent at `time` can have.
    pub fn first_at(time: Timestamp) -> Self {
        let since_epoch = (time.as_millisecond() - SNOWFLAKE_EPOCH_MS).max(0);
        Self(since_epoch.saturating_mul(1 << SNOWFLAKE_SERIAL_BITS))
    }

    pub fn sent_at(self) -> Timestamp {
        Timestamp::from_millisecond((self.0 >> SNOWFLAKE_SERIAL_BITS) + SNOWFLAKE_EPOCH_MS)
            .unwrap_or_default()
    }

    /// A random id for `time`, in the lower half of that millisecond's so that others can follow it.
    pub fn random_at(time: Timestamp) -> Self {
        Self(Self::first_at(time).0 + fastrand::i64(0..1 << (SNOWFLAKE_SERIAL_BITS - 1)))
    }

    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl MessageId {
    /// Pairs a message that started a thread with its copy atop that thread, either way round. We
    /// change one bit of the number of Discord's worker, so the time that the id tells stays.
    pub fn twin(self) -> Self {
        Self(self.0 ^ (1 << (SNOWFLAKE_SERIAL_BITS - 1)))
    }

    /// The first of a run of ids of our own that follow this one. They lie in the upper half of
    /// its millisecond, which Discord's workers do not reach.
    pub fn aside(self) -> Self {
        self.max(self.twin()).next()
    }

    /// The thread that this message started, if it did: a thread has its starter's id.
    pub fn thread(self) -> ChannelId {
        ChannelId(self.0)
    }
}

impl ChannelId {
    /// The id under which this thread shows the message that started it.
    pub fn starter_copy(self) -> MessageId {
        MessageId(self.0).twin()
    }
}

impl TurnId {
    pub fn began_at(self) -> Timestamp {
        MessageId(self.0).sent_at()
    }
}

/// Names a stored avatar or sprite by the hash of its bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageId(pub String);

impl ImageId {
    pub fn of(bytes: &[u8]) -> Self {
        use sha2::Digest;
        Self(crate::text::hex(&sha2::Sha256::digest(bytes)[..12]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_id_tells_its_time() {
        let time: Timestamp = "2026-03-04T05:06:07.089Z".parse().unwrap();
        assert_eq!(MessageId::first_at(time).sent_at(), time);
        assert_eq!(MessageId(175928847299117063).sent_at().to_string(), "2016-04-30T11:18:25.796Z");
    }
}
