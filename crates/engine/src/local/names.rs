//! The ids that a local server's people and channels get from their names.

use std::collections::HashMap;

use sha2::Digest;
use tabane_domain::{Account, UserId, text};

/// The id for a name. It is far below any snowflake, so never a Discord account's or channel's.
pub(super) fn id_of(name: &str) -> i64 {
    sha2::Sha256::digest(name).iter().take(5).fold(1, |id, &byte| id << 8 | i64::from(byte))
}

/// `Ann Lee` and `Ann_Lee` would have one handle. It is the first's, unless the second is `stored`
/// under it, as earlier releases did; the other gets an account of its own.
pub(super) fn account(name: &str, stored: &HashMap<UserId, String>) -> Account {
    let name = text::excerpt(name, 32);
    let key = text::key(&name);
    let handle = key.replace(' ', "_");
    let (usual, other) = (UserId(id_of(&format!("@{handle}"))), UserId(id_of(&format!("={key}"))));
    let is_usual = match stored.get(&usual) {
        _ if !handle.contains('_') => true,
        _ if stored.contains_key(&other) => false,
        Some(holder) => text::key(holder) == key,
        None => !key.contains('_'),
    };
    match is_usual {
        true => Account { id: usual, name, handle },
        false => Account { id: other, name, handle: key.replace('_', "__").replace(' ', ".") },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn someone_stored_by_an_earlier_release_keeps_their_account_to_themselves() {
        let id = UserId(id_of("@ann_lee"));
        for (holder, other) in [("Ann_Lee", "Ann Lee"), ("Ann Lee", "Ann_Lee")] {
            let stored = HashMap::from([(id, holder.to_owned())]);
            assert_eq!(account(holder, &stored).id, id);
            assert_ne!(account(other, &stored).id, id);
            assert_ne!(account(other, &stored).handle, account(holder, &stored).handle);
        }
    }
}
