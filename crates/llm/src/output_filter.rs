//! Separates speech from reasoning and calls that a model writes inline, however the stream is cut.

use crate::Delta;

/// A call that the server did not parse, or that the model made after being told to stop.
const CALL: (&str, &str) = ("<tool_call>", "</tool_call>");
const TAGS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[think]", "[/think]"), CALL];

#[derive(Debug, Default)]
pub(crate) struct OutputFilter {
    /// Everything passed on since the last retraction.
    pub text: String,
    pub has_reasoned: bool,
    /// What may yet turn out to be a tag.
    held: String,
    /// The tag that ends the reasoning that we are in.
    closing: Option<&'static str>,
    backticks: usize,
    is_in_fence: bool,
    /// `None` unless the answer is JSON, whose strings may quote a tag.
    json: Option<JsonPlace>,
}

#[derive(Clone, Copy, Debug)]
enum JsonPlace {
    Before,
    BetweenStrings,
    InString,
    AfterBackslash,
}

impl JsonPlace {
    fn after(self, c: char) -> Self {
        match (self, c) {
            // No string holds a line break, so a stray quote in reasoning misleads for a line at most.
            (Self::Before, '{') | (Self::InString, '"' | '\n') => Self::BetweenStrings,
            (Self::BetweenStrings, '"') | (Self::AfterBackslash, _) => Self::InString,
            (Self::InString, '\\') => Self::AfterBackslash,
            _ => self,
        }
    }
}

impl OutputFilter {
    pub fn for_json() -> Self {
        Self { json: Some(JsonPlace::Before), ..Self::default() }
    }

    pub fn push(&mut self, piece: &str, on: &mut dyn FnMut(Delta)) {
        let mut shown = self.text.len();
        for c in piece.chars() {
            // Outside a tag, most characters need no comparing with each of them.
            if matches!(self.held.as_bytes(), [] | [b'<' | b'[']) && !self.may_be_in_tag(c) {
                let opener = self.held.pop();
                opener.into_iter().for_each(|opener| self.pass(opener));
                match c {
                    '<' | '[' => self.held.push(c),
                    _ => self.pass(c),
                }
                continue;
            }
            self.held.push(c);
            if self.settle() {
                if shown > 0 {
                    on(Delta::Retract);
                }
                shown = 0;
            }
        }
        self.show_from(shown, on);
    }

    /// Passes on what was held back: at the end of a reply, the start of a tag was only text.
    pub fn finish(&mut self, on: &mut dyn FnMut(Delta)) {
        let shown = self.text.len();
        for c in std::mem::take(&mut self.held).chars() {
            self.pass(c);
        }
        self.show_from(shown, on);
    }

    /// Whether `c` may continue the opener that is held. Every tag goes on with one of these.
    fn may_be_in_tag(&self, c: char) -> bool {
        !self.held.is_empty() && matches!(c, '/' | 't' | 'T')
    }

    fn show_from(&self, start: usize, on: &mut dyn FnMut(Delta)) {
        if let Some(new) = self.text.get(start..).filter(|new| !new.is_empty()) {
            on(Delta::Text(new.to_owned()));
        }
    }

    /// Passes on what cannot be a tag. True if all the text so far turned out to be reasoning.
    fn settle(&mut self) -> bool {
        while !self.held.is_empty() {
            let is_quoted = matches!(self.json, Some(JsonPlace::InString));
            let is_code = self.is_in_fence || self.backticks > 0 || is_quoted;
            let could_be = |tag: &&str| {
                let is_awaited = self.closing.map_or(!is_code, |closing| closing == *tag);
                let start = tag.get(..self.held.len());
                is_awaited && start.is_some_and(|start| start.eq_ignore_ascii_case(&self.held))
            };
            match TAGS.iter().flat_map(|&(open, close)| [open, close]).find(could_be) {
                Some(tag) if tag.len() == self.held.len() => return self.obey(tag),
                Some(_) => break,
                None => {
                    let c = self.held.remove(0);
                    self.pass(c);
                }
            }
        }
        false
    }

    fn obey(&mut self, tag: &str) -> bool {
        self.held.clear();
        self.closing = TAGS.iter().find(|(open, _)| *open == tag).map(|(_, close)| *close);
        if tag == CALL.0 || tag == CALL.1 {
            return false;
        }
        // Some chat templates open the reasoning themselves, so that only its end is ever seen.
        let is_lone_end = self.closing.is_none() && !self.has_reasoned;
        self.has_reasoned = true;
        if is_lone_end {
            self.text.clear();
            self.json = self.json.and(Some(JsonPlace::Before));
        }
        is_lone_end
    }

    fn pass(&mut self, c: char) {
        if self.closing.is_some() || self.text.is_empty() && c.is_whitespace() {
            return;
        }
        self.backticks = if c == '`' { self.backticks + 1 } else { 0 };
        self.is_in_fence ^= self.backticks == 3;
        self.json = self.json.map(|place| place.after(c));
        self.text.push(c);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What is left showing after these pieces, which must be what the filter says it showed.
    fn shown<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
        let (mut speech, mut shown) = (OutputFilter::default(), String::new());
        let mut on = |delta| match delta {
            Delta::Text(text) => shown.push_str(&text),
            Delta::Retract => shown.clear(),
        };
        pieces.into_iter().for_each(|piece| speech.push(piece, &mut on));
        speech.finish(&mut on);
        assert_eq!(shown, speech.text);
        shown
    }

    #[test]
    fn reasoning_goes_and_everything_else_stays() {
        for (written, speech) in [
            ("<think>plan</think>\n\nHello", "Hello"),
            ("\n<THINKING>a <think> b</Thinking>Hello", "Hello"),
            ("[THINK]計画[/THINK]こんにちは", "こんにちは"),
            ("Hina: <think>plan</think>Hello", "Hina: Hello"),
            ("plan\n</think>\nHello", "Hello"),
            ("<think>plan</think>Hello</think>", "Hello"),
            ("<think>never closed </thi", ""),
            ("Let me see.<tool_call>{}</tool_call></tool_call>", "Let me see."),
            ("<<think>x</think>3", "<3"),
            ("1 < 2, <b>[thin]</b> <thi", "1 < 2, <b>[thin]</b> <thi"),
            ("Write `</think>` to end", "Write `</think>` to end"),
            ("```\n<think>\n```\n<think>x</think>ok", "```\n<think>\n```\nok"),
        ] {
            assert_eq!(shown([written]), speech, "{written}");
        }
    }

    #[test]
    fn every_tag_is_seen_and_no_run_of_openers_is_held() {
        for (open, close) in TAGS {
            assert_eq!(shown([&*format!("a<[{open}b<[{close}c")]), "a<[c", "{open}");
        }
        for opener in ["<", "[", "</", "<thin", "[/think"] {
            let (mut filter, written) = (OutputFilter::default(), opener.repeat(1_000));
            filter.push(&written, &mut drop);
            assert_eq!(filter.held, opener);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_result_does_not_depend_on_where_the_stream_is_cut(
            written in "(<think>|</think>|\\[think\\]|<thinking>|</thi|<|```|`| |a|あ){0,16}",
        ) {
            prop_assert_eq!(shown(written.split_inclusive(|_| true)), shown([written.as_str()]));
        }
    }
}
