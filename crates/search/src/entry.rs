//! What the index keeps of a message or a passage, which is all that ranking needs.

use std::fmt;

use tabane_domain::{ChannelId, Message, MessageId, Passage, UserId, text};

use crate::stems::Stems;
use crate::terms::Term;
use crate::{terms, traits};

/// The most terms stored for one text. Nothing that Discord allows in one message comes near this.
const MAX_TERMS: usize = 20_000;

/// A message without its words. The index gives one for each match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IndexHeader {
    pub id: MessageId,
    pub channel: ChannelId,
    pub author: UserId,
    pub reply_to: Option<MessageId>,
    /// What it costs in the prompt.
    pub tokens: u32,
    pub(crate) traits: u16,
    /// A checksum of its terms, the same for messages that say the same.
    pub(crate) terms_checksum: u32,
    /// The ways to name its author, parted by `/`; each is terms that must all occur, parted by `+`.
    pub(crate) names: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub header: IndexHeader,
    /// Its terms in order, each followed by any stems that it has, parted by spaces.
    pub terms: String,
}

impl Entry {
    /// `count_tokens` prices a line of the prompt.
    pub fn of(message: &Message, count_tokens: impl Fn(&str) -> usize) -> Self {
        let said = message.said();
        let folded = text::fold(&said);
        let terms = terms::of_folded(&folded);
        let mut names: Vec<_> = [&message.author.name, &message.author.handle]
            .into_iter()
            .filter_map(|it| name(it))
            .collect();
        names.dedup();
        let stored = with_stems(&folded, &terms);
        let header = IndexHeader {
            id: message.id,
            channel: message.channel,
            author: message.author.id,
            reply_to: message.reply_to,
            tokens: count_tokens(&format!("{}: {said}\n", message.author.name)) as u32,
            traits: traits::of(&said, &folded, &terms),
            terms_checksum: crc32fast::hash(stored.as_bytes()) >> 6,
            names: names.join("/"),
        };
        Self { header, terms: stored }
    }

    /// Beside [`index_terms`], those by which a message is found: its author's, and its kind's.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        let firsts = self.header.names.split('/').filter_map(|name| name.split('+').next());
        let sample = crc32fast::hash(&self.header.id.0.to_le_bytes())
            .is_multiple_of(32)
            .then(|| SAMPLE.to_owned());
        let correction = self.header.has(traits::CORRECTS).then(|| CORRECTION.to_owned());
        let personal = PERSONAL.into_iter().filter(|&sign| self.header.has(sign));
        firsts
            .filter(|it| !it.is_empty())
            .map(by)
            .chain([by(&account(self.header.author))])
            .chain(personal.map(|sign| personal_label(sign, self.header.author)))
            .chain(correction)
            .chain(sample)
    }
}

/// The label of one message in 32, by which a search tells how far back the last few hundred go.
pub(crate) const SAMPLE: &str = "is:sample";
/// The label of a message that may take something back.
pub(crate) const CORRECTION: &str = "is:correction";

/// The kinds of thing that people say of themselves.
pub(crate) const PERSONAL: [u16; 3] = [traits::NEED, traits::LIMIT, traits::TASTE];

/// The label of one person's messages of one of those kinds.
pub(crate) fn personal_label(sign: u16, author: UserId) -> String {
    format!("is:{sign}:{author}")
}

pub(crate) fn by(name: &str) -> String {
    format!("by:{name}")
}

/// The term that a mention of this account becomes.
pub(crate) fn account(user: UserId) -> String {
    format!("@{user}")
}

/// All but the id, without `;` or `|`.
impl fmt::Display for IndexHeader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { channel, author, tokens, traits, terms_checksum, names, .. } = self;
        write!(
            out,
            "{channel} {author} {} {tokens} {traits} {terms_checksum} {names}",
            self.reply_to.unwrap_or_default()
        )
    }
}

impl IndexHeader {
    /// Reads an id, a space, and what [`fmt::Display`] wrote.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(8, ' ');
        let mut number = || fields.next()?.parse::<i64>().ok();
        Some(Self {
            id: MessageId(number()?),
            channel: ChannelId(number()?),
            author: UserId(number()?),
            reply_to: Some(MessageId(number()?)).filter(|id| id.0 != 0),
            tokens: number()?.try_into().ok()?,
            traits: number()?.try_into().ok()?,
            terms_checksum: number()?.try_into().ok()?,
            names: fields.next()?.to_owned(),
        })
    }

    pub(crate) fn has(&self, sign: u16) -> bool {
        self.traits & sign != 0
    }
}

/// A passage's terms, with those of its headings and of its document's name.
pub fn passage_terms(document: &str, passage: &Passage) -> String {
    let is_extension = |end: &str| end.len() <= 4 && end.bytes().all(|it| it.is_ascii_alphabetic());
    let title =
        document.rsplit_once('.').filter(|it| is_extension(it.1)).map_or(document, |it| it.0);
    let heading = passage.heading.as_deref().filter(|it| *it != title).unwrap_or_default();
    let folded = text::fold(&[title, heading, &passage.text].join("\n"));
    with_stems(&folded, &terms::of_folded(&folded))
}

/// Each of a text's stored terms once, with the skeletons by which slips are found.
pub fn index_terms(stored: &str) -> Vec<String> {
    let mut terms: Vec<&str> = stored.split_whitespace().collect();
    terms.sort_unstable();
    terms.dedup();
    let skeletons = terms.iter().filter_map(|term| terms::skeleton(term));
    skeletons.chain(terms.iter().map(|&term| term.to_owned())).collect()
}

fn with_stems(folded: &str, terms: &[Term]) -> String {
    let stems = Stems::of(folded);
    let all = terms.iter().flat_map(|it| [it.text.clone()].into_iter().chain(stems.of_term(it)));
    all.take(MAX_TERMS).collect::<Vec<_>>().join(" ")
}

/// The terms by which a person is called: the first word of their name, or a surname of two kanji.
fn name(shown: &str) -> Option<String> {
    let folded = text::fold(shown);
    let mut words = terms::pieces(&folded).map(|(_, word)| {
        let stripped = word.trim_end_matches(|c: char| c.is_ascii_digit());
        terms::of_folded(if stripped.len() < 3 { word } else { stripped })
    });
    let mut terms = words.find(|terms| !terms.is_empty())?;
    let is_pair = |term: &Term| term.text.chars().count() > 1;
    let is_kanji = terms.iter().any(|term| term.is_unspaced() && !is_pair(term));
    if terms.iter().any(is_pair) {
        terms.retain(is_pair);
    }
    terms.truncate(if is_kanji { 1 } else { 3 });
    Some(terms.into_iter().map(|term| term.text).collect::<Vec<_>>().join("+"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabane_domain::Account;

    #[test]
    fn a_head_is_read_back_whatever_its_author_is_called() {
        for (shown, names) in [
            ("Ren | on holiday;", "ren"),
            ("✦ ✦", ""),
            ("山田太郎", "山田"),
            ("アオイ", "あお+おい"),
            ("the mika99", "mika"),
        ] {
            let author = Account { id: UserId(5), name: shown.into(), handle: String::new() };
            let message =
                Message { id: MessageId(9), author, text: "hi?".into(), ..Message::default() };
            let header = Entry::of(&message, str::len).header;
            assert_eq!(header.names, names);
            assert_eq!(IndexHeader::parse(&format!("9 {header}")), Some(header));
        }
    }
}
