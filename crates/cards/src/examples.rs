//! A card's example conversations, to and from sample dialogues.

use tabane_domain::{Sample, text};

const USER_LABELS: [&str; 5] = ["{{user}}", "{user}", "<user>", "user", "you"];
const BOT_LABELS: [&str; 6] = ["{{char}}", "{{bot}}", "{char}", "{bot}", "<bot>", "<char>"];
const START: &str = "<start>";
/// The most samples that are read, to bound memory. It is far more than a persona holds.
const MAX_SAMPLES: usize = 10_000;

enum Speaker {
    User,
    Bot,
}

/// `names` are those under which the character may speak, as keys.
pub(crate) fn parse(examples: &str, names: &[String]) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    'all: for conversation in conversations(examples) {
        let mut speaker = None;
        for line in conversation.lines().filter(|line| line.trim() != "END_OF_DIALOG") {
            let (label, said) = labelled(line, names).map_or((None, line), |(a, b)| (Some(a), b));
            if speaker.is_none() || (label.is_some() && matches!(speaker, Some(Speaker::Bot))) {
                if samples.len() == MAX_SAMPLES {
                    break 'all;
                }
                samples.push(Sample::default());
            }
            // A line that nobody is said to speak shows how the character writes.
            speaker = label.or(speaker).or(Some(Speaker::Bot));
            if let Some(Sample { user_says, bot_says }) = samples.last_mut() {
                let side =
                    if matches!(speaker, Some(Speaker::User)) { user_says } else { bot_says };
                side.extend([said, "\n"]);
            }
        }
    }
    samples.retain_mut(|sample| {
        sample.user_says = sample.user_says.trim().to_owned();
        sample.bot_says = sample.bot_says.trim().to_owned();
        *sample != Sample::default()
    });
    samples
}

/// Parts a description from the examples that follow a `<START>` in it. Notes in square brackets
/// after the last of them belong to the description.
pub(crate) fn split_off(description: &str, names: &[String]) -> Option<(String, Vec<Sample>)> {
    let (before, examples) = description.split_at(description.to_ascii_lowercase().find(START)?);
    labelled(examples[START.len()..].trim_start().lines().next()?, names)?;
    let is_note = |line: &&str| {
        line.trim().is_empty() || (line.starts_with('[') && line.trim_end().ends_with(']'))
    };
    let notes: usize = examples.split_inclusive('\n').rev().take_while(is_note).map(str::len).sum();
    let (examples, notes) = examples.split_at(examples.len() - notes);
    Some((text::clean(&format!("{}\n{}", before.trim(), notes.trim())), parse(examples, names)))
}

pub(crate) fn write(samples: &[Sample]) -> String {
    let mut lines = Vec::new();
    for sample in samples {
        lines.push("<START>".to_owned());
        for (label, said) in [("{{user}}", &sample.user_says), ("{{char}}", &sample.bot_says)] {
            lines.extend((!said.is_empty()).then(|| format!("{label}: {said}")));
        }
    }
    lines.join("\n")
}

fn conversations(examples: &str) -> Vec<&str> {
    let (mut conversations, mut start) = (Vec::new(), 0);
    for (marker, _) in examples.to_ascii_lowercase().match_indices(START) {
        conversations.push(examples[start..marker].trim());
        start = marker + START.len();
    }
    conversations.push(examples[start..].trim());
    conversations
}

fn labelled<'a>(line: &'a str, names: &[String]) -> Option<(Speaker, &'a str)> {
    let (label, said) = line.split_once([':', '：'])?;
    let name = text::key(label);
    let label = name.replace(' ', "");
    if BOT_LABELS.contains(&label.as_str()) || names.contains(&name) {
        return Some((Speaker::Bot, said.trim_start()));
    }
    USER_LABELS.contains(&label.as_str()).then_some((Speaker::User, said.trim_start()))
}
