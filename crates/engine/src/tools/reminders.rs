//! Reminders that a persona sets and cancels for whoever it is answering.

use tabane_domain::{
    Account, Capability, Locale, ReminderId, limits, markup, phrase, text, tool_name,
};
use tabane_schedule::{Reminder, Unclear};
use tabane_store::Undo;

use super::context::{Outcome, ToolContext, ToolError, find_person};
use super::{Kind, Tool, optional, required};

const NOTICE_CHARS: usize = 200;

pub(super) const CREATE: Tool = Tool {
    name: tool_name::CREATE_REMINDER,
    description: "Remind them later. Ask if the time is unclear.",
    parameters: &[
        required("text", Kind::Text, ""),
        optional("at", Kind::Text, "Their local YYYY-MM-DD HH:MM"),
        optional("in_minutes", Kind::Integer, ""),
        optional("repeat", Kind::Text, "e.g. weekdays"),
        optional("user", Kind::Text, "If several ask"),
    ],
    gate: Some(Capability::Reminders),
    is_usable: |_| true,
    brings_news: false,
    run: |cx| Box::pin(create(cx)),
};

pub(super) const CANCEL: Tool = Tool {
    name: tool_name::CANCEL_REMINDER,
    description: "Cancel a reminder.",
    parameters: &[required("id", Kind::Integer, "")],
    gate: Some(Capability::Reminders),
    is_usable: |_| true,
    brings_news: false,
    run: |cx| Box::pin(cancel(cx)),
};

async fn create(cx: ToolContext<'_>) -> Outcome {
    let (here, now, owner) = (cx.turn.here, cx.now(), owner(&cx)?);
    let what = text::one_line(&cx.required("text", limits::REMINDER_CHARS)?);
    // Some models fill in every parameter, with 0 for one that they do not mean.
    let minutes = cx.integer("in_minutes")?.filter(|&minutes| minutes > 0);
    let when = minutes.map(|minutes| format!("in {minutes} minutes")).or(cx.text("at"));
    let (when, repeat) = match (when, cx.text("repeat")) {
        (Some(when), repeat) => (when, repeat),
        (None, Some(repeat)) => (repeat, None),
        (None, None) => return Err("Give `at`, or `in_minutes` of at least 1.".into()),
    };
    let agenda = cx.store().agenda(here.server.id, owner.id).await?;
    let zone = agenda.zone.as_ref().unwrap_or(&here.settings().zone);
    let timing = tabane_schedule::read(&when, repeat.as_deref(), now, zone).map_err(unclear)?;
    let source = cx.triggers().filter(|it| it.person() == Some(owner.id)).last().map(|it| it.id);
    let mut reminder = Reminder {
        source,
        ..Reminder::new(here.at(), &owner, cx.turn.request.persona, what, &timing, now)
    };
    let is_the_same = |it: &&Reminder| {
        (it.channel, text::key(&it.text)) == (reminder.channel, text::key(&reminder.text))
            && it.repeat.is_some() == reminder.repeat.is_some()
            && it.due.duration_since(reminder.due).abs().as_mins() == 0
    };
    if let Some(same) = agenda.reminders.iter().find(is_the_same) {
        return Ok(format!("Already set, as reminder {}.", same.id));
    }
    let mut tx = cx.write().await?;
    tx.add_reminder(&mut reminder).await?;
    cx.commit(tx, Undo::RemoveReminder(reminder.id)).await?;

    let (name, id, when) = (markup::literal(&owner.name), reminder.id, here.due_line(&reminder));
    let notice =
        phrase!("turn-reminder-set", name = name, id = id, when = when, text = shown(&reminder));
    cx.effects.notices.push(match here.zone_remark(&timing, agenda.zone.as_ref()) {
        Some(remark) => phrase!("turn-notice-with-remark", notice = notice, remark = remark),
        None => notice,
    });
    let due = zone.time_zone().to_datetime(reminder.due).strftime("%A %F %R");
    Ok(format!("Set as reminder {id}, for {due} ({}).", zone.name()))
}

async fn cancel(cx: ToolContext<'_>) -> Outcome {
    let (here, request) = (cx.turn.here, cx.turn.request);
    let id = ReminderId(cx.integer("id")?.ok_or("`id` is required.")?);
    if request.others().next().is_some() {
        // With several askers there is no telling on whose word the model acts.
        return Err("Several people are asking at once. Have its owner ask again, or use `/reminder remove`.".into());
    }
    let mut own = cx.store().agenda(here.server.id, request.asker.id).await?.reminders.into_iter();
    let found =
        own.find(|it| it.id == id && (it.channel == here.channel.id || here.may_hear(it.channel)));
    let reminder =
        found.ok_or("They have no reminder with that id here. `/reminder list` shows them all.")?;
    let mut tx = cx.write().await?;
    let removed = tx.remove_reminder(id).await?.ok_or("It has just been delivered.")?;
    cx.commit(tx, Undo::RestoreReminder(removed.into())).await?;
    cx.effects.notices.push(phrase!("turn-reminder-cancelled", id = id, text = shown(&reminder)));
    Ok("Done.".to_owned())
}

/// Only someone who is asking, so that nobody can have another pinged.
fn owner(cx: &ToolContext) -> Result<Account, ToolError> {
    let request = cx.turn.request;
    let Some(given) = cx.text("user") else {
        return match request.others().next() {
            None => Ok(request.asker.clone()),
            Some(_) => Err("Several people are asking. Say in `user` whose reminder it is.".into()),
        };
    };
    let named = find_person(&given, cx.participants())?;
    match request.others().chain([request]).any(|it| it.asker.id == named.id) {
        true => Ok(named.clone()),
        false => Err("People can be reminded only if they ask for it themselves. Say so.".into()),
    }
}

fn unclear(Unclear { phrase, choices }: Unclear) -> ToolError {
    let choices =
        (!choices.is_empty()).then(|| format!(" Ask which they mean: {}.", choices.join(" or ")));
    ToolError(format!("Not set. {}{}", phrase.text(Locale::English), choices.unwrap_or_default()))
}

fn shown(reminder: &Reminder) -> String {
    markup::literal(&text::shorten(&reminder.text, NOTICE_CHARS))
}
