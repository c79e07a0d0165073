//! What to look for, given what someone said.

use std::ops::Range;

use jiff::ZonedDateTime;
use tabane_domain::{UserId, text};

use crate::intent::Intent;
use crate::period::Period;
use crate::stems::Stems;
use crate::terms::{FAINT, Term};
use crate::{Lookup, lexicon, terms};

/// The most terms that are looked up. Of a longer message, the most telling are.
pub(crate) const MAX_TERMS: usize = 24;
const MAX_CHARS: usize = 2_000;
const CONTEXT_TERMS: usize = 12;
/// A yes-or-no question of fewer words is a greeting: "you there?"
const QUESTION_WORDS: usize = 3;
const CHATTER_WEIGHT: f32 = 0.7;
const FRAMING_WEIGHT: f32 = 0.3;
/// Most hiragana in a question are endings, which any message may share with it.
const HIRAGANA_WEIGHT: f32 = 0.5;

/// A message that may call for older ones.
#[derive(Clone, Copy, Debug)]
pub struct QueryInput<'a> {
    pub text: &'a str,
    /// What was said just before it, newest first, for "and when was that?".
    pub context: &'a [&'a str],
    /// Whether the first of those is the asker's own, which a bare mention then stands for.
    pub continues: bool,
    /// Who "my" is.
    pub asker: Option<UserId>,
    /// The names and mentions by which the persona is addressed, which are not the subject.
    pub addressee: &'a [&'a str],
    /// In the server's zone. Only its date matters.
    pub now: &'a ZonedDateTime,
    /// A search made on purpose, which is never taken for small talk.
    pub is_deliberate: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct QueryTerm {
    pub text: String,
    pub weight: f32,
    pub span: Range<usize>,
    /// Whether it names a subject, rather than being chatter or grammar.
    pub is_content_word: bool,
    /// As it was typed. Its `text` does not tell the two kana apart.
    pub is_hiragana: bool,
    pub instances: &'static [String],
    /// Its stems, unless it is English.
    pub stems: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) terms: Vec<QueryTerm>,
    pub(crate) intent: Intent,
    pub(crate) period: Option<Period>,
    /// Set if they speak of themselves, or ask for advice.
    pub(crate) asker: Option<UserId>,
    /// The folded text, in which the terms' spans lie, and any that it follows up.
    pub(crate) meaning: String,
    pub(crate) is_deliberate: bool,
}

impl Query {
    /// `None` for greetings and small talk, which call for nothing.
    pub fn read(asking: QueryInput<'_>) -> Option<Self> {
        let folded = subject(asking.text, asking.addressee);
        let mut intent = Intent::of(&folded);
        if asking.is_deliberate {
            (intent.is_question, intent.wants_facts, intent.is_pointed) = (true, true, true);
        }
        let period = Period::named_in(&folded, asking.now);
        let mut terms = wanted(&folded, period.as_ref());
        let (solid, chatter) = count_words(&terms);
        let mut meaning = folded.clone();

        let is_bare_call = terms::pieces(&folded).next().is_none()
            && folded != subject(asking.text, &[])
            && folded.chars().all(|c| c.is_whitespace() || "?,、^".contains(c));
        let is_follow_up = intent.wants_facts
            && (terms.is_empty() || intent.refers_back && solid <= 2)
            || intent.is_question && intent.refers_back && (1..=2).contains(&solid);
        if is_bare_call
            && asking.continues
            && let Some((text, context)) = asking.context.split_first()
        {
            return Self::read(QueryInput { text, context, continues: false, ..asking });
        }
        let mut has_context = false;
        if is_follow_up && let Some((earlier, borrowed)) = terms_from_context(asking) {
            let share = [1.0, 0.7, 0.35][solid.min(2)];
            let fresh: Vec<_> =
                borrowed.filter(|it| terms.iter().all(|own| own.text != it.text)).collect();
            // Borrowed terms' spans lie in another text, so they are moved past any of this one's.
            let after = |span: Range<usize>| span.start + usize::MAX / 2..span.end + usize::MAX / 2;
            terms.extend(fresh.into_iter().map(|it| QueryTerm {
                weight: it.weight * share,
                span: after(it.span.clone()),
                ..it
            }));
            meaning = if solid < 2 { format!("{meaning} {earlier}") } else { meaning };
            has_context = true;
        }
        terms.truncate(MAX_TERMS);

        let is_mostly_chatter = solid == 1 && (chatter >= 2 || intent.is_polite);
        let has_subject = solid > 0 && (intent.wants_facts || !is_mostly_chatter);
        let is_pointed = intent.is_pointed && (!terms.is_empty() || period.is_some());
        let asker = asking.asker.filter(|_| intent.is_about_self || intent.wants_advice);
        let is_about_asker = asker.is_some()
            && (intent.wants_advice || intent.is_pointed && folded.contains("about me"));
        (has_subject || is_pointed || has_context || is_about_asker).then_some(Self {
            terms,
            intent,
            period,
            asker,
            meaning,
            is_deliberate: asking.is_deliberate,
        })
    }

