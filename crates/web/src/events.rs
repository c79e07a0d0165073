//! The stream that tells open pages what to read again, and the words of a reply as they come.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, Sse};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};
use tabane_domain::ChannelRef;
use tabane_engine::LocalEvent;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;

use crate::App;

/// A page that misses a few of these says that tabane does not answer.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// The shortest time between two lists of changed channels, however busy the bot is.
const CHANGES_EVERY: Duration = Duration::from_millis(150);

pub async fn events(
    State(app): State<Arc<App>>,
) -> Sse<impl Stream<Item = Result<Event, Infallible>>> {
    let local = stream::unfold(app.playgrounds.events.subscribe(), |mut events| async move {
        Some((events.recv().await.unwrap_or_else(|_| anything_changed()), events))
    });
    let changes = stream::unfold(
        (app.engine.channels().watch(), Duration::ZERO),
        |(mut changes, pause)| async move {
            tokio::time::sleep(pause).await;
            Some((next_changes(&mut changes).await, (changes, CHANGES_EVERY)))
        },
    );
    let heartbeat = stream::repeat(())
        .then(|()| tokio::time::sleep(HEARTBEAT))
        .map(|()| json!({"kind": "alive"}));
    let events = stream::iter([json!({"kind": "connected"})])
        .chain(stream::select(stream::select(local, changes), heartbeat))
        .map(|event| Ok(Event::default().data(event.to_string())));
    Sse::new(events.take_until(app.stopping.clone().cancelled_owned()))
}

/// Waits for a change, and gives it with all the others that are waiting.
async fn next_changes(changes: &mut Receiver<Option<ChannelRef>>) -> Value {
    let Ok(Some(first)) = changes.recv().await else { return anything_changed() };
    let mut channels = BTreeSet::from([first.channel]);
    loop {
        match changes.try_recv() {
            Ok(Some(at)) => channels.insert(at.channel),
            Ok(None) | Err(TryRecvError::Lagged(_)) => return anything_changed(),
            Err(_) => return json!({"kind": "changed", "channels": channels}),
        };
    }
}

/// For a command, which can reach any channel, and for a page that has missed something.
pub fn anything_changed() -> Value {
    json!({"kind": "changed"})
}

/// What the pages need to hear of a playground, beyond what its channel's worker tells.
pub fn of_playground(event: LocalEvent) -> Option<Value> {
    match event {
        LocalEvent::Typing(_) => None,
        LocalEvent::Edited(at, id, post) => {
            Some(json!({"kind": "writing", "channel": at.channel, "id": id, "text": post.text}))
        }
        LocalEvent::Posted(at, ..) | LocalEvent::Reacted(at, ..) | LocalEvent::Deleted(at, _) => {
            Some(json!({"kind": "changed", "channels": [at.channel]}))
        }
    }
}
