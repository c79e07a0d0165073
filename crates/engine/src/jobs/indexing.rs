//! Keeps the search index in step with this version's rules, and with the embedding model.

use std::sync::Arc;
use std::time::Duration;

use tabane_store::Store;

use crate::Result;
use crate::retrieval::Retrieval;
use crate::util::log_failure;

/// The pause between two batches, so that turns get the database first.
const PACE: Duration = Duration::from_millis(20);
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// Keeps the index and the vectors current, for as long as the engine runs.
pub(crate) async fn keep_indexed(store: Store, retrieval: Arc<Retrieval>) {
    log_failure("sweeping up unfinished documents", store.sweep_drafts().await);
    let reindexing = async {
        while log_failure("rebuilding the search index", reindex(&store).await).is_none() {
            tokio::time::sleep(RETRY_AFTER).await;
        }
    };
    tokio::join!(reindexing, retrieval.keep_embedding());
}

async fn reindex(store: &Store) -> Result<()> {
    store.check_index_version().await?;
    if store.reindex_some().await? {
        tracing::info!("rebuilding the search index in the background");
        while store.reindex_some().await? {
            tokio::time::sleep(PACE).await;
        }
        tracing::info!("the search index is rebuilt");
    }
    Ok(())
}
