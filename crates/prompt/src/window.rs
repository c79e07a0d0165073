//! Which of a channel's newest messages make up the history.

use std::sync::Arc;

use tabane_domain::{Layout, Message, MessageId};

/// The end of `messages`, which are oldest first.
///
/// A window that slides by one message would miss a provider's cache every time. So in the
/// `cached` layout it stays at `start` until it outgrows the limit, and then drops to half.
pub fn window(
    messages: &[Arc<Message>],
    layout: Layout,
    limit: usize,
    start: MessageId,
) -> &[Arc<Message>] {
    let half = limit.div_ceil(2);
    let length = match layout {
        Layout::Classic => limit,
        Layout::Cached => match messages.len() - messages.partition_point(|it| it.id < start) {
            since_start if since_start > limit => half,
            since_start => since_start.max(half),
        },
    };
    &messages[messages.len().saturating_sub(length)..]
}
