//! The words by which a sentence may be calling someone.

/// What stands beside a comma is someone's name only if it is this short.
const NAME_CHARS: usize = 32;
const COMMAS: [char; 3] = [',', '、', '，'];

/// As in "Ren, look", "coming, Ren?", "hey Ren" and "蓮さん、見て". The caller knows which are names.
pub fn vocatives(sentence: &str) -> impl Iterator<Item = &str> {
    let first = sentence.split_once(COMMAS).map(|it| it.0);
    let last = sentence.rsplit_once(COMMAS).map(|it| it.1).filter(|it| is_question(it));
    let is_greeting = |word: &str| ["hey", "hi"].contains(&word.to_lowercase().as_str());
    let greeted = sentence.split_once(' ').filter(|it| is_greeting(it.0));
    let greeted = greeted.and_then(|it| it.1.split(' ').next());
    let names = first.into_iter().chain(last).chain(greeted).map(bare_name);
    names.filter(|name| name.chars().nth(NAME_CHARS).is_none())
}

/// In a story, the question mark is inside quotation marks.
fn is_question(words: &str) -> bool {
    words
        .trim_end_matches(|c: char| c.is_whitespace() || "\"”」』*".contains(c))
        .ends_with(['?', '？'])
}

fn bare_name(words: &str) -> &str {
    let words = words.trim_matches(|c: char| !c.is_alphanumeric()).trim_start_matches("ねえ");
    ["さん", "ちゃん", "くん", "君"].iter().fold(words, |rest, it| rest.trim_end_matches(it))
}
