//! What a command would change, as it is now: forms open on it, and are checked against it.

use std::collections::BTreeMap;

use crate::Scope;

/// The option in which a form sends back [`Subject::fingerprint`]. No command declares it.
pub const SEEN: &str = "seen";

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// Targets that were left out, as they were understood. Another may be the default by the time
    /// the form is sent.
    pub targets: BTreeMap<&'static str, String>,
    /// Each option's present value, as it would be typed.
    pub values: BTreeMap<&'static str, String>,
    /// The command resets what is left out, so a form must send its unchanged values too.
    pub is_set_whole: bool,
    /// What the command would remove.
    pub removes: Option<String>,
    /// Where these targets make the command reach less far than it declares.
    pub scope: Option<Scope>,
}

impl Subject {
    pub(crate) fn of(option: &'static str, value: impl ToString) -> Self {
        Self::default().with(option, value)
    }

    pub(crate) fn removal(text: Option<impl ToString>) -> Self {
        Self { removes: text.map(|it| it.to_string()), ..Self::default() }
    }

    pub(crate) fn with(mut self, option: &'static str, value: impl ToString) -> Self {
        self.values.insert(option, value.to_string());
        self
    }

    /// Blank where there is none.
    pub(crate) fn with_any(self, option: &'static str, value: Option<impl ToString>) -> Self {
        self.with(option, value.map(|it| it.to_string()).unwrap_or_default())
    }

    pub(crate) fn at(mut self, target: &'static str, value: impl ToString) -> Self {
        self.targets.insert(target, value.to_string());
        self
    }

    pub(crate) fn set_whole(self) -> Self {
        Self { is_set_whole: true, ..self }
    }

    pub(crate) fn local_if(self, is_local: bool) -> Self {
        Self { scope: is_local.then_some(Scope::Local), ..self }
    }

    /// Short enough for a component token, and the same after a restart. `None` if the command only
    /// adds or reads, and so can overwrite nothing.
    pub fn fingerprint(&self) -> Option<String> {
        if self.values.is_empty() && self.removes.is_none() {
            return None;
        }
        let mut sum = flate2::Crc::new();
        for text in self.values.values().chain(&self.removes) {
            sum.update(text.as_bytes());
            sum.update(&[0]);
        }
        Some(format!("{:x}", sum.sum()))
    }
}
