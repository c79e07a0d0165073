//! Ranking a few thousand short texts that are already in memory, such as learned memories.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use tabane_domain::text;

use crate::stems::Stems;
use crate::{lexicon, terms};

/// What ranking needs of one text. It is worked out at first use, and shared by all clones, so a
/// list that has changed pays only for its new texts.
#[derive(Clone, Debug, Default)]
pub struct TextTerms(Arc<OnceLock<Terms>>);

#[derive(Debug)]
struct Terms {
    /// Each term's hash, once.
    hashes: Box<[u64]>,
    /// The number of terms, with repeats.
    length: f32,
}

impl TextTerms {
    pub fn is_ready(&self) -> bool {
        self.0.get().is_some()
    }

    fn of(&self, text: &str) -> &Terms {
        self.0.get_or_init(|| {
            let folded = text::fold(text);
            let (terms, stems) = (terms::of_folded(&folded), Stems::of(&folded));
            let mut hashes: Vec<_> = terms.iter().map(|term| hash(&term.text)).collect();
            hashes.extend(terms.iter().flat_map(|term| stems.of_term(term)).map(|it| hash(&it)));
            let length = terms.len() as f32;
            hashes.sort_unstable();
            hashes.dedup();
            Terms { hashes: hashes.into(), length }
        })
    }
}

fn hash(term: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    term.hash(&mut hasher);
    hasher.finish()
}

/// The relevance of each text to `query`, in the order given: 0 for none.
pub fn rank_texts<'a>(
    texts: impl IntoIterator<Item = (&'a str, &'a TextTerms)>,
    query: &str,
) -> Vec<f32> {
    let texts: Vec<_> = texts.into_iter().map(|(text, terms)| terms.of(text)).collect();
    let wanted = weighted_terms(query);
    let count = texts.len() as f32;
    let mean = (texts.iter().map(|text| text.length).sum::<f32>() / count).max(1.0);
    let mut scores = vec![0.0; texts.len()];
    for ((_, weight), holders) in wanted.iter().zip(holders(&texts, &wanted)) {
        let rarity = (1.0 + count / holders.len() as f32).ln();
        for index in holders {
            // A match is worth less in a long text.
            scores[index] += weight * rarity / (0.8 + 0.2 * texts[index].length / mean);
        }
    }
    scores
}

/// The hashes of a query's terms, their instances and their stems, sorted, each with its weight.
fn weighted_terms(query: &str) -> Vec<(u64, f32)> {
    let folded = text::fold(query);
    let (mut asked, stems) = (terms::of_folded(&folded), Stems::of(&folded));
    asked.sort_by(|a, b| a.text.cmp(&b.text));
    asked.dedup_by(|a, b| a.text == b.text);
    let mut wanted = BTreeMap::new();
    for term in &asked {
        let instances = lexicon::instances(&term.text).iter().map(|it| (it, 0.4));
        let stems = stems.of_term(term);
        let forms = stems.iter().map(|it| (it, 0.5 / stems.len() as f32));
        for (text, likeness) in [(&term.text, 1.0)].into_iter().chain(instances).chain(forms) {
            *wanted.entry(hash(text)).or_default() += term.weight * likeness;
        }
    }
    wanted.into_iter().collect()
}

/// For each wanted term, the texts that hold it. Of two lists, the shorter is gone through.
fn holders(texts: &[&Terms], wanted: &[(u64, f32)]) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); wanted.len()];
    for (index, Terms { hashes, .. }) in texts.iter().enumerate() {
        if wanted.len() < hashes.len() {
            let held = (0..wanted.len()).filter(|&at| hashes.binary_search(&wanted[at].0).is_ok());
            held.for_each(|at| holders[at].push(index));
        } else {
            let place = |hash| wanted.binary_search_by_key(hash, |it| it.0).ok();
            hashes.iter().filter_map(place).for_each(|at| holders[at].push(index));
        }
    }
    holders
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACTS: [&str; 6] = [
        "Ren likes hiking",
        "Ren has a grey cat called Mochi",
        "Movie night is on Friday",
        "アオイは納豆が苦手",
        "我们周五去海边露营",
        "Оля купила палатку",
    ];

    fn scores(texts: &[&str], query: &str) -> Vec<f32> {
        let terms: Vec<_> = texts.iter().map(|_| TextTerms::default()).collect();
        rank_texts(texts.iter().copied().zip(&terms), query)
    }

    #[test]
    fn the_text_that_bears_on_the_query_ranks_first() {
        for (query, best) in [
            ("where does Ren like to hike?", 0),
            ("does Ren have pets?", 1),
            ("when do we watch films", 2),
            ("納豆は好き？", 3),
            ("海边", 4),
            ("где палатка?", 5),
        ] {
            let scores = scores(&FACTS, query);
            let others = scores.iter().enumerate().filter(|(index, _)| *index != best);
            assert!(others.into_iter().all(|(_, score)| *score < scores[best]), "{query}");
        }
    }

    #[test]
    fn unrelated_texts_score_zero() {
        assert_eq!(scores(&FACTS, "is it a volcano?"), [0.0; 6]);
        assert_eq!(scores(&[], "cat"), [0.0; 0]);
    }
}
