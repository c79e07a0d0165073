//! After a start or a gap, a channel's stored messages may have been deleted or edited meanwhile.
//! Whoever is about to use them has that channel compared with the front first.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::join_all;
use tabane_domain::{ChannelId, ChannelRef};
use tokio::sync::{mpsc, oneshot};

use super::Retrieval;
use crate::context::ChannelContext;
use crate::windows::DocumentState;

/// How long the comparisons are waited for. It also bounds a worker's wait for a turn that is
/// waiting here for another worker.
const TIMEOUT: Duration = Duration::from_secs(3);

/// A channel that is wanted ahead of its place in the catch-up, and whom to tell when it is done.
pub(crate) type Urgent = (ChannelRef, oneshot::Sender<()>);
pub(crate) type UrgentQueue = mpsc::UnboundedSender<Urgent>;

impl Retrieval {
    /// Catches up on these channels. Gives those for which that failed, which must be left out.
    pub async fn catch_up(
        &self,
        here: &ChannelContext,
        channels: impl IntoIterator<Item = ChannelId>,
    ) -> BTreeSet<ChannelId> {
        let at = |channel| ChannelRef { server: here.server.id, channel };
        let is_behind = |&channel: &ChannelId| self.is_behind(here, channel);
        let mut behind: BTreeSet<_> = channels.into_iter().filter(is_behind).collect();
        if !behind.is_empty() {
            let ask = |&channel: &ChannelId| {
                let (done, is_done) = oneshot::channel();
                // In a shutdown nobody listens, and the wait then ends at once.
                let _ = self.urgent.send((at(channel), done));
                is_done
            };
            let _ = tokio::time::timeout(TIMEOUT, join_all(behind.iter().map(ask))).await;
            behind.retain(is_behind);
        }
        behind
    }

    pub(super) fn is_behind(&self, here: &ChannelContext, channel: ChannelId) -> bool {
        let at = ChannelRef { server: here.server.id, channel };
        // This channel's own worker has seen to its messages before the turn began.
        let lacks_messages = || {
            channel != here.channel.id
                && here.records.state.channels.get(&channel).is_some_and(|it| it.is_stored)
                && !self.windows.is_synced(at)
        };
        let lacks_document = || {
            here.document_of(channel).is_some()
                && self.windows.document_state(at) != Some(DocumentState::Current)
        };
        here.front().is_ok_and(|front| front.keeps_history())
            && (lacks_messages() || lacks_document())
    }
}
