//! The Llama architecture, arranged for a CPU.
//!
//! candle's own Llama models cannot rewind their attention cache, which is what lets a turn skip
//! the part of its prompt that the last turn already read. Weights are held in 8 bits: writing a
//! token reads every one of them, so their size is the speed.

use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

use candle_core::quantized::{GgmlDType, QMatMul, QTensor};
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::ops::{rms_norm, softmax_last_dim};
use candle_nn::rotary_emb::rope;
use serde::Deserialize;

use crate::files::{CONFIG, Cause, WEIGHTS, read_json};
use crate::weights::Weights;

/// Tokens read in one pass, which bounds the memory that a long prompt takes.
const CHUNK_TOKENS: usize = 256;

static THREADS: LazyLock<usize> = LazyLock::new(candle_core::utils::get_num_threads);

#[derive(Clone, Copy, Deserialize)]
struct Config {
    hidden_size: usize,
    num_attention_heads: NonZero<usize>,
    num_key_value_heads: NonZero<usize>,
    num_hidden_layers: usize,
    rms_norm_eps: f32,
    rope_theta: f32,
}

impl Config {
    fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }
}

pub(crate) struct Llama {
    config: Config,
    /// Also the output layer: these models tie the two.
    embeddings: QMatMul,
    layers: Vec<Layer>,
    final_norm: Tensor,
    /// The tokens whose keys and values the layers hold.
    cached: Vec<u32>,
}

impl Llama {
    pub fn load(folder: &Path) -> Result<Self, Cause> {
        let config: Config = read_json(&folder.join(CONFIG))?;
        let weights = &Weights::open(&folder.join(WEIGHTS))?;
        let indices: Vec<usize> = (0..config.num_hidden_layers).collect();
        let share = indices.len().div_ceil(*THREADS).max(1);
        std::thread::scope(|scope| {
            let load = move |indices: &[usize]| -> Result<Vec<Layer>, Cause> {
                indices.iter().map(|&index| Layer::load(weights, index, config)).collect()
            };
            let loaders: Vec<_> =
                indices.chunks(share).map(|indices| scope.spawn(move || load(indices))).collect();
            let embeddings = quantized(&weights.read("model.embed_tokens.weight")?)?;
            let mut layers = Vec::new();
            for loader in loaders {
                layers.extend(loader.join().map_err(|_| "a layer failed to load")??);
            }
            let final_norm = weights.read("model.norm.weight")?;
            Ok(Self { config, embeddings, layers, final_norm, cached: Vec::new() })
        })
    }

    /// Forgets what follows the start that `prompt` shares with the cache, and gives that start's
    /// length. The last token is always left to read, since only reading gives logits.
    pub fn rewind_to(&mut self, prompt: &[u32]) -> usize {
        let shared = self.cached.iter().zip(prompt).take_while(|(old, new)| old == new).count();
        self.cached.truncate(shared.min(prompt.len().saturating_sub(1)));
        self.cached.len()
    }

    /// Appends `tokens`, and gives the logits of the next one; or `None` once no longer `wanted`.
    pub fn read(
        &mut self,
        tokens: &[u32],
        wanted: &dyn Fn() -> bool,
    ) -> candle_core::Result<Option<Vec<f32>>> {
        let mut last = None;
        let even_size = tokens.len().div_ceil(tokens.len().div_ceil(CHUNK_TOKENS).max(1));
        for chunk in tokens.chunks(even_size.max(1)) {
            let span = Span::new(self.cached.len(), chunk.len(), &self.config)?;
            let mut hidden = self.embeddings.embedding(&Tensor::new(chunk, &Device::Cpu)?)?;
            for layer in &mut self.layers {
                if !wanted() {
                    return Ok(None);
                }
                hidden = layer.forward(&hidden, &span, &self.config)?;
            }
            self.cached.extend(chunk);
            last = Some(hidden.narrow(0, chunk.len() - 1, 1)?);
        }
        let Some(last) = last else { return Ok(None) };
        let last = rms_norm(&last, &self.final_norm, self.config.rms_norm_eps)?;
        self.embeddings.forward(&last)?.squeeze(0)?.to_vec1().map(Some)
    }
}

/// Where a chunk of tokens stands in the sequence.
struct Span {
    start: usize,
    length: usize,
    cos: Tensor,
    sin: Tensor,
    /// Hides from each token those after it. A lone token needs none.
    mask: Option<Tensor>,
}

impl Span {
    fn new(start: usize, length: usize, config: &Config) -> candle_core::Result<Self> {
        let (half, end) = (config.head_size() / 2, start + length);
        let rates = (0..half).map(|pair| config.rope_theta.powf(-(pair as f32) / half as f32));
        let rates = Tensor::from_iter(rates, &Device::Cpu)?.unsqueeze(0)?;
        let all = Tensor::arange(0.0, end as f32, &Device::Cpu)?.unsqueeze(0)?;
        let own = all.narrow(1, start, length)?.reshape((length, 1))?;
        let angles = own.broadcast_mul(&rates)?;
        let mask = (length > 1).then(|| all.broadcast_gt(&own)?.to_dtype(DType::F32)? * -1e9);
        Ok(Self { start, length, cos: angles.cos()?, sin: angles.sin()?, mask: mask.transpose()? })
    }
}

struct Layer {
    attention_norm: Tensor,
    query_key_value: QMatMul,
    attention_out: QMatMul,
    feed_forward_norm: Tensor,
    gate_and_up: QMatMul,
    down: QMatMul,
    /// `(key-value head, position, head size)`. Positions past the cached tokens hold leftovers.
    keys: Tensor,
    values: Tensor,
}

