//! All the keys of a book, compiled so that one pass over a text finds them.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use parking_lot::Mutex;
use regex::Regex;
use tabane_domain::{LoreEntry, as_pattern, text};
use unicode_normalization::UnicodeNormalization;

use super::Scan;
use super::clues::clues;
use super::pattern::Patterns;

/// Numbers a key together with the way in which it is matched.
pub(super) type KeyId = usize;

const USER_MACROS: [&str; 2] = ["{{user}}", "{user}"];
const BOT_MACROS: [&str; 4] = ["{{char}}", "{{bot}}", "{char}", "{bot}"];

#[derive(Debug, Default)]
pub(super) struct Keys {
    count: usize,
    any_case: Words,
    exact_case: Words,
    /// Keys that hold a name's macro, and so differ from turn to turn.
    named: Vec<Word>,
    patterns: HashMap<KeyId, Pattern>,
    clues: Words,
    /// The patterns that must be run on every text.
    always_run: Vec<KeyId>,
    compiler: Mutex<Patterns>,
}

#[derive(Debug)]
struct Word {
    id: KeyId,
    text: String,
    is_whole: bool,
}

#[derive(Debug, Default)]
struct Words {
    words: Vec<Word>,
    automaton: Option<AhoCorasick>,
}

#[derive(Debug)]
struct Pattern {
    source: String,
    flags: String,
    regex: OnceLock<Option<Regex>>,
}

#[derive(Default)]
pub(super) struct KeysBuilder<'a> {
    keys: Keys,
    known: HashMap<(&'a str, bool, bool), KeyId>,
}

impl<'a> KeysBuilder<'a> {
    pub(super) fn add(&mut self, key: &'a str, entry: &LoreEntry) -> KeyId {
        let (keys, is_whole) = (&mut self.keys, entry.matches_whole_words);
        let id = *self.known.entry((key, entry.is_case_sensitive, is_whole)).or_insert(keys.count);
        if id < keys.count {
            return id;
        }
        keys.count += 1;
        let folded = text::fold(key).trim().to_owned();
        let tight = text::one_line(&folded).replace("{ ", "{").replace(" }", "}");

        if let Some((source, flags)) = as_pattern(key) {
            keys.add_pattern(id, source, flags);
        } else if USER_MACROS.iter().chain(&BOT_MACROS).any(|name| tight.contains(name)) {
            keys.named.push(Word { id, text: tight, is_whole });
        } else if !folded.is_empty() && entry.is_case_sensitive {
            keys.exact_case.words.push(Word { id, text: fold_width(key.trim()), is_whole });
        } else if !folded.is_empty() {
            keys.any_case.words.push(Word { id, text: folded, is_whole });
        }
        id
    }

    pub(super) fn build(mut self) -> Keys {
        for list in [&mut self.keys.any_case, &mut self.keys.exact_case, &mut self.keys.clues] {
            if !list.words.is_empty() {
                list.automaton = AhoCorasick::new(list.words.iter().map(|word| &word.text)).ok();
            }
        }
        self.keys
    }
}

impl Keys {
    fn add_pattern(&mut self, id: KeyId, source: &str, flags: &str) {
        let clues = clues(source);
        if clues.is_empty() {
            self.always_run.push(id);
        }
        self.clues.words.extend(clues.into_iter().map(|text| Word { id, text, is_whole: false }));
        let (source, flags) = (source.to_owned(), flags.to_owned());
        self.patterns.insert(id, Pattern { source, flags, regex: OnceLock::new() });
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Calls `found` with each key that occurs in `text`, perhaps more than once. Of those that
    /// must be tried one by one, only the ones that `is_wanted` are.
    pub(super) fn search(
        &self,
        text: &str,
        scan: &Scan,
        is_wanted: impl Fn(KeyId) -> bool,
        mut found: impl FnMut(KeyId),
    ) {
        let folded = text::fold(text);
        self.any_case.search(&folded, &mut found);
        if self.exact_case.automaton.is_some() {
            self.exact_case.search(&fold_width(text), &mut found);
        }
        let mut candidates = BTreeSet::new();
        self.clues.search(&folded, &mut |id| {
            candidates.insert(id);
        });
        for &id in candidates.iter().chain(&self.always_run).filter(|&&id| is_wanted(id)) {
            let Pattern { source, flags, regex } = &self.patterns[&id];
            let regex = regex.get_or_init(|| self.compiler.lock().compile(source, flags).ok());
            if regex.as_ref().is_some_and(|regex| regex.is_match(text)) {
                found(id);
            }
        }
        for word in self.named.iter().filter(|word| is_wanted(word.id)) {
            let key = fill(&word.text, &USER_MACROS, scan.user_name);
            let key = fill(&key, &BOT_MACROS, scan.persona_name);
            let mut channels =
                folded.match_indices(&key).map(|(start, _)| start..start + key.len());
            if !key.is_empty()
                && channels.any(|at| !word.is_whole || text::is_whole_word(&folded, &at))
            {
                found(word.id);
            }
        }
    }
}

impl Words {
    fn search(&self, text: &str, found: &mut impl FnMut(KeyId)) {
        for hit in self.automaton.iter().flat_map(|all| all.find_overlapping_iter(text)) {
            let word = &self.words[hit.pattern()];
            if !word.is_whole || text::is_whole_word(text, &hit.range()) {
                found(word.id);
            }
        }
    }
}

fn fold_width(text: &str) -> String {
    text.nfkc().filter(|&c| !text::is_invisible(c)).collect()
}

fn fill(key: &str, macros: &[&str], name: &str) -> String {
    let name = text::fold(name);
    macros.iter().fold(key.to_owned(), |key, each| key.replace(each, &name))
}
