//! The names under which a model sees the servers' tools.

use std::collections::HashSet;

const LENGTH: usize = 64;

/// A name for each pair of server and tool, in the same order. The first to want a name keeps it,
/// and the others get their server's name in front.
pub fn assign(tools: &[(&str, &str)], reserved: &[&str]) -> Vec<String> {
    let mut taken: HashSet<String> = reserved.iter().map(|&name| name.into()).collect();
    // Names that need no change go first, so that a changed one never displaces them.
    let keeps_name =
        |&(_, tool): &(&str, &str)| portable(tool) == tool && taken.insert(tool.into());
    let kept: Vec<bool> = tools.iter().map(keeps_name).collect();
    let name = |(&(server, tool), is_kept): (&(&str, &str), bool)| {
        if is_kept {
            return tool.to_owned();
        }
        let prefixed = portable(&format!("{server}_{tool}"));
        let stem = prefixed.get(..LENGTH - 8).unwrap_or(&prefixed);
        let plain = Some(portable(tool)).filter(|it| it.contains(char::is_alphanumeric));
        let numbered = (2_u32..).map(|number| format!("{stem}_{number}"));
        let mut candidates = plain.into_iter().chain([prefixed.clone()]).chain(numbered);
        candidates.find(|it| taken.insert(it.clone())).unwrap_or_default()
    };
    tools.iter().zip(kept).map(name).collect()
}

/// A name in the form that every provider takes: `[a-zA-Z_][a-zA-Z0-9_-]{0,63}`.
fn portable(name: &str) -> String {
    let opens_well = name.starts_with(|c: char| !c.is_ascii_digit() && c != '-');
    let kept = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    (!opens_well).then_some('_').into_iter().chain(kept).take(LENGTH).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_keeps_its_name_unless_it_is_taken_or_not_portable() {
        let long = "x".repeat(70);
        let cases = [
            ("a", "files.read", "a_files_read"),
            ("a", "search", "search"),
            ("a", "get-sum", "get-sum"),
            ("a", "fetch_url", "a_fetch_url"),
            ("a", "3d.view", "_3d_view"),
            ("a", "天気", "a___"),
            ("a", "時刻", "a____2"),
            ("a", &long, &long[..64]),
            ("b", "files_read", "files_read"),
            ("b", "search", "b_search_2"),
            ("c", "b_search", "b_search"),
            ("c", "search", "c_search"),
        ];
        let names = assign(&cases.map(|(server, tool, _)| (server, tool)), &["fetch_url"]);
        assert_eq!(names, cases.map(|(_, _, name)| name));
    }
}
