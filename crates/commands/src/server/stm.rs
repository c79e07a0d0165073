//! `/server stm manage`: lists and clears the short-term memories of a server's channels.

use tabane_domain::{ChannelId, text};

use crate::prelude::*;

command! {
    "server stm manage", Manager, Local, Manage { clear: Option<ChannelId> = channel() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Manage::command()]
}

impl Run for Manage {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if let Some(channel) = self.clear {
            let mut tx = cx.write().await?;
            tx.clear_short_terms(&[channel]).await?;
            tx.commit().await?;
            return cx.done(phrase!("stm-cleared", channel = &cx.channel(self.clear).name));
        }
        let (entries, now) = (cx.store().all_short_terms(cx.server()).await?, cx.now());
        let lines =
            entries.iter().filter(|entry| cx.here.may_hear(entry.channel)).filter_map(|entry| {
                let refreshed_at = cx.here.records.state.refreshed_at(entry.channel);
                let latest = Some(entry.spoke_at.max(entry.summarised_at))
                    .filter(|&latest| latest > refreshed_at)?;
                Some(cx.say(phrase!(
                        "stm-entry",
                        channel = cx.here.channel_name(entry.channel),
                        name = cx.scope_name(Some(entry.persona)),
                        hours = now.duration_since(latest.sent_at()).as_hours().max(0),
                        text = entry
                            .summary_after(refreshed_at)
                            .map_or("—".to_owned(), |it| text::excerpt(it, 150)),
                    )))
            });
        cx.list(phrase!("stm-heading"), lines, phrase!("stm-empty"))
    }
}
