//! The operator's settings, gathered from the environment and from files.
//!
//! The first of these to set a name wins: the environment, then `.env` and `tabane.toml` in the
//! working folder, then the same two in the data directory.

mod declare;
mod declared;
mod dotenv;
mod save;
mod sources;
#[cfg(test)]
mod tests;
mod toml;
pub mod values;
mod warnings;

use std::path::{Path, PathBuf};

use tabane_domain::{Locale, Named, Phrase, phrase, refuse, text};
use tabane_llm::{Provider, ServiceKind, ServiceProvider};

use declare::{Declaration, Written};
use sources::{ENV_FILE, Entry, Layer, Section, TOML_FILE};

pub(crate) use declared::{General, McpSettings, ModelSettings};
pub(crate) use save::{Change, save};
pub use sources::shown;
pub(crate) use sources::{Origin, variable};
pub(crate) use values::{LogFormat, LogLevel};

const FOLDER_NAME: &str = "tabane";

#[derive(Clone, Debug)]
pub struct Settings {
    pub general: General,
    /// The model set outside any table.
    pub model: ModelSettings,
    pub models: Vec<(String, ModelSettings)>,
    pub mcp: Vec<(String, McpSettings)>,
    pub data_dir: PathBuf,
}

/// Everything that was written, not yet read as values.
#[derive(Clone)]
pub struct Sources {
    /// The one that wins comes first.
    layers: Vec<Layer>,
    folder: PathBuf,
    data_dir: PathBuf,
}

impl Sources {
    pub(crate) fn of_process() -> Result<Self, Phrase> {
        Self::gather(&variables(), &std::env::current_dir().unwrap_or_default())
    }

    pub fn gather(variables: &[(String, String)], folder: &Path) -> Result<Self, Phrase> {
        let mut layers = vec![Layer::of_environment(variables)];
        layers.extend(Layer::of_folder(folder)?);
        let mut sources = Self { layers, folder: folder.to_owned(), data_dir: PathBuf::new() };
        let chosen: Option<PathBuf> = sources.written(&sources.variables()).get("data_dir")?;
        let usual = || Some(dirs::data_local_dir()?.join(FOLDER_NAME));
        sources.data_dir = folder.join(chosen.or_else(usual).ok_or(phrase!("data-dir-unknown"))?);
        let saved = Layer::of_folder(&sources.data_dir)?;
        let moving = saved.iter().flat_map(|layer| &layer.entries).find(|it| it.key == "data_dir");
        if let Some(entry) = moving.filter(|entry| !entry.is_empty())
            && sources.origin("data_dir").is_none()
        {
            return Err(entry.refusal(phrase!("expected-data-dir-elsewhere")));
        }
        sources.layers.extend(saved);
        Ok(sources)
    }

    fn variables(&self) -> Vec<&Entry> {
        let all = self.layers.iter().flat_map(|layer| layer.entries.iter().chain(&layer.foreign));
        all.filter(|entry| entry.is_variable).collect()
    }

