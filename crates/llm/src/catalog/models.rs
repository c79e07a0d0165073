//! The operator's models: the default one, the named ones, the fallback and the one for notes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabane_domain::{OWN_KEY_MARK, Phrase, phrase, refuse, text};

use crate::http::url::tidy;
use crate::model::{MAX_NAME_CHARS, Model};
use crate::{ModelConfig, ServerKeys};

#[derive(Clone)]
pub struct Models {
    default: Arc<Model>,
    /// Every model, the default one first.
    all: Vec<Arc<Model>>,
    fallback: Option<Arc<Model>>,
    /// Not among `all` unless the operator has described it, so that no server can choose it.
    notes: Option<Arc<Model>>,
    server_keys: Option<ServerKeys>,
}

impl Models {
    /// Checks the settings, and contacts nobody.
    pub fn new(
        default: ModelConfig,
        named: Vec<ModelConfig>,
        fallback: Option<String>,
        cache_dir: PathBuf,
    ) -> Result<Self, Phrase> {
        let is_unnamed = default.name.trim().is_empty();
        let mut default = Model::new(default, &cache_dir)?;
        // A name that we made up yields to the operator's.
        if is_unnamed && named.iter().any(|it| text::key(&it.name) == text::key(default.name())) {
            default.rename("default");
        }
        let default = Arc::new(default);
        let mut models = Self {
            all: vec![Arc::clone(&default)],
            default,
            fallback: None,
            notes: None,
            server_keys: None,
        };
        for config in named {
            let name = text::excerpt(&config.name, MAX_NAME_CHARS);
            let model = Model::new(config, &cache_dir)
                .map_err(|problem| phrase!("models-in-table", name = &name, problem = problem))?;
            if models.find(model.name()).is_some() {
                refuse!("models-same-name", name = model.name());
            }
            models.all.push(Arc::new(model));
        }
        if let Some(name) = fallback.filter(|name| !name.trim().is_empty()) {
            let model = models.named(&name, phrase!("models-unknown-fallback"))?;
            models.fallback = Some(Arc::clone(model));
        }
        Ok(models)
    }

    /// Chooses the model for notes: one of these by its name, or else a model of the default one's
    /// provider by its id.
    pub fn with_notes_model(self, name: Option<&str>) -> Result<Self, Phrase> {
        let Some(name) = name.map(tidy).filter(|name| !name.is_empty()) else { return Ok(self) };
        let model = match self.find(&name) {
            Some(named) => Arc::clone(named),
            None if name == self.default.id() => Arc::clone(&self.default),
            None if self.default.is_starter() => refuse!("models-notes-no-provider"),
            None => Arc::new(self.default.sibling(&name)?),
        };
        Ok(Self { notes: Some(model), ..self })
    }

    /// Lets servers bring keys of their own.
    pub fn with_server_keys(self, keys: ServerKeys) -> Self {
        Self { server_keys: Some(keys), ..self }
    }

    pub fn server_keys(&self) -> Result<&ServerKeys, Phrase> {
        self.server_keys.as_ref().ok_or(phrase!("own-key-not-here"))
    }

    pub(crate) fn of_server(config: ModelConfig) -> Result<Self, Phrase> {
        let mut model = Model::new(config, Path::new(""))?;
        model.rename(&format!("{OWN_KEY_MARK}{}", model.name()));
        let default = Arc::new(model);
        Ok(Self {
            all: vec![Arc::clone(&default)],
            default,
            fallback: None,
            notes: None,
            server_keys: None,
        })
    }

    /// The named model or else the default one, with no other to fall back on.
    pub fn only(&self, name: Option<&str>) -> Result<Self, Phrase> {
        let named = name.map(|name| self.named(name, phrase!("models-unknown-name")));
        let default = Arc::clone(named.transpose()?.unwrap_or(&self.default));
        Ok(Self {
            all: vec![Arc::clone(&default)],
            default,
            fallback: None,
            notes: None,
            server_keys: None,
        })
    }

    /// [`Self::find`], or else `unknown` with the name and those that there are.
    fn named(&self, name: &str, unknown: Phrase) -> Result<&Arc<Model>, Phrase> {
        self.find(name).ok_or_else(|| {
            let names: Vec<&str> = self.all.iter().map(|model| model.name()).collect();
            unknown
                .with("name", text::excerpt(name, MAX_NAME_CHARS))
                .with("names", names.join(", "))
        })
    }

    /// Finds a model by the operator's name for it, in any case or width.
    pub fn find(&self, name: &str) -> Option<&Arc<Model>> {
        let wanted = text::key(name);
        self.all.iter().find(|model| text::key(model.name()) == wanted)
    }

    /// The named model. The default stands in if none is named, or it is no longer configured.
    pub fn get(&self, name: Option<&str>) -> &Arc<Model> {
        name.and_then(|name| self.find(name)).unwrap_or(&self.default)
    }

    pub fn all(&self) -> &[Arc<Model>] {
        &self.all
    }

    /// Every model that may be called: [`Self::all`], and the one for notes.
    pub fn in_use(&self) -> impl Iterator<Item = &Arc<Model>> {
        let is_apart = |notes: &&Arc<Model>| !self.all.iter().any(|it| Arc::ptr_eq(it, notes));
        self.all.iter().chain(self.notes.iter().filter(is_apart))
    }

    pub fn fallback(&self) -> Option<&Arc<Model>> {
        self.fallback.as_ref()
    }

    /// The model that the operator has chosen for notes, if they have.
    pub fn for_notes(&self) -> Option<&Arc<Model>> {
        self.notes.as_ref()
    }
}
