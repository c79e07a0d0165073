//! Files that commands take and give.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Read, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use tabane_commands::{File, Suggestion};
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, Upload, phrase, refuse, text};

/// A path with `~` as the home folder.
pub fn expand_home(typed: &str) -> PathBuf {
    let below = typed.strip_prefix("~/").or(typed.strip_prefix("~\\"));
    match below.or((typed == "~").then_some("")).zip(dirs::home_dir()) {
        Some((below, home)) => home.join(below),
        None => typed.into(),
    }
}

/// The file meant by a path that was typed, or dropped on the window.
fn locate(typed: &str) -> PathBuf {
    let linked = url::Url::parse(typed).ok().filter(|url| url.scheme() == "file");
    let mut is_escaped = false;
    let mut unescaped = typed.to_owned();
    unescaped.retain(|c| {
        is_escaped = c == '\\' && !is_escaped;
        !is_escaped
    });
    let readings = [expand_home(typed), expand_home(&unescaped)].into_iter();
    let mut readings = readings.chain(linked.and_then(|url| url.to_file_path().ok()));
    readings.find(|path| path.exists()).unwrap_or_else(|| expand_home(typed))
}

pub fn upload(typed: &str, max_bytes: u64) -> Result<Upload, Phrase> {
    let path = locate(typed);
    let shown = text::shorten(typed, 200);
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => phrase!("chat-file-missing", path = &shown),
        _ => phrase!("chat-file-unreadable", path = &shown, cause = error.to_string()),
    };
    let metadata = fs::metadata(&path).map_err(unreadable)?;
    if !metadata.is_file() {
        refuse!("chat-file-not-a-file", path = &shown);
    }
    if metadata.len() > max_bytes {
        refuse!("chat-file-too-large", path = &shown, limit = max_bytes.div_ceil(MIB));
    }
    let mut bytes = Vec::new();
    let file = fs::File::open(&path).map_err(unreadable)?;
    file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(Upload::from_bytes(path.file_name().unwrap_or_default().to_string_lossy(), bytes))
}

/// Saves under the file's own name, or `name-2.png` and so on where that is taken.
pub fn save(file: &File, folder: &Path) -> Result<PathBuf, Phrase> {
    let (stem, extension) = file.name.split_at(file.name.rfind('.').unwrap_or(file.name.len()));
    let mut path = folder.join(&file.name);
    let mut number = 1;
    let opened = loop {
        match OpenOptions::new().write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            opened => break opened,
        }
        path = folder.join(format!("{stem}-{number}{extension}"));
    };
    match opened.and_then(|mut out| out.write_all(&file.bytes)) {
        Ok(()) => Ok(path),
        Err(error) => {
            let path = path.display().to_string();
            refuse!("chat-file-unsaved", path = path, cause = error.to_string())
        }
    }
}

/// The files and folders whose path begins as typed.
pub fn suggest(typed: &str) -> Vec<Suggestion> {
    let (folder, start) = typed.split_at(typed.rfind(['/', MAIN_SEPARATOR]).map_or(0, |at| at + 1));
    let entries = fs::read_dir(Path::new(".").join(expand_home(folder))).into_iter().flatten();
    let mut found: Vec<_> = entries
        .filter_map(|entry| {
            let entry = entry.ok()?;
            let name = entry.file_name().into_string().ok()?;
            let is_hidden = name.starts_with('.') && start.is_empty();
            let label =
                if entry.path().is_dir() { format!("{name}{MAIN_SEPARATOR}") } else { name };
            let value = format!("{folder}{label}");
            (label.starts_with(start) && !is_hidden).then_some(Suggestion { label, value })
        })
        .collect();
    found.sort_by(|a, b| a.label.cmp(&b.label));
    found
}
