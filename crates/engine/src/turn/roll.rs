//! Showing a persona's roll before it has a chance to say what came of it.

use tabane_domain::{Account, Message, Speaker, ToolResult};
use tabane_store::PostRecord;

use super::state::Turn;
use crate::Result;
use crate::front::Post;
use crate::util::log_failure;

impl Turn<'_> {
    /// Gives the tool's `result`, unless nobody got to see the roll.
    pub(super) async fn show_roll(&self, text: String, result: ToolResult) -> ToolResult {
        match log_failure("showing a roll", self.post_roll(text).await) {
            Some(()) => result,
            None => ToolResult {
                text: "The roll could not be shown, so it does not count.".to_owned(),
                is_error: true,
            },
        }
    }

    async fn post_roll(&self, text: String) -> Result<()> {
        let (at, front) = (self.here.at(), self.here.front()?);
        let persona = self.here.persona(self.request.persona)?;
        let post = Post { text: text.clone(), is_notice: true, ..Post::default() };
        let (id, speaker) = (front.post(at, &post).await?, Speaker::PersonaRoll(persona.id));
        let author = Account { name: persona.name.clone(), ..front.own_account() };
        let roll = Message { id, channel: at.channel, author, speaker, text, ..Message::default() };
        let (turn, asker) = (Some(self.id), Some(self.request.asker.id));
        let record = PostRecord { id, speaker, sprite: None, turn, asker };
        self.worker.note_post(at, record, Some(roll));
        Ok(())
    }
}
