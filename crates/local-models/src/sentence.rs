//! Sentence embeddings from a BERT model in the sentence-transformers layout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use serde::Deserialize;
use tabane_domain::{Phrase, refuse};
use tokenizers::{Tokenizer, TruncationParams};
use tokio::sync::{Mutex, oneshot};

use crate::files::{CONFIG, Cause, TOKENIZER, WEIGHTS, read_json, run_failed, unloadable};
use crate::hub::Repository;
use crate::weights::Weights;

const LENGTH_CONFIG: &str = "sentence_bert_config.json";
const POOLING_CONFIG: &str = "1_Pooling/config.json";
const FILES: &[&str] = &[CONFIG, LENGTH_CONFIG, POOLING_CONFIG, TOKENIZER, WEIGHTS];
/// Tokens in one pass, padding included. This bounds memory, and how late a stop is noticed.
const BATCH_TOKENS: usize = 512;
/// Text past this many characters per token allowed would be cut anyway, so it is not tokenized.
const MAX_CHARS_PER_TOKEN: usize = 32;

pub struct SentenceModel {
    folder: PathBuf,
    /// Used if there is no such folder.
    repository: Repository,
    loaded: Arc<Mutex<Option<Arc<Encoder>>>>,
}

impl SentenceModel {
    pub fn new(repo_or_folder: &str, cache_dir: PathBuf) -> Self {
        Self {
            folder: repo_or_folder.trim().into(),
            repository: Repository::new(repo_or_folder, cache_dir),
            loaded: Arc::default(),
        }
    }

    /// One vector of unit length per text, in order. Only a text's start counts: as many tokens as
    /// the model was trained on.
    pub async fn embed(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>, Phrase> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let encoder = self.encoder().await?;
        let (sender, vectors) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let vectors = encoder.embed(&texts, &|| !sender.is_closed());
            let _ = sender.send(vectors);
        });
        vectors.await.map_err(run_failed)?.map_err(run_failed)
    }

    async fn encoder(&self) -> Result<Arc<Encoder>, Phrase> {
        let mut slot = Arc::clone(&self.loaded).lock_owned().await;
        if let Some(encoder) = &*slot {
            return Ok(Arc::clone(encoder));
        }
        let folder = match tokio::fs::metadata(&self.folder).await {
            Ok(found) if found.is_dir() => self.folder.clone(),
            _ => self.repository.fetch(FILES).await?,
        };
        // The task owns the slot, so its work is kept even if this caller gives up.
        let loader = tokio::task::spawn_blocking(move || {
            let required = [CONFIG, TOKENIZER, WEIGHTS];
            if let Some(file) = required.into_iter().find(|file| !folder.join(file).is_file()) {
                refuse!("local-incomplete", folder = folder.display().to_string(), file = file);
            }
            let encoder = Encoder::load(&folder).map_err(|cause| unloadable(&folder, cause))?;
            Ok(Arc::clone(slot.insert(Arc::new(encoder))))
        });
        loader.await.map_err(run_failed)?
    }
}

#[derive(Deserialize)]
struct Length {
    max_seq_length: usize,
}

#[derive(Deserialize)]
struct Pooling {
    pooling_mode_cls_token: bool,
}

struct Encoder {
    tokenizer: Tokenizer,
    bert: BertModel,
    max_tokens: usize,
    /// Whether a text's vector is its first token's. Otherwise it is the mean of its tokens'.
    pools_first_token: bool,
}

impl Encoder {
    fn load(folder: &Path) -> Result<Self, Cause> {
        let config: Config = read_json(&folder.join(CONFIG))?;
        if config.model_type.as_deref().is_some_and(|kind| kind != "bert") {
            return Err("only BERT models run in process".into());
        }
        let trained = read_json(&folder.join(LENGTH_CONFIG));
        let trained = trained.map_or(usize::MAX, |length: Length| length.max_seq_length);
        let max_tokens = trained.min(config.max_position_embeddings).clamp(8, BATCH_TOKENS);
        let pools_first_token = read_json(&folder.join(POOLING_CONFIG))
            .is_ok_and(|pooling: Pooling| pooling.pooling_mode_cls_token);

        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let tensors = weights.names().map(|name| Ok((name.clone(), weights.read(name)?)));
        let tensors = tensors.collect::<Result<HashMap<_, _>, Cause>>()?;
        let variables = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        let bert = BertModel::load(variables, &config)?;

        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
        let truncation = TruncationParams { max_length: max_tokens, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        tokenizer.set_encode_special_tokens(true);
        Ok(Self { tokenizer, bert, max_tokens, pools_first_token })
    }

    fn embed(&self, texts: &[String], wanted: &dyn Fn() -> bool) -> Result<Vec<Vec<f32>>, Cause> {
        let mut queue = Vec::with_capacity(texts.len());
        for (index, text) in texts.iter().enumerate() {
            let start: String = text.chars().take(self.max_tokens * MAX_CHARS_PER_TOKEN).collect();
            queue.push((index, self.tokenizer.encode_fast(start, true)?.get_ids().to_vec()));
        }
        // Texts of like length go together, so that little of the work is padding.
        queue.sort_by_key(|(_, tokens)| tokens.len());
        let mut vectors = vec![Vec::new(); texts.len()];
        while let Some(width) = queue.last().map(|(_, tokens)| tokens.len().max(1))
            && wanted()
        {
            let rest = queue.len().saturating_sub((BATCH_TOKENS / width).max(1));
            let (indices, batch): (Vec<_>, Vec<_>) = queue.drain(rest..).unzip();
            for (index, vector) in indices.into_iter().zip(self.embed_batch(batch, width)?) {
                vectors[index] = vector;
            }
        }
        Ok(vectors)
    }

    fn embed_batch(&self, batch: Vec<Vec<u32>>, width: usize) -> Result<Vec<Vec<f32>>, Cause> {
        let shape = (batch.len(), width);
        let (mut ids, mut mask) = (Vec::new(), Vec::new());
        for tokens in batch {
            mask.extend((0..width).map(|position| f32::from(position < tokens.len())));
            ids.extend(tokens);
            ids.resize(mask.len(), 0);
        }
        let ids = Tensor::from_vec(ids, shape, &Device::Cpu)?;
        let mask = Tensor::from_vec(mask, shape, &Device::Cpu)?;
        let states = self.bert.forward(&ids, &ids.zeros_like()?, Some(&mask))?;
        let pooled = if self.pools_first_token {
            states.narrow(1, 0, 1)?
        } else {
            mask.unsqueeze(1)?.matmul(&states)?
        };
        let lengths = pooled.sqr()?.sum_keepdim(2)?.sqrt()?.maximum(f32::MIN_POSITIVE)?;
        Ok(pooled.broadcast_div(&lengths)?.squeeze(1)?.to_vec2()?)
    }
}
