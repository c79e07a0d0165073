//! A persona gives another the floor: by its tool, or as a person would, by turning to them.

use tabane_domain::{Persona, PersonaId, text, tool_name};
use tabane_llm::Round;
use tabane_reply::{closing_question, vocatives};

use super::state::Turn;

/// Whether a round has said its piece and only hands over, so that another call would add nothing.
pub(super) fn is_all_of(round: &Round) -> bool {
    !round.text.is_empty() && round.calls.iter().all(|call| call.name == tool_name::HAND_OVER)
}

impl Turn<'_> {
    /// The other persona whom a reply calls in its last line with `@`, or asks its closing question.
    /// A name that is only spoken of calls nobody, or a narrator would call everyone.
    pub(super) fn persona_called_in(&self, reply: &str) -> Option<PersonaId> {
        let mut others = self.here.present();
        others.retain(|it| it.id != self.request.persona);
        if others.is_empty() || !self.request.may_hand_over() {
            return None;
        }
        let last_line = text::key(reply.trim_end().lines().next_back()?);
        let asked: Vec<_> =
            closing_question(reply).into_iter().flat_map(vocatives).map(text::key).collect();
        let is_called = |persona: &Persona| {
            [&persona.name].into_iter().chain(&persona.triggers).map(|it| text::key(it)).any(
                |name| {
                    asked.contains(&name)
                        || text::find_name(&last_line, &format!("@{name}")).is_some()
                },
            )
        };
        others.into_iter().find(|it| is_called(it)).map(|it| it.id)
    }
}
