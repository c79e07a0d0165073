//! Reads a safetensors file one tensor at a time, so that the whole file is never in memory
//! beside the model. (candle's own way to do that maps the file, which takes `unsafe`.)

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use serde::Deserialize;

use crate::files::Cause;

const MAX_HEADER_BYTES: u64 = 16 << 20;

pub(crate) struct Weights {
    path: PathBuf,
    data_start: u64,
    entries: HashMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Entry {
    fn float_type(&self) -> Option<DType> {
        self.dtype.to_lowercase().parse().ok().filter(DType::is_float)
    }
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Cause> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        if length > MAX_HEADER_BYTES {
            return Err("the weights are not in safetensors format".into());
        }
        let mut header = Vec::new();
        file.take(length).read_to_end(&mut header)?;
        let mut entries: HashMap<String, Entry> = serde_json::from_slice(&header)?;
        entries.retain(|_, entry| entry.float_type().is_some());
        Ok(Self { path: path.to_owned(), data_start: 8 + length, entries })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    /// Reads a tensor as `f32`, whatever the file holds.
    pub fn read(&self, name: &str) -> Result<Tensor, Cause> {
        let entry = self.entries.get(name).ok_or_else(|| format!("the weights lack {name}"))?;
        let dtype = entry.float_type().unwrap_or(DType::F32);
        let [start, end] = entry.data_offsets;
        let size = entry.shape.iter().try_fold(dtype.size_in_bytes(), |n, &d| n.checked_mul(d));
        let mut file = File::open(&self.path)?;
        let available = file.metadata()?.len().saturating_sub(self.data_start);
        let size = size
            .filter(|&size| end <= available && end.checked_sub(start) == Some(size as u64))
            .ok_or("the weights are truncated or damaged")?;
        let mut bytes = vec![0; size];
        file.seek(SeekFrom::Start(self.data_start + start))?;
        file.read_exact(&mut bytes)?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &entry.shape, &Device::Cpu)?
            .to_dtype(DType::F32)?)
    }
}
