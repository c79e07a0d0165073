//! `/reminder`, and the steps that `/server schedule` shares with it.

use tabane_domain::markup::literal;
use tabane_domain::{Capability, ChannelRef, Persona, ReminderId, text};
use tabane_schedule::{Reminder, TYPED_CHARS, Unclear};

use crate::prelude::*;
use crate::{Result, Value};

const LISTED_CHARS: usize = 200;

command! {
    "reminder add", Anyone, Personal, Add {
        text: String = text(limits::REMINDER_CHARS),
        when: String = text(TYPED_CHARS),
        repeat: Option<String> = text(TYPED_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "reminder list", Anyone, Personal, List {}
    "reminder remove", Anyone, Personal, Remove {
        #[Target] id: String = suggested(Topic::Reminder),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Add::command(), List::command(), Remove::command()]
}

/// A reminder or a timed post as its command gives it.
pub(crate) struct Wish<'a> {
    pub is_schedule: bool,
    pub at: ChannelRef,
    pub persona: &'a Persona,
    pub text: String,
    pub when: &'a str,
    pub repeat: Option<&'a str>,
}

impl Run for Add {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::Reminders), Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if let Some(closed) = cx.gate_reminder(Capability::Reminders) {
            return Err(closed.into());
        }
        let persona = &cx.speaker(self.persona.as_deref())?;
        cx.check_may_address(persona)?;
        if !cx.is_manager() && !cx.here.has_access(cx.caller.account.id) {
            refuse!("access-refused");
        }
        let (at, text) = (cx.here.at(), text::one_line(&self.text));
        add(
            cx,
            Wish {
                is_schedule: false,
                at,
                persona,
                text,
                when: &self.when,
                repeat: self.repeat.as_deref(),
            },
        )
        .await
    }
}

pub(crate) async fn add(cx: &Cx<'_>, wish: Wish<'_>) -> Outcome {
    let Wish { is_schedule, at, persona, text, when, repeat } = wish;
    let (there, caller) = (cx.destination(at).await?, &cx.caller.account);
    let own_zone = cx.store().agenda(at.server, caller.id).await?.zone;
    let zone = own_zone.as_ref().unwrap_or(&there.settings().zone);
    let timing = match tabane_schedule::read(when, repeat, cx.now(), zone) {
        Ok(timing) => timing,
        Err(unclear) => return ask_which(cx, unclear),
    };
    let mut reminder =
        Reminder { is_schedule, ..Reminder::new(at, caller, persona.id, text, &timing, cx.now()) };
    let mut tx = cx.write().await?;
    tx.change_channel(at.server, &there.channel, |_| {}).await?;
    tx.add_reminder(&mut reminder).await?;
    tx.commit().await?;
    cx.engine.jobs().wake();

    let done = if is_schedule { phrase!("schedule-set") } else { phrase!("reminder-set") };
    let done = done
        .with("id", reminder.id)
        .with("when", there.due_line(&reminder))
        .with("persona", &persona.name);
    let done = done.with("place", place(cx, &reminder)).with("text", shown(&reminder));
    cx.done_lines([Some(done), there.zone_remark(&timing, own_zone.as_ref())])
}

/// Each reading of a doubtful time gets a button, which runs the command again with it.
fn ask_which(cx: &Cx, Unclear { phrase, choices }: Unclear) -> Outcome {
    let button = |choice: String| {
        let mut values = cx.values.clone();
        values.insert("when".to_owned(), Value::Text(choice.clone()));
        cx.button_with(phrase!("button-time", time = choice), cx.spec.path, values)
    };
    let buttons: Vec<_> = choices.into_iter().map(button).collect();
    Ok(Reply::Answer(Answer {
        failed: buttons.is_empty(),
        buttons,
        is_menu: true,
        ..cx.answer(phrase)
    }))
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let reminders = cx.store().agenda(cx.server(), cx.caller.account.id).await?.reminders;
        let heading =
            cx.gate_reminder(Capability::Reminders).unwrap_or(phrase!("reminders-heading"));
        cx.list(heading, reminders.iter().map(|it| line(cx, it)), phrase!("reminders-empty"))
    }
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let own = cx.store().agenda(cx.server(), cx.caller.account.id).await?.reminders;
        removal(cx, &own, phrase!("reminder-unknown"))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let own = cx.store().agenda(cx.server(), cx.caller.account.id).await?.reminders;
        let removed = remove(cx, &own, &self.id).await?.ok_or(phrase!("reminder-unknown"))?;
        cx.done(phrase!("reminder-removed", line = line(cx, &removed)))
    }
}

/// The one of these that the `id` option names, as a subject.
pub(crate) fn removal(cx: &Cx, among: &[Reminder], unknown: Phrase) -> Result<Subject> {
    let id = ReminderId(cx.id(&cx.needed("id")?)?);
    Ok(Subject::removal(Some(&among.iter().find(|it| it.id == id).ok_or(unknown)?.text)))
}

/// Removes the one of these that has the typed id.
pub(crate) async fn remove(
    cx: &Cx<'_>,
    among: &[Reminder],
    typed: &str,
) -> Outcome<Option<Reminder>> {
    let id = ReminderId(cx.id(typed)?);
    if among.iter().all(|it| it.id != id) {
        return Ok(None);
    }
    let mut tx = cx.write().await?;
    let removed = tx.remove_reminder(id).await?;
    tx.commit().await?;
    Ok(removed)
}

pub(crate) fn line(cx: &Cx, reminder: &Reminder) -> String {
    let (id, when) = (reminder.id, cx.here.due_line(reminder));
    cx.say(phrase!(
        "reminder-line",
        id = id,
        when = when,
        place = place(cx, reminder),
        text = shown(reminder)
    ))
}

fn place(cx: &Cx, reminder: &Reminder) -> Phrase {
    match cx.here.server.is_dm {
        true => phrase!("place-dm"),
        false => {
            phrase!("place-channel", channel = literal(&cx.here.channel_name(reminder.channel)))
        }
    }
}

fn shown(reminder: &Reminder) -> String {
    literal(&text::excerpt(&reminder.text, LISTED_CHARS))
}
