//! Where Discord's markup opens and closes in a text, and where the text must not be cut.

use std::ops::Range;

use super::FENCE;

const MAX_LANGUAGE_BYTES: usize = 20;
/// Inline code up to this long is kept in one piece, since it is there to be copied.
const WHOLE_CODE_BYTES: usize = 200;

/// Marked text, which a message that ends inside it must close, and the next one open again.
#[derive(Debug)]
pub(super) struct Span<'a> {
    /// With its marks.
    pub range: Range<usize>,
    pub opening: &'a str,
    pub closing: &'a str,
}

pub(super) struct Spans<'a> {
    text: &'a str,
    /// By their start.
    pub all: Vec<Span<'a>>,
    /// For each byte, whether a cut before it would break something.
    pub is_joined: Vec<bool>,
    /// Where `>>> ` has made a quotation of all the rest.
    pub quoted_from: Option<usize>,
    /// The marks of emphasis that wait for their closing, each with its place.
    open: Vec<(&'a str, usize)>,
}

impl<'a> Spans<'a> {
    /// One pass: each search stops where the next of its kind would begin.
    pub fn of(text: &'a str) -> Self {
        let is_joined = vec![false; text.len() + 1];
        let mut spans =
            Self { text, all: Vec::new(), is_joined, quoted_from: None, open: Vec::new() };
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            let length = match c {
                '`' => spans.code(at),
                '*' | '_' | '~' | '|' => spans.emphasis(at, c),
                '>' if rest.starts_with(">>> ") && (at == 0 || text[..at].ends_with('\n')) => {
                    spans.quoted_from.get_or_insert(at);
                    spans.join(at..at + 4)
                }
                _ => spans.join(at..at + unbreakable(rest, c).unwrap_or(c.len_utf8())),
            };
            at += length;
        }
        spans.all.sort_by_key(|span| span.range.start);
        spans
    }

    /// Gives the range's length.
    fn join(&mut self, range: Range<usize>) -> usize {
        self.is_joined[range.start + 1..range.end].fill(true);
        range.len()
    }

    /// Keeps each mark with the nearest character inside it, so that no message has marks around
    /// nothing. `inside` lies between them.
    fn add(&mut self, span: Span<'a>, inside: Range<usize>) {
        let words = &self.text[inside.clone()];
        let first = inside.end - words.trim_start().len();
        let last = inside.start + words.trim_end().len() - 1;
        self.join(span.range.start..(first + 1).min(span.range.end));
        self.join(last..span.range.end);
        self.all.push(span);
    }

    fn code(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        if let Some(inside) = rest.strip_prefix(FENCE) {
            let is_language = |c: char| c.is_ascii_alphanumeric() || "+#-_.".contains(c);
            let language =
                inside.find(|c| !is_language(c)).filter(|&end| end <= MAX_LANGUAGE_BYTES);
            let language = language.filter(|&end| inside[end..].starts_with('\n')).unwrap_or(0);
            let closing = inside.find(FENCE);
            let inside = at + FENCE.len() + language
                ..closing.map_or(self.text.len(), |it| at + FENCE.len() + it);
            let range = at..inside.end + closing.map_or(0, |_| FENCE.len());
            let length = range.len();
            self.add(
                Span { range, opening: &rest[..FENCE.len() + language], closing: FENCE },
                inside,
            );
            return length;
        }
        let mark = &rest[..if rest.starts_with("``") { 2 } else { 1 }];
        let inside = &rest[mark.len()..];
        let end = inside
            .match_indices(['`', '\n'])
            .find(|&(end, it)| it == "\n" || inside[end..].starts_with(mark));
        let Some((end, "`")) = end else { return self.join(at..at + mark.len()) };
        let range = at..at + end + 2 * mark.len();
        if end > WHOLE_CODE_BYTES {
            let inside = at + mark.len()..at + mark.len() + end;
            self.add(Span { range: range.clone(), opening: mark, closing: mark }, inside);
            return range.len();
        }
        self.join(range)
    }

    fn emphasis(&mut self, at: usize, c: char) -> usize {
        let (before, rest) = self.text.split_at(at);
        let run = &rest[..rest.len() - rest.trim_start_matches(c).len()];
        let (previous, next) = (before.chars().next_back(), rest[run.len()..].chars().next());
        let is_word =
            |it: Option<char>| c == '_' && run.len() == 1 && it.is_some_and(char::is_alphanumeric);
        // A single mark must touch its text, or it is a bullet or a sum.
        let touches = |it: Option<char>| it.is_some_and(|it| run.len() == 2 || !it.is_whitespace());
        let (may_open, may_close) =
            (touches(next) && !is_word(previous), touches(previous) && !is_word(next));
        let marks = match (run.len(), c) {
            (2, _) | (1, '*' | '_') => vec![run],
            (3, '*' | '_') if self.open.last().is_some_and(|(it, _)| *it == &run[..1]) => {
                vec![&run[..1], &run[1..]]
            }
            (3, '*' | '_') => vec![&run[..2], &run[2..]],
            _ => Vec::new(),
        };
        let mut mark_at = at;
        for mark in marks {
            match self.open.iter().position(|(it, _)| *it == mark) {
                Some(place) if may_close => {
                    let (_, start) = self.open.remove(place);
                    let span =
                        Span { range: start..mark_at + mark.len(), opening: mark, closing: mark };
                    self.add(span, start + mark.len()..mark_at);
                }
                earlier if may_open => {
                    earlier.map(|place| self.open.remove(place));
                    self.open.push((mark, mark_at));
                }
                _ => {}
            }
            mark_at += mark.len();
        }
        self.join(at..at + run.len())
    }
}

/// The length of the link, address, tag or escape with which `text` begins.
fn unbreakable(text: &str, first: char) -> Option<usize> {
    let up_to = |from: usize, closer: char, stops: &[char]| {
        let (end, found) =
            text[from..].match_indices(|c| c == closer || stops.contains(&c)).next()?;
        found.starts_with(closer).then_some(from + end + 1)
    };
    match first {
        '\\' => text[1..].chars().next().filter(char::is_ascii_punctuation).map(|_| 2),
        '<' => up_to(1, '>', &['<', '\n', ' ']),
        '[' => {
            let target = up_to(1, ']', &['[', '\n']).filter(|&end| text[end..].starts_with('('))?;
            let end = up_to(target, ')', &['[', '\n'])?;
            // An address may itself end in a parenthesis.
            Some(end + usize::from(text[end..].starts_with(')')))
        }
        'h' if text.starts_with("https://") || text.starts_with("http://") => {
            let address =
                text.split(|c: char| c.is_whitespace() || "<`、。「」（）".contains(c)).next()?;
            Some(address.trim_end_matches(['*', '_', '~', '|', '.', ',', '!', '?']).len())
        }
        _ => None,
    }
}