impl Layer {
    fn load(weights: &Weights, index: usize, config: Config) -> Result<Self, Cause> {
        let read = |name: &str| weights.read(&format!("model.layers.{index}.{name}.weight"));
        // Projections of one input are stacked, so that the threads meet once for them all.
        let stacked = |names: &[&str]| -> Result<QMatMul, Cause> {
            let parts = names.iter().map(|name| read(name));
            Ok(quantized(&Tensor::cat(&parts.collect::<Result<Vec<_>, _>>()?, 0)?)?)
        };
        let cache = (config.num_key_value_heads.get(), 0, config.head_size());
        Ok(Self {
            attention_norm: read("input_layernorm")?,
            query_key_value: stacked(&[
                "self_attn.q_proj",
                "self_attn.k_proj",
                "self_attn.v_proj",
            ])?,
            attention_out: stacked(&["self_attn.o_proj"])?,
            feed_forward_norm: read("post_attention_layernorm")?,
            gate_and_up: stacked(&["mlp.gate_proj", "mlp.up_proj"])?,
            down: stacked(&["mlp.down_proj"])?,
            keys: Tensor::zeros(cache, DType::F32, &Device::Cpu)?,
            values: Tensor::zeros(cache, DType::F32, &Device::Cpu)?,
        })
    }

    fn forward(
        &mut self,
        hidden: &Tensor,
        span: &Span,
        config: &Config,
    ) -> candle_core::Result<Tensor> {
        let normed = rms_norm(hidden, &self.attention_norm, config.rms_norm_eps)?;
        let hidden = (hidden + self.attend(&normed, span, config)?)?;
        let normed = rms_norm(&hidden, &self.feed_forward_norm, config.rms_norm_eps)?;
        let both = project(&self.gate_and_up, &normed)?;
        let width = both.dim(1)? / 2;
        let gated =
            (both.narrow(1, 0, width)?.silu()? * both.narrow(1, width, width)?.contiguous()?)?;
        hidden + project(&self.down, &gated)?
    }

    fn attend(
        &mut self,
        normed: &Tensor,
        span: &Span,
        config: &Config,
    ) -> candle_core::Result<Tensor> {
        let (heads, groups) = (config.num_attention_heads.get(), config.num_key_value_heads.get());
        let (size, length, end) = (config.head_size(), span.length, span.start + span.length);
        let projected = project(&self.query_key_value, normed)?
            .reshape((length, heads + 2 * groups, size))?
            .transpose(0, 1)?
            .contiguous()?;
        let rotated = projected.narrow(0, 0, heads + groups)?.unsqueeze(0)?;
        let rotated = rope(&rotated, &span.cos, &span.sin)?.squeeze(0)?;
        remember(&mut self.keys, &rotated.narrow(0, heads, groups)?, span)?;
        remember(&mut self.values, &projected.narrow(0, heads + groups, groups)?, span)?;

        // Heads that share keys become extra rows of one product, so the cache is never copied.
        let queries = (rotated.narrow(0, 0, heads)? / (size as f64).sqrt())?;
        let queries = queries.reshape((groups, (), size))?;
        let mut scores = queries.matmul(&self.keys.narrow(1, 0, end)?.t()?)?;
        if let Some(mask) = &span.mask {
            scores = scores.reshape((heads, length, end))?.broadcast_add(mask)?;
        }
        let shares = softmax_last_dim(&scores)?.reshape((groups, (), end))?;
        let mixed = shares.matmul(&self.values.narrow(1, 0, end)?)?;
        let mixed = mixed.reshape((heads, length, size))?.transpose(0, 1)?;
        project(&self.attention_out, &mixed.reshape((length, heads * size))?)
    }
}

/// Writes a span's keys or values in place, growing the cache in steps.
fn remember(cache: &mut Tensor, new: &Tensor, span: &Span) -> candle_core::Result<()> {
    let (groups, capacity, size) = cache.dims3()?;
    let needed = (span.start + span.length).next_multiple_of(CHUNK_TOKENS);
    if needed > capacity {
        let larger = Tensor::zeros((groups, needed, size), DType::F32, &Device::Cpu)?;
        if capacity > 0 {
            larger.slice_set(cache, 1, 0)?;
        }
        *cache = larger;
    }
    cache.slice_set(new, 1, span.start)
}

fn quantized(weights: &Tensor) -> candle_core::Result<QMatMul> {
    QMatMul::from_qtensor(QTensor::quantize(weights, GgmlDType::Q8_0)?)
}

/// On x86 candle's 8-bit kernel takes one token at a time, so for many tokens it pays to widen the
/// weights for the blocked float kernel. Only one thread widens: the more there are, the later it pays.
fn project(weights: &QMatMul, input: &Tensor) -> candle_core::Result<Tensor> {
    const WIDEN_FROM_TOKENS_PER_THREAD: usize = 8;
    let is_many = input.dim(0)? >= WIDEN_FROM_TOKENS_PER_THREAD * *THREADS;
    match weights {
        QMatMul::QTensor(narrow) if cfg!(target_arch = "x86_64") && is_many => {
            // In this order the kernel repacks the input, which is far smaller than the weights.
            narrow.dequantize(&Device::Cpu)?.matmul(&input.t()?)?.t()?.contiguous()
        }
        _ => weights.forward(input),
    }
}
