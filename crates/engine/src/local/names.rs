//! The ids that a local server's people and channels get from their names.

use std::collections::HashMap;

use sha2::Digest;
use tabane_domain::{Account, UserId, text};

/// The id for a name. It is far below any snowflake, so never a Discord account's or channel's.
pub(super) fn id_of(name: &str) -> i64 {
    sha2::Sha256::digest(name).iter().take(5).fold(1, |id, &byte| id << 8 | i64::from(byte))
}

/// `Ann Lee` and `Ann_Lee` would have one handle. It stays with whichever is `known` first, and the
/// other gets an account of its own.
pub(super) fn account(name: &str, known: &mut HashMap<UserId, String>) -> Account {
    let name = text::excerpt(name, 32);
    let key = text::key(&name);
    let handle = key.replace(' ', "_");
    let (usual, other) = (UserId(id_of(&format!("@{handle}"))), UserId(id_of(&format!("={key}"))));
    let is_taken =
        handle.contains('_') && known.get(&usual).is_some_and(|holder| text::key(holder) != key);
    let account = match is_taken || known.contains_key(&other) {
        false => Account { id: usual, name, handle },
        true => Account { id: other, name, handle: key.replace('_', "__").replace(' ', ".") },
    };
    known.entry(account.id).or_insert_with(|| account.name.clone());
    account
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_the_same_id_in_every_server_and_release_unless_another_holds_it_there() {
        let id = UserId(id_of("@ann_lee"));
        for (holder, other) in [("Ann_Lee", "Ann Lee"), ("Ann Lee", "Ann_Lee")] {
            let mut known = HashMap::new();
            let [first, second, again] = [holder, other, holder].map(|it| account(it, &mut known));
            assert_eq!((first.id, again.id), (id, id));
            assert!(second.id != id && second.handle != first.handle);
        }
    }
}
