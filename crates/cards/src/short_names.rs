//! What people call a character whose card has a long name.

use tabane_domain::text;

/// What parts a name from the words that advertise it: "Odile | Your Ferrywoman".
const BREAKS: [char; 14] =
    [',', '|', '(', '[', ':', '/', '~', '–', '—', '（', '【', '、', '｜', '～'];
/// Words with which an epithet begins.
const LINKS: [&str; 8] = ["the", "of", "from", "in", "your", "my", "a", "-"];
#[rustfmt::skip]
const TITLES: [&str; 40] = [
    "mr", "mrs", "ms", "miss", "dr", "doctor", "prof", "professor", "sir", "dame", "lord", "lady",
    "king", "queen", "prince", "princess", "emperor", "empress", "duke", "duchess", "count",
    "countess", "captain", "commander", "general", "sergeant", "officer", "detective", "agent",
    "nurse", "father", "mother", "sister", "brother", "aunt", "uncle", "master", "saint", "old",
    "little",
];
const MAX_WORDS: usize = 6;

/// The words of `name` that can stand for it. `about` is what its card says, which tells a name
/// from an ordinary word, and shows which of a person's names is in use.
pub fn short_names(name: &str, about: &str) -> Vec<String> {
    let head = name.split(BREAKS).find(|part| part.contains(char::is_alphabetic));
    let words = head.unwrap_or_default().split(|c: char| c.is_whitespace() || "・＝".contains(c));
    let words = words.filter(|word| !word.is_empty());
    let words = words.take_while(|word| !LINKS.contains(&text::fold(word).as_str()));
    let (mut names, mut is_first, mut previous) = (Vec::new(), true, "");
    for typed in words.take(MAX_WORDS) {
        let before = std::mem::replace(&mut previous, typed);
        let word = after_epithet(typed.trim_matches(|c: char| !c.is_alphanumeric()));
        if matches!(typed, "&" | "and") {
            is_first = true;
            continue;
        }
        if word.is_empty() || TITLES.contains(&text::fold(word).as_str()) {
            continue;
        }
        let (lower, is_quoted) = (word.to_lowercase(), typed.starts_with(['"', '“', '\'']));
        let is_ordinary = lower != word && uses(about, &lower) > 0;
        // Japanese puts the family name first, and either may be the one in use.
        let is_in_use = word.contains(text::is_unspaced) || stands_alone(about, before, word);
        if (std::mem::take(&mut is_first) || is_quoted || is_in_use)
            && !is_ordinary
            && word.chars().filter(|c| c.is_alphabetic()).count() > 1
            && word != name
        {
            names.push(word.to_owned());
        }
    }
    names
}

/// オディール, of 渡し守のオディール.
fn after_epithet(word: &str) -> &str {
    let last = word.rsplit('の').next().unwrap_or(word);
    if !last.is_empty() && last.chars().all(|c| ('ァ'..='ー').contains(&c)) { last } else { word }
}

fn stands_alone(about: &str, before: &str, word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && uses(about, word) > uses(about, &format!("{before} {word}"))
}

fn uses(about: &str, word: &str) -> usize {
    let found = about.match_indices(word).map(|(start, _)| start..start + word.len());
    found.filter(|at| text::is_whole_word(about, at)).count()
}
