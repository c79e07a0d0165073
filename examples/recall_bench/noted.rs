//! Conversations with their notes taken. Evidence also counts when a note that cites it is shown.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use tabane_domain::{Capability, MessageId, Named, Note, NoteId, Settings};
use tabane_prompt::{BlockId, Source};
use tiktoken_rs::CoreBPE;

use crate::conversations::{self, Conversation, Line, Outcome, Question};
use crate::note_taking::{self, NoteTaker};
use crate::stage::{Seen, Setting, Stage};

#[derive(clap::Args)]
pub struct Set {
    file: PathBuf,
    #[command(flatten)]
    note_taker: NoteTaker,
    #[arg(long, default_value_t = 1000)]
    tokens: usize,
    /// Only the conversation with this id.
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Only so many messages of each, and the questions whose evidence is among them.
    #[arg(long, value_name = "N")]
    first: Option<usize>,
    /// Prints the whole prompt of each question that holds this text.
    #[arg(long, value_name = "TEXT")]
    show_prompt: Option<String>,
    /// Prints the notes that were stored.
    #[arg(long)]
    show_notes: bool,
}

#[derive(Default)]
struct Results {
    whole: Vec<Outcome>,
    /// With no notes but those in `recall`, since the other blocks have tokens of their own.
    strict: Vec<Outcome>,
    /// The whole prompt's scores if notes count for nothing.
    quoted: Vec<f64>,
    /// 1 for each line of small talk that recalls nothing.
    small_talk: Vec<f64>,
    /// How many notes each remark recalls.
    remarks: Vec<usize>,
}

/// One conversation on its stage.
struct Noted<'a> {
    conversation: &'a Conversation,
    stage: &'a Stage,
    notes: BTreeMap<NoteId, Note>,
}

pub async fn measure(setting: &Setting, set: &Set) {
    let (tokenizer, mut results) = (tiktoken_rs::o200k_base().unwrap(), Results::default());
    for conversation in set.conversations() {
        let stage = set.note_taker.stage(setting, &conversation).await;
        let notes = note_taking::stored(&stage).await;
        println!(
            "{}: {} messages, {} notes",
            conversation.id,
            conversation.messages.len(),
            notes.len()
        );
        for note in notes.values().filter(|_| set.show_notes) {
            print_note(note);
        }
        let noted = Noted { conversation: &conversation, stage: &stage, notes };
        stage.set_recall_tokens(set.tokens).await;
        for question in &conversation.questions {
            let prompt = noted.ask(question).await;
            if set.show_prompt.as_ref().is_some_and(|text| question.text.contains(text)) {
                println!("\n{}\n", prompt.text);
            }
            results.whole.extend(noted.outcome(question, &prompt, &tokenizer));
            results.quoted.extend(noted.score(question, &prompt, &BTreeSet::new()));
        }

        stage.set(leave_only_recall).await;
        for question in &conversation.questions {
            let outcome = noted.outcome(question, &noted.ask(question).await, &tokenizer);
            if let Some(Outcome { score, .. }) =
                outcome.as_ref().filter(|it| it.score < 1.0 && setting.misses)
            {
                println!("{score:.1} for: {}", question.text);
            }
            results.strict.extend(outcome);
        }
        noted.chat(&mut results).await;
        stage.close().await;
    }
    results.report(set.tokens);
}

fn leave_only_recall(settings: &mut Settings) {
    settings.story_tokens = 0;
    settings.switched_off.insert(Capability::Personalization);
}

fn print_note(note: &Note) {
    let hearsay = if note.is_hearsay { ", hearsay" } else { "" };
    let replaces = note.replaces.map(|id| format!(", replaces #{id}")).unwrap_or_default();
    let (kind, cues) = (note.kind.name(), note.cues.join(", "));
    println!("  #{} ({kind}{hearsay}{replaces}) {} [{cues}]", note.id, note.text);
}

