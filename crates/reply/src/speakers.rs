//! A speaker's name at the start of a line: `Ren:`, `**Ren (happy):**`, `[Ren]:`, `【蓮】` or `蓮「`.

use tabane_domain::text;

use crate::prefixes::{Found, Prefixes};

/// No label is longer, with the quotation of a reply in it.
pub(crate) const MAX_LABEL_BYTES: usize = 600;
/// A line that opens so is a quotation, an item of a list or words to someone.
const NO_LABEL: [&str; 11] = [">", "-", "* ", "•", "・", "@", "#", "`", "\"", "“", "「"];

#[derive(Debug, PartialEq)]
pub(crate) struct Label<T> {
    pub speaker: T,
    /// What stood in the first parentheses.
    pub remark: Option<String>,
    /// The line without the label.
    pub words: String,
}

/// A name without its case, its spaces, its emojis and the markup around it.
pub(crate) fn name_key(name: &str) -> String {
    name.chars().flat_map(key_of).collect()
}

fn key_of(c: char) -> impl Iterator<Item = char> {
    // A comma and the like count, or "Ren, look:" could pass for a label.
    let counts = |c: &char| c.is_alphanumeric() || ",.!?:;、。".contains(*c);
    let folded = (!c.is_ascii()).then(|| text::fold(c.encode_utf8(&mut [0; 4])));
    let folded: Vec<char> = folded.iter().flat_map(|it| it.chars()).collect();
    c.is_ascii().then(|| c.to_ascii_lowercase()).into_iter().chain(folded).filter(counts)
}

/// The keys of a name as it is given, without what follows in parentheses, and without the
/// punctuation around it.
pub(crate) fn keys_of(name: &str) -> [String; 2] {
    let name = name.split(['(', '（']).next().unwrap_or_default();
    [name_key(name), name_key(name.trim_matches(|c: char| !c.is_alphanumeric()))]
}

/// Reads the label of one of `names`. Unless the line `is_whole`, more of it may follow.
pub(crate) fn read_label<T: Copy>(
    line: &str,
    is_whole: bool,
    names: &Prefixes<T>,
) -> Found<Label<T>> {
    let line = line.trim_start();
    if NO_LABEL.iter().any(|opening| line.starts_with(opening)) {
        return Found::Nothing;
    }
    let (mut key, mut depth, mut remark) = (String::new(), 0_usize, None);
    for (at, c) in line.char_indices().take_while(|(at, _)| *at < MAX_LABEL_BYTES) {
        let is_colon = matches!(c, ':' | '：') && !line[..at].ends_with(char::is_whitespace);
        let is_name_tag = c == '】' && line.starts_with('【') || c == '>' && line.starts_with('<');
        // A quotation in a remark may leave a parenthesis open.
        depth = if is_colon && line[..at].ends_with([')', '）']) { 0 } else { depth };
        match (c, names.find(&key)) {
            ('(' | '（', Found::Whole(_)) => {
                depth += 1;
                remark.get_or_insert(&line[at + c.len_utf8()..]);
            }
            (')' | '）', _) if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            (_, Found::Whole(speaker)) if is_colon || c == '「' || is_name_tag => {
                let after = &line[if c == '「' { at } else { at + c.len_utf8() }..];
                let after =
                    after.strip_prefix([':', '：']).filter(|_| is_name_tag).unwrap_or(after);
                // 蓮「行こう」と彼は言った is narration.
                match after.split_once('」').map(|it| it.1).filter(|_| c == '「') {
                    Some(rest) if rest.starts_with(['と', 'っ']) => return Found::Nothing,
                    None | Some("") if c == '「' && !is_whole => return Found::Start,
                    _ => {}
                }
                if !is_whole && after.trim_start_matches(['*', ' ', '　']).is_empty() {
                    return Found::Start;
                }
                let remark = remark.and_then(|it| it.split([')', '）']).next()).map(str::to_owned);
                return Found::Whole(Label { speaker, remark, words: words(&line[..at], after) });
            }
            _ => {
                key.extend(key_of(c));
                if matches!(names.find(&key), Found::Nothing) {
                    return Found::Nothing;
                }
            }
        }
    }
    if is_whole || line.len() >= MAX_LABEL_BYTES { Found::Nothing } else { Found::Start }
}

/// What follows a label. Stars that opened before it close after it, or else belong to the words.
fn words(label: &str, after: &str) -> String {
    let name = label.trim_start_matches('*');
    let stars = if name.contains('*') { "" } else { &label[..label.len() - name.len()] };
    match after.strip_prefix(stars) {
        Some(words) => words.trim_start().to_owned(),
        None => format!("{stars}{}", after.trim_start()),
    }
}

/// If a line opens with `Name:` or `Name (remark):`, the remark and the rest of the line.
pub fn own_label(line: &str, name: &str) -> Option<(Option<String>, String)> {
    let names = keys_of(name).into_iter().map(|key| (key, ())).collect();
    match read_label(line, true, &names) {
        Found::Whole(Label { remark, words, .. }) => Some((remark, words)),
        _ => None,
    }
}
