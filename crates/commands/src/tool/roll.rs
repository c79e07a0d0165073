//! `/tool roll`: dice for everyone to see, personas included.

use tabane_domain::{Capability, Message, Speaker};
use tabane_engine::Post;
use tabane_prompt::dice;

use crate::prelude::*;

command! {
    "tool roll", Anyone, Personal, Roll { dice: String = text(dice::TYPED_CHARS) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Roll::command()]
}

impl Run for Roll {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::Dice)];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if !cx.here.is_on() {
            refuse!("channel-is-off");
        }
        let (author, channel) = (cx.caller.account.clone(), cx.here.channel.id);
        let played = cx.here.characters().played_by(author.id);
        let name = played.map_or(&author.name, |character| &character.name);
        let text = dice::roll(&self.dice, name, cx.caller.locale, &mut fastrand::Rng::new())?;
        if !cx.store().privacy_choices([author.id], &[]).await?.is_hidden(author.id) {
            // A roll that is fetched is the bot's message, and gets its name from the roster.
            let mut tx = cx.store().write().await?;
            tx.upsert_people(cx.server(), &[&author]).await?;
            tx.commit().await?;
        }
        let post = Post { text: text.clone(), is_notice: true, ..Post::default() };
        let id = cx.responder.announce(&post).await?;
        let roll =
            Message { id, channel, author, speaker: Speaker::Roll, text, ..Message::default() };
        cx.engine.channels().note_roll(&cx.here, roll).await?;
        Ok(Reply::Announced)
    }
}
