//! The word lists under `words/` and our own patterns, in the form in which they are looked up.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use frostem::{Algorithm, Stemmer};
use regex::Regex;

const STOP_LIST: &str = include_str!("words/stop.txt");
const FORMS_LIST: &str = include_str!("words/forms.txt");
const CHATTER_LIST: &str = include_str!("words/chatter.txt");
const REACTIONS_LIST: &str = include_str!("words/reactions.txt");
const GRAMMAR_JA_LIST: &str = include_str!("words/grammar-ja.txt");
const CHATTER_JA_LIST: &str = include_str!("words/chatter-ja.txt");
const REACTIONS_JA_LIST: &str = include_str!("words/reactions-ja.txt");
const PARTICLES_KO_LIST: &str = include_str!("words/particles-ko.txt");

/// Signs that a message is about its author: whole English words, and parts of Japanese.
pub const SELF_WORDS: &[&str] = &["i", "im", "ive", "my", "we", "our", "me"];
pub const SELF_MARKS: &[&str] = &["私", "僕", "俺", "うちの"];
/// Signs that a message says when.
pub const TIME_WORDS: &[&str] = &[
    "last", "next", "ago", "since", "recently", "tomorrow", "tonight", "weekend", "week", "weeks",
    "month", "months", "year", "years",
];
pub const TIME_MARKS: &[&str] = &["日", "月", "週", "年", "時"];
/// The pattern of a message that may take something back.
pub const CORRECTION: &str = "§(?:actually|instead|now|no longer|anymore|nvm|never ?mind|scratch that|correction|update\
    |change[ds]?|moved|cancell?ed|postponed|rescheduled|delayed|turns out|i meant|wrong)§\
    |変更|変わ|やっぱ|中止|延期|訂正|間違|じゃなくて|やめ";
/// The pattern of a question, which in chat often lacks its mark.
pub const QUESTION: &str = "[?]|(?:[すた]か|っけ)[。 ]*$\
    |^(?:(?:what|when|where|who|how)(?:'?s| is| are| was| do| does| did)|which|anyone\
    |(?:do|did|are|have|can) (?:you|u|we))§";
/// The patterns of a liking or a habit, of a need of health or diet, and of what someone cannot or will not have.
pub const TASTE: &str = "§(?:(?:i|we)(?: [a-z]+ly| do| also| just)? like|love|prefer|enjoy|adore|favou?rite|fave?\
    |fan of|(?:'?m|im|am)(?: [a-z]+)? into|always|usually|every (?:day|morning|night|week))§\
    |好き|好み|好物|気に入|はまっ|ハマっ|趣味|得意|派(?:です|だ|な|$)|いつも|普段|毎[日朝晩週]";
pub const NEED: &str = "§(?:allerg[a-z]+|intoleran[a-z]+|vegan|vegetarian|halal|kosher|diabetic|sober)§\
    |アレルギ|ベジタリアン|[ビィ]ーガン|持病";
pub const LIMIT: &str = "§(?:hate|dislike|avoid|afraid|scared|terrified|fear|[a-z]*phobi[ac]|never|not (?:a fan|into|good at)\
    |can'?t|cannot|don'?t|do not|won'?t|will not)§\
    |苦手|嫌|きらい|無理|だめ|ダメ|下手|怖|恐怖|弱[いく]|控え\
    |(?:でき|出来|られ|食べれ?|飲[めま]|乗れ)(?:な[いく]|ません)";
/// Turns of phrase that have those words and say nothing of the kind.
pub const IDIOM: &str = "§(?:(?:can'?t|cannot|don'?t|do not)(?: even| really)? \
    (?:wait|believe|imagine|know|think|remember|see|get it|mind|worry|forget)\
    |(?:'d|would) (?:love|like)|(?:love|like|hate) (?:it|that|this|you|your|how)|never mind)§";

/// The lists that decide what is stored for a text. The others only shape a query.
pub const INDEXING_LISTS: &[&[&str]] = &[
    &[STOP_LIST, FORMS_LIST, CHATTER_LIST, GRAMMAR_JA_LIST, CHATTER_JA_LIST],
    &[REACTIONS_LIST, REACTIONS_JA_LIST, PARTICLES_KO_LIST],
    &[CORRECTION, QUESTION, TASTE, NEED, LIMIT, IDIOM],
    SELF_WORDS,
    SELF_MARKS,
    TIME_WORDS,
    TIME_MARKS,
];

