//! The text of the files on messages. It is kept in memory only, and is reached only through a message
//! that has passed the privacy filter.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, join_all};
use lru::LruCache;
use parking_lot::Mutex;
use tabane_documents::Reader;
use tabane_domain::limits::{ATTACHMENT_BYTES, MIB};
use tabane_domain::{Attachment, Message, MessageId, Passage, Phrase, phrase, text, unsigned};
use tabane_prompt::{AttachedFile, FileText, RECENT_MESSAGES, Scored, inline};
use tabane_search::{TextTerms, rank_texts};
use tokio::time::{Instant, timeout, timeout_at};

use super::GatherInput;
use super::queues::ServerQueues;
use crate::context::ChannelContext;
use crate::util::lru;

/// The most files that are read for one prompt.
const MAX_FILES: usize = 3;
const MAX_NAMED_FILES: usize = 12;
const NAME_CHARS: usize = 100;
/// The most of one file's text that is kept.
const MAX_TEXT_BYTES: usize = 2 << 20;
const CACHED_BYTES: usize = 32 << 20;
/// More of a file's parts than these cannot fit into a prompt.
const MAX_OFFERED_PARTS: usize = 60;
/// How long after its reading began a turn still waits for a file.
const TURN_WAITS: Duration = Duration::from_secs(15);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);
/// Files that hold no text, and are not worth a download to find that out.
const RECORDINGS: &[&str] =
    &["ogg", "oga", "opus", "mp3", "wav", "m4a", "flac", "aac", "mp4", "mov", "webm", "mkv", "avi"];

pub(crate) struct Contents {
    pub parts: Vec<Passage>,
    terms: Vec<TextTerms>,
    /// The file has more text than is kept.
    pub is_cut: bool,
}

#[derive(Clone)]
enum Failed {
    /// This may work another time.
    Download,
    Unreadable(Phrase),
}

type Reading = Shared<BoxFuture<'static, Result<Arc<Contents>, Failed>>>;

pub(crate) struct Attachments {
    reader: Reader,
    /// Each with the time at which it began.
    readings: Mutex<LruCache<(MessageId, String), (Instant, Reading)>>,
    queues: Arc<ServerQueues>,
}

impl Attachments {
    pub fn new(reader: &Reader) -> Self {
        Self { reader: reader.for_attachments(), readings: lru(500), queues: Arc::default() }
    }

    /// A file's text, or why there is none, unless that takes longer than `patience` from its start.
    pub async fn read(
        &self,
        here: &ChannelContext,
        message: MessageId,
        file: &Attachment,
        patience: Duration,
    ) -> Result<Arc<Contents>, Phrase> {
        let extension = file.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if RECORDINGS.contains(&extension.as_str()) {
            return Err(phrase!("attachment-recording"));
        }
        if file.size > ATTACHMENT_BYTES {
            return Err(phrase!("attachment-too-large", megabytes = ATTACHMENT_BYTES / MIB));
        }
        let key = (message, unsigned(&file.url).to_owned());
        let begin = || (Instant::now(), self.begin(here, message, file));
        let (began, reading) = self.readings.lock().get_or_insert(key.clone(), begin).clone();
        let outcome = timeout_at(began + patience, reading).await;
        let mut readings = self.readings.lock();
        let bytes = |(_, reading): &(Instant, Reading)| match reading.peek() {
            Some(Ok(contents)) => contents.parts.iter().map(|it| it.text.len()).sum(),
            _ => 0,
        };
        let mut held: usize = readings.iter().map(|(_, it)| bytes(it)).sum();
        while held > CACHED_BYTES {
            held -= readings.pop_lru().map_or(held, |(_, it)| bytes(&it));
        }
        outcome.map_err(|_| phrase!("attachment-slow"))?.map_err(|failed| match failed {
            Failed::Download => (readings.pop(&key), phrase!("attachment-gone")).1,
            Failed::Unreadable(why) => why,
        })
    }

    /// In a task of its own, so that a file which one turn gave up on is there for the next.
    fn begin(&self, here: &ChannelContext, message: MessageId, file: &Attachment) -> Reading {
        let (reader, queues) = (self.reader.clone(), self.queues.clone());
        let (front, at, url) = (here.front().ok().cloned(), here.at(), file.url.clone());
        let task = tokio::spawn(async move {
            let _place = queues.wait(at.server).await;
            let front = front.ok_or(Failed::Download)?;
            let download = front.download_attachment(at, message, &url, ATTACHMENT_BYTES);
            let download = timeout(DOWNLOAD_TIMEOUT, download).await;
            let bytes = download.ok().and_then(Result::ok).ok_or(Failed::Download)?;
            let parts = reader.passages(bytes, |_, _| {}).await.map_err(Failed::Unreadable)?;
            Ok(Arc::new(Contents::of(parts)))
        });
        let reading = task.map(|it| it.unwrap_or(Err(Failed::Download))).boxed().shared();
        // Driven to its end here, so that its size is known even if nobody waits.
        tokio::spawn(reading.clone());
        reading
    }
}

