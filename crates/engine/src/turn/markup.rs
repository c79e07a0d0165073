//! Makes a reply's `@handle` and `:emoji:` real, except inside code.
//!
//! A model can be made to write any one character without end. So no opener looks far ahead, or
//! through all the people and emojis.

use std::cell::OnceCell;
use std::collections::HashMap;

use tabane_domain::{Account, Expression, UserId, markup, text};

/// No tag and no emoji's name is this long.
const MAX_TAG_BYTES: usize = 64;

pub(super) struct MarkupWriter<'a> {
    people: &'a [Account],
    emojis: &'a [Expression],
    names_by_initial: OnceCell<HashMap<char, Vec<(&'a str, UserId)>>>,
    emojis_by_lowercase_name: OnceCell<HashMap<String, Vec<&'a Expression>>>,
}

impl<'a> MarkupWriter<'a> {
    pub fn new(people: &'a [Account], emojis: &'a [Expression]) -> Self {
        let (names_by_initial, emojis_by_lowercase_name) = Default::default();
        Self { people, emojis, names_by_initial, emojis_by_lowercase_name }
    }

    pub fn write(&self, said: &str) -> String {
        let mut out = String::with_capacity(said.len());
        let mut rest = said;
        while let Some(start) = rest.bytes().position(|it| matches!(it, b'@' | b':' | b'`' | b'<'))
        {
            let (before, from) = rest.split_at(start);
            out.push_str(before);
            let joins = |c: char| c.is_ascii_alphanumeric() || c == '/';
            let (made, length) = match from.as_bytes()[0] {
                b'`' => (None, code_length(from)),
                b'<' => (None, tag_length(from)),
                b'@' if !out.ends_with(joins) => self.mention(&from[1..]).unwrap_or((None, 1)),
                b':' => self.emoji(&from[1..]).unwrap_or((None, 1)),
                _ => (None, 1),
            };
            out.push_str(made.as_deref().unwrap_or(&from[..length]));
            rest = &from[length..];
        }
        out + rest
    }

    /// The longest handle or name that follows an `@`.
    fn mention(&self, after: &str) -> Option<(Option<String>, usize)> {
        let opens_with = |name: &str| {
            after.get(..name.len()).is_some_and(|it| lowercase(it).eq(lowercase(name)))
                && text::is_whole_word(after, &(0..name.len()))
        };
        let names = self.names_by_initial.get_or_init(|| names_by_initial(self.people));
        let alike = names.get(&lowercase(after).next()?)?.iter();
        let (name, id) = alike.filter(|it| opens_with(it.0)).max_by_key(|it| it.0.len())?;
        Some((Some(markup::mention(*id)), name.len() + 1))
    }

    fn emoji(&self, after: &str) -> Option<(Option<String>, usize)> {
        let name = &after[..find_near(after, ':').filter(|&end| end > 0)?];
        let emojis = self.emojis_by_lowercase_name.get_or_init(|| {
            let mut all: HashMap<_, Vec<_>> = HashMap::new();
            for emoji in self.emojis {
                all.entry(emoji.name.to_ascii_lowercase()).or_default().push(emoji);
            }
            all
        });
        let alike = emojis.get(&name.to_ascii_lowercase())?;
        let emoji = alike.iter().find(|emoji| emoji.name == name).or(alike.first())?;
        Some((Some(markup::emoji(emoji)), name.len() + 2))
    }
}

/// What each person can be called. A name that two people share means neither.
fn names_by_initial(people: &[Account]) -> HashMap<char, Vec<(&str, UserId)>> {
    let is_own =
        |account: &&Account| people.iter().filter(|it| it.name == account.name).count() == 1;
    let names = people.iter().filter(is_own).map(|it| (it.name.as_str(), it.id));
    let handles = people.iter().map(|it| (it.handle.as_str(), it.id));
    let mut all: HashMap<_, Vec<_>> = HashMap::new();
    for (name, id) in names.chain(handles) {
        let is_crowd = ["everyone", "here"].iter().any(|crowd| lowercase(name).eq(crowd.chars()));
        if let Some(initial) = lowercase(name).next().filter(|_| !is_crowd) {
            all.entry(initial).or_default().push((name, id));
        }
    }
    all
}

/// By way of upper case, so that both forms of a Greek sigma compare alike.
fn lowercase(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

fn find_near(text: &str, closer: char) -> Option<usize> {
    text[..text.floor_char_boundary(MAX_TAG_BYTES)].find(closer)
}

/// Markup that the model wrote itself stays as it is, and is not made up a second time.
fn tag_length(from: &str) -> usize {
    markup::opens_a_tag(from).then(|| find_near(from, '>')).flatten().map_or(1, |end| end + 1)
}

/// The length of a code span or block. A block that is still open runs to the end.
fn code_length(from: &str) -> usize {
    let fence = &from[..from.len() - from.trim_start_matches('`').len()];
    let unclosed = if fence.len() >= 3 { from.len() } else { fence.len() };
    from[fence.len()..].find(fence).map_or(unclosed, |end| end + 2 * fence.len())
}
