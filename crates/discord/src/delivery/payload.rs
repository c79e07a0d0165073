//! The bodies of the messages that we send.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tabane_domain::{UserId, text};
use tabane_engine::{Button, Post, PostFile, PostIdentity, VoiceNote};

use crate::wire::flag;

/// The longest message that Discord takes, counted in UTF-16 units to be safe.
pub const MESSAGE_LENGTH: usize = 2_000;
/// What a reply leaves free, in case a persona's name has to go in front of it.
pub const ROOM_FOR_NAME: usize = 100;

const BUTTONS_PER_ROW: usize = 5;
const ROWS: usize = 5;
const DESCRIPTION_LENGTH: usize = 1_024;
/// What follows a name in front of a post. Its no-break space tells our label from bold words with
/// which a model opens a reply.
const NAME_END: &str = ":**\u{a0}";
const MARKUP: [char; 7] = ['\\', '*', '_', '~', '`', '|', '['];

pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// `text` on one line, within `units`.
pub fn fitted(text: &str, units: usize) -> String {
    let mut shorter = (1..=units).rev().map(|chars| text::excerpt(text, chars));
    shorter.find(|it| length(it) <= units).unwrap_or_default()
}

/// What every send and edit is made of. Without `allowed_mentions`, the text would ping.
pub fn message(text: &str, pings: &[UserId], buttons: &[Button]) -> Value {
    let mut pings = pings.to_vec();
    pings.sort_unstable();
    pings.dedup();
    pings.truncate(100);
    json!({
        "content": text,
        "allowed_mentions": {"parse": [], "users": pings, "replied_user": false},
        "components": rows(buttons),
    })
}

/// A post as a webhook or an interaction sends it, with `text` in place of its own.
pub fn post(post: &Post, text: &str) -> Value {
    let mut body = message(text, &post.pings, &post.buttons);
    if post.is_notice {
        body["flags"] = flag::NO_NOTIFICATION.into();
    }
    if !post.files.is_empty() {
        body["attachments"] = post.files.iter().zip(0..).map(attachment).collect();
    }
    body
}

fn attachment((file, id): (&PostFile, u32)) -> Value {
    let mut attachment = json!({"id": id, "filename": file.name});
    if let Some(description) = &file.description {
        attachment["description"] = fitted(description, DESCRIPTION_LENGTH).into();
    }
    attachment
}

/// Discord allows a voice message nothing but its recording.
pub fn voice_message(file: &PostFile, voice: &VoiceNote) -> Value {
    let waveform = STANDARD.encode(&voice.waveform);
    json!({
        "flags": flag::VOICE_MESSAGE,
        "allowed_mentions": {"parse": []},
        "attachments": [{"id": 0, "filename": file.name, "duration_secs": voice.seconds, "waveform": waveform}],
    })
}

fn rows(buttons: &[Button]) -> Vec<Value> {
    let button = |button: &Button| {
        let style = if button.is_dangerous { 4 } else { 2 };
        json!({"type": 2, "style": style, "label": fitted(&button.label, 80), "custom_id": button.token.0})
    };
    let row =
        |row: &[Button]| json!({"type": 1, "components": Vec::from_iter(row.iter().map(button))});
    buttons.chunks(BUTTONS_PER_ROW).take(ROWS).map(row).collect()
}

/// The text of a post that the bot says itself.
pub fn bots_text(post: &Post) -> String {
    match &post.identity {
        Some(identity) if !post.text.is_empty() => with_name(&identity.name, &post.text),
        _ => post.text.clone(),
    }
}

pub fn with_name(name: &str, text: &str) -> String {
    // Headings, quotes, lists and fences work only at the start of a line.
    let gap = if text.starts_with(['#', '>', '-', '`']) { "\n" } else { "" };
    let labelled = |chars| {
        let escape = |c: char| MARKUP.contains(&c).then_some('\\').into_iter().chain([c]);
        let name: String = text::excerpt(name, chars).chars().flat_map(escape).collect();
        format!("**{name}{NAME_END}{gap}{text}")
    };
    let mut candidates = [80, 40, 20].into_iter().map(labelled);
    candidates.find(|it| length(it) <= MESSAGE_LENGTH).unwrap_or_else(|| text.to_owned())
}

/// Undoes [`with_name`].
pub fn without_name(content: &str) -> Option<(String, &str)> {
    let (escaped, text) = content.strip_prefix("**")?.split_once(NAME_END)?;
    let mut chars = escaped.chars();
    let unescape = || chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) });
    let name: String = std::iter::from_fn(unescape).collect();
    (!name.contains('\n')).then(|| (name, text.strip_prefix('\n').unwrap_or(text)))
}

/// The avatar as a data URI, or null for none.
pub fn avatar(identity: &PostIdentity) -> Value {
    let uri = |png: &[u8]| format!("data:image/png;base64,{}", STANDARD.encode(png));
    identity.avatar.as_ref().map(|(_, png)| uri(png)).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_in_front_comes_off_again(name in r"[a-z*_\\`:ひ🌸]{1,20}", text in r"[a-z#`*:ひ][a-z*: \n]{0,40}") {
            let content = with_name(&name, &text);
            prop_assert_eq!(without_name(&content), Some((name, &*text)));
        }

        #[test]
        fn any_name_fits_in_front_of_a_full_reply(name in r"[*🌸]{1,80}") {
            let text = "#".repeat(MESSAGE_LENGTH - ROOM_FOR_NAME);
            let content = with_name(&name, &text);
            prop_assert!(length(&content) <= MESSAGE_LENGTH && content.starts_with("**"));
        }
    }

    #[test]
    fn bold_words_of_the_model_are_no_name() {
        assert_eq!(without_name("**Note:** it rains"), None);
    }
}
