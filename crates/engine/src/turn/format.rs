//! From what a model wrote to the messages that say it: sprites, mentions, emojis and length.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use tabane_domain::{Account, Expression, ExpressionId, Persona, UserId, markup, text};

use super::markup::MarkupWriter;
use super::split::split;
use crate::heavy;

/// One message of a reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Part {
    pub text: String,
    pub sprite: Option<String>,
    pub pings: Vec<UserId>,
    pub sticker: Option<ExpressionId>,
}

pub(crate) struct ReplyFormatter<'a> {
    pub persona: Arc<Persona>,
    pub emojis: &'a [Expression],
    /// The only people whom a reply can mention.
    pub people: Vec<Account>,
    pub message_length: usize,
}

const MAX_OPENING_BYTES: usize = 200;

/// A line's opening of the form `Name:` or `Name (sprite):`, bold or not, and what follows it.
fn opening<'a>(line: &'a str, name: &str) -> Option<(Option<&'a str>, &'a str)> {
    let after_stars = line.trim_start().trim_start_matches('*');
    let is_bold = after_stars.len() < line.trim_start().len();
    let (given, rest) = after_stars.split_at_checked(name.len())?;
    if given.to_lowercase() != name.to_lowercase() {
        return None;
    }
    let rest = rest.trim_start_matches(['*', ' ']);
    let (sprite, rest) = match rest.strip_prefix(['(', '（']) {
        Some(inside) => {
            inside.split_once([')', '）']).map(|(sprite, rest)| (Some(sprite), rest))?
        }
        None => (None, rest),
    };
    let closed_early = after_stars[name.len()..after_stars.len() - rest.len()].contains('*')
        || rest.starts_with('*');
    let rest = rest.trim_start_matches('*').strip_prefix([':', '：'])?;
    let rest = if is_bold && !closed_early { rest.trim_start_matches('*') } else { rest };
    Some((sprite, rest.trim_start()))
}

/// A message without the speaker's own name in front.
pub(crate) fn without_name<'a>(said: &'a str, name: &str) -> &'a str {
    opening(said, name).map_or(said, |(_, rest)| rest)
}

/// Whether an unfinished line could yet turn out to open with the name.
fn may_become_opening(line: &str, name: &str) -> bool {
    let (line, name) =
        (line.trim_start().trim_start_matches('*').to_lowercase(), name.to_lowercase());
    let Some(rest) = line.strip_prefix(&name) else { return name.starts_with(&line) };
    let rest = rest.trim_matches(['*', ' ']);
    let is_in_brackets =
        |inside: &str| inside.split_once([')', '）']).is_none_or(|(_, after)| after.is_empty());
    line.len() < MAX_OPENING_BYTES
        && (rest.is_empty() || rest.strip_prefix(['(', '（']).is_some_and(is_in_brackets))
}