    /// Whether a text that gives no query is still a real question. One made of everyday words, such
    /// as "how do I get in?", has nothing to look up, but can be answered from what is shown whole.
    pub fn is_asked_in(text: &str, addressee: &[&str]) -> bool {
        let folded = subject(text, addressee);
        let intent = Intent::of(&folded);
        let length = terms::pieces(&folded).count()
            + folded.chars().filter(|&c| text::is_unspaced(c)).count() / 3;
        intent.is_question && !intent.is_polite && (intent.wants_facts || length >= QUESTION_WORDS)
    }

    /// The text whose vector stands for the query.
    pub fn meaning(&self) -> &str {
        self.meaning.trim()
    }

    /// Whether two of its words follow one another, but for a stop word between them.
    pub(crate) fn is_phrase(&self, first: usize, second: usize) -> bool {
        let (first, second) = (&self.terms[first].span, &self.terms[second].span);
        (first.end + 1..first.end + 8).contains(&second.start)
    }
}

impl Lookup {
    /// The lookup that every message fits.
    pub fn any() -> Self {
        Self::new(Vec::new(), Vec::new())
    }

    /// The lookup for texts that hold all of a needle's terms. `None` if it has none.
    pub fn holding(needle: &str) -> Option<Self> {
        let terms = terms::essential(needle).into_iter().take(MAX_TERMS);
        let all_of: Vec<_> = terms.map(|term| vec![term.text]).collect();
        (!all_of.is_empty()).then(|| Self::new(all_of, Vec::new()))
    }
}

/// The folded text without the persona's name. Of a long one, the end, where people ask.
fn subject(said: &str, addressee: &[&str]) -> String {
    let start = said.char_indices().rev().nth(MAX_CHARS).map_or(0, |(at, _)| at);
    let mut folded = text::fold(&said[start..]);
    for name in addressee.iter().map(|name| text::fold(name)) {
        if let Some(at) = text::find_name(&folded, &name) {
            folded.replace_range(at..at + name.len(), " ");
        }
    }
    folded
}

/// The latest of the earlier messages that has a subject, with its most telling terms.
fn terms_from_context(asking: QueryInput<'_>) -> Option<(String, impl Iterator<Item = QueryTerm>)> {
    let mut earlier = asking.context.iter().map(|said| {
        let folded = subject(said, asking.addressee);
        let terms: Vec<_> =
            wanted(&folded, None).into_iter().filter(|it| it.is_content_word).collect();
        (folded, terms)
    });
    let (folded, mut terms) = earlier.find(|(_, terms)| !terms.is_empty())?;
    // That is often the persona's answer, and the question before it says what it is about.
    if let Some((_, before)) = earlier.next() {
        let (shared, own): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|it| before.iter().any(|other| other.text == it.text));
        let others = before
            .into_iter()
            .filter(|it| shared.iter().chain(&own).all(|held| held.text != it.text));
        let others: Vec<_> = others.map(|it| QueryTerm { weight: it.weight * 0.5, ..it }).collect();
        terms = [shared, own].concat();
        terms.truncate(CONTEXT_TERMS - others.len().min(CONTEXT_TERMS / 2));
        terms.extend(others);
    }
    Some((folded, terms.into_iter().take(CONTEXT_TERMS)))
}

/// Each term once, the most telling first.
fn wanted(folded: &str, period: Option<&Period>) -> Vec<QueryTerm> {
    let overlaps = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let (chatter, framing) = match folded.is_ascii() {
        true => Default::default(),
        false => (unspaced_chatter(folded), lexicon::UNSPACED_FRAMING.spans(folded)),
    };
    let question = folded
        .rfind('?')
        .map_or(0..0, |end| folded[..end].rfind(['.', '!', '\n', '。']).unwrap_or(0)..end);
    let stems = Stems::of(folded);
    let describe = |term: Term| {
        let is_chatter = if term.is_unspaced() {
            chatter.iter().any(|span| overlaps(span, &term.span))
        } else {
            term.text.len() == 1 && !term.text.starts_with(char::is_numeric)
                || lexicon::is_chatter(&term.text)
        };
        let is_hiragana = folded[term.span.clone()].chars().all(terms::is_hiragana);
        let is_date = period.is_some_and(|period| overlaps(&period.span, &term.span));
        let is_framing = lexicon::is_framing(&term.text)
            || framing.iter().any(|span| overlaps(span, &term.span));
        let share = if is_framing {
            FRAMING_WEIGHT
        } else if is_date || is_chatter && !term.is_unspaced() {
            CHATTER_WEIGHT
        } else if is_hiragana {
            HIRAGANA_WEIGHT
        } else {
            1.0
        };
        QueryTerm {
            weight: term.weight * share,
            is_content_word: !is_chatter && !is_date && !is_framing && term.weight > FAINT,
            is_hiragana: folded[term.span.clone()].chars().all(terms::is_hiragana),
            instances: lexicon::instances(&term.text),
            stems: stems.of_term(&term),
            text: term.text,
            span: term.span,
        }
    };
    let mut all: Vec<_> = terms::of_folded(folded).into_iter().map(describe).collect();
    let informativeness = |it: &QueryTerm| {
        let length = it.text.chars().count().min(8) as f32 / 16.0;
        it.weight
            * (1.0
                + length
                + f32::from(it.is_content_word)
                + f32::from(question.contains(&it.span.start)))
    };
    all.sort_by(|a, b| informativeness(b).total_cmp(&informativeness(a)));
    let mut seen = std::collections::HashSet::new();
    all.retain(|it| seen.insert(it.text.clone()));
    all
}

