//! From a cleaned reply to the messages that say it: sprites, tables, mentions, emojis and length.

use std::sync::Arc;

use tabane_domain::{Account, Expression, ExpressionId, Persona, UserId, markup, text};
use tabane_prompt::dice::unmarked;
use tabane_reply::{own_label, split, with_fence_closed, without_tables, without_unfinished_table};

use super::markup::MarkupWriter;
use crate::front::PostFile;
use crate::heavy;

/// One message of a reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Part {
    pub text: String,
    pub sprite: Option<String>,
    pub pings: Vec<UserId>,
    pub sticker: Option<ExpressionId>,
    pub file: Option<PostFile>,
}

pub(crate) struct ReplyFormatter<'a> {
    pub persona: Arc<Persona>,
    pub emojis: &'a [Expression],
    /// The only people whom a reply can mention.
    pub people: Vec<Account>,
    /// Their mention goes in front, unless the reply has it.
    pub must_ping: Option<UserId>,
    pub message_length: usize,
    pub max_messages: usize,
}

impl ReplyFormatter<'_> {
    /// The messages of a reply that is still being written. The last place is kept for its end, or
    /// for the notice that it was cut off.
    pub fn parts_so_far(&self, written: &str) -> Vec<Part> {
        let mut parts = self.format(without_unfinished_table(written));
        parts.truncate(self.max_messages.saturating_sub(1).max(1));
        parts
    }

    /// The messages of a whole reply, and whether it is cut off, as it `was` or in order to fit.
    pub fn parts(&self, written: &str, was_cut_off: bool) -> (Vec<Part>, bool) {
        let mut parts = self.format(&with_fence_closed(written));
        let is_cut_off = was_cut_off || parts.len() > self.max_messages;
        parts.truncate((self.max_messages - usize::from(is_cut_off)).max(1));
        let unpinged =
            self.must_ping.filter(|user| parts.iter().all(|it| !it.pings.contains(user)));
        if let (Some(user), Some(first)) = (unpinged, parts.first_mut()) {
            // Headings, quotes, lists and fences work only at the start of a line.
            let gap = if first.text.starts_with(['#', '>', '-', '`']) { '\n' } else { ' ' };
            first.text = format!("{}{gap}{}", markup::mention(user), first.text);
            first.pings.push(user);
        }
        (parts, is_cut_off)
    }

    fn format(&self, written: &str) -> Vec<Part> {
        let writer = MarkupWriter::new(&self.people, self.emojis);
        let parts_of = |(sprite, run): (Option<String>, String)| {
            let text = writer.write(&unmarked(&without_tables(run.trim())));
            split(&text, self.message_length).into_iter().map(move |text| {
                let people = self.people.iter().map(|it| it.id);
                let pings = people.filter(|id| text.contains(&markup::mention(*id)));
                Part { pings: pings.collect(), text, sprite: sprite.clone(), ..Part::default() }
            })
        };
        heavy::run(written.len(), || {
            self.by_sprite(written).into_iter().flat_map(parts_of).collect()
        })
    }

    /// The stretches of a reply that have one face each. A line changes it by opening with
    /// `Name (sprite):`, and back with `Name:`.
    fn by_sprite(&self, written: &str) -> Vec<(Option<String>, String)> {
        let Persona { name, sprites, .. } = &*self.persona;
        let (mut runs, mut sprite, mut run, mut in_code) = (Vec::new(), None, String::new(), false);
        for line in written.split('\n') {
            let may_open = !in_code && (run.is_empty() || !sprites.is_empty());
            let (asked, words) = may_open.then(|| own_label(line, name)).flatten().unzip();
            if let Some(asked) = asked.map(|it| it.as_deref().map(text::key)) {
                let next =
                    sprites.iter().map(|it| &it.name).find(|it| Some(text::key(it)) == asked);
                // A change of face takes a message, so there can be only so many.
                if next != sprite && runs.len() + 2 < self.max_messages {
                    let ended =
                        (std::mem::replace(&mut sprite, next).cloned(), std::mem::take(&mut run));
                    runs.extend(Some(ended).filter(|(_, run)| !run.trim().is_empty()));
                }
            }
            in_code ^= line.matches("```").count() % 2 == 1;
            run.extend([words.as_deref().unwrap_or(line), "\n"]);
        }
        runs.push((sprite.cloned(), run));
        runs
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
            must_ping: None,
            message_length: 2000,
            max_messages: 10_000,
        };
        let flat =
            |part: Part| (part.sprite, part.text, part.pings.iter().map(|id| id.0).collect());
        format(&formatter).into_iter().map(flat).collect()
    }

    fn parts(written: &str) -> Vec<(Option<String>, String, Vec<i64>)> {
        formatted(|it| it.parts(written, false).0)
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
    fn a_reply_keeps_to_its_number_of_messages_with_room_for_the_notice() {
        let within = |written: &str, was_cut_off| {
            formatted(|it| {
                let (persona, people) = (it.persona.clone(), Vec::new());
                let few =
                    ReplyFormatter { persona, people, message_length: 40, max_messages: 4, ..*it };
                few.parts(written, was_cut_off).0
            })
        };
        let lines = |count| "a line of twenty letters\n".repeat(count);
        let counts = [(4, false), (5, false), (4, true)]
            .map(|(count, cut)| within(&lines(count), cut).len());
        assert_eq!(counts, [4, 3, 3]);
        let faces = within(&"Hina (happy): a\nHina: b\n".repeat(4), false);
        assert_eq!(
            faces.iter().map(|it| it.1.as_str()).collect::<Vec<_>>(),
            ["a", "b", "a\nb\na\nb\na\nb"]
        );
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
