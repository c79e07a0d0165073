//! The little of Discord's Markdown that answers use, as styled spans.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::screen::Style;

pub fn spans(text: &str, base: Style) -> Vec<(Style, String)> {
    let mut spans = Spans::default();
    let mut is_fenced = false;
    let mut separator = "";
    for line in text.trim_end().lines() {
        if line.starts_with("```") && line.matches("```").count() == 1 {
            is_fenced = !is_fenced;
            continue;
        }
        spans.push(base, std::mem::replace(&mut separator, "\n"));
        let heading = ["# ", "## ", "### "].iter().find_map(|mark| line.strip_prefix(mark));
        match (heading, line.strip_prefix("-# ")) {
            _ if is_fenced => spans.push(base, line),
            (Some(heading), _) => spans.inline(heading, Style::Strong),
            (_, Some(aside)) => spans.inline(aside, Style::Faint),
            _ => spans.inline(line, base),
        }
    }
    spans.0
}

#[derive(Default)]
struct Spans(Vec<(Style, String)>);

impl Spans {
    fn push(&mut self, style: Style, text: &str) {
        match self.0.last_mut() {
            Some((last, span)) if *last == style => span.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push((style, text.to_owned())),
        }
    }

    fn inline(&mut self, mut line: &str, style: Style) {
        while let Some(first) = line.chars().next() {
            let after = &line[first.len_utf8()..];
            line = if first == '\\' && after.starts_with(|c| "\\*_~`|>#-[]()<@".contains(c)) {
                self.push(style, &after[..1]);
                &after[1..]
            } else if let Some((code, rest)) = between(line, "`", "`") {
                self.push(Style::Code, code);
                rest
            } else if let Some((strong, rest)) = between(line, "**", "**") {
                self.inline(strong, Style::Strong);
                rest
            } else if let Some((time, rest)) = local_time(line) {
                self.push(style, &time);
                rest
            } else {
                self.push(style, &line[..first.len_utf8()]);
                after
            };
        }
    }
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    text.strip_prefix(open)?.split_once(close).filter(|(inside, _)| !inside.is_empty())
}

/// Discord shows `<t:1700000000:R>` in the reader's own time.
fn local_time(text: &str) -> Option<(String, &str)> {
    let (inside, rest) = between(text, "<t:", ">")?;
    let time = Timestamp::from_second(inside.split(':').next()?.parse().ok()?).ok()?;
    Some((time.to_zoned_datetime(TimeZone::system()).strftime("%F %R").to_string(), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_become_styles_and_code_stays_as_written() {
        let text = "## Facts\n**1** a\\_b C:\\new `**x**` 2 * 3\n```py\n# a **b**\n```\n-# aside";
        let expected = [
            (Style::Strong, "Facts"),
            (Style::Plain, "\n"),
            (Style::Strong, "1"),
            (Style::Plain, " a_b C:\\new "),
            (Style::Code, "**x**"),
            (Style::Plain, " 2 * 3\n# a **b**\n"),
            (Style::Faint, "aside"),
        ];
        assert_eq!(spans(text, Style::Plain), expected.map(|(style, text)| (style, text.into())));
    }
}
