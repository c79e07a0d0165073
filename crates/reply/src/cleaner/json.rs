//! Whether a place in JSON is within a string.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JsonPlace {
    /// Before the first brace.
    Outside,
    BetweenStrings,
    InString,
    AfterBackslash,
}

impl JsonPlace {
    pub fn after(self, c: char) -> Self {
        match (self, c) {
            // No string holds a line break, so a stray quote misleads for a line at most.
            (Self::Outside, '{') | (Self::InString, '"' | '\n') => Self::BetweenStrings,
            (Self::BetweenStrings, '"') | (Self::AfterBackslash, _) => Self::InString,
            (Self::InString, '\\') => Self::AfterBackslash,
            _ => self,
        }
    }

    pub fn is_in_string(self) -> bool {
        matches!(self, Self::InString | Self::AfterBackslash)
    }
}
