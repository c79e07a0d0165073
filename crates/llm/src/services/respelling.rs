//! A small model spells a rare name by ear, and a name that is misspelled calls nobody.

/// A shorter name is one letter away from too many others.
const MIN_LETTERS: usize = 6;

/// Puts a name in place of one or two words that begin with a capital and differ from it by a
/// letter at most.
pub(super) fn with_names(transcript: &str, names: &[&str]) -> String {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let names: Vec<_> = names.iter().map(|name| (*name, letters(name))).collect();
    let respelled = |words: &[&str]| {
        let written = words.join(" ");
        let core = written.trim_end_matches(|c: char| !c.is_alphanumeric());
        let is_name = words.iter().all(|word| word.starts_with(char::is_uppercase))
            && core.chars().all(|c| c.is_alphabetic() || c == ' ' || c == '-');
        let distance = |name: &str| strsim::levenshtein(name, &letters(core));
        let (name, nearest) = names.iter().min_by_key(|(_, name)| distance(name))?;
        let is_near = nearest.chars().count() >= MIN_LETTERS && distance(nearest) <= 1;
        // "Marigold I" is the name and another word.
        let is_whole = words.len() == 1 || words.iter().all(|word| letters(word).len() > 1);
        (is_name && is_near && is_whole).then(|| format!("{name}{}", &written[core.len()..]))
    };
    let words: Vec<_> = transcript.split(' ').collect();
    let (mut rest, mut result) = (words.as_slice(), Vec::new());
    while let Some(&first) = rest.first() {
        let found =
            [2, 1].into_iter().find_map(|count| Some((count, respelled(rest.get(..count)?)?)));
        let (count, word) = found.unwrap_or_else(|| (1, first.to_owned()));
        result.push(word);
        rest = &rest[count..];
    }
    result.join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_written_as_a_name_and_nearly_one_is_respelled() {
        for (heard, respelled) in [
            ("Hey Tabani, come here", "Hey Tabane, come here"),
            ("Mary Gold? Hello.", "Marigold? Hello."),
            ("Marigold I need you", "Marigold I need you"),
            ("Mary, Gold is up", "Mary, Gold is up"),
            ("the marigolds and Nina", "the marigolds and Nina"),
            ("たばね、おはよう", "たばね、おはよう"),
        ] {
            assert_eq!(super::with_names(heard, &["Tabane", "Marigold", "Hina"]), respelled);
        }
    }
}
