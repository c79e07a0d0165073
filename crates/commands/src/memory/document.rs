//! The knowledge base: `/memory document`.

use tabane_documents::MAX_BYTES;
use tabane_domain::{ChannelId, Document, Passage, Reach, Upload, text};
use tabane_store::archive::NewDocument;
use tokio::sync::watch;

use super::channel_document;
use crate::Result;
use crate::prelude::*;

const DOCUMENTS: usize = 500;
/// The most characters in all of a server's documents together.
const CHARACTERS: u64 = 100_000_000;
/// Roughly the most of a document that is sent back to be viewed. Discord takes 10 MiB from a bot.
const VIEW_BYTES: usize = 8 << 20;
const VIEW_BATCH: usize = 500;
const PREVIEW_CHARS: usize = 300;
/// The fewest passages for which progress is shown. Fewer are stored before anyone could read it.
const MANY_PASSAGES: usize = 100;

command! {
    "memory document add", Manager, Home, AddDocument {
        file: Option<Upload> = file(MAX_BYTES),
        channel: Option<ChannelId> = channel(),
        name: Option<String> = text(limits::NAME_CHARS),
        persona: Option<String> = persona(),
        #[Target] only_here: Option<bool> = flag(),
    }
    "memory document view", Manager, Reading, ViewDocument {
        name: Option<String> = suggested(Topic::Document),
    }
    "memory document remove", Manager, Home, RemoveDocument {
        #[Target] name: String = suggested(Topic::Document),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![AddDocument::command(), ViewDocument::command(), RemoveDocument::command()]
}

impl Run for AddDocument {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::default().local_if(stays_in_playground(cx, cx.given("only_here"))))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let file = match (self.file, self.channel) {
            (Some(file), None) => file,
            (None, Some(_)) if self.only_here.is_some() => refuse!("document-channel-only-here"),
            (None, Some(channel)) => {
                return channel_document::add(cx, channel, self.name, persona).await;
            }
            _ => refuse!("document-file-or-channel"),
        };
        let mut name = name_or(self.name, &file.name)?;
        if stays_in_playground(cx, self.only_here) {
            // Names are shared with the real server, whose own document must not be displaced.
            let marked =
                |name: &str| phrase!("web-playground-of", name = name).text(cx.here.locale);
            if !name.ends_with(marked("").trim()) {
                name =
                    marked(&text::excerpt(&name, limits::NAME_CHARS - marked("").chars().count()));
            }
        }
        let (namesakes, others): (Vec<&Document>, Vec<&Document>) =
            all(cx).partition(|it| text::key(&it.name) == text::key(&name));
        let reach = reach(cx, self.only_here, namesakes.first().copied())?;
        check_room(&others, 0)?;

        let (passages, pages) = read(cx, file).await?;
        let added: u64 = passages.iter().map(|it| it.text.chars().count() as u64).sum();
        check_room(&others, added)?;
        let unread = unread_pages(&passages, pages);
        let replaced =
            save(cx, NewDocument { name: name.clone(), persona, reach, passages }).await?;

        let saved = if replaced { phrase!("document-replaced") } else { phrase!("document-added") };
        let audience = match reach.channel() {
            Some(id) => phrase!("document-for-here", channel = cx.here.channel_name(id)),
            None if cx.here.server.is_dm => phrase!("document-for-dm"),
            None => phrase!("document-for-server"),
        };
        cx.done_lines([
            Some(saved.with("name", name).with("characters", added)),
            Some(audience.with("personas", cx.scope_name(persona))),
            (unread > 0).then(|| phrase!("document-unread-pages", unread = unread, pages = pages)),
        ])
    }
}

fn stays_in_playground(cx: &Cx, only_here: Option<bool>) -> bool {
    cx.server().is_playground() && only_here == Some(true)
}

pub(super) fn name_or(typed: Option<String>, default: &str) -> Result<String> {
    let name = typed.as_deref().into_iter().chain([default]).find(|it| !text::key(it).is_empty());
    Ok(text::excerpt(name.ok_or(phrase!("option-missing", name = "name"))?, limits::NAME_CHARS))
}

/// Checks that one more document of so many characters fits beside the others.
pub(super) fn check_room(others: &[&Document], characters: u64) -> Result<()> {
    if others.len() >= DOCUMENTS {
        refuse!("documents-full", limit = DOCUMENTS);
    }
    if others.iter().map(|it| it.characters).sum::<u64>() + characters > CHARACTERS {
        refuse!("documents-too-much-text", limit = CHARACTERS);
    }
    Ok(())
}

/// A document's reach. A new version reaches no further than the one it replaces, unless the caller
/// says so.
fn reach(cx: &Cx<'_>, only_here: Option<bool>, former: Option<&Document>) -> Result<Reach> {
    if let Some(former) = former.filter(|it| !cx.here.is_reached_by(it.reach)) {
        refuse!("document-name-taken", name = &former.name);
    }
    Ok(match only_here {
        Some(true) => cx.reach_here()?,
        Some(false) => Reach::Server,
        None => former.map_or(Reach::Server, |former| former.reach),
    })
}

/// The passages, and how many pages the file has if it has any.
async fn read(cx: &Cx<'_>, file: Upload) -> Result<(Vec<Passage>, u32)> {
    let bytes = cx.download(file).await?;
    let (sender, updates) = watch::channel((0, 0));
    let reader = &cx.engine.services().reader;
    let reading = reader.passages(bytes, move |done, total| _ = sender.send((done, total)));
    let line = |(done, total)| Some(phrase!("document-reading", done = done, total = total));
    let (passages, (_, pages)) = tokio::join!(reading, report(cx, updates, line));
    Ok((passages?, pages))
}

