//! Corrects our token estimate by what each model reports.

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::ServerId;

use crate::util::lru;

/// The correction factors, by model and server, since tokenizers differ most between languages. A
/// model's entry without a server is where a server that is new to it starts.
pub(crate) struct Calibration(Mutex<LruCache<(String, Option<ServerId>), f64>>);

impl Default for Calibration {
    fn default() -> Self {
        Self(lru(10_000))
    }
}

impl Calibration {
    /// The model's tokens for each estimated one. `None` until the model has reported once.
    pub fn scale(&self, model: &str, server: ServerId) -> Option<f64> {
        let mut scales = self.0.lock();
        [Some(server), None]
            .into_iter()
            .find_map(|key| scales.get(&(model.to_owned(), key)).copied())
    }

    pub fn learn(&self, model: &str, server: ServerId, estimated: usize, reported: u64) {
        let seen = reported as f64 / estimated as f64;
        // A ratio this far off is no tokenizer's: the provider has cut the prompt, or counts
        // something else.
        if !(0.4..=4.0).contains(&seen) {
            return;
        }
        let mut scales = self.0.lock();
        for key in [Some(server), None] {
            let scale = scales.get_or_insert_mut((model.to_owned(), key), || seen);
            *scale = scale.midpoint(seen);
        }
    }
}
