//! Whether a model's replies begin inside reasoning, of which only the closing mark is seen.

/// After so many plain replies in a row, such a model's words are shown as they come again.
const PLAIN_REPLIES: u8 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reasoning {
    #[default]
    Unknown,
    /// Nothing is shown before that mark.
    OpenAtStart,
    /// It has none, or marks its start too.
    Marked,
}

/// What a model's replies so far have shown.
#[derive(Debug, Default)]
pub struct ReasoningHabit {
    has_opened: bool,
    plain_replies: u8,
}

impl ReasoningHabit {
    pub fn note(&mut self, seen: Reasoning) {
        match seen {
            Reasoning::Unknown => {}
            Reasoning::OpenAtStart => *self = Self { has_opened: true, plain_replies: 0 },
            Reasoning::Marked => self.plain_replies = self.plain_replies.saturating_add(1),
        }
    }

    /// Some models reason only when they see a need, so one that ever has is never taken not to.
    pub fn expected(&self) -> Reasoning {
        match (self.has_opened, self.plain_replies) {
            (true, ..PLAIN_REPLIES) => Reasoning::OpenAtStart,
            (true, _) | (false, 0) => Reasoning::Unknown,
            (false, _) => Reasoning::Marked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_plain_reply_does_not_undo_what_a_model_has_shown() {
        let mut habit = ReasoningHabit::default();
        let mut after = |seen| (habit.note(seen), habit.expected()).1;
        assert_eq!(after(Reasoning::Marked), Reasoning::Marked);
        after(Reasoning::OpenAtStart);
        let later = [Reasoning::Marked; PLAIN_REPLIES as usize].map(after);
        assert_eq!((later[0], later[4]), (Reasoning::OpenAtStart, Reasoning::Unknown));
    }
}
