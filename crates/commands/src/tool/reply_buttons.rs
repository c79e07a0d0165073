//! The buttons under a reply, and `/config reply-buttons`, which puts them there.

use tabane_domain::TurnId;
use tabane_engine::ReplyButton;

use super::reply_actions::{Target, retry};
use super::versions::{Step, latest_spoken, panel, step};
use crate::prelude::*;
use crate::{Result, Surface, Values};

command! {
    "config reply-buttons", Manager, Home, Switch { enabled: Option<bool> = flag() }
    "tool reply press", Anyone, Local, Press {
        does: String = choice::<ReplyButton>(),
        turn: String = text(20),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Switch::command(), Press::command().on(Surface::Button)]
}

impl Run for Switch {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("enabled", cx.here.settings().reply_buttons))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if let Some(enabled) = self.enabled {
            cx.change_settings(|settings| settings.reply_buttons = enabled).await?;
        }
        let is_on = self.enabled.unwrap_or(cx.here.settings().reply_buttons);
        let (told, label) = match is_on {
            true => (phrase!("reply-buttons-on"), phrase!("button-switch-off")),
            false => (phrase!("reply-buttons-off"), phrase!("button-switch-on")),
        };
        let switch = cx.button(label, cx.spec.path, &[("enabled", (!is_on).to_string())]);
        let buttons = self.enabled.is_none().then_some(switch).into_iter().collect();
        Ok(Reply::Answer(Answer { buttons, ..cx.answer(told) }))
    }
}

impl Run for Press {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let does = ReplyButton::from_name(&self.does).ok_or(phrase!("ticket-expired"))?;
        let turn = TurnId(cx.id(&self.turn)?);
        let lock = cx.engine.channels().lock_replies(cx.here.channel.id).await;
        if latest_spoken(cx).await? != Some(turn) {
            refuse!("reply-not-latest");
        }
        match does {
            ReplyButton::Versions => return panel(cx).await,
            ReplyButton::Previous => step(cx, Step::Back).await?,
            ReplyButton::Next => step(cx, Step::Forward).await?,
            ReplyButton::Retry => {
                let request = Target::of(cx, turn, None).await?.request(cx).await?;
                retry(cx, turn, request, None).await?;
            }
            ReplyButton::Continue => {
                // That command takes the lock itself.
                drop(lock);
                let command = crate::find("tool continue").ok_or(phrase!("ticket-expired"))?;
                (command.run)(cx, Values::new()).await?;
            }
        }
        Ok(Reply::Announced)
    }
}
