//! A form made from a command's subject, and the answer when that has changed by its return.

use tabane_domain::markup::literal;
use tabane_domain::{Failure, Phrase, phrase, text};
use tabane_engine::Button;

use super::context::Cx;
use super::options::as_text;
use crate::{
    Answer, Field, File, Form, Kind, OptionSpec, Purpose, SEEN, Subject, Surface, Value,
    description,
};

const TITLE_NAME_CHARS: usize = 30;
/// How much of a changed text an answer quotes. Its file has all of it.
const QUOTED_CHARS: usize = 600;

/// Asks for these options, each with what was typed for it or else its present value.
pub(crate) fn form(cx: &Cx, options: &[&str], subject: &Subject) -> Form {
    let field = |option: &OptionSpec| Field {
        option: option.name,
        label: cx.say(Phrase::new(format!("field.{}", option.name))),
        current: (cx.given(option.name))
            .or_else(|| subject.values.get(option.name).cloned())
            .unwrap_or_default(),
        required: option.purpose == Purpose::Asked,
        max_chars: match option.kind {
            Kind::Text { max_chars } => max_chars,
            _ => usize::MAX,
        },
    };
    let fields = options.iter().filter_map(|name| cx.spec.option(name)).map(field).collect();
    let mut title = match cx.spec.surface {
        Surface::Slash => format!("/{}", cx.spec.path),
        _ => cx.say(description(cx.spec.path)),
    };
    let mut values = cx.values.clone();
    let mut carry = |name: &str, text: String| values.insert(name.to_owned(), Value::Text(text));
    if let Some(persona) = cx.first_persona.get() {
        // The name comes first, since Discord cuts a title short.
        title = format!("{}: {title}", text::shorten(&persona.name, TITLE_NAME_CHARS));
        // The form changes whom it names, even if another is the main persona by then.
        if cx.spec.option("persona").is_some() {
            carry("persona", persona.name.clone());
        }
    }
    for (name, target) in &subject.targets {
        carry(name, target.clone());
    }
    if let Some(fingerprint) = subject.fingerprint() {
        carry(SEEN, fingerprint);
    }
    values.retain(|name, _| !options.contains(&name.as_str()));
    Form { title, fields, token: cx.tokens.issue(cx.caller.account.id, cx.spec.path, values) }
}

/// The refusal of a form that was opened on something other than what there is now.
pub(crate) fn refusal_if_stale(
    cx: &Cx,
    seen: &str,
    subject: Result<Subject, Failure>,
) -> Option<Answer> {
    let sent = sent_values(cx);
    let subject = match subject {
        Ok(subject) => subject,
        Err(failure) => {
            let has_text = cx.spec.options.iter().any(|it| it.purpose == Purpose::Asked);
            let file = has_text.then(|| copy(listed(&sent)));
            return Some(Answer { failed: true, file, ..cx.answer(failure.into_phrase()) });
        }
    };
    let fingerprint = subject.fingerprint().unwrap_or_default();
    let differing = sent.iter().filter_map(|(name, text)| {
        subject.values.get(name).filter(|now| *now != text).map(|now| (*name, now.clone()))
    });
    let now: Vec<_> = differing.collect();
    let has_file = cx.values.values().any(|it| matches!(it, Value::File(_)));
    // A form that is sent twice overwrites nothing the second time.
    let is_stored = |(name, text): &(&str, String)| subject.values.get(name) == Some(text);
    let is_cleared = |(name, text): (&&str, &String)| {
        subject.is_set_whole && !text.is_empty() && sent.iter().all(|it| it.0 != *name)
    };
    let is_harmless = !sent.is_empty()
        && sent.iter().all(is_stored)
        && !subject.values.iter().any(is_cleared)
        && !has_file;
    if fingerprint == seen || is_harmless {
        return None;
    }
    let now = match &subject.removes {
        Some(text) => text.clone(),
        None if now.is_empty() => listed(&Vec::from_iter(subject.values)),
        None => listed(&now),
    };
    let mut values = cx.values.clone();
    values.insert(SEEN.to_owned(), Value::Text(fingerprint));
    let insist = cx.button_with(phrase!("form-go-ahead"), cx.spec.path, values);
    let both = format!(
        "{}\n{}\n\n{}\n{now}\n",
        cx.say(phrase!("form-yours")),
        listed(&sent),
        cx.say(phrase!("form-theirs"))
    );
    Some(Answer {
        failed: true,
        file: (!sent.is_empty()).then(|| copy(both)),
        buttons: vec![Button { is_dangerous: true, ..insist }],
        ..cx.answer(phrase!("form-stale", now = literal(&text::shorten(&now, QUOTED_CHARS))))
    })
}

/// What the command was given to store, as against what names its subject.
fn sent_values(cx: &Cx) -> Vec<(&'static str, String)> {
    let options = cx.spec.options.iter().filter(|it| !it.purpose.is_target());
    options.filter_map(|it| Some((it.name, as_text(cx.values.get(it.name)?)?))).collect()
}

fn listed(values: &[(&str, String)]) -> String {
    if let [("text", only)] = values {
        return only.clone();
    }
    let lines: Vec<_> = values.iter().map(|(name, text)| format!("{name}: {text}")).collect();
    lines.join("\n")
}

fn copy(text: String) -> File {
    File { name: "unsaved.txt".to_owned(), bytes: text.into() }
}
