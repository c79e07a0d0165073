//! `tabane setup`: four steps and the extras, each tried and then saved, so that stopping loses nothing.

mod budget;
mod dialogue;
mod discord;
mod meaning;
mod model;
mod services;

use std::sync::Arc;

use tabane_domain::{Named, Phrase, phrase};
use tabane_terminal::{Screen, Style};

use crate::settings;
use crate::settings::{Change, Origin, Sources, shown, variable};
use crate::wiring::prepare_data_dir;
use dialogue::Dialogue;

/// `goes_on` tells whether the bot or a chat starts afterwards.
pub async fn setup(sources: &Sources, screen: Arc<Screen>, goes_on: bool) -> Result<(), Phrase> {
    let settings = sources.sound_settings()?;
    prepare_data_dir(&settings.data_dir)?;
    let wizard = Wizard { dialogue: Dialogue::new(screen.clone()), sources };
    let dialogue = &wizard.dialogue;
    if sources.origin("language") != Some(Origin::Environment) {
        screen.set_locale(dialogue.language().await?);
        wizard.save(&[("language", Some(screen.locale().name().to_owned()))])?;
        screen.blank_line();
    }
    dialogue.tell(&phrase!("setup-welcome"));

    dialogue.heading(&phrase!("setup-step-model"));
    let is_saved = sources.origin("provider").is_some_and(|it| it.is_in(&sources.settings_file()));
    let (model, changes) = model::choose(dialogue, &settings, is_saved).await?;
    wizard.save(&changes)?;

    dialogue.heading(&phrase!("setup-step-budget"));
    wizard.save(&budget::choose(dialogue, &settings.general, &model).await?)?;

    dialogue.heading(&phrase!("setup-step-discord"));
    wizard.save(&discord::connect(dialogue, &settings.general).await?)?;

    // A script's next line would be meant for the chat, or never come.
    if dialogue.is_keyboard() || !goes_on {
        dialogue.heading(&phrase!("setup-step-meaning"));
        let saved = || Sources::of_process()?.sound_settings();
        wizard.save(&meaning::choose(dialogue, &saved()?).await?)?;

        dialogue.heading(&phrase!("setup-step-services"));
        while let Some(changes) = services::choose(dialogue, &saved()?).await? {
            wizard.save(&changes)?;
            screen.blank_line();
        }
    }

    screen.blank_line();
    screen.say(Style::Good, &phrase!("setup-saved", path = shown(&sources.settings_file())));
    Ok(())
}

struct Wizard<'a> {
    dialogue: Dialogue,
    sources: &'a Sources,
}

impl Wizard<'_> {
    fn save(&self, changes: &[Change]) -> Result<(), Phrase> {
        let file = self.sources.settings_file();
        settings::save(&file, changes)?;
        let saved = Sources::of_process()?;
        for (key, _) in changes {
            if let Some(origin) = saved.origin(key).filter(|origin| !origin.is_in(&file)) {
                let warning =
                    phrase!("setup-overruled", name = variable(key), place = origin.phrase());
                self.dialogue.screen.say(Style::Warning, &warning);
            }
        }
        Ok(())
    }
}