impl Contents {
    fn of(mut parts: Vec<Passage>) -> Self {
        let (count, mut bytes) = (parts.len(), 0);
        parts.retain(|part| {
            bytes += part.text.len();
            bytes <= MAX_TEXT_BYTES
        });
        parts.shrink_to_fit();
        let terms = parts.iter().map(|_| TextTerms::default()).collect();
        Self { is_cut: parts.len() < count, parts, terms }
    }

    /// How well each part bears on `query`.
    pub async fn relevance(self: &Arc<Self>, query: &str) -> Vec<f32> {
        let (contents, query) = (self.clone(), query.to_owned());
        let rank = move || {
            let texts = contents.parts.iter().map(|it| it.text.as_str());
            rank_texts(texts.zip(&contents.terms), &query)
        };
        tokio::task::spawn_blocking(rank).await.unwrap_or_default()
    }

    /// The parts that a prompt should show first: the opening, what bears on the turn, the end, which
    /// is where a log has its error, and then the rest from the start.
    async fn offer(self: &Arc<Self>, said: &str) -> FileText {
        let (count, mut scores) = (self.parts.len(), self.relevance(said).await);
        scores.resize(count, 0.0);
        let mut matching: Vec<_> = (0..count).filter(|&index| scores[index] > 0.0).collect();
        matching.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let (best, others) = matching.split_at(matching.len().min(3));
        let ends = [0, count.saturating_sub(1)];
        let all = best.iter().chain(&ends).chain(others).copied().chain(0..count);
        let mut order = Vec::new();
        for index in all.filter(|&index| index < count) {
            if order.len() == MAX_OFFERED_PARTS {
                break;
            }
            order.extend((!order.contains(&index)).then_some(index));
        }
        let part = |index: usize| Scored {
            item: (index + 1, self.parts[index].clone()),
            score: scores[index],
        };
        FileText { parts: order.into_iter().map(part).collect(), count, is_cut: self.is_cut }
    }
}

/// A message's files that are no pictures. A persona knows what it has sent itself.
fn files_of(message: &Message) -> impl Iterator<Item = &Attachment> {
    message.attachments.iter().filter(|file| {
        !file.is_picture && message.persona().is_none() && message.recording() != Some(*file)
    })
}

/// A file of a conversation.
pub(crate) struct NamedFile<'a> {
    pub message: &'a Arc<Message>,
    pub file: &'a Attachment,
    /// Discord calls every long paste `message.txt`, so all but the newest of one name get a number.
    pub name: String,
}

/// The files that a turn may read, newest first.
pub(crate) fn named_files<'a>(
    history: &'a [Arc<Message>],
    replied_to: Option<&'a Arc<Message>>,
) -> Vec<NamedFile<'a>> {
    let older = replied_to.filter(|old| history.iter().all(|it| it.id != old.id));
    let (mut files, mut counts) = (Vec::new(), HashMap::<_, usize>::new());
    for message in history.iter().rev().chain(older) {
        for file in files_of(message) {
            let name = text::shorten(&inline(&file.name), NAME_CHARS);
            let count = counts.entry(text::key(&name)).or_default();
            *count += 1;
            let name = if *count == 1 { name } else { format!("{name} ({count})") };
            files.push(NamedFile { message, file, name });
        }
    }
    files
}

/// The files of the messages to be answered and of the one replied to, then those of the newest.
pub(super) async fn recent(
    input: &GatherInput<'_>,
    history: &[Arc<Message>],
    replied_to: Option<&Arc<Message>>,
    said: &str,
) -> Vec<AttachedFile> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let is_asked_about =
        |id| request.triggers.contains(&id) || replied_to.is_some_and(|it| it.id == id);
    let first_recent = history.iter().rev().take(RECENT_MESSAGES).next_back().map(|it| it.id);
    let mut files = named_files(history, replied_to);
    files.retain(|it| is_asked_about(it.message.id) || Some(it.message.id) >= first_recent);
    files.sort_by_key(|it| !is_asked_about(it.message.id));
    let mut readings = Vec::new();
    for (place, NamedFile { message, file, name }) in
        files.into_iter().enumerate().take(MAX_NAMED_FILES)
    {
        let is_asked_about = is_asked_about(message.id);
        readings.push(async move {
            let contents = match place {
                ..MAX_FILES => gatherer.attachments.read(here, message.id, file, TURN_WAITS).await,
                _ => Err(phrase!("attachment-not-opened")),
            };
            let text = match contents {
                Ok(contents) => Ok(contents.offer(said).await),
                Err(why) => Err(why),
            };
            AttachedFile { message: message.clone(), name, is_asked_about, text }
        });
    }
    join_all(readings).await
}
