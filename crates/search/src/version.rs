//! The version of the index. When it changes, the store indexes every text again.

use crate::lexicon::INDEXING_LISTS;

/// Raise this with any change to the code that makes a text's terms, header or keys. An edit to a
/// word list changes the version by itself.
const RULES: i64 = 1;

pub const INDEX_VERSION: i64 = version_of(RULES, &INDEXING_LISTS);

/// FNV-1a, over the lists as any checkout has them.
const fn version_of(rules: i64, lists: &[&str]) -> i64 {
    let (mut hash, mut list) = (0xcbf2_9ce4_8422_2325_u64 as i64 ^ rules, 0);
    while list < lists.len() {
        let (bytes, mut at) = (lists[list].as_bytes(), 0);
        while at < bytes.len() {
            if bytes[at] != b'\r' {
                hash = (hash ^ bytes[at] as i64).wrapping_mul(0x100_0000_01b3);
            }
            at += 1;
        }
        (hash, list) = (hash.wrapping_mul(0x100_0000_01b3), list + 1);
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_follows_the_rules_and_the_lists_but_not_line_ends() {
        let version = version_of(1, &["a\nb\n", "c\n"]);
        assert_eq!(version, version_of(1, &["a\r\nb\r\n", "c\r\n"]));
        assert_ne!(version, version_of(2, &["a\nb\n", "c\n"]));
        assert_ne!(version, version_of(1, &["a\nb\n", "d\n"]));
        assert_ne!(version, version_of(1, &["a\n", "b\nc\n"]));
    }
}
