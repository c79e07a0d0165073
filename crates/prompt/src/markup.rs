//! Discord's `<…>` markup, as the names that people see.

use std::borrow::Cow;

use jiff::Timestamp;
use tabane_domain::audience::may_surface;
use tabane_domain::{ChannelId, Message, UserId, phrase};

use crate::writer::Writer;

const MAX_TAG_BYTES: usize = 120;

pub(crate) fn resolve<'t>(writer: &Writer, message: &Message, text: &'t str) -> Cow<'t, str> {
    if !text.contains('<') {
        return text.into();
    }
    let mut pieces = text.split('<');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let tag = piece.split_once('>').filter(|(tag, _)| tag.len() <= MAX_TAG_BYTES);
        match tag.and_then(|(tag, rest)| Some((name_of(writer, message, tag)?, rest))) {
            Some((name, rest)) => out.extend([&name, rest]),
            None => out.extend(["<", piece]),
        }
    }
    out.into()
}

fn name_of(writer: &Writer, message: &Message, tag: &str) -> Option<String> {
    let server = &writer.scene.server;
    let number = |digits: &str| digits.parse::<i64>().ok();
    let unknown = || writer.say(phrase!("prompt-unknown"));
    if let Some(id) = tag.strip_prefix("@&").and_then(number) {
        let role = server.roles.iter().find(|role| role.id.0 == id);
        let name = role.map_or_else(unknown, |role| role.name.trim_start_matches('@').to_owned());
        return Some(format!("@{name}"));
    }
    if let Some(id) = tag.strip_prefix("@!").or(tag.strip_prefix('@')).and_then(number) {
        let mentioned =
            || message.mentions.iter().find(|it| it.id.0 == id).map(|it| writer.names.person(it));
        let name = writer.names.by_id(UserId(id)).or_else(mentioned).unwrap_or_else(unknown);
        return Some(format!("@{}", name.trim_start_matches('@')));
    }
    if let Some(id) = tag.strip_prefix('#').and_then(number) {
        // Discord hides a private channel's name from those outside it, and so do we.
        let channel = server.channels.get(&ChannelId(id));
        let open = channel.filter(|channel| {
            may_surface(server, channel.lineage(), writer.scene.channel.lineage())
        });
        return Some(format!("#{}", open.map_or_else(unknown, |channel| channel.name.clone())));
    }
    match tag.split(':').collect::<Vec<_>>()[..] {
        ["" | "a", name, id] if number(id).is_some() => Some(format!(":{name}:")),
        ["t", seconds] | ["t", seconds, _] => {
            let time = Timestamp::from_second(number(seconds)?).ok()?;
            Some(time.to_zoned_datetime(writer.zone.clone()).strftime("%Y-%m-%d %H:%M").to_string())
        }
        [command, id] if command.starts_with('/') && number(id).is_some() => {
            Some(command.to_owned())
        }
        _ => None,
    }
}
