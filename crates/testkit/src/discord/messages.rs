//! Discord's rules for a message's body, whoever sends it.

use std::collections::HashSet;

use serde_json::Value;

use super::rest::{INVALID_BODY, Outcome, Refusal, ensure};
use super::world::*;

pub type Files = [(String, Vec<u8>)];

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn id(value: &Value) -> Option<Id> {
    value.as_str()?.parse().ok()
}

/// Whether this is a text of one to `most` characters.
pub fn fits(value: &Value, most: usize) -> bool {
    value.as_str().is_some_and(|text| (1..=most).contains(&text.encode_utf16().count()))
}

fn are_valid_rows(rows: &[Value]) -> bool {
    let mut seen = HashSet::new();
    let mut is_valid = |button: &Value| {
        fits(&button["label"], 80)
            && fits(&button["custom_id"], 100)
            && seen.insert(button["custom_id"].to_string())
    };
    let mut rows_of_buttons = rows.iter().map(|row| list(&row["components"]));
    rows.len() <= 5
        && rows_of_buttons.all(|row| (1..=5).contains(&row.len()) && row.iter().all(&mut is_valid))
}

impl World {
    pub(super) fn create_message(
        &mut self,
        mut message: Message,
        body: &Value,
        files: &Files,
    ) -> Outcome {
        message.flags |= body["flags"].as_u64().unwrap_or(0)
            & if message.answers_command { !0 } else { !EPHEMERAL };
        self.fill(&mut message, body, files)?;
        message.id = self.next_id();
        self.channels.get_mut(&message.channel).unwrap().is_archived = false;
        let json = self.message_json(&message);
        self.post(message);
        Ok(json)
    }

    pub(super) fn edit_message(
        &mut self,
        channel: Id,
        id: Id,
        body: &Value,
        files: &Files,
    ) -> Outcome {
        let mut message = self.message(channel, id)?.clone();
        ensure(!self.channels[&channel].is_archived, (400, 50_083))?;
        self.fill(&mut message, body, files)?;
        (message.flags, message.edits) = (message.flags & !LOADING, message.edits + 1);
        self.store_edit(&message);
        Ok(self.message_json(&message))
    }

    pub(super) fn delete_message(&mut self, channel: Id, id: Id) -> Outcome {
        self.message(channel, id)?;
        self.delete(channel, &[id]);
        Ok(Value::Null)
    }

    pub(super) fn message(&self, channel: Id, id: Id) -> Result<&Message, Refusal> {
        self.channels.get(&channel).and_then(|it| it.messages.get(&id)).ok_or((404, 10_008))
    }

    fn fill(&mut self, message: &mut Message, body: &Value, files: &Files) -> Result<(), Refusal> {
        if let Some(content) = body["content"].as_str() {
            ensure(content.is_empty() || fits(&body["content"], 2_000), INVALID_BODY)?;
            message.content = content.trim().into();
            self.ping(message, &body["allowed_mentions"])?;
        }
        if let Some(rows) = body["components"].as_array() {
            ensure(are_valid_rows(rows), INVALID_BODY)?;
            message.components = rows.clone();
        }
        if body["attachments"].is_array() {
            message.files.clear();
        }
        ensure(files.iter().all(|file| file.1.len() <= 10 << 20), (413, 40_005))?;
        message.files.extend(files.iter().map(|(name, bytes)| self.upload(name, bytes.clone())));
        let is_empty =
            message.content.is_empty() && message.files.is_empty() && message.stickers.is_empty();
        ensure(!is_empty, (400, 50_006))
    }

    /// Without `allowed_mentions`, everything in the text pings, in an edit too.
    fn ping(&self, message: &mut Message, allowed: &Value) -> Result<(), Refusal> {
        let parses =
            |kind: &str| allowed.is_null() || list(&allowed["parse"]).contains(&kind.into());
        let users: Vec<_> = list(&allowed["users"]).iter().filter_map(id).collect();
        ensure(users.len() <= 100 && (users.is_empty() || !parses("users")), INVALID_BODY)?;
        let named = self.named_in(&message.content).into_iter();
        message.pinged.extend(named.filter(|user| parses("users") || users.contains(user)));
        let has = |markup| message.content.contains(markup);
        message.pinged_crowd |= parses("everyone") && (has("@everyone") || has("@here"))
            || parses("roles") && has("<@&");
        Ok(())
    }
}
