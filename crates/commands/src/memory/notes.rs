//! `/memory notes list`, `edit` and `remove`: seeing and correcting what the note-taker wrote.

use tabane_domain::markup::literal;
use tabane_domain::{Account, Capability, Note, NoteId, UserId, text};
use tabane_engine::{Caller, ChannelContext, Engine, FoundNote, FoundNotes, NoteQuery};

use super::hearing::{Hearing, day_of};
use super::note_correction::corrected;
use crate::Result;
use crate::prelude::*;

const MAX_LISTED: usize = 25;

command! {
    "memory notes list", Anyone, Reading, List {
        about: Option<Account> = user(),
        search: Option<String> = text(200),
    }
    "memory notes edit", Anyone, Local, Edit {
        #[Target] id: String = suggested(Topic::Note),
        #[Asked] text: Option<String> = text(limits::TAKEN_NOTE_CHARS),
    }
    "memory notes remove", Anyone, Local, Remove { #[Target] id: String = suggested(Topic::Note) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![List::command(), Edit::command(), Remove::command()]
}

/// What someone may do with the notes that may be heard.
#[derive(Clone, Copy)]
struct Rights {
    /// `None` for a manager.
    member: Option<UserId>,
}

impl Rights {
    fn of(caller: &Caller, here: &ChannelContext) -> Self {
        Self { member: (!caller.is_manager && !here.server.is_dm).then_some(caller.account.id) }
    }

    fn may_change(self, note: &Note) -> bool {
        self.member.is_none_or(|member| note.concerns(member))
    }

    fn may_see(self, note: &Note) -> bool {
        self.may_change(note) || note.sources.iter().any(|it| Some(it.author) == self.member)
    }
}

/// The notes that the caller may change and that fit what they have typed: an id, or some words.
pub(crate) async fn suggestions(
    engine: &Engine,
    here: &ChannelContext,
    caller: &Caller,
    typed: &str,
) -> Result<Vec<Note>> {
    let (hearing, rights) = (Hearing::of(engine, here).await?, Rights::of(caller, here));
    let id = typed.trim_matches(['#', '[', ']']).parse().ok().map(NoteId);
    let heard = hearing.notes(id.as_slice()).await?;
    let named = id.and_then(|id| heard.get(id)).filter(|it| rights.may_change(it));
    let text = Some(typed).filter(|typed| !typed.is_empty());
    let query = NoteQuery { person: rights.member, text, most: MAX_LISTED };
    let found = hearing.find(query, |it| rights.may_change(it) && Some(it.id) != id).await?;
    Ok(named.cloned().into_iter().chain(found.notes.into_iter().map(|it| it.note)).collect())
}

/// A note in a list: its id, text, date, kind and who said it.
pub(super) fn line(cx: &Cx, FoundNote { note, replaced_by }: &FoundNote) -> String {
    let names = note.tellers.iter().map(|it| literal(&text::one_line(&it.author.name)));
    let names = names.collect::<Vec<_>>().join(", ");
    let told = match note.is_hearsay {
        true => phrase!("noted-hearsay", name = names),
        false => phrase!("noted-said-by", name = names),
    };
    let is_elsewhere = note.channel != cx.here.channel.id;
    let remarks = [
        Some(day_of(&cx.here, note.said_at()).to_string()),
        is_elsewhere.then(|| format!("#{}", literal(&cx.here.channel_name(note.channel)))),
        Some(cx.say(Phrase::new(format!("noted-kind.{}", note.kind.name())))),
        Some(cx.say(told)),
        replaced_by.map(|id| cx.say(phrase!("noted-closed", id = id))),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    format!("- [{}] {} ({remarks})", note.id, literal(&text::one_line(&note.text)))
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.here.hides_past() {
            refuse!("channel-hides-past");
        }
        let (rights, about) = (Rights::of(cx.caller, &cx.here), self.about.map(|it| it.id));
        let text = self.search.as_deref().filter(|text| !text.is_empty());
        let query = NoteQuery { person: rights.member.or(about), text, most: MAX_LISTED };
        let is_wanted =
            |it: &Note| rights.may_see(it) && about.is_none_or(|user| it.concerns(user));
        let hearing = Hearing::of(cx.engine, &cx.here).await?;
        let FoundNotes { notes, has_more } = hearing.find(query, is_wanted).await?;
        let heading = match (notes.is_empty(), rights.member) {
            (false, None) => phrase!("noted-heading"),
            (false, Some(_)) => phrase!("noted-heading-own"),
            (true, None) if text.is_none() && about.is_none() => phrase!("noted-none-yet"),
            (true, None) => phrase!("noted-none"),
            (true, Some(_)) => phrase!("noted-none-own"),
        };
        let closing =
            [has_more.then(|| phrase!("noted-more")), cx.gate_reminder(Capability::Notes)];
        let lines = [cx.say(heading)].into_iter().chain(notes.iter().map(|it| line(cx, it)));
        let lines: Vec<_> =
            lines.chain(closing.into_iter().flatten().map(|it| cx.say(it))).collect();
        Ok(Reply::Answer(Answer { text: lines.join("\n"), ..Answer::default() }))
    }
}

/// The note that the caller wants to change. One that they may not see does not exist for them.
async fn changeable(cx: &Cx<'_>, hearing: &Hearing<'_>, typed: &str) -> Result<Note> {
    let (id, rights) = (NoteId(cx.id(typed)?), Rights::of(cx.caller, &cx.here));
    match hearing.notes(&[id]).await?.get(id).filter(|it| rights.may_see(it)) {
        Some(note) if rights.may_change(note) => Ok(note.clone()),
        Some(_) => refuse!("noted-not-about-you", id = id),
        None => refuse!("noted-unknown", id = id),
    }
}

async fn given_text(cx: &Cx<'_>) -> Result<String> {
    let hearing = Hearing::of(cx.engine, &cx.here).await?;
    Ok(changeable(cx, &hearing, &cx.needed("id")?).await?.text)
}

async fn strike(cx: &Cx<'_>, note: &Note, correction: Option<&Note>) -> Result<()> {
    let mut tx = cx.write().await?;
    if !tx.strike_note(note, correction).await? {
        refuse!("noted-changed", id = note.id);
    }
    cx.engine.turn_log().withdraw(&mut tx, cx.caller.account.id, &[cx.server()]).await?;
    tx.commit().await
}

/// A warning, if a chapter was made of the same messages as the note.
async fn still_told(cx: &Cx<'_>, note: &Note) -> Result<Option<Phrase>> {
    let chapter = cx.store().chapter_telling(note.channel, note.said_at()).await?;
    let warning = match cx.is_manager() {
        true => phrase!("noted-still-told"),
        false => phrase!("noted-still-told-member"),
    };
    let channel = literal(&cx.here.channel_name(note.channel));
    Ok(chapter.map(|chapter| warning.with("id", chapter.id).with("channel", channel)))
}

impl Run for Edit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("text", given_text(cx).await?))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let hearing = Hearing::of(cx.engine, &cx.here).await?;
        let note = changeable(cx, &hearing, &self.id).await?;
        if !cx.is_manager() {
            // Personas read a correction, so it is no way around a mute or a block.
            cx.check_may_address(&cx.here.records.setup.main_persona())?;
        }
        let text = text::one_line(&cx.text(self.text)?);
        if text == note.text {
            return cx.done(phrase!("noted-unchanged", id = note.id));
        }
        let correction = corrected(cx, &note, text).await?;
        strike(cx, &note, Some(&correction)).await?;
        cx.done_lines([
            Some(phrase!("noted-edited", id = note.id, text = literal(&correction.text))),
            still_told(cx, &note).await?,
            cx.gate_reminder(Capability::Notes),
        ])
    }
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(Some(given_text(cx).await?)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let hearing = Hearing::of(cx.engine, &cx.here).await?;
        let note = changeable(cx, &hearing, &self.id).await?;
        strike(cx, &note, None).await?;
        let earlier = hearing.notes(note.replaces.as_slice()).await?;
        let rights = Rights::of(cx.caller, &cx.here);
        let reopened =
            earlier.current().find(|it| Some(it.id) == note.replaces && rights.may_see(it));
        cx.done_lines([
            Some(phrase!("noted-removed", id = note.id, text = literal(&note.text))),
            reopened.map(|it| phrase!("noted-reopened", id = it.id, text = literal(&it.text))),
            still_told(cx, &note).await?,
            cx.gate_reminder(Capability::Notes),
        ])
    }
}
