//! Ranking a few thousand short texts that are already in memory, such as learned memories.

use std::collections::HashMap;

use crate::lexicon;
use crate::terms::terms;

/// Texts prepared once, to be ranked against many queries.
#[derive(Debug, Default)]
pub struct InMemoryIndex {
    /// For each term, the texts that hold it.
    holders: HashMap<Box<str>, Vec<u32>>,
    /// For each text, what a match in it is worth: less in a long one.
    worth: Vec<f32>,
}

impl InMemoryIndex {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut holders: HashMap<Box<str>, Vec<u32>> = HashMap::new();
        let mut lengths = Vec::new();
        for (index, text) in (0..).zip(texts) {
            let terms = terms(text.as_ref());
            lengths.push(terms.len() as f32);
            for term in terms {
                let holders = holders.entry(term.text.into()).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        let mean = (lengths.iter().sum::<f32>() / lengths.len() as f32).max(1.0);
        let worth = lengths.iter().map(|length| 1.0 / (0.8 + 0.2 * length / mean)).collect();
        Self { holders, worth }
    }

    /// The relevance of each text, in the order given: 0 for none.
    pub fn scores(&self, query: &str) -> Vec<f32> {
        let mut scores = vec![0.0; self.worth.len()];
        let mut wanted = terms(query);
        wanted.sort_by(|a, b| a.text.cmp(&b.text));
        wanted.dedup_by(|a, b| a.text == b.text);
        for term in &wanted {
            let instances = lexicon::instances(&term.text).iter().map(|it| (it, 0.4));
            for (text, likeness) in [(&term.text, 1.0)].into_iter().chain(instances) {
                let Some(holders) = self.holders.get(text.as_str()) else { continue };
                let rarity = (1.0 + self.worth.len() as f32 / holders.len() as f32).ln();
                for &index in holders {
                    let index = index as usize;
                    scores[index] += term.weight * likeness * rarity * self.worth[index];
                }
            }
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACTS: [&str; 5] = [
        "Ren likes hiking",
        "Ren has a grey cat called Mochi",
        "Movie night is on Friday",
        "アオイは納豆が苦手",
        "我们周五去海边露营",
    ];

    #[test]
    fn the_text_that_bears_on_the_query_ranks_first() {
        for (query, best) in [
            ("where does Ren like to hike?", 0),
            ("does Ren have pets?", 1),
            ("when do we watch films", 2),
            ("納豆は好き？", 3),
            ("海边", 4),
        ] {
            let scores = InMemoryIndex::new(FACTS).scores(query);
            let others = scores.iter().enumerate().filter(|(index, _)| *index != best);
            assert!(others.into_iter().all(|(_, score)| *score < scores[best]), "{query}");
        }
    }

    #[test]
    fn unrelated_texts_score_zero() {
        assert_eq!(InMemoryIndex::new(FACTS).scores("is it a volcano?"), [0.0; 5]);
        assert_eq!(InMemoryIndex::new([""; 0]).scores("cat"), [0.0; 0]);
    }
}
