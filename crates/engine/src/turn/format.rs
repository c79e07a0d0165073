//! From what a model wrote to the messages that say it: sprites, mentions, emojis and length.

use std::sync::Arc;

use tabane_domain::{Account, Expression, ExpressionId, Persona, UserId, markup, text};

use super::split::split;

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
        let name = &self.persona.name;
        let written = written.replace('\0', "");
        let mut runs: Vec<(Option<String>, String)> = vec![(None, String::new())];
        let mut in_code = false;
        for mut line in written.split('\n') {
            if let Some((asked, rest)) = opening(line, name).filter(|_| !in_code) {
                let known =
                    self.persona.sprites.iter().find(|it| {
                        asked.is_some_and(|asked| text::key(asked) == text::key(&it.name))
                    });
                let sprite = known.map(|sprite| sprite.name.clone());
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
        let parts_of = |(sprite, run): (Option<String>, String)| {
            split(&self.with_markup(run.trim()), self.message_length).into_iter().map(move |text| {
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

    /// Makes `@handle` and `:emoji:` real, except inside code.
    fn with_markup(&self, said: &str) -> String {
        let mut out = String::with_capacity(said.len());
        let mut rest = said;
        while let Some(start) = rest.find(['@', ':', '`', '<']) {
            let (before, from) = rest.split_at(start);
            out.push_str(before);
            let follows_word = out.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
            let (tag, length) = match from.as_bytes()[0] {
                b'`' => code(from),
                b'<' => tag(from),
                b'@' if !follows_word => self.mention(&from[1..]).unwrap_or(("@".to_owned(), 1)),
                b':' => self.emoji(&from[1..]).unwrap_or((":".to_owned(), 1)),
                _ => ("@".to_owned(), 1),
            };
            out.push_str(&tag);
            rest = &from[length..];
        }
        out + rest
    }

    /// The longest handle or name that follows an `@`. A name that two people share means neither.
    fn mention(&self, after: &str) -> Option<(String, usize)> {
        let opens_with = |name: &str| {
            !name.is_empty()
                && after
                    .get(..name.len())
                    .is_some_and(|it| it.to_lowercase() == name.to_lowercase())
                && text::is_whole_word(after, &(0..name.len()))
                && !["everyone", "here"].contains(&name.to_lowercase().as_str())
        };
        let is_own = |account: &&Account| {
            self.people.iter().filter(|it| it.name == account.name).count() == 1
        };
        let names = self.people.iter().filter(is_own).map(|it| (&it.name, it.id));
        let handles = self.people.iter().map(|it| (&it.handle, it.id));
        let (name, id) = names
            .chain(handles)
            .filter(|(name, _)| opens_with(name))
            .max_by_key(|it| it.0.len())?;
        Some((markup::mention(id), name.len() + 1))
    }

    fn emoji(&self, after: &str) -> Option<(String, usize)> {
        let (name, _) = after.split_once(':')?;
        let exact = self.emojis.iter().find(|emoji| emoji.name == name);
        let emoji =
            exact.or_else(|| self.emojis.iter().find(|it| it.name.eq_ignore_ascii_case(name)))?;
        Some((markup::emoji(emoji), name.len() + 2))
    }
}

/// Markup that the model wrote itself stays as it is, and is not made up a second time.
fn tag(from: &str) -> (String, usize) {
    let is_markup = markup::opens_a_tag(from);
    let length = from.find('>').filter(|&end| is_markup && end < 64).map_or(1, |end| end + 1);
    (from[..length].to_owned(), length)
}

/// A code span or block, as it is. A block that is still open runs to the end.
fn code(from: &str) -> (String, usize) {
    let fence = &from[..from.len() - from.trim_start_matches('`').len()];
    let unclosed = if fence.len() >= 3 { from.len() } else { fence.len() };
    let length = from[fence.len()..].find(fence).map_or(unclosed, |end| end + 2 * fence.len());
    (from[..length].to_owned(), length)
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
}