/// Compiles a constant pattern, in which `§` is a word's edge.
#[expect(clippy::expect_used, reason = "tests compile every one of our patterns")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace('§', r"(?-u:\b)")).expect("a constant pattern is valid")
}

fn lines(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#'))
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    lines(list).flat_map(str::split_whitespace)
}

fn snowball(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

pub fn is_stop_word(word: &str) -> bool {
    static STOP: LazyLock<HashSet<&str>> = LazyLock::new(|| words(STOP_LIST).collect());
    STOP.contains(word)
}

/// What all the forms of a lower-case English word have in common.
pub fn stem(word: &str) -> String {
    static FORMS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let mut forms = HashMap::new();
        for line in lines(FORMS_LIST) {
            let mut stems = line.split(' ').map(snowball);
            let first = stems.next().unwrap_or_default();
            forms.extend(stems.map(|form| (form, first.clone())));
        }
        forms
    });
    let stem = snowball(word);
    FORMS.get(&stem).cloned().unwrap_or(stem)
}

pub fn is_korean_particle(ending: &str) -> bool {
    static PARTICLES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| words(PARTICLES_KO_LIST).collect());
    PARTICLES.contains(ending)
}

/// Whether a stem is a reaction, or one of the everyday words of pleasantries.
pub fn is_chatter(term: &str) -> bool {
    static CHATTER: LazyLock<HashSet<String>> =
        LazyLock::new(|| words(REACTIONS_LIST).chain(words(CHATTER_LIST)).map(stem).collect());
    is_among(&CHATTER, term)
}

/// Whether a stem is a greeting or a reaction.
pub fn is_reaction(term: &str) -> bool {
    static REACTIONS: LazyLock<HashSet<String>> =
        LazyLock::new(|| words(REACTIONS_LIST).map(stem).collect());
    is_among(&REACTIONS, term)
}

/// Whether a stem is listed, or is laughter or drawn out: `heyyy`, `hahahaha`.
fn is_among(list: &HashSet<String>, term: &str) -> bool {
    let is_listed = |word: &str| list.contains(word) || is_stop_word(word);
    if is_listed(term) {
        return true;
    }
    let mut letters: Vec<char> = term.chars().collect();
    let is_drawn_out = letters.windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
    let ends_doubled = matches!(letters[..], [.., a, b] if a == b);
    let is_laughter = letters.len() > 3
        && ["ha", "he", "lo"]
            .iter()
            .any(|pair| term.starts_with(pair) && term.trim_start_matches(pair).len() < 2);
    letters.dedup();
    let is_word = letters.iter().all(char::is_ascii_alphabetic);
    let squeezed = String::from_iter(letters);
    is_laughter || is_word && (is_drawn_out || ends_doubled && is_listed(&squeezed))
}

/// Whether a stem only frames a question: the "kind" of "what kind of dog".
pub fn is_framing(term: &str) -> bool {
    static FRAMING: LazyLock<HashSet<String>> =
        LazyLock::new(|| words(include_str!("words/framing.txt")).map(stem).collect());
    FRAMING.contains(term)
}

/// The stems that are an instance or a sign of a general one: `dog` and `cat` for `pet`.
pub fn instances(general: &str) -> &'static [String] {
    static KINDS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
        let entries = lines(include_str!("words/kinds.txt")).filter_map(|it| it.split_once(": "));
        entries.map(|(kind, all)| (stem(kind), all.split(' ').map(stem).collect())).collect()
    });
    KINDS.get(general).map_or(&[], Vec::as_slice)
}

/// Phrases to be found inside unspaced text.
pub struct Phrases(AhoCorasick);

impl Phrases {
    #[expect(clippy::expect_used, reason = "any test that reads Japanese builds these lists")]
    fn new(lists: &[&str]) -> Self {
        let phrases = lists.iter().copied().flat_map(words);
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(phrases);
        Self(finder.expect("a constant list is valid"))
    }

    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.0.find_iter(text).map(|it| it.range()).collect()
    }
}

pub static UNSPACED_FRAMING: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new(&[include_str!("words/framing-ja.txt")]));
pub static UNSPACED_GRAMMAR: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(&[GRAMMAR_JA_LIST]));
pub static UNSPACED_CHATTER: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new(&[REACTIONS_JA_LIST, CHATTER_JA_LIST]));
pub static UNSPACED_REACTIONS: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new(&[REACTIONS_JA_LIST]));
