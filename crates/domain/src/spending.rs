//! Tokens, prices and caps.

use std::fmt;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

use crate::text;

/// What one or more model calls used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The whole prompt, its cached parts included.
    pub prompt: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The reply's tokens, reasoning included.
    pub output: u64,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.prompt.saturating_add(self.output)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.prompt = self.prompt.saturating_add(other.prompt);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
    }
}

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
}

impl Prices {
    pub fn of(&self, usage: Usage) -> Money {
        let fresh = usage.prompt.saturating_sub(usage.cache_read.saturating_add(usage.cache_write));
        let microdollars = fresh as f64 * self.input
            + usage.cache_read as f64 * self.cache_read
            + usage.cache_write as f64 * self.cache_write
            + usage.output as f64 * self.output;
        // Rounded up, or a short text to embed would be free. The margin is for float error.
        Money((microdollars - 1e-6).ceil() as i64)
    }
}

/// Millionths of a US dollar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Money(pub i64);

impl Money {
    pub fn from_dollars(dollars: f64) -> Self {
        Self((dollars * 1e6).round() as i64)
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = match self.0 {
            1..1_000 => 6,
            1_000..100_000 if self.0 % 10_000 != 0 => 4,
            _ => 2,
        };
        write!(out, "${:.decimals$}", self.dollars())
    }
}

/// A limit on spending. Tokens serve where a model's price is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    Money(Money),
    Tokens(u64),
}

impl Cap {
    /// Reads `20`, `$2.50`, `5 usd`, `500k tokens`, `2,000,000 tokens` or `100万トークン`.
    pub fn parse(typed: &str) -> Option<Self> {
        let typed = text::fold(typed).replace([' ', '_'], "");
        let without = |units: &[&str]| units.iter().find_map(|unit| typed.strip_suffix(unit));
        if let Some(amount) = without(&["tokens", "token", "トークン"]) {
            let scales = [("k", 1e3), ("m", 1e6), ("万", 1e4), ("", 1.0)];
            let (digits, scale) = scales
                .iter()
                .find_map(|(unit, scale)| Some((amount.strip_suffix(unit)?, scale)))?;
            return Some(Self::Tokens((number(digits)? * scale).min(1e15) as u64));
        }
        let amount = without(&["usd", "dollars", "dollar", "ドル", "$"]).unwrap_or(&typed);
        let dollars = number(amount.trim_start_matches("us").trim_start_matches('$'))?;
        (dollars <= 1e6).then(|| Self::Money(Money::from_dollars(dollars)))
    }

    pub fn divided_by(self, parts: u32) -> Self {
        match self {
            Self::Money(money) => Self::Money(Money(money.0 / i64::from(parts))),
            Self::Tokens(tokens) => Self::Tokens(tokens / u64::from(parts)),
        }
    }
}

fn number(digits: &str) -> Option<f64> {
    // "2,50" means two and a half to many people, so a comma must be followed by three digits.
    let whole = digits.split('.').next().unwrap_or_default();
    let is_grouping = whole.split(',').skip(1).all(|group| group.len() == 3);
    let value: f64 = digits.replace(',', "").parse().ok()?;
    (is_grouping && value.is_finite() && value >= 0.0).then_some(value)
}

impl From<Money> for crate::locale::Argument {
    fn from(money: Money) -> Self {
        Self::Text(money.to_string())
    }
}

impl From<Cap> for crate::locale::Argument {
    fn from(cap: Cap) -> Self {
        match cap {
            Cap::Money(money) => money.into(),
            Cap::Tokens(tokens) => crate::phrase!("tokens", count = tokens).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caps_are_read_as_people_type_them() {
        let dollars = |amount| Some(Cap::Money(Money::from_dollars(amount)));
        for (typed, cap) in [
            ("20", dollars(20.0)),
            (" US$ 2.50", dollars(2.5)),
            ("＄１，０００", dollars(1000.0)),
            ("5ドル", dollars(5.0)),
            ("500K tokens", Some(Cap::Tokens(500_000))),
            ("100万トークン", Some(Cap::Tokens(1_000_000))),
            ("2,50", None),
            ("-1", None),
            ("NaN", None),
            ("1000円", None),
        ] {
            assert_eq!(Cap::parse(typed), cap, "{typed}");
        }
    }

    #[test]
    fn cached_tokens_are_priced_once() {
        let prices = Prices { input: 2.0, output: 10.0, cache_read: 0.2, cache_write: 2.5 };
        let usage = Usage { prompt: 1000, cache_read: 700, cache_write: 200, output: 50 };
        assert_eq!(prices.of(usage), Money(200 + 140 + 500 + 500));
        assert_eq!(prices.of(usage).to_string(), "$0.0013");
    }

    #[test]
    fn only_what_has_no_price_is_free() {
        let word = Usage { prompt: 1, ..Usage::default() };
        assert_eq!(Prices { input: 0.02, ..Prices::default() }.of(word), Money(1));
        assert_eq!(Prices::default().of(word), Money(0));
    }
}