impl Set {
    fn conversations(&self) -> Vec<Conversation> {
        let mut all = crate::read_lines::<Conversation>(&self.file);
        all.retain(|it| self.only.as_ref().is_none_or(|id| it.id == *id));
        assert!(!all.is_empty(), "{} has no such conversation", self.file.display());
        for Conversation { messages, questions, .. } in &mut all {
            let is_in_order = messages.is_sorted_by(|a, b| a.time < b.time);
            assert!(is_in_order, "each message needs a later time than the one before");
            messages.truncate(self.first.unwrap_or(usize::MAX));
            let is_kept = |id: &String| messages.iter().any(|it| it.id == *id);
            questions.retain(|question| question.evidence.iter().all(is_kept));
        }
        all
    }
}

impl Noted<'_> {
    async fn ask(&self, question: &Question) -> Seen {
        self.stage.ask(0, question.asker.as_deref().unwrap_or("Quizmaster"), &question.text).await
    }

    fn outcome(&self, question: &Question, prompt: &Seen, tokenizer: &CoreBPE) -> Option<Outcome> {
        let shown = notes_in(prompt, |_| true).map(|id| &self.notes[&id]);
        let cited = shown.flat_map(|note| &note.sources).map(|it| it.message).collect();
        let score = self.score(question, prompt, &cited)?;
        Some(Outcome {
            category: question.category.clone(),
            score,
            tokens: recall_tokens(prompt, tokenizer),
        })
    }

    /// The share of the question's evidence that is cited or whole in the prompt, if it has any.
    fn score(
        &self,
        question: &Question,
        prompt: &Seen,
        cited: &BTreeSet<MessageId>,
    ) -> Option<f64> {
        let is_found = |it: &&Line| {
            cited.contains(&MessageId::first_at(it.time)) || prompt.text.contains(&it.text)
        };
        let evidence =
            self.conversation.messages.iter().filter(|it| question.evidence.contains(&it.id));
        let (found, all) = (evidence.clone().filter(is_found).count(), evidence.count());
        (all > 0).then(|| found as f64 / all as f64)
    }

    /// Says what asks for nothing: small talk, and some of the conversation's own statements.
    async fn chat(&self, results: &mut Results) {
        const REMARKS: usize = 50;
        let messages = &self.conversation.messages;
        let recalled = |prompt: &Seen| notes_in(prompt, |block| block == BlockId::Recall).count();
        for line in crate::listed(include_str!("data/small-talk.txt")) {
            let prompt = self.stage.ask(0, &messages[0].author, line).await;
            results
                .small_talk
                .push(f64::from(prompt.recalled.is_empty() && recalled(&prompt) == 0));
        }
        let remarks = messages.iter().filter(|it| !it.text.contains(['?', '？']));
        for remark in remarks.step_by(messages.len().div_ceil(REMARKS)) {
            results.remarks.push(recalled(&self.stage.ask(0, &remark.author, &remark.text).await));
        }
    }
}

fn notes_in(prompt: &Seen, is_wanted: impl Fn(BlockId) -> bool) -> impl Iterator<Item = NoteId> {
    let pieces = prompt
        .report
        .sections
        .iter()
        .filter(move |it| is_wanted(it.block))
        .flat_map(|it| &it.pieces);
    pieces.filter_map(|piece| match piece.source {
        Source::Note(id) => Some(id),
        _ => None,
    })
}

/// The real size of all that stands under the heading of `recall`.
fn recall_tokens(prompt: &Seen, tokenizer: &CoreBPE) -> usize {
    let pieces = prompt
        .report
        .sections
        .iter()
        .filter(|it| it.block == BlockId::Recall)
        .flat_map(|it| &it.pieces);
    let lines = pieces.flat_map(|piece| piece.label.iter().chain([&piece.text]));
    tokenizer.encode_ordinary(&lines.map(|line| format!("{line}\n")).collect::<String>()).len()
}

impl Results {
    fn report(&self, tokens: usize) {
        if !self.whole.is_empty() {
            conversations::report("The whole prompt", tokens, &self.whole);
            println!("  by quoted messages alone: {}", crate::percent(&self.quoted));
            conversations::report("History and recall alone", tokens, &self.strict);
        }
        println!("Small talk that recalls nothing: {}", crate::percent(&self.small_talk));
        let mean = self.remarks.iter().sum::<usize>() as f64 / self.remarks.len() as f64;
        let most = self.remarks.iter().max().unwrap_or(&0);
        println!(
            "Notes recalled by a remark: mean {mean:.1}, most {most}, of {}",
            self.remarks.len()
        );
    }
}