impl ReplyFormatter<'_> {
    /// [`Self::parts`] of a reply that is still being written, of which half an opening is held back.
    pub fn parts_so_far(&self, written: &str) -> Vec<Part> {
        let (whole_lines, last) = written.rsplit_once('\n').unwrap_or(("", written));
        let is_held_back = may_become_opening(&last.replace('\0', ""), &self.persona.name);
        self.parts(if is_held_back { whole_lines } else { written })
    }

    pub fn parts(&self, written: &str) -> Vec<Part> {
        heavy::run(written.len(), || self.format(written))
    }

    fn format(&self, written: &str) -> Vec<Part> {
        let name = &self.persona.name;
        let written = written.replace('\0', "");
        let mut runs: Vec<(Option<String>, String)> = vec![(None, String::new())];
        let mut in_code = false;
        let sprites = LazyCell::new(|| {
            let all = self.persona.sprites.iter().rev();
            all.map(|it| (text::key(&it.name), it.name.clone())).collect::<HashMap<_, _>>()
        });
        for mut line in written.split('\n') {
            if let Some((asked, rest)) = opening(line, name).filter(|_| !in_code) {
                let sprite = asked.and_then(|asked| sprites.get(&text::key(asked)).cloned());
                if runs.last().is_some_and(|(current, _)| *current != sprite) {
                    runs.push((sprite, String::new()));
                }
                line = rest;
            }
            in_code ^= line.matches("```").count() % 2 == 1;
            if let Some((_, run)) = runs.last_mut() {
                run.extend([line, "\n"]);
            }
        }
        let writer = MarkupWriter::new(&self.people, self.emojis);
        let parts_of = |(sprite, run): (Option<String>, String)| {
            split(&writer.write(run.trim()), self.message_length).into_iter().map(move |text| {
                let pings = self
                    .people
                    .iter()
                    .map(|it| it.id)
                    .filter(|id| text.contains(&markup::mention(*id)));
                Part { pings: pings.collect(), text, sprite: sprite.clone(), sticker: None }
            })
        };
        runs.into_iter().flat_map(parts_of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabane_domain::{ImageId, Sprite};

    fn formatted(
        format: impl Fn(&ReplyFormatter) -> Vec<Part>,
    ) -> Vec<(Option<String>, String, Vec<i64>)> {
        let sprite = Sprite { name: "Happy".into(), image: ImageId::of(b""), usage: None };
        let persona = Persona { name: "Hina".into(), sprites: vec![sprite], ..Persona::default() };
        let person = |id, name: &str, handle: &str| Account {
            id: UserId(id),
            name: name.into(),
            handle: handle.into(),
        };
        let emojis =
            [Expression { id: ExpressionId(9), name: "blob".into(), ..Expression::default() }];
        let people =
            vec![person(1, "Ren", "ren"), person(2, "蓮見", "ren.k"), person(3, "here", "hh")];
        let formatter = ReplyFormatter {
            persona: persona.into(),
            emojis: &emojis,
            people,
            message_length: 2000,
        };
        let flat =
            |part: Part| (part.sprite, part.text, part.pings.iter().map(|id| id.0).collect());
        format(&formatter).into_iter().map(flat).collect()
    }

    fn parts(written: &str) -> Vec<(Option<String>, String, Vec<i64>)> {
        formatted(|it| it.parts(written))
    }

    #[test]
    fn handles_and_emojis_become_real_and_nothing_else_pings() {
        for (written, shown, pings) in [
            ("Hi @Ren. :blob:", "Hi <@1>. <:blob:9>", vec![1]),
            ("@ren.k and @蓮見さん", "<@2> and <@2>さん", vec![2]),
            (
                "@renata mail a@ren.org at 12:30:blob:",
                "@renata mail a@ren.org at 12:30<:blob:9>",
                vec![],
            ),
            ("`@ren :blob:` <:blob:9>", "`@ren :blob:` <:blob:9>", vec![]),
            (
                "@everyone @here <@&555> <@77> wake up",
                "@everyone @here <@&555> <@77> wake up",
                vec![],
            ),
        ] {
            assert_eq!(parts(written), [(None, shown.to_owned(), pings)]);
        }
    }

    #[test]
    fn the_personas_own_name_is_not_spoken() {
        for written in
            ["Hina: *waves*", "**Hina:** *waves*", "**hina**: *waves*", "Hina（sad）：*waves*"]
        {
            assert_eq!(parts(written), [(None, "*waves*".to_owned(), vec![])], "{written}");
        }
        assert_eq!(parts("Hina is my name: hello")[0].1, "Hina is my name: hello");
    }

    #[test]
    fn a_sprite_starts_a_message_of_its_own() {
        let shown = parts("Oh?\nHina (happy): Yay!\nSo good.\nHina: Anyway.");
        let identities: Vec<_> =
            shown.iter().map(|(sprite, text, _)| (sprite.as_deref(), text.as_str())).collect();
        assert_eq!(
            identities,
            [(None, "Oh?"), (Some("Happy"), "Yay!\nSo good."), (None, "Anyway.")]
        );
    }

    #[test]
    fn half_an_opening_is_never_shown() {
        let written = "Hina (happy): Yay";
        for end in 1..written.len() - 3 {
            assert_eq!(formatted(|it| it.parts_so_far(&written[..end])), [], "{}", &written[..end]);
        }
        assert_eq!(parts("Hi")[0].1, "Hi");
    }

    /// With a pass over the rest for each opener or message, this would run for many minutes.
    #[test]
    fn a_vast_reply_of_openers_that_never_close_is_shown_whole() {
        for (opener, bytes) in [("<", 3_000_000), ("\u{301}", 3_000_000), ("<@:``(", 600_000)] {
            let written = opener.repeat(bytes / opener.len());
            let shown: String = parts(&written).into_iter().map(|part| part.1).collect();
            assert!(shown == written, "{opener}");
        }
    }
}
