//! Why a logged turn began, how far it has come, and how it ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabane_domain::{Cause, Locale, Named, Phrase, named_enum};

named_enum! {
    #[derive(Default)]
    TurnState {
        Running = "running",
        Answered = "answered",
        Silent = "silent",
        Stopped = "stopped",
        Failed = "failed",
        /// The provider turned it away or could not be reached, so no model read it.
        TurnedAway = "turned-away",
        NeverSent = "never-sent",
        /// It was logged by a version that did not note the ending.
        #[default]
        Ended = "ended",
    }
}

named_enum! {
    /// A [`Cause`] without its words.
    CauseKind {
        Reminder = "reminder",
        Schedule = "schedule",
        Welcome = "welcome",
        FollowUp = "follow-up",
        Interest = "interest",
    }
}

/// How far the furthest of a turn's requests has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    #[default]
    Planned,
    Sent,
    /// It was charged for, so a model may have read it.
    Received,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    state: TurnState,
    cause: Option<CauseKind>,
    /// What went wrong, in each language, since its reader's is not known yet.
    problem: BTreeMap<Locale, String>,
    #[serde(skip)]
    progress: Progress,
}

/// A [`Status`] in one reader's language.
#[derive(Debug, Serialize)]
pub struct StatusText {
    pub state: TurnState,
    pub label: String,
    pub cause: Option<String>,
    pub problem: Option<String>,
    pub was_received: bool,
}

impl Status {
    pub(crate) fn running(cause: Option<&Cause>) -> Self {
        let cause = cause.map(|cause| match cause {
            Cause::Reminder { .. } => CauseKind::Reminder,
            Cause::Schedule { .. } => CauseKind::Schedule,
            Cause::Welcome { .. } => CauseKind::Welcome,
            Cause::FollowUp { .. } => CauseKind::FollowUp,
            Cause::Interest { .. } => CauseKind::Interest,
        });
        Self { state: TurnState::Running, cause, ..Self::default() }
    }

    pub(crate) fn reach(&mut self, progress: Progress) {
        self.progress = self.progress.max(progress);
    }

    pub(super) fn end(&mut self, state: TurnState, problem: Option<&Phrase>) {
        self.state = match (state, self.progress) {
            (_, Progress::Planned) => TurnState::NeverSent,
            (TurnState::Failed, Progress::Sent) => TurnState::TurnedAway,
            _ => state,
        };
        let in_words = |&locale: &Locale| Some((locale, problem?.text(locale)));
        self.problem = Locale::ALL.iter().filter_map(in_words).collect();
    }

    pub(super) fn is_running(&self) -> bool {
        self.state == TurnState::Running
    }

    /// Whether something other than a message had the persona speak.
    pub fn has_cause(&self) -> bool {
        self.cause.is_some()
    }

    /// False once it is certain that no model has read the turn.
    pub fn was_received(&self) -> bool {
        !matches!(self.state, TurnState::TurnedAway | TurnState::NeverSent)
    }

    pub fn text(&self, locale: Locale) -> StatusText {
        let cause = |it: CauseKind| Phrase::new(format!("logged-cause.{}", it.name())).text(locale);
        StatusText {
            state: self.state,
            label: Phrase::new(format!("logged-state.{}", self.state.name())).text(locale),
            cause: self.cause.map(cause),
            problem: self.problem.get(&locale).cloned(),
            was_received: self.was_received(),
        }
    }
}
