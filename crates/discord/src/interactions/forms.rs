//! The engine's forms as Discord's modals, and the ways round what a modal cannot do.

use lru::LruCache;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabane_commands::{Answer, Field, File, Form, Reply};
use tabane_domain::{Locale, phrase};
use tabane_engine::{Button, ComponentToken};

use super::failure;
use crate::cache::bounded;
use crate::delivery::payload::{fitted, length};

const INPUT_LENGTH: usize = 4_000;
const LABEL_LENGTH: usize = 45;
const KEPT_FORMS: usize = 200;
/// The prefix that sets our own buttons' component tokens apart from the engine's.
const OWN_TOKEN_PREFIX: &str = "~form ";

/// Forms that came too late to be an interaction's first answer, as a modal has to be.
pub struct Forms(Mutex<LruCache<String, Form>>);

impl Default for Forms {
    fn default() -> Self {
        Self(bounded(KEPT_FORMS))
    }
}

impl Forms {
    /// An answer with a button that opens the form.
    pub fn offer(&self, form: Form, locale: Locale) -> Answer {
        let token = ComponentToken(format!("{OWN_TOKEN_PREFIX}{:x}", fastrand::u128(..)));
        let text = form.title.clone();
        self.0.lock().put(token.0.clone(), form);
        let label = phrase!("discord-open-form").text(locale);
        Answer {
            text,
            buttons: vec![Button { label, is_dangerous: false, token }],
            ..Answer::default()
        }
    }

    /// The form that one of our own buttons opens. `None` if the token is the engine's.
    pub fn reopen(&self, token: &ComponentToken, locale: Locale) -> Option<Reply> {
        token.0.starts_with(OWN_TOKEN_PREFIX).then(|| match self.0.lock().get(&token.0) {
            Some(form) => Reply::Form(form.clone()),
            None => failure(&phrase!("discord-form-expired"), locale),
        })
    }
}

pub fn modal(form: &Form) -> Value {
    let labelled = |field: &Field| {
        // A field's limit is at least its current text's length, or Discord refuses the whole form.
        let max_length = field.max_chars.max(length(&field.current)).clamp(1, INPUT_LENGTH);
        let mut input = json!({
            "type": 4,
            "custom_id": field.option,
            "style": if field.max_chars > 100 { 2 } else { 1 },
            "required": field.required,
            "max_length": max_length,
        });
        if !field.current.is_empty() {
            input["value"] = field.current.as_str().into();
        }
        json!({"type": 18, "label": fitted(&field.label, LABEL_LENGTH), "component": input})
    };
    json!({
        "custom_id": form.token.0,
        "title": fitted(&form.title, LABEL_LENGTH),
        "components": Vec::from_iter(form.fields.iter().map(labelled)),
    })
}

/// If a text is too long for a modal, which would cut it: that text as a file, and how to send
/// a new one.
pub fn as_file(form: &Form, path: Option<&str>, locale: Locale) -> Option<Answer> {
    let field = form.fields.iter().find(|field| length(&field.current) > INPUT_LENGTH)?;
    let spec = tabane_commands::specs().find(|spec| Some(spec.path) == path);
    let takes_file = spec.is_some_and(|spec| spec.options.iter().any(|it| it.name == "file"));
    let count = field.current.chars().count();
    let advice = match takes_file {
        true => phrase!("discord-form-use-file", count = count),
        false => phrase!("discord-form-use-option", count = count, option = field.option),
    };
    let file = File { name: format!("{}.txt", field.option), bytes: field.current.clone().into() };
    Some(Answer { text: advice.text(locale), file: Some(file), ..Answer::default() })
}
