//! The version of the index. When it changes, the store indexes every text again.

use crate::lexicon::INDEXING_LISTS;

/// Raise this with any change to the code that makes a text's terms, header or keys. An edit to a
/// word list changes the version by itself.
const RULES: i64 = 2;

pub const INDEX_VERSION: i64 = version_of(RULES, INDEXING_LISTS);

const fn version_of(rules: i64, lists: &[&[&str]]) -> i64 {
    let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64 as i64 ^ rules, lists);
    while let [list, later @ ..] = rest {
        let mut texts = *list;
        while let [text, later @ ..] = texts {
            (hash, texts) = (hash_in(hash_in(hash, text), "\0"), later);
        }
        (hash, rest) = (hash_in(hash, "\0"), later);
    }
    hash
}

/// FNV-1a, over a text as any checkout has it.
const fn hash_in(mut hash: i64, text: &str) -> i64 {
    let mut bytes = text.as_bytes();
    while let [byte, later @ ..] = bytes {
        if *byte != b'\r' {
            hash = (hash ^ *byte as i64).wrapping_mul(0x100_0000_01b3);
        }
        bytes = later;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_follows_the_rules_and_the_lists_but_not_line_ends() {
        let version = version_of(1, &[&["a\nb\n", "c\n"]]);
        assert_eq!(version, version_of(1, &[&["a\r\nb\r\n", "c\r\n"]]));
        assert_ne!(version, version_of(2, &[&["a\nb\n", "c\n"]]));
        assert_ne!(version, version_of(1, &[&["a\nb\n", "d\n"]]));
        assert_ne!(version, version_of(1, &[&["a\n", "b\nc\n"]]));
    }
}
