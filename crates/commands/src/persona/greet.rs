//! `/persona greet`.

use jiff::{SignedDuration, ZonedDateTime};
use tabane_domain::Capability;
use tabane_prompt::template;
use tabane_prompt::template::Context;

use crate::prelude::*;

pub(crate) fn commands() -> Vec<Command> {
    vec![Greet::command()]
}

command! {
    "persona greet", Anyone, Local, Greet {
        #[Selected] persona: Option<String> = persona(),
        number: Option<usize> = integer(1, 1000),
    }
}

impl Run for Greet {
    const NEEDS: &'static [Need] = &[Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.speaker(self.persona.as_deref())?;
        let (name, count, number) =
            (&persona.name, persona.greetings.len(), self.number.unwrap_or(1));
        let Some(greeting) = persona.greetings.get(number - 1) else {
            refuse!("greet-missing", name = name, count = count);
        };
        let (asker, settings) = (&cx.caller.account, cx.here.settings());
        let nickname = cx.here.records.people.get(asker.id).and_then(|it| it.nickname.as_ref());
        let nickname = nickname.filter(|_| settings.allows(Capability::Personalization));
        let character = cx.here.characters().played_by(asker.id).map(|it| &it.name);
        let context = Context {
            bot: persona.nickname.as_ref().unwrap_or(name),
            user: character.or(nickname).unwrap_or(&asker.name),
            user_term: persona.user_term.as_deref(),
            tools: &[],
            settings,
            locale: cx.here.locale,
            seed: fastrand::u64(..),
            now: Some(&ZonedDateTime::new(cx.now(), settings.zone.time_zone())),
            last_message: "",
            idle: SignedDuration::ZERO,
        };
        let text = template::render(greeting, &context).text;
        if text.trim().is_empty() {
            refuse!("greet-missing", name = name, count = 0);
        }
        cx.admit_call(&persona)?;
        let _lock = cx.engine.channels().lock_replies(cx.here.channel.id).await;
        if cx.has_just_spoken(persona.id).await? {
            return cx.done(phrase!("persona-already-speaking", name = name));
        }
        cx.engine.channels().post_as(&cx.here, persona.clone(), cx.caller, &text).await?;
        cx.done(phrase!("greet-done", name = name, number = number, count = count))
    }
}