/// Where Japanese chatter is, with any drawn-out ending: すごーい, 暑いなー.
fn unspaced_chatter(folded: &str) -> Vec<Range<usize>> {
    let mut spans = lexicon::UNSPACED_CHATTER.spans(folded);
    for span in &mut spans {
        let rest = &folded[span.end..];
        let ending = rest.split(|c| !terms::is_hiragana(c) && c != 'ー').next().unwrap_or_default();
        if ending.contains('ー') && ending.chars().count() <= 4 {
            span.end += ending.len();
        }
    }
    spans
}

/// How many are content words, and how many are not. Terms that overlap or touch are one word.
fn count_words(terms: &[QueryTerm]) -> (usize, usize) {
    let count = |is_content_word: bool| {
        let kind = || {
            terms
                .iter()
                .filter(move |it| it.is_content_word == is_content_word && it.weight > FAINT)
        };
        let starts_a_word = |it: &&QueryTerm| {
            !kind().any(|other| other.span.start < it.span.start && other.span.end >= it.span.start)
        };
        let mut starts: Vec<_> = kind().filter(starts_a_word).map(|it| it.span.start).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.len()
    };
    (count(true), count(false))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, context: &[&str]) -> Option<Vec<String>> {
        let now = "2026-03-11T12:00Z[UTC]".parse().unwrap();
        let (asker, addressee) = (Some(UserId(7)), &["Hina", "ひな", "<@1>"]);
        let query = Query::read(QueryInput {
            text,
            context,
            continues: true,
            asker,
            addressee,
            now: &now,
            is_deliberate: false,
        });
        query.map(|query| query.terms.into_iter().map(|term| term.text).collect())
    }

    #[test]
    fn small_talk_calls_for_nothing() {
        for said in [
            "hi Hina!",
            "<@1> heyyy how's it going?",
            "good morning, sunshine",
            "hahaha that's so funny",
            "what's up?",
            "how was your weekend?",
            "thanks a lot 🙏",
            "ひな、おはようございます！",
            "今日は暑いですね",
            "お疲れ様でした",
            "元気？",
            "ありがとねー",
            "",
        ] {
            assert_eq!(read(said, &["the picnic moved"]), None, "{said}");
        }
    }

    #[test]
    fn questions_and_remarks_with_a_subject_are_searched() {
        for (said, term) in [
            ("hi Hina, how are you? when is the picnic?", "picnic"),
            ("where do I work?", "work"),
            ("when is the test", "test"),
            ("Mochi threw up", "mochi"),
            ("海边", "海边"),
            ("ひな、おはよう。花見っていつだっけ", "花見"),
        ] {
            let terms = read(said, &[]).unwrap_or_default();
            assert!(terms.iter().any(|it| it == term), "{said}: {terms:?}");
            assert!(!terms.iter().any(|it| it == "hina" || it == "ひな"), "{said}");
        }
    }

    #[test]
    fn advice_is_told_from_a_question_about_past_advice() {
        let wants_advice = |said| Intent::of(&text::fold(said)).wants_advice;
        for said in [
            "where shall we eat?",
            "recommend me a film",
            "any ideas",
            "おすすめある？",
            "何食べようかな",
        ] {
            assert!(wants_advice(said) && read(said, &[]).is_some(), "{said}");
        }
        for said in [
            "what did Ren recommend?",
            "I'd recommend it",
            "having a good day?",
            "おすすめ何だっけ",
            "そうか",
        ] {
            assert!(!wants_advice(said), "{said}");
        }
    }

    #[test]
    fn only_a_follow_up_borrows_the_subject_before_it() {
        let context = ["lol", "Ren broke his wrist"];
        let borrows = |said| read(said, &context).unwrap().iter().any(|it| it == "wrist");
        for said in ["and when was that?", "why?", "is he still in hospital?", "それっていつ？"]
        {
            assert!(borrows(said), "{said}");
        }
        assert!(!borrows("when is the picnic?"));
        assert_eq!(read("<@1> ?", &["when is the picnic"]), Some(vec!["picnic".to_owned()]));
    }
}
