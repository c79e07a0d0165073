//! The messages that a prompt's notes and chapters rest on.
//!
//! They are read when someone looks, so that a logged turn holds no further copy of them.

use std::collections::HashSet;

use serde::Serialize;
use tabane_domain::{ChapterId, Message, Note, Speaker, markup, text};
use tabane_prompt::{Report, Source};
use tabane_store::archive::Scope;
use tabane_store::notes::Gap;

use super::Inspector;
use crate::Result;
use crate::context::ChannelContext;

/// Of many messages, so many of the first and of the last are quoted.
const AT_EACH_END: usize = 4;
const QUOTE_CHARS: usize = 300;

/// What one note or chapter rests on.
#[derive(Debug, Serialize)]
pub struct Basis {
    pub source: Source,
    /// How many messages that is.
    pub count: usize,
    /// Oldest first.
    pub quotes: Vec<Quote>,
}

#[derive(Debug, Serialize)]
pub struct Quote {
    /// In the server's time zone.
    pub time: String,
    pub channel: String,
    pub name: String,
    pub text: String,
}

impl Inspector {
    /// The basis of each note and chapter in a prompt that is still stored and may be heard here.
    pub async fn bases(&self, here: &ChannelContext, report: &Report) -> Result<Vec<Basis>> {
        self.bases_of(here, &Vec::from_iter(report.pieces().map(|(_, it)| &it.source))).await
    }

    pub(super) async fn bases_of(
        &self,
        here: &ChannelContext,
        sources: &[&Source],
    ) -> Result<Vec<Basis>> {
        let (store, now) = (&self.services.store, self.services.clock.now());
        let scope = here.scope(&here.audible_channels(), Vec::new(), now);
        let ids = sources.iter().filter_map(|source| match **source {
            Source::Note(id) => Some(id),
            _ => None,
        });
        let ids: Vec<_> = ids.collect();
        let heard = self.retrieval.heard_notes(here, &scope, || store.notes(&ids, &[])).await?;
        let (mut bases, mut seen) = (Vec::new(), HashSet::new());
        for &source in sources {
            let read = match *source {
                Source::Note(_) | Source::Chapter(_) if !seen.insert(source) => None,
                Source::Note(id) => match heard.get(id) {
                    Some(note) => Some(self.messages_of_note(note).await?),
                    None => None,
                },
                Source::Chapter(id) => self.messages_of_chapter(&scope, id).await?,
                _ => None,
            };
            bases.extend(read.map(|(count, messages)| Basis {
                source: source.clone(),
                count,
                quotes: messages.iter().map(|it| quote(here, it)).collect(),
            }));
        }
        Ok(bases)
    }

    /// How many there are, and those to quote.
    async fn messages_of_note(&self, note: &Note) -> Result<(usize, Vec<Message>)> {
        let mut ids: Vec<_> = note.sources.iter().map(|it| it.message).collect();
        if ids.len() > 2 * AT_EACH_END {
            ids.drain(AT_EACH_END..ids.len() - AT_EACH_END);
        }
        Ok((note.sources.len(), self.services.store.messages(&ids).await?))
    }

    async fn messages_of_chapter(
        &self,
        scope: &Scope,
        id: ChapterId,
    ) -> Result<Option<(usize, Vec<Message>)>> {
        let store = &self.services.store;
        let Some(chapter) = store.chapter(id).await?.filter(|it| scope.admits_chapter(it)) else {
            return Ok(None);
        };
        let (channel, end) = (chapter.channel, chapter.last.next());
        let span = Gap { first: chapter.first, before: Some(end) };
        let mut messages = store.messages_of_gap(channel, span, AT_EACH_END).await?;
        let read_up_to = messages.last().map_or(chapter.last, |it| it.id);
        let last = store.messages_before(channel, end, AT_EACH_END).await?;
        messages.extend(last.into_iter().filter(|it| it.id > read_up_to));
        // The note-taker was not shown the others.
        messages
            .retain(|it| it.speaker != Speaker::Notice && chapter.authors.contains(&it.author.id));
        Ok(Some((store.size_of_gap(channel, span).await?, messages)))
    }
}

fn quote(here: &ChannelContext, message: &Message) -> Quote {
    let mut said = message.said().to_string();
    for account in &message.mentions {
        for form in markup::mention_forms(account.id) {
            said = said.replace(&form, &format!("@{}", account.name));
        }
    }
    let time = here.settings().zone.time_zone().to_datetime(message.id.sent_at());
    Quote {
        time: time.strftime("%F %R").to_string(),
        channel: here.channel_name(message.channel),
        name: text::one_line(&message.author.name),
        text: text::excerpt(&said, QUOTE_CHARS),
    }
}
