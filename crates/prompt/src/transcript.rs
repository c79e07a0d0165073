//! A message as a model reads it.
//!
//! Only we can begin a line: a member's text follows their name, and each further line of it is
//! indented behind a bar. So nothing that they type can pass for a speaker, a note or a heading.

use jiff::civil::Date;
use tabane_domain::{Locale, Message, MessageId, Speaker, phrase, text};

use crate::markup;
use crate::writer::Writer;

pub(crate) const QUOTE_CHARS: usize = 120;
const EMBED_CHARS: usize = 600;

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Breaks up a chat template's own marks, which some servers read even inside a message.
pub(crate) fn defuse(text: &str) -> String {
    const MARKS: [&str; 7] =
        ["<|", "<｜", "<start_of_turn>", "<end_of_turn>", "[INST]", "[/INST]", "[SYSTEM_PROMPT]"];
    let mut text = text.to_owned();
    if text.contains(['<', '[']) {
        for (opener, rest) in MARKS.map(|mark| mark.split_at(1)) {
            text = text.replace(&format!("{opener}{rest}"), &format!("{opener} {rest}"));
        }
    }
    text
}

/// Untrusted text on one line.
pub fn inline(text: &str) -> String {
    text::one_line(&defuse(text).replace(char::is_control, " "))
}

/// Untrusted text whose later lines stay visibly part of the first.
pub fn indented(text: &str) -> String {
    let text = defuse(text.trim());
    if !text.contains(is_line_break) {
        return text;
    }
    text.replace("\r\n", "\n").split(is_line_break).collect::<Vec<_>>().join("\n | ")
}

/// A piece's text without the bars that [`indented`] has added.
pub fn unindented(text: &str) -> String {
    text.replace("\n | ", "\n")
}

pub(crate) fn day_of(writer: &Writer, message: &Message) -> Date {
    day_at(writer, message.id)
}

pub(crate) fn day_at(writer: &Writer, moment: MessageId) -> Date {
    writer.zone.to_datetime(moment.sent_at()).date()
}

pub(crate) fn weekday(writer: &Writer, day: Date) -> String {
    let index = usize::from(day.weekday().to_monday_zero_offset().unsigned_abs());
    match writer.scene.locale {
        Locale::Japanese => "月火水木金土日".chars().skip(index).take(1).collect(),
        Locale::English => day.strftime("%a").to_string(),
    }
}

/// `Name: text`, with what the message answers if `answered` is given.
pub(crate) fn line(writer: &Writer, message: &Message, answered: Option<&Message>) -> String {
    if matches!(message.speaker, Speaker::Roll | Speaker::PersonaRoll(_)) {
        let (name, result) = (writer.names.speaker(message), crate::dice::result_in(&message.text));
        return format!("[{}]", writer.say(phrase!("prompt-roll", name = name, text = result)));
    }
    if message.speaker == Speaker::Event {
        return format!("{}: *{}*", writer.names.speaker(message), inline(&message.text));
    }
    let mut line = writer.names.speaker(message);
    if let Some(answered) = answered {
        let (name, quote) = (writer.names.speaker(answered), quote(writer, answered));
        line +=
            &format!(" ({})", writer.say(phrase!("prompt-reply-to", name = name, quote = quote)));
    }
    line + ": " + &indented(&body(writer, message))
}

/// The start of a message, to go between quotation marks.
pub(crate) fn quote(writer: &Writer, message: &Message) -> String {
    quotable(&text::shorten(&inline(&body(writer, message)), QUOTE_CHARS))
}

/// A line without what would end the quotation that it stands in.
pub(crate) fn quotable(line: &str) -> String {
    line.replace(['"', '「', '」'], "'")
}

/// The active persona's own words, in the form in which it should write them.
pub(crate) fn own_words(writer: &Writer, message: &Message) -> String {
    let words = defuse(body(writer, message).trim());
    match &message.sprite {
        Some(sprite) => format!("{} ({sprite}): {words}", writer.scene.persona.name),
        None => words,
    }
}

pub(crate) fn body(writer: &Writer, message: &Message) -> String {
    let resolve = |text| markup::resolve(writer, message, text).into_owned();
    let forwarded =
        message.forwarded.iter().map(|it| phrase!("prompt-forwarded", text = resolve(it)));
    let embeds = message
        .embeds
        .iter()
        .map(|embed| phrase!("prompt-embed", text = text::excerpt(&resolve(embed), EMBED_CHARS)));
    let is_own = message.persona() == Some(writer.scene.persona.id);
    let recording = message.recording();
    // A persona that saw the mark on its own words would write it in place of speaking.
    let voice = recording.filter(|_| !is_own || message.text.is_empty()).map(|_| {
        match message.transcript.as_deref() {
            Some("") => phrase!("prompt-voice-unclear"),
            None if message.persona().is_none() || message.text.is_empty() => {
                phrase!("prompt-voice-unheard")
            }
            _ => phrase!("prompt-voice"),
        }
    });
    let files = message.attachments.iter().filter(|&file| Some(file) != recording).map(|file| {
        let name = match &file.description {
            Some(shows) => format!("{}, {}", file.name, text::excerpt(shows, EMBED_CHARS)),
            None => file.name.clone(),
        };
        match (file.is_picture, writer.scene.sees_pictures || message.persona().is_some()) {
            (false, _) => phrase!("prompt-file", name = name),
            (true, true) => phrase!("prompt-picture", name = name),
            (true, false) => phrase!("prompt-unseen-picture", name = name),
        }
    });
    let stickers = message.stickers.iter().map(|name| phrase!("prompt-sticker", name = name));
    let extras = voice.into_iter().chain(forwarded).chain(embeds).chain(files).chain(stickers);
    let body = extras
        .fold(resolve(&message.text), |body, extra| format!("{body} [{}]", writer.say(extra)));
    // The persona's own tags may be what a preset has asked it for.
    if is_own { body } else { writer.preset_markup.defuse(body) }
}
