//! Stand-ins of which no value can be made.

use std::path::Path;

use bytes::Bytes;
use tabane_domain::{Phrase, refuse};

use crate::ModelError;
use crate::catalog::info::ReportedInfo;
use crate::dialect::ReplyProgress;

pub enum Starter {}

impl Starter {
    pub fn new(_: &mut String, _: &Path) -> Result<Self, Phrase> {
        refuse!("models-built-without-local")
    }

    pub fn reported(&self) -> ReportedInfo {
        match *self {}
    }

    pub async fn prepare(&self) -> Result<(), ModelError> {
        match *self {}
    }

    pub async fn generate(
        &self,
        _: Bytes,
        _: &mut (dyn FnMut(&str) + Send),
    ) -> Result<ReplyProgress, ModelError> {
        match *self {}
    }
}

pub enum SentenceModel {}

impl SentenceModel {
    pub async fn embed(&self, _: Vec<String>) -> Result<Vec<Vec<f32>>, Phrase> {
        match *self {}
    }
}

pub(crate) fn sentence_model(_: &str, _: &Path) -> Result<SentenceModel, Phrase> {
    refuse!("models-built-without-local")
}

pub enum Whisper {}

impl Whisper {
    pub async fn transcribe(&self, _: Vec<f32>, _: String) -> Result<String, Phrase> {
        match *self {}
    }
}

pub(crate) fn whisper(_: &str, _: &Path) -> Result<Whisper, Phrase> {
    refuse!("models-built-without-local")
}
