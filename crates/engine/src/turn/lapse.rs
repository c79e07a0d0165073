//! Whether a turn's last round has left people without an answer.

use tabane_llm::Round;
use tabane_prompt::Lapse;
use tabane_reply::is_promise;

use crate::tools::brings_news;

#[derive(Default)]
pub(super) struct Lapses {
    has_asked_again: bool,
    has_spoken: bool,
    /// The last words were a promise, or came before a tool that found something out.
    owes_answer: bool,
    /// Set at the end, if that is still so after asking again.
    pub has_left_promise: bool,
}

impl Lapses {
    pub fn note_tool_round(&mut self, round: &Round) {
        self.note_words(&round.text, true);
        self.owes_answer |= round.calls.iter().any(|call| brings_news(&call.name));
    }

    fn note_words(&mut self, words: &str, may_be_promise: bool) {
        if !words.is_empty() {
            self.has_spoken = true;
            self.owes_answer = may_be_promise && is_promise(words);
        }
    }

    /// Why the model should be asked again. That happens once in a turn.
    pub fn of_last_round(&mut self, round: &Round, has_tools: bool) -> Option<Lapse> {
        // With no tool to use, "one moment" is something that a character says.
        self.note_words(&round.text, has_tools || round.has_unparsed_call);
        let lapse = match round {
            _ if round.cut_off || self.has_spoken && !self.owes_answer => None,
            Round { spoke_as_another: true, .. } => Some(Lapse::Voice),
            Round { has_unparsed_call: true, .. } => Some(Lapse::UnparsedCall),
            _ => self.has_spoken.then_some(Lapse::Promise),
        };
        let is_first = lapse.is_some() && !std::mem::replace(&mut self.has_asked_again, true);
        self.has_left_promise = lapse.is_some() && self.has_spoken && !is_first;
        lapse.filter(|_| is_first)
    }
}
