//! How a model picks its words.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::named_enum;

named_enum! {
    Sampler {
        Temperature = "temperature",
        TopP = "top_p",
        TopK = "top_k",
        MinP = "min_p",
        TopA = "top_a",
        FrequencyPenalty = "frequency_penalty",
        PresencePenalty = "presence_penalty",
        RepetitionPenalty = "repetition_penalty",
        Seed = "seed",
        /// It can only lower the operator's reply allowance.
        MaxTokens = "max_tokens",
    }
}

impl Sampler {
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Temperature => 0.0..=2.0,
            Self::TopP => 0.01..=1.0,
            Self::TopK => 0.0..=1_000.0,
            Self::MinP | Self::TopA => 0.0..=1.0,
            Self::FrequencyPenalty | Self::PresencePenalty => -2.0..=2.0,
            Self::RepetitionPenalty => 0.01..=2.0,
            Self::Seed => 0.0..=i32::MAX.into(),
            Self::MaxTokens => 16.0..=1_000_000.0,
        }
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::TopK | Self::Seed | Self::MaxTokens)
    }

    /// Whether `value` leaves the model's choice of words as it is.
    pub fn is_neutral(self, value: f64) -> bool {
        match self {
            Self::TopP | Self::RepetitionPenalty => value == 1.0,
            Self::TopK => value <= 0.0,
            Self::MinP | Self::TopA | Self::FrequencyPenalty | Self::PresencePenalty => {
                value == 0.0
            }
            Self::Seed => value < 0.0,
            Self::Temperature | Self::MaxTokens => false,
        }
    }
}

/// The samplers that somebody has set. The others are the model's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Sampler, Option<f64>>")]
pub struct Sampling(BTreeMap<Sampler, f64>);

impl Sampling {
    pub fn of(sampler: Sampler, value: f64) -> Self {
        Self::from_iter([(sampler, value)])
    }

    pub fn get(&self, sampler: Sampler) -> Option<f64> {
        self.0.get(&sampler).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sampler, f64)> {
        self.0.iter().map(|(&sampler, &value)| (sampler, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of two values for one sampler, the later holds.
impl FromIterator<(Sampler, f64)> for Sampling {
    fn from_iter<T: IntoIterator<Item = (Sampler, f64)>>(values: T) -> Self {
        Self(values.into_iter().collect())
    }
}

/// Stored settings may have a null for what is not set.
impl From<BTreeMap<Sampler, Option<f64>>> for Sampling {
    fn from(values: BTreeMap<Sampler, Option<f64>>) -> Self {
        values.into_iter().filter_map(|(sampler, value)| Some((sampler, value?))).collect()
    }
}
