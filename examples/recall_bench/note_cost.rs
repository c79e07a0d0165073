//! The calls and tokens that notes and the story take for each message.

use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tabane_engine::{Addressing, Clock};
use tabane_store::JobKind;
use tabane_testkit::note_taker;
use tiktoken_rs::CoreBPE;

use crate::conversations::Conversation;
use crate::stage::{Setting, Stage};
use crate::{made_up_notes, note_taking};

/// What Chat Completions puts around a system message, a user's and the answer.
const FRAMING_TOKENS: usize = 11;
/// A longer pause than this ends a sitting.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);

#[derive(Default)]
struct Bill {
    messages: usize,
    /// The lines of all batches, a persona's among them.
    lines: usize,
    calls: usize,
    condensings: usize,
    prompt_tokens: usize,
    answer_tokens: usize,
}

pub async fn measure(setting: &Setting, locomo: &Path) {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let (mut imported, mut live) = (Bill::default(), Bill::default());
    for conversation in crate::read_lines::<Conversation>(locomo) {
        let stage = stage_with(setting, Clock::system()).await;
        conversation.store(&stage).await;
        note_taking::take_all(&stage).await;
        imported.add(&conversation, &stage, &tokenizer);
        stage.close().await;

        let stage = play(setting, &conversation).await;
        live.add(&conversation, &stage, &tokenizer);
        stage.close().await;
    }
    imported.report("Imported");
    live.report("Live");
}

async fn stage_with(setting: &Setting, clock: Clock) -> Stage {
    let stage = Stage::with(setting, 1, clock, None).await;
    stage.model.takes_notes(|request| note_taking::script(&made_up_notes::answer(request)));
    stage
}

/// Has each message arrive at its own time. The persona answers the first of each sitting.
async fn play(setting: &Setting, conversation: &Conversation) -> Stage {
    let now = Arc::new(Mutex::new(conversation.messages[0].time));
    let read = now.clone();
    let stage = stage_with(setting, Clock::new(move || *read.lock())).await;
    let run_jobs_at = async |time: Timestamp| {
        *now.lock() = time;
        stage.engine.jobs().run_due(JobKind::Notes).await.unwrap();
    };
    for sitting in conversation.messages.chunk_by(|a, b| b.time < a.time + PAUSE) {
        for (place, line) in sitting.iter().enumerate() {
            run_jobs_at(line.time).await;
            let addressing = if place == 0 { Addressing::Always } else { Addressing::Nobody };
            let at = stage.channels[0];
            stage.server.say(at, &stage.server.person(&line.author), &line.text, &[], addressing);
            stage.engine.channels().idle(at).await;
            run_jobs_at(line.time).await;
        }
        run_jobs_at(sitting[sitting.len() - 1].time + PAUSE).await;
    }
    stage
}

impl Bill {
    fn add(&mut self, conversation: &Conversation, stage: &Stage, tokenizer: &CoreBPE) {
        let tokens = |text: String| tokenizer.encode_ordinary(&text).len();
        self.messages += conversation.messages.len();
        for request in stage.model.background() {
            self.calls += 1;
            self.condensings += usize::from(request.schema().as_deref() == Some("chapter"));
            self.lines += note_taker::lines(&request).len();
            let schema = request.json["response_format"].to_string();
            self.prompt_tokens += FRAMING_TOKENS + tokens(request.text()) + tokens(schema);
            // The same request always gets the same answer.
            self.answer_tokens += tokens(made_up_notes::answer(&request).to_string());
        }
    }

    fn report(&self, name: &str) {
        let Self { messages, lines, calls, condensings, prompt_tokens, answer_tokens } = *self;
        // Messages that are still waiting for their batch would make the others look cheap.
        let each = |total: usize| total as f64 / messages.min(lines) as f64;
        println!(
            "{name}: {:.4} calls and {:.1} tokens a message ({:.1} sent, {:.1} answered)",
            each(calls),
            each(prompt_tokens + answer_tokens),
            each(prompt_tokens),
            each(answer_tokens)
        );
        let batches = calls - condensings;
        println!(
            "  {messages} messages; {lines} lines in {batches} batches; {condensings} condensings"
        );
    }
}
