//! Changes `tabane.toml` in place, keeping its comments, its order and its spelling of names.

use std::io;
use std::io::Write;
use std::path::Path;

use tabane_domain::{Phrase, phrase};
use toml_edit::{DocumentMut, Item, Value};

use super::sources::{key, read_toml, shown};

/// A setting's key with its new value, or `None` to remove it.
pub type Change = (&'static str, Option<String>);

pub(crate) fn save(path: &Path, changes: &[Change]) -> Result<(), Phrase> {
    let mut document = read_toml(path)?.into_mut();
    for (key, value) in changes {
        change(&mut document, key, value.as_deref());
    }
    replace(path, &document.to_string())
        .map_err(|error| phrase!("settings-unsaved", path = shown(path), cause = error.to_string()))
}

fn change(document: &mut DocumentMut, wanted: &str, value: Option<&str>) {
    let written = document.iter().map(|(name, _)| name).find(|name| key(name) == wanted);
    let name = written.unwrap_or(wanted).to_owned();
    match (document.get_mut(&name).and_then(Item::as_value_mut), value) {
        (Some(old), new) => {
            // An empty value counts as none, and keeps the comments around it in their place.
            let mut new = Value::from(new.unwrap_or_default());
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => {
            // In a file of nothing but comments, they would end up below the first setting.
            let opening = document.trailing().as_str().filter(|_| document.is_empty());
            let opening = opening.map(|comments| comments.trim_end().to_owned());
            document.insert(&name, toml_edit::value(new));
            if let Some(opening) = opening.filter(|comments| !comments.is_empty())
                && let Some(mut first) = document.key_mut(&name)
            {
                first.leaf_decor_mut().set_prefix(opening + "\n");
                document.set_trailing("");
            }
        }
        // It is a table with a heading of its own, or is not there.
        (None, None) => drop(document.remove(&name)),
    }
}

/// Replaces a file, wholly or not at all. The temporary file is readable by its owner alone from
/// the start.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
