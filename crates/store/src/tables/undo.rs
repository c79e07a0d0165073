//! How to take back what a turn saved, when its reply is retried or deleted.

use serde::{Deserialize, Serialize};
use tabane_domain::{
    ChannelId, Memory, MemoryId, MessageId, PersonaId, ServerId, ShortTerm, TurnId, UserBlock,
    UserId,
};

use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Result, Tx};

/// A step that restores something does so only if nothing has changed it since.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Undo {
    RemoveMemory(MemoryId),
    RestoreMemory { before: Memory, written: Option<String> },
    RestoreSummary { persona: PersonaId, before: Option<String>, at: MessageId, written: String },
    RestoreBlock { user: UserId, persona: PersonaId, before: Option<UserBlock> },
}

impl Tx {
    pub async fn note_undo(
        &mut self,
        (server, channel): (ServerId, ChannelId),
        turn: TurnId,
        undo: &Undo,
    ) -> Result<()> {
        let holds_text =
            !matches!(undo, Undo::RemoveMemory(_) | Undo::RestoreBlock { before: None, .. });
        let note = "INSERT INTO undo_steps (turn_id, step, server_id, channel_id, holds_text, body)
                    SELECT $1, COUNT(*), $2, $3, $4, $5 FROM undo_steps WHERE turn_id = $1";
        self.run(sql!(note, turn, server, channel, i64::from(holds_text), Json(undo)))
            .await
            .map(drop)
    }

    /// Takes back what a turn saved. Gives the number of steps that it had left.
    pub async fn undo_turn(
        &mut self,
        (server, channel): (ServerId, ChannelId),
        turn: TurnId,
    ) -> Result<usize> {
        let take =
            "DELETE FROM undo_steps WHERE turn_id = $1 AND channel_id = $2 RETURNING step, body";
        let mut steps: Vec<(i64, Json<Undo>)> = self.all(sql!(take, turn, channel)).await?;
        steps.sort_by_key(|(step, _)| -step);
        let count = steps.len();
        for (_, Json(undo)) in steps {
            self.undo(server, channel, undo).await?;
        }
        Ok(count)
    }

    async fn undo(&mut self, server: ServerId, channel: ChannelId, undo: Undo) -> Result<()> {
        match undo {
            Undo::RemoveMemory(id) => {
                let learned =
                    sql!("SELECT id FROM memories WHERE id = $1 AND taught_by IS NOT NULL", id);
                let learned = self.column(learned).await?;
                self.remove_memories(server, &learned).await?;
            }
            Undo::RestoreMemory { before, written } => {
                let now = self.column(sql!("SELECT text FROM memories WHERE id = $1", before.id));
                if now.await?.pop() == written {
                    self.save_memory(server, &before).await?;
                }
            }
            Undo::RestoreSummary { persona, before, at, written } => {
                let now =
                    "SELECT summary FROM short_term WHERE channel_id = $1 AND persona_id = $2";
                if self.column(sql!(now, channel, persona)).await?.pop() == Some(Some(written)) {
                    let (summary, summarised_at) = (before, at);
                    let entry = ShortTerm {
                        channel,
                        persona,
                        summary,
                        summarised_at,
                        ..Default::default()
                    };
                    self.save_summary(server, &entry).await?;
                }
            }
            Undo::RestoreBlock { user, persona, before } => {
                let by_manager = "SELECT user_id FROM user_blocks WHERE server_id = $1
                                  AND user_id = $2 AND persona_id = $3 AND channel_id IS NULL";
                if self.first::<(UserId,)>(sql!(by_manager, server, user, persona)).await?.is_none()
                {
                    self.remove_blocks(server, user, Some(persona)).await?;
                    if let Some(before) = before {
                        self.save_block(server, &before).await?;
                    }
                }
            }
        }
        Ok(())
    }
}
