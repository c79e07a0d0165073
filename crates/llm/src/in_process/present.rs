//! The models of `tabane_local_models`, in the terms in which remote ones answer.

use std::path::Path;

use bytes::Bytes;
use tabane_domain::Phrase;
use tabane_local_models::{GenerateError, Generated};

use crate::catalog::info::ReportedInfo;
use crate::dialect::{Finish, ReplyProgress};
use crate::{Charge, ModelError};

pub use tabane_local_models::{SentenceModel, Whisper};

pub struct Starter(tabane_local_models::Starter);

impl Starter {
    /// Fills in a blank `repository`.
    pub fn new(repository: &mut String, cache_dir: &Path) -> Result<Self, Phrase> {
        if repository.is_empty() {
            tabane_local_models::STARTER_MODEL.clone_into(repository);
        }
        Ok(Self(tabane_local_models::Starter::new(repository, cache_dir.to_owned())))
    }

    pub fn reported(&self) -> ReportedInfo {
        ReportedInfo { ceiling: Some(self.0.context_tokens() as usize), ..ReportedInfo::default() }
    }

    pub async fn prepare(&self) -> Result<(), ModelError> {
        self.0.prepare().await.map_err(ModelError::Local)
    }

    pub async fn generate(
        &self,
        body: Bytes,
        on_text: &mut (dyn FnMut(&str) + Send),
    ) -> Result<ReplyProgress, ModelError> {
        match self.0.generate(body, on_text).await {
            Ok(Generated { usage, cut_off }) => Ok(ReplyProgress {
                charge: Charge { usage, is_final: true, ..Charge::default() },
                finish: Some(if cut_off { Finish::CutOff } else { Finish::Whole }),
                ..ReplyProgress::default()
            }),
            Err(GenerateError::TooLong) => Err(ModelError::Overflow { context_tokens: None }),
            Err(GenerateError::Failed(phrase)) => Err(ModelError::Local(phrase)),
        }
    }
}

pub fn sentence_model(name: &str, cache_dir: &Path) -> Result<SentenceModel, Phrase> {
    Ok(SentenceModel::new(name, cache_dir.to_owned()))
}

pub fn whisper(name: &str, cache_dir: &Path) -> Result<Whisper, Phrase> {
    Ok(Whisper::new(name, cache_dir.to_owned()))
}
