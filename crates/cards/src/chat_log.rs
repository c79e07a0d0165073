//! SillyTavern's chat logs: a JSON object on each line, the first of which may be a header.

use tabane_domain::{Phrase, limits, phrase, refuse, text};

use crate::json::{Loose, Object};
use crate::{all_of, json, pieces, some_of};

const MAX_LINES: usize = 50_000;
/// A longer message is stored in parts, since recall quotes only the start of a long one. Bytes
/// follow tokens better than characters do.
const PART_BYTES: usize = 900;
const HEADER_FIELDS: [&str; 3] = ["user_name", "character_name", "chat_metadata"];
/// What a header can hold that would have reached the model.
const CHAT_SETTINGS: [&str; 6] =
    ["note_prompt", "scenario", "system_prompt", "mes_example", "world_info", "variables"];
/// The same for a message's `extra`.
const EXTRAS: [&str; 5] = ["image", "media", "file", "files", "memory"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChatLog {
    /// Oldest first.
    pub lines: Vec<Said>,
    pub remarks: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    /// Empty if the log does not say.
    pub name: String,
    pub is_user: bool,
    pub text: String,
}

pub(crate) fn is_one(text: &str) -> bool {
    let first = text.lines().find(|line| !json::is_aside(line)).unwrap_or_default();
    let fields = || HEADER_FIELDS.into_iter().chain(["mes"]);
    // Looking for the words first spares a card on one line a second parse.
    fields().any(|field| first.contains(&format!("\"{field}\"")))
        && json::parse_text(first.to_owned()).is_ok_and(|line| {
            line.contains_key("mes") || is_header(&line) && !line.contains_key("first_mes")
        })
}

fn is_header(line: &Object) -> bool {
    !line.contains_key("mes") && HEADER_FIELDS.iter().any(|field| line.contains_key(*field))
}

pub(crate) fn read(text: &str) -> Result<ChatLog, Phrase> {
    let lines = || (1_usize..).zip(text.lines()).filter(|(_, line)| !json::is_aside(line));
    if lines().nth(MAX_LINES).is_some() {
        refuse!("log-too-long", limit = MAX_LINES);
    }
    let (mut log, mut header) = (ChatLog::default(), Object::new());
    let (mut unreadable, mut unused) = (Vec::new(), Vec::new());
    let [mut hidden, mut blank, mut long, mut swipes] = [0_usize; 4];
    for (number, line) in lines() {
        match json::parse_text(line.to_owned()) {
            Ok(line) if is_header(&line) => {
                note_unused(line.object("chat_metadata"), &CHAT_SETTINGS, &mut unused);
                header = line;
            }
            Ok(line) if !line.contains_key("mes") => unreadable.push(number.to_string()),
            Ok(line) if line.is_on("is_system") => hidden += 1,
            Ok(line) => {
                note_unused(line.object("extra"), &EXTRAS, &mut unused);
                swipes += line.items("swipes").len().saturating_sub(1);
                let parts = said(&line, &header);
                blank += usize::from(parts.is_empty());
                long += usize::from(parts.len() > 1);
                log.lines.extend(parts);
            }
            Err(_) => unreadable.push(number.to_string()),
        }
    }
    let remarks = [
        (unreadable.len(), phrase!("log-unreadable", lines = some_of(&unreadable))),
        (hidden, phrase!("log-hidden", count = hidden)),
        (blank, phrase!("log-blank", count = blank)),
        (long, phrase!("log-long", count = long)),
        (swipes, phrase!("log-swipes", count = swipes)),
        (unused.len(), phrase!("log-unused", names = all_of(&unused))),
    ];
    log.remarks.extend(remarks.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
    Ok(log)
}

fn note_unused(holder: Option<&Object>, fields: &[&str], unused: &mut Vec<String>) {
    for &field in fields {
        if holder.is_some_and(|it| it.is_set(field)) && !unused.iter().any(|it| it == field) {
            unused.push(field.to_owned());
        }
    }
}

fn said(line: &Object, header: &Object) -> Vec<Said> {
    let is_user = line.is_on("is_user");
    let usual = header.text(if is_user { "user_name" } else { "character_name" });
    let name = line.some_text("name").or((usual != "unused").then_some(usual));
    let name = text::excerpt(&name.unwrap_or_default(), limits::NAME_CHARS);
    // Chub wraps the text in an object.
    let text = line.object("mes").map_or_else(|| line.text("mes"), |mes| mes.text("message"));
    let part_chars = PART_BYTES * text.chars().count().max(1) / text.len().max(1);
    let parts = pieces(&text, part_chars).into_iter().filter(|part| !part.is_empty());
    parts.map(|part| Said { name: name.clone(), is_user, text: part.to_owned() }).collect()
}
