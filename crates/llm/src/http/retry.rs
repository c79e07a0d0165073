//! Whether a request that failed is sent again, and when.

use std::time::Duration;

use crate::ModelError;

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// The longest wait before a retry. Told to wait longer, we say so instead of keeping a channel
/// waiting.
const MAX_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Retry {
    No,
    Soon,
    After(Duration),
}

/// One attempt's failure.
#[derive(Debug)]
pub(crate) struct Failed {
    pub error: ModelError,
    pub retry: Retry,
    /// The model may have begun its work. False for a request that was turned away.
    pub may_be_billed: bool,
}

/// For an error that came with no error status.
impl From<ModelError> for Failed {
    fn from(error: ModelError) -> Self {
        use ModelError::{Broken, Endless, Refusal, Silent, Unavailable};
        let may_be_billed =
            matches!(error, Broken | Endless | Refusal | Silent { .. } | Unavailable { .. });
        Self { error, retry: Retry::No, may_be_billed }
    }
}

/// The retries that one request has had.
#[derive(Default)]
pub(crate) struct Retries(u32);

impl Retries {
    /// Waits until the next attempt is due. False, at once, if there is to be none.
    pub async fn wait(&mut self, retry: Retry) -> bool {
        let wait = match retry {
            Retry::No => return false,
            Retry::After(wait) => wait,
            Retry::Soon => (FIRST_BACKOFF * (1 << self.0)).mul_f64(1.0 - fastrand::f64() / 4.0),
        };
        if self.0 == RETRIES || wait > MAX_WAIT {
            return false;
        }
        self.0 += 1;
        tracing::debug!(?wait, "retrying a model call");
        tokio::time::sleep(wait).await;
        true
    }
}
