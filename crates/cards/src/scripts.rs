//! The `<% … %>` scripts that an extension of SillyTavern runs inside a card's texts.

/// `text` as it reads while none of the scripts' conditions holds: without their code, and of each
/// conditional only the last `else`.
pub(crate) fn strip(text: &str) -> String {
    let (mut shown, mut all, mut rest) = (String::new(), String::new(), text);
    // For each open block, whether it or one around it is hidden.
    let mut blocks: Vec<bool> = Vec::new();
    while let Some((before, code, after)) = next_script(rest) {
        all.push_str(before);
        if blocks.last() != Some(&true) {
            shown.push_str(before);
        }
        for (at, brace) in code.match_indices(['{', '}']) {
            if brace == "}" {
                blocks.pop();
            } else {
                let is_else = code[..at].trim_end().ends_with("else");
                blocks.push(!is_else || blocks.last() == Some(&true));
            }
        }
        rest = after;
    }
    // Braces that do not balance were misread, and must not hide the rest of the text.
    let kept = if blocks.is_empty() { shown } else { all };
    (kept + rest).trim().to_owned()
}

pub(crate) fn are_in(text: &str) -> bool {
    next_script(text).is_some()
}

fn next_script(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("<%")?;
    let (code, after) = rest.split_once("%>")?;
    Some((before, code, after))
}
