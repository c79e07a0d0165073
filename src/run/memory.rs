//! Giving freed memory back to the system, which glibc's allocator does only when it is asked.

use std::time::Duration;

use tabane_engine::Engine;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::sleep;

/// By then Discord's commands are registered, which is most of what a start frees.
const AFTER_START: Duration = Duration::from_secs(2);
/// About a hundred turns. What a few turns free, the next ones use again.
const CHANGES_BETWEEN: usize = 500;
const QUIET: Duration = Duration::from_millis(100);

/// Once after the start, and then in the first lull after each busy stretch.
pub async fn give_back_when_quiet(engine: Engine) {
    let mut changes = engine.channels().watch();
    sleep(AFTER_START).await;
    loop {
        let _ = tokio::task::spawn_blocking(give_back).await;
        for _ in 0..CHANGES_BETWEEN {
            if changes.recv().await == Err(RecvError::Closed) {
                return;
            }
        }
        loop {
            changes = changes.resubscribe();
            sleep(QUIET).await;
            if changes.is_empty() {
                break;
            }
        }
    }
}

#[allow(unsafe_code, reason = "it takes no pointer, and any thread may call it at any time")]
fn give_back() {
    unsafe extern "C" {
        safe fn malloc_trim(keep_bytes: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}
