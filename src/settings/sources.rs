//! Where settings come from: the environment, `.env` and `tabane.toml`, each read into a layer.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tabane_domain::encoding::decode;
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase, refuse, text};
use toml_edit::{Item, TableLike};

use super::{dotenv, toml};

pub const TOML_FILE: &str = "tabane.toml";
pub const ENV_FILE: &str = ".env";
const MAX_FILE_BYTES: u64 = MIB;
const PREFIX: &str = "tabane_";

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Environment,
    File { path: PathBuf, line: usize },
}

impl Origin {
    pub(crate) fn is_in(&self, file: &Path) -> bool {
        matches!(self, Self::File { path, .. } if path == file)
    }

    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Environment => phrase!("settings-in-environment"),
            Self::File { path, line } => {
                phrase!("settings-in-file", path = shown(path), line = line.to_string())
            }
        }
    }
}

pub fn shown(path: &Path) -> String {
    path.display().to_string()
}

/// One setting as it was written. It has no `Debug`, as its value may be a secret.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// See [`key`].
    pub key: String,
    pub value: Json,
    pub origin: Origin,
    /// Whether it is a variable, in the environment or in `.env`, and not a line of TOML.
    pub is_variable: bool,
}

/// A table such as `[models.fast]`.
#[derive(Clone)]
pub struct Section {
    pub name: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Default)]
pub struct Layer {
    pub entries: Vec<Entry>,
    /// Variables that are not ours: misspelt, meant for `${NAME}`, or another program's.
    pub foreign: Vec<Entry>,
    pub models: Vec<Section>,
    pub mcp: Vec<Section>,
}

/// `TABANE_MODEL_URL`, `model-url` and `url` all have the key `url`.
pub fn key(name: &str) -> String {
    let name = text::key(name).replace(['-', '.', ' '], "_");
    match name.strip_prefix(PREFIX).unwrap_or(&name) {
        "model_url" => "url".to_owned(),
        key => key.to_owned(),
    }
}

/// The name of a setting as a variable.
pub(crate) fn variable(key: &str) -> String {
    let name = match key {
        "discord_token" => key.to_owned(),
        "url" => format!("{PREFIX}model_url"),
        _ => format!("{PREFIX}{key}"),
    };
    name.to_uppercase()
}

impl Layer {
    pub fn of_environment(variables: &[(String, String)]) -> Self {
        let mut layer = Self::default();
        for (name, value) in variables {
            layer.add_variable(name, value, Origin::Environment);
        }
        layer
    }

    /// The layers of `.env` and of `tabane.toml`, in that order.
    pub fn of_folder(folder: &Path) -> Result<[Self; 2], Phrase> {
        Ok([Self::of_env_file(&folder.join(ENV_FILE))?, Self::of_toml(&folder.join(TOML_FILE))?])
    }

    fn add_variable(&mut self, name: &str, value: &str, origin: Origin) {
        let key = key(name);
        let is_ours = key == "discord_token" || text::key(name).starts_with(PREFIX);
        let entries = match is_ours && !key.starts_with("test_") {
            true => &mut self.entries,
            false => &mut self.foreign,
        };
        // As in a shell, the last assignment holds.
        entries.insert(
            0,
            Entry { name: name.into(), key, value: value.into(), origin, is_variable: true },
        );
    }

    fn of_env_file(path: &Path) -> Result<Self, Phrase> {
        let at = |line| Origin::File { path: path.to_owned(), line };
        let file = read(path)?;
        let assignments = dotenv::parse(&file)
            .map_err(|line| phrase!("settings-env-unreadable", place = at(line).phrase()))?;
        let mut layer = Self::default();
        for each in assignments {
            layer.add_variable(each.name, each.value, at(each.line));
        }
        Ok(layer)
    }

    fn of_toml(path: &Path) -> Result<Self, Phrase> {
        let document = read_toml(path)?;
        let entries = |table: &dyn TableLike| -> Vec<Entry> {
            let entry = |(name, item): (&str, &Item)| {
                let start = table.key(name).and_then(|key| key.span()).map_or(0, |span| span.start);
                let line = toml::line_at(document.raw(), start);
                let origin = Origin::File { path: path.to_owned(), line };
                // A model may be called 3.10, which as a number is 3.1.
                let digits = item.as_float().and(item.span()).and_then(|at| document.raw().get(at));
                let value = digits.map_or_else(|| toml::to_json(item), Json::from);
                Entry { name: name.into(), key: key(name), value, origin, is_variable: false }
            };
            table.iter().map(entry).collect()
        };
        let mut layer = Self::default();
        for (entry, (_, item)) in entries(document.as_table()).into_iter().zip(document.iter()) {
            let sections = match entry.key.as_str() {
                "models" => &mut layer.models,
                "mcp" => &mut layer.mcp,
                key if layer.entries.iter().any(|earlier| earlier.key == key) => {
                    refuse!("settings-toml-repeated", place = entry.origin.phrase())
                }
                _ => {
                    layer.entries.push(entry);
                    continue;
                }
            };
            let misshapen = |at: &Entry| {
                phrase!("settings-section-shape", place = at.origin.phrase(), kind = &entry.key)
            };
            let group = item.as_table_like().ok_or_else(|| misshapen(&entry))?;
            for (header, (_, item)) in entries(group).into_iter().zip(group.iter()) {
                let entries = entries(item.as_table_like().ok_or_else(|| misshapen(&header))?);
                sections.push(Section { name: header.name, entries });
            }
        }
        Ok(layer)
    }
}

/// Parses a TOML file. One that is not there counts as empty.
pub fn read_toml(path: &Path) -> Result<toml_edit::Document<String>, Phrase> {
    let at = |line| Origin::File { path: path.to_owned(), line }.phrase();
    toml::parse(&read(path)?).map_err(|fault| match fault {
        toml::Fault::Unreadable(line) => phrase!("settings-toml-unreadable", place = at(line)),
        toml::Fault::Repeated(line) => phrase!("settings-toml-repeated", place = at(line)),
    })
}

fn read(path: &Path) -> Result<String, Phrase> {
    let mut bytes = Vec::new();
    let read =
        fs::File::open(path).and_then(|f| f.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > MAX_FILE_BYTES => {
            refuse!("settings-file-too-large", path = shown(path), limit = MAX_FILE_BYTES / MIB)
        }
        Ok(_) => decode(&bytes).map_err(|cause| {
            phrase!("settings-file-unreadable", path = shown(path), cause = Phrase::from(cause))
        }),
        // Python's virtual environments are often a folder called `.env`.
        Err(_) if path.is_dir() && path.ends_with(ENV_FILE) => Ok(String::new()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            refuse_hidden_extension(path)
        }
        Err(error) => {
            refuse!("settings-file-unreadable", path = shown(path), cause = error.to_string())
        }
    }
}

/// Refuses a file that exists only with `.txt` after its name. Notepad adds that, and Explorer then
/// hides it.
fn refuse_hidden_extension(path: &Path) -> Result<String, Phrase> {
    let renamed = path.with_added_extension("txt");
    if renamed.is_file() {
        refuse!("settings-file-misnamed", path = shown(&renamed), wanted = shown(path));
    }
    Ok(String::new())
}