/// Stores a document, showing progress. Gives whether it took another's place.
async fn save(cx: &Cx<'_>, new: NewDocument) -> Result<bool> {
    let total = new.passages.len();
    let (sender, updates) = watch::channel(0);
    let saving = cx.store().add_document(cx.server(), new, move |done| _ = sender.send(done));
    let line = |done: usize| {
        (total >= MANY_PASSAGES).then(|| phrase!("document-saving", percent = 100 * done / total))
    };
    tokio::join!(saving, report(cx, updates, line)).0
}

/// Shows the newest update each time the front is free, so that a slow one holds up no work. Gives
/// the last.
async fn report<T: Copy>(
    cx: &Cx<'_>,
    mut updates: watch::Receiver<T>,
    line: impl Fn(T) -> Option<Phrase>,
) -> T {
    while updates.changed().await.is_ok() {
        let newest = *updates.borrow_and_update();
        if let Some(line) = line(newest) {
            cx.responder.progress(cx.say(line)).await;
        }
    }
    *updates.borrow()
}

fn unread_pages(passages: &[Passage], pages: u32) -> usize {
    (pages as usize).saturating_sub(passages.chunk_by(|a, b| a.page == b.page).count())
}

impl Run for ViewDocument {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let Some(typed) = self.name.filter(|name| !name.is_empty()) else {
            let lines = visible(cx).map(|document| summary(cx, document));
            return cx.list(phrase!("documents-heading"), lines, phrase!("documents-empty"));
        };
        let document = find(cx, &typed)?;
        let (mut content, mut preview, mut shown) = (String::new(), String::new(), 0);
        while content.len() < VIEW_BYTES {
            let passages = match document.channel() {
                Some(_) if shown > 0 => break,
                Some(channel) => channel_document::passages(cx, document, channel).await?,
                None => cx.store().document_passages(document.id, shown, VIEW_BATCH).await?,
            };
            let Some(first) = passages.first() else { break };
            if shown == 0 {
                preview = text::excerpt(&first.text, PREVIEW_CHARS);
            }
            content.extend(passages.iter().map(|passage| labelled(cx, passage)));
            shown += passages.len();
        }
        let note = if !document.is_channel && shown < document.passages as usize {
            phrase!("document-attached-in-part", shown = shown)
        } else {
            phrase!("document-attached")
        };
        Ok(Reply::Answer(Answer {
            text: format!("{}\n> {preview}\n{}", summary(cx, document), cx.say(note)),
            file: Some(File { name: "document.txt".to_owned(), bytes: content.into() }),
            ..Answer::default()
        }))
    }
}

fn labelled(cx: &Cx<'_>, passage: &Passage) -> String {
    let page = passage.page.map(|page| cx.say(phrase!("document-page", page = page)));
    let label: Vec<&str> =
        ["---"].into_iter().chain(page.as_deref()).chain(passage.heading.as_deref()).collect();
    format!("{}\n{}\n\n", label.join(" "), passage.text)
}

fn summary(cx: &Cx<'_>, document: &Document) -> String {
    let line = cx.say(phrase!(
        "document-summary",
        name = &document.name,
        characters = document.characters,
        passages = document.passages,
        personas = cx.scope_name(document.persona)
    ));
    match document.reach.channel() {
        Some(channel) if document.is_channel => cx.say(phrase!(
            "document-follows",
            summary = line,
            channel = cx.here.channel_name(channel)
        )),
        Some(channel) => format!("{line} (#{})", cx.here.channel_name(channel)),
        None => line,
    }
}

impl Run for RemoveDocument {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let document = find(cx, &cx.needed("name")?)?;
        let is_local = stays_in_playground(cx, Some(document.reach.channel().is_some()));
        Ok(Subject::removal(Some(summary(cx, document))).local_if(is_local))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let document = find(cx, &self.name)?;
        cx.store().remove_document(cx.server(), document.id).await?;
        cx.done(phrase!("document-removed", name = &document.name))
    }
}

fn all<'a>(cx: &'a Cx<'_>) -> impl Iterator<Item = &'a Document> {
    cx.here.records.setup.documents.iter()
}

fn visible<'a>(cx: &'a Cx<'_>) -> impl Iterator<Item = &'a Document> {
    all(cx).filter(|document| cx.here.is_reached_by(document.reach))
}

/// Finds a document by its name, or by that without its extension where only one fits.
fn find<'a>(cx: &'a Cx<'_>, typed: &str) -> Result<&'a Document> {
    let is_typed = |name: &str| text::key(name) == text::key(typed);
    let mut by_stem =
        visible(cx).filter(|it| it.name.rsplit_once('.').is_some_and(|(stem, _)| is_typed(stem)));
    let only_stem = by_stem.next().filter(|_| by_stem.next().is_none());
    if let Some(document) = visible(cx).find(|it| is_typed(&it.name)).or(only_stem) {
        return Ok(document);
    }
    let name = text::excerpt(typed, limits::NAME_CHARS);
    match text::nearest(typed, visible(cx).map(|it| it.name.as_str())) {
        Some(near) => refuse!("document-misspelt", name = name, near = near),
        None => refuse!("document-not-found", name = name),
    }
}
