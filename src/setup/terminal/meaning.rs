//! Asks about search by meaning.

use tabane_domain::{Phrase, phrase};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::settings::{Change, Settings};
use crate::setup::meaning::{Offer, offers, read_name, try_out};

pub async fn choose(dialogue: &Dialogue, settings: &Settings) -> Result<Vec<Change>, Phrase> {
    let offers = offers(settings);
    dialogue.tell(&phrase!("setup-meaning-help"));
    let Some(mut offer) = dialogue.choose_unless_ended(&offers).await? else {
        return Ok(Vec::new());
    };
    loop {
        let typed = match offer {
            Offer::Unnamed => dialogue.ask(&phrase!("setup-meaning-model"), "", read_name).await?,
            _ => String::new(),
        };
        match offer.take(&typed, settings) {
            Ok((None, changes)) => return Ok(changes),
            Ok((Some(model), changes)) if dialogue.is_kept(|| try_out(&model)).await? => {
                return Ok(changes);
            }
            Ok(_) => {}
            Err(problem) => dialogue.screen.say(Style::Bad, &problem),
        }
        offer = dialogue.choose(&offers).await?;
    }
}
