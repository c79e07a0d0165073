//! How to take back what a turn saved, when its reply is retried or deleted, and how to bring that
//! back with a version of the reply.

use serde::{Deserialize, Serialize};
use tabane_domain::{
    ChannelId, Memory, MemoryId, MessageId, PersonaId, ReminderId, ServerId, ShortTerm, TurnId,
    UserBlock, UserId,
};
use tabane_schedule::Reminder;

use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Result, Tx};

/// A step that restores something does so only if nothing has changed it since.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Undo {
    RemoveMemory(MemoryId),
    RestoreMemory {
        before: Memory,
        written: Option<String>,
    },
    RestoreSummary {
        persona: PersonaId,
        before: Option<String>,
        at: MessageId,
        written: Option<String>,
    },
    RestoreBlock {
        user: UserId,
        persona: PersonaId,
        before: Option<UserBlock>,
    },
    RemoveReminder(ReminderId),
    RestoreReminder(Box<Reminder>),
}

impl Tx {
    pub async fn note_undo(
        &mut self,
        (server, channel): (ServerId, ChannelId),
        turn: TurnId,
        undo: &Undo,
    ) -> Result<()> {
        let holds_text = !matches!(
            undo,
            Undo::RemoveMemory(_)
                | Undo::RemoveReminder(_)
                | Undo::RestoreBlock { before: None, .. }
        );
        let note = "INSERT INTO undo_steps (turn_id, step, server_id, channel_id, holds_text, body)
                    SELECT $1, COUNT(*), $2, $3, $4, $5 FROM undo_steps WHERE turn_id = $1";
        self.run(sql!(note, turn, server, channel, i64::from(holds_text), Json(undo)))
            .await
            .map(drop)
    }

    /// Takes back what a turn saved. Gives the steps that would bring it back.
    pub async fn undo_turn(
        &mut self,
        (server, channel): (ServerId, ChannelId),
        turn: TurnId,
    ) -> Result<Vec<Undo>> {
        let take =
            "DELETE FROM undo_steps WHERE turn_id = $1 AND channel_id = $2 RETURNING step, body";
        let mut steps: Vec<(i64, Json<Undo>)> = self.all(sql!(take, turn, channel)).await?;
        steps.sort_by_key(|(step, _)| *step);
        let steps = steps.into_iter().map(|(_, Json(undo))| undo).collect();
        self.undo_all((server, channel), steps).await
    }

    /// Brings back what [`Self::undo_turn`] took, as if `turn` had saved it.
    pub async fn redo_turn(
        &mut self,
        at: (ServerId, ChannelId),
        turn: TurnId,
        steps: Vec<Undo>,
    ) -> Result<()> {
        for undo in self.undo_all(at, steps).await? {
            self.note_undo(at, turn, &undo).await?;
        }
        Ok(())
    }

    /// Takes the steps from last to first, and gives the opposite of each that changed something.
    async fn undo_all(
        &mut self,
        (server, channel): (ServerId, ChannelId),
        steps: Vec<Undo>,
    ) -> Result<Vec<Undo>> {
        let mut opposites = Vec::new();
        for undo in steps.into_iter().rev() {
            opposites.extend(self.undo(server, channel, undo).await?);
        }
        Ok(opposites)
    }

    async fn undo(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        undo: Undo,
    ) -> Result<Option<Undo>> {
        Ok(Some(match undo {
            Undo::RemoveMemory(id) => {
                let Some(before) = self.memory(server, id).await?.filter(Memory::is_learned) else {
                    return Ok(None);
                };
                self.remove_memories(server, &[id]).await?;
                Undo::RestoreMemory { before, written: None }
            }
            Undo::RestoreMemory { before, written } => {
                let now = self.memory(server, before.id).await?;
                if now.as_ref().map(|it| &it.text) != written.as_ref() {
                    return Ok(None);
                }
                self.save_memory(server, &before).await?;
                match now {
                    Some(now) => Undo::RestoreMemory { before: now, written: Some(before.text) },
                    None => Undo::RemoveMemory(before.id),
                }
            }
            Undo::RestoreSummary { persona, before, at, written } => {
                let find = "SELECT summary, summarised_at FROM short_term
                            WHERE channel_id = $1 AND persona_id = $2";
                let now: Option<(Option<String>, _)> =
                    self.first(sql!(find, channel, persona)).await?;
                let Some((_, written_at)) = now.filter(|it| it.0 == written) else {
                    return Ok(None);
                };
                let (summary, summarised_at) = (before.clone(), at);
                let entry =
                    ShortTerm { channel, persona, summary, summarised_at, ..Default::default() };
                self.save_summary(server, &entry).await?;
                Undo::RestoreSummary { persona, before: written, at: written_at, written: before }
            }
            Undo::RestoreBlock { user, persona, before } => {
                let now = self.block(server, user, persona).await?;
                let is_managers = now.as_ref().is_some_and(|it| it.origin.is_none());
                if is_managers || now == before {
                    return Ok(None);
                }
                self.remove_blocks(server, user, Some(persona)).await?;
                if let Some(before) = before {
                    self.save_block(server, &before).await?;
                }
                Undo::RestoreBlock { user, persona, before: now }
            }
            Undo::RemoveReminder(id) => {
                let Some(removed) = self.remove_reminder(id).await? else { return Ok(None) };
                Undo::RestoreReminder(removed.into())
            }
            Undo::RestoreReminder(reminder) => {
                self.put_reminder(&reminder).await?;
                Undo::RemoveReminder(reminder.id)
            }
        }))
    }
}
