//! Whose key pays for a server's calls to a model.

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{OwnKey, Phrase, ServerId, phrase};
use tabane_llm::Models;
use tabane_store::Setup;

use super::{ChannelContext, Directory};
use crate::util::lru;

#[derive(Clone)]
pub(crate) enum Supply {
    Operator,
    Own(Models),
    /// Nobody's. The operator's never stands in, or a broken key would spend their budget.
    Lacking(Lack),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Lack {
    /// The operator requires a key, and the server has none.
    Required,
    /// Its key was sealed with another secret.
    Unreadable,
}

impl Lack {
    pub fn phrase(self) -> Phrase {
        match self {
            Self::Required => phrase!("own-key-required"),
            Self::Unreadable => phrase!("own-key-unreadable"),
        }
    }
}

impl Supply {
    pub fn lack(&self) -> Option<Lack> {
        if let Self::Lacking(lack) = self { Some(*lack) } else { None }
    }

    pub fn models<'a>(&'a self, operators: &'a Models) -> &'a Models {
        if let Self::Own(models) = self { models } else { operators }
    }
}

/// A model keeps its connections and what it has learned of its provider, so it is made only once.
pub(super) struct OwnModels(Mutex<LruCache<ServerId, (OwnKey, Models)>>);

impl Default for OwnModels {
    fn default() -> Self {
        Self(lru(500))
    }
}

impl Directory {
    pub(super) fn supply(&self, server: ServerId, setup: &Setup) -> Supply {
        // A playground is the operator's, who must not spend its server's money.
        let own = match &setup.own_key {
            _ if server.is_local() => return Supply::Operator,
            None if self.services.policy.requires_own_key => {
                return Supply::Lacking(Lack::Required);
            }
            None => return Supply::Operator,
            Some(own) => own,
        };
        if let Some((_, models)) =
            self.own_models.0.lock().get(&server).filter(|held| held.0 == *own)
        {
            return Supply::Own(models.clone());
        }
        let Ok(models) =
            self.services.models.server_keys().and_then(|keys| keys.models(server, own))
        else {
            return Supply::Lacking(Lack::Unreadable);
        };
        self.own_models.0.lock().put(server, (own.clone(), models.clone()));
        Supply::Own(models)
    }
}

impl ChannelContext {
    /// The models that can answer here: the server's own, or else the `operators`.
    pub fn models<'a>(&'a self, operators: &'a Models) -> &'a Models {
        self.supply.models(operators)
    }

    /// Why no call is made here, if none is.
    pub fn lack_of_key(&self) -> Option<Phrase> {
        self.supply.lack().map(Lack::phrase)
    }
}
