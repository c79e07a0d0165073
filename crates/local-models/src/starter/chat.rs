//! A Chat Completions request, and its ChatML tokens.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use tokenizers::Tokenizer;

use crate::files::{Cause, TOKENIZER};

#[derive(Deserialize)]
pub(crate) struct Request {
    messages: Vec<Message>,
    #[serde(alias = "max_completion_tokens")]
    pub max_tokens: Option<usize>,
    pub temperature: Option<f32>,
    pub seed: Option<u64>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Option<Content>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Services(Vec<Part>),
}

/// Pictures have no `text`, and are passed over.
#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

impl Request {
    pub fn text_bytes(&self) -> usize {
        self.messages.iter().map(|message| message.turn().len()).sum()
    }
}

impl Message {
    fn turn(&self) -> String {
        let role = match self.role.as_str() {
            "system" | "developer" => "system",
            "assistant" => "assistant",
            _ => "user",
        };
        let parts: Vec<&str> = match &self.content {
            Some(Content::Text(text)) => vec![text],
            Some(Content::Services(parts)) => {
                parts.iter().filter_map(|part| part.text.as_deref()).collect()
            }
            None => Vec::new(),
        };
        format!("{role}\n{}", parts.join("\n"))
    }
}

/// How a line of the transcript starts: with its speaker's name, as in `Ren: hi` and
/// `Ren (replying to …): hi`, or with the bracket of a date or a note.
fn opening(line: &str) -> Option<&str> {
    const MAX_NAME_BYTES: usize = 100;
    if line.starts_with('[') {
        return Some("[");
    }
    let (speaker, _) = line.split_once(": ")?;
    let name = speaker.split(" (").next()?;
    (name.len() <= MAX_NAME_BYTES && !name.starts_with(char::is_whitespace)).then_some(name)
}

#[derive(Default)]
pub(crate) struct Prompt {
    pub tokens: Vec<u32>,
    /// Where the model's own earlier replies are among the tokens.
    pub replies: Vec<Range<usize>>,
    /// The tokens that open other people's lines. Left to itself, the model copies them, and goes
    /// on as that speaker.
    pub openings: Vec<u32>,
}

pub(crate) struct Template {
    pub tokenizer: Tokenizer,
    turn_start: u32,
    pub turn_end: u32,
}

impl Template {
    pub fn load(folder: &Path) -> Result<Self, Cause> {
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
        // A typed "<|im_end|>" is then spelt out like any other text, and ends no turn.
        tokenizer.set_encode_special_tokens(true);
        let id = |token| tokenizer.token_to_id(token).ok_or("this is not a ChatML model");
        let (turn_start, turn_end) = (id("<|im_start|>")?, id("<|im_end|>")?);
        Ok(Self { tokenizer, turn_start, turn_end })
    }

    pub fn prompt(&self, request: &Request) -> Result<Prompt, Cause> {
        let Prompt { mut tokens, mut replies, mut openings } = Prompt::default();
        let line_break = self.encode("\n")?;
        for message in &request.messages {
            tokens.push(self.turn_start);
            let (start, turn) = (tokens.len(), message.turn());
            tokens.extend(self.encode(&turn)?);
            match message.role.as_str() {
                "assistant" => replies.push(start..tokens.len()),
                "user" => {
                    for opening in turn.lines().filter_map(opening) {
                        openings.extend(self.encode(opening)?.first());
                    }
                }
                _ => {}
            }
            tokens.push(self.turn_end);
            tokens.extend(&line_break);
        }
        tokens.push(self.turn_start);
        tokens.extend(self.encode("assistant\n")?);
        Ok(Prompt { tokens, replies, openings })
    }

    /// The special tokens that have no place in a reply.
    pub fn forbidden(&self) -> Vec<u32> {
        let special = self.tokenizer.get_added_tokens_decoder().into_keys();
        special.filter(|&token| token != self.turn_end).collect()
    }

    /// What a reply may not start with either: its end, another's line, or a heading like those of
    /// the system prompt.
    pub fn forbidden_first(&self, prompt: &Prompt) -> Vec<u32> {
        let headings = ["#", "##"].into_iter().filter_map(|it| self.tokenizer.token_to_id(it));
        let others = prompt.openings.iter().copied().chain(headings).chain([self.turn_end]);
        self.forbidden().into_iter().chain(others).collect()
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>, Cause> {
        Ok(self.tokenizer.encode_fast(text, false)?.get_ids().to_vec())
    }
}
