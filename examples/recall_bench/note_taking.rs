//! Has a conversation's notes taken by the product's own job, with a choice of who answers it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;
use tabane_domain::{Locale, Note, NoteId};
use tabane_engine::{Clock, Progress};
use tabane_llm::ModelConfig;
use tabane_store::notes::NoteFilter;
use tabane_testkit::provider::Script;

use crate::conversations::Conversation;
use crate::made_up_notes;
use crate::recorded_notes::Recording;
use crate::stage::{Setting, Stage};

/// The longest that the product lets a model be silent.
const PATIENCE_SECONDS: f64 = 3600.0;

/// With none of these, no notes are taken.
#[derive(clap::Args)]
pub struct NoteTaker {
    /// Replays recorded notes.
    #[arg(long, group = "note_taker", value_name = "FILE")]
    notes: Option<PathBuf>,
    /// Asks a Chat Completions server, with the key in `NOTES_API_KEY` if that is set.
    #[arg(long, group = "note_taker", value_name = "URL", requires = "notes_model")]
    notes_url: Option<String>,
    #[arg(long, value_name = "NAME", requires = "notes_url")]
    notes_model: Option<String>,
    /// Makes worthless notes of each batch's words.
    #[arg(long, group = "note_taker")]
    made_up_notes: bool,
    /// Sets the server's language, and so that of the instructions, to Japanese.
    #[arg(long)]
    japanese: bool,
}

impl NoteTaker {
    /// A stage that holds the conversation and its notes.
    pub async fn stage(&self, setting: &Setting, conversation: &Conversation) -> Stage {
        let stage = Stage::with(setting, 1, Clock::system(), self.model()).await;
        stage.set(|it| it.language = self.japanese.then_some(Locale::Japanese)).await;
        conversation.store(&stage).await;
        if let Some(file) = &self.notes {
            let recording = Recording::read(file, conversation);
            stage.model.takes_notes(move |request| script(&recording.answer(request)));
        } else if self.made_up_notes {
            stage.model.takes_notes(|request| script(&made_up_notes::answer(request)));
        } else if self.notes_url.is_none() {
            return stage;
        }
        take_all(&stage).await;
        stage
    }

    fn model(&self) -> Option<ModelConfig> {
        Some(ModelConfig {
            name: "notes".into(),
            model: self.notes_model.clone()?,
            url: self.notes_url.clone(),
            api_key: std::env::var("NOTES_API_KEY").ok().map(Into::into),
            timeout_seconds: Some(PATIENCE_SECONDS),
            stall_seconds: Some(PATIENCE_SECONDS),
            ..ModelConfig::default()
        })
    }
}

pub fn script(answer: &Value) -> Script {
    Script::pieces([answer.to_string().as_str()])
}

/// Does what `/memory notes update` does in each channel, and waits for the end.
pub async fn take_all(stage: &Stage) {
    let (taker, mut asked) = (stage.engine.note_taker(), Vec::new());
    for &at in &stage.channels {
        let here = stage.engine.context(at).await.unwrap();
        taker.ask(&here).await.unwrap();
        asked.push(here);
    }
    for here in asked {
        loop {
            match taker.progress(&here).await.unwrap() {
                Progress::Working(_) => {}
                Progress::Done => break,
                Progress::Stopped(cause) => break println!("Notes are incomplete: {cause}"),
            }
        }
    }
    stage.engine.retrieval().embed_all().await.unwrap();
}

/// Every stored note, also those that have been replaced.
pub async fn stored(stage: &Stage) -> BTreeMap<NoteId, Note> {
    let (store, server) = (stage.engine.store(), stage.channels[0].server);
    let among = &Vec::from_iter(stage.channels.iter().map(|at| at.channel));
    let filter = NoteFilter { server, among, person: None };
    let ids = store.list_notes(filter, NoteId(i64::MAX), i32::MAX as usize).await.unwrap();
    store.notes(&ids, &[]).await.unwrap().into_iter().map(|note| (note.id, note)).collect()
}
