//! `/server language`, and the language that a server takes from its first manager.

use tabane_domain::{Locale, Settings};
use tabane_engine::{Caller, ChannelContext, Engine};
use tabane_prompt::presets::default_persona;

use crate::prelude::*;
use crate::{Kind, Result};

command! {
    "server language", Manager, Home, SetLanguage {
        language: Option<String> = Kind::Choice(&["en", "ja", "auto"]),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetLanguage::command()]
}

impl Run for SetLanguage {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("language", cx.here.settings().language.map_or("auto", |it| it.name())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let mut locale = cx.here.locale;
        if let Some(typed) = self.language {
            let choose = |settings: &mut Settings| settings.language = Locale::from_name(&typed);
            locale = change(cx.engine, &cx.here, choose).await?;
        }
        cx.done(phrase!("language-is", language = locale.name()))
    }
}

/// Notes the language of a caller's own Discord, if they are the server's first manager to run a
/// command or the person of a DM. Gives whether anything changed.
pub(crate) async fn note_client_language(
    engine: &Engine,
    here: &ChannelContext,
    caller: &Caller,
) -> Result<bool> {
    let known = here.settings().client_language;
    let is_news = match here.server.is_dm {
        true => known != Some(caller.locale),
        false => known.is_none() && caller.is_manager,
    };
    if !is_news || here.server.id.is_local() || caller.account.id == Caller::OPERATOR {
        return Ok(false);
    }
    change(engine, here, |settings| settings.client_language = Some(caller.locale)).await?;
    Ok(true)
}

/// Changes a setting that bears on the language, and gives the language. Whatever of the default
/// persona nobody has edited follows it.
async fn change(
    engine: &Engine,
    here: &ChannelContext,
    change: impl FnOnce(&mut Settings) + Send,
) -> Result<Locale> {
    let mut tx = engine.store().write().await?;
    let locale = tx.change_settings(here.server.id, |settings| {
        change(settings);
        engine.directory().locale(&here.server, settings)
    });
    let locale = locale.await?;
    let wanted = default_persona(locale);
    for other in Locale::ALL.iter().filter(|&&it| it != locale).map(|&it| default_persona(it)) {
        let personas = here.records.setup.personas.iter();
        for persona in personas.filter(|it| it.attributes == other.attributes) {
            tx.change_persona(here.server.id, persona.id, |persona, _| {
                if persona.attributes == other.attributes {
                    persona.attributes.clone_from(&wanted.attributes);
                }
                if persona.greetings == other.greetings {
                    persona.greetings.clone_from(&wanted.greetings);
                }
                Ok(())
            })
            .await?;
        }
    }
    tx.commit().await.map(|()| locale)
}
