//! Asks for the monthly budget and the layout.

use tabane_domain::{Phrase, phrase};
use tabane_llm::Model;

use super::dialogue::Dialogue;
use crate::settings::{Change, General};
use crate::setup::budget::Budget;

pub async fn choose(
    dialogue: &Dialogue,
    general: &General,
    model: &Model,
) -> Result<Vec<Change>, Phrase> {
    let info = model.info().await;
    let budget = Budget { general, prices: info.prices };
    info.price_warning(model.id()).iter().for_each(|warning| dialogue.tell(warning));
    dialogue.tell(&budget.help());
    let (mut cap, mut is_cached) = (None, None);
    if budget.is_needed() {
        let label = match budget.prices {
            Some(_) => phrase!("setup-budget"),
            None => phrase!("setup-budget-tokens"),
        };
        cap = dialogue.ask(&label, &budget.usual(), |typed| budget.read(typed)).await?;
        cap.iter().flat_map(|&cap| budget.buys(cap)).for_each(|line| dialogue.tell(&line));
    }
    if !model.is_starter() {
        dialogue.screen.blank_line();
        dialogue.tell(&phrase!("setup-layout-help"));
        let label = phrase!("setup-layout");
        is_cached = Some(dialogue.confirm(&label, budget.suggests_cached()).await?);
    }
    Ok(budget.changes(cap, is_cached))
}