    /// A layer that names another provider than the one in use has no say about the model, so that
    /// `TABANE_PROVIDER=…` never sends a saved key to the wrong company. The same holds for each
    /// outside service.
    fn written<'a>(&'a self, variables: &'a [&'a Entry]) -> Written<'a> {
        let provider = |layer: &'a Layer| {
            let written = Written { entries: layer.entries.iter().collect(), variables };
            written.get::<&Provider>("provider").ok().flatten().map(|provider| provider.name)
        };
        let in_use = self.layers.iter().find_map(provider);
        let service = |layer: &'a Layer, kind: ServiceKind| {
            let written = Written { entries: layer.entries.iter().collect(), variables };
            let typed: String = written.get(&format!("{}_provider", kind.name())).ok()??;
            Some(ServiceProvider::find(kind, &typed).ok()?.name)
        };
        let is_of_another_service = |layer: &'a Layer, entry: &Entry| {
            let kind = entry.key.split('_').next().and_then(ServiceKind::from_name);
            kind.is_some_and(|kind| {
                let in_use = self.layers.iter().find_map(|layer| service(layer, kind));
                service(layer, kind).is_some_and(|own| Some(own) != in_use)
            })
        };
        let entries = self.layers.iter().flat_map(|layer| {
            let is_another = provider(layer).is_some_and(|own| Some(own) != in_use);
            let is_of_model = |entry: &Entry| keys(ModelSettings::DECLARED).contains(&&*entry.key);
            let entries =
                layer.entries.iter().filter(move |entry| !(is_another && is_of_model(entry)));
            entries.filter(move |entry| !is_of_another_service(layer, entry))
        });
        Written { entries: entries.collect(), variables }
    }

    /// Where the value in use comes from.
    pub fn origin(&self, key: &str) -> Option<Origin> {
        self.written(&self.variables()).entry(key).map(|entry| entry.origin.clone())
    }

    /// Where it is set outside [`Self::settings_file`], whether or not that value is in use.
    pub(crate) fn set_elsewhere(&self, key: &str) -> Option<Origin> {
        let (file, entries) = (self.settings_file(), self.layers.iter().flat_map(|it| &it.entries));
        let mut elsewhere = entries.filter(|it| !it.is_empty() && !it.origin.is_in(&file));
        elsewhere.find(|entry| entry.key == key).map(|entry| entry.origin.clone())
    }

    /// The files that exist, the one that wins first.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut folders = vec![&self.folder, &self.data_dir];
        folders.dedup();
        let all = folders.iter().flat_map(|folder| [folder.join(ENV_FILE), folder.join(TOML_FILE)]);
        all.filter(|file| file.is_file()).collect()
    }

    /// The file that set-up writes.
    pub(crate) fn settings_file(&self) -> PathBuf {
        let nearby = self.folder.join(TOML_FILE);
        if nearby.is_file() { nearby } else { self.data_dir.join(TOML_FILE) }
    }

    /// The language, even where other settings are wrong, in order to say so.
    pub fn locale(&self) -> Locale {
        let chosen = self.written(&self.variables()).get("language").ok().flatten();
        chosen.unwrap_or_else(system_locale)
    }

    /// The settings without those that are wrong, for `tabane setup` to start from.
    pub(crate) fn sound_settings(&self) -> Result<Settings, Phrase> {
        let mut sound = self.clone();
        let variables = self.variables();
        for layer in &mut sound.layers {
            layer.entries.retain(|entry| {
                let alone = Written { entries: vec![entry], variables: &variables };
                General::read(&alone).is_ok() && ModelSettings::read(&alone).is_ok()
            });
        }
        sound.settings()
    }

    pub fn settings(&self) -> Result<Settings, Phrase> {
        let variables = self.variables();
        let written = self.written(&variables);
        self.refuse_unknown_names(&written)?;
        Ok(Settings {
            general: General::read(&written)?,
            model: ModelSettings::read(&written)?,
            models: self.tables(|it| &it.models, ModelSettings::DECLARED, ModelSettings::read)?,
            mcp: self.tables(|it| &it.mcp, McpSettings::DECLARED, McpSettings::read)?,
            data_dir: self.data_dir.clone(),
        })
    }

    fn refuse_unknown_names(&self, written: &Written) -> Result<(), Phrase> {
        let known = top_level_keys();
        for layer in &self.layers {
            // In the environment an unknown name is only warned of: not all of it is the operator's.
            let mut in_files = layer.entries.iter().filter(|it| it.origin != Origin::Environment);
            if let Some(entry) = in_files.find(|entry| !known.contains(&&*entry.key)) {
                return Err(entry.unknown(&[&known[..], &["models", "mcp"]].concat()));
            }
            // Other programs' variables are none of our business, unless one is a slip for ours.
            for entry in &layer.foreign {
                let name = text::shorten(&text::key(&entry.name), 60).to_uppercase();
                let is_slip = |key: &&&str| strsim::osa_distance(&name, &variable(key)) <= 2;
                if let Some(key) = known.iter().find(is_slip)
                    && written.entry(key).is_none()
                {
                    let (place, meant) = (entry.origin.phrase(), variable(key));
                    refuse!("settings-misspelt", name = &entry.name, place = place, meant = meant);
                }
            }
        }
        Ok(())
    }

    /// Reads the named tables. Of two with one name, the winning layer's holds, whole.
    fn tables<T>(
        &self,
        sections: fn(&Layer) -> &Vec<Section>,
        declared: &[Declaration],
        read: fn(&Written) -> Result<T, Phrase>,
    ) -> Result<Vec<(String, T)>, Phrase> {
        let (variables, known) = (self.variables(), keys(declared));
        let mut tables: Vec<(String, T)> = Vec::new();
        for section in self.layers.iter().flat_map(sections) {
            if let Some(entry) = section.entries.iter().find(|it| !known.contains(&&*it.key)) {
                if top_level_keys().contains(&&*entry.key) {
                    refuse!(
                        "settings-inside-table",
                        name = &entry.name,
                        place = entry.origin.phrase()
                    );
                }
                return Err(entry.unknown(&known));
            }
            if !tables.iter().any(|(name, _)| text::key(name) == text::key(&section.name)) {
                let written =
                    Written { entries: section.entries.iter().collect(), variables: &variables };
                tables.push((section.name.clone(), read(&written)?));
            }
        }
        Ok(tables)
    }
}

impl Settings {
    /// Where downloaded models are kept.
    pub fn model_cache(&self) -> PathBuf {
        let usual = || Some(dirs::cache_dir()?.join(FOLDER_NAME).join("models"));
        let chosen = self.general.model_cache.clone();
        chosen.or_else(usual).unwrap_or_else(|| self.data_dir.join("models"))
    }
}

fn keys(declared: &[Declaration]) -> Vec<&'static str> {
    declared.iter().map(|declaration| declaration.key).collect()
}

fn top_level_keys() -> Vec<&'static str> {
    [keys(General::DECLARED), keys(ModelSettings::DECLARED)].concat()
}

/// Every name that can be set.
pub fn names() -> Vec<String> {
    let inside = |table, declared| {
        keys(declared).into_iter().map(move |key| format!("[{table}.NAME] {key}"))
    };
    let tables =
        inside("models", ModelSettings::DECLARED).chain(inside("mcp", McpSettings::DECLARED));
    top_level_keys().into_iter().map(variable).chain(tables).collect()
}

fn variables() -> Vec<(String, String)> {
    let text = |raw: std::ffi::OsString| raw.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
}

/// The language for when no file can be read.
pub(crate) fn locale_of_environment() -> Locale {
    let layers = vec![Layer::of_environment(&variables())];
    Sources { layers, folder: PathBuf::new(), data_dir: PathBuf::new() }.locale()
}

fn system_locale() -> Locale {
    Locale::from_tag(&sys_locale::get_locale().unwrap_or_default())
}
