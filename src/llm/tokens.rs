//! Exact token counts, for the few commands that are worth a 50 MB tokenizer.

use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tiktoken_rs::CoreBPE;

use crate::prompt::tokens::estimate;

const KEPT_FOR: Duration = Duration::from_secs(60);
/// The tokenizer's pattern backtracks, and gives up on a long enough run of one kind of character.
const PIECE_BYTES: usize = 16 << 10;

static LOADED: Mutex<Weak<CoreBPE>> = Mutex::new(Weak::new());

/// How many tokens `o200k_base` makes of each text.
pub async fn exact_tokens(texts: Vec<String>) -> Vec<usize> {
    let texts = Arc::new(texts);
    let shared = Arc::clone(&texts);
    let counted = tokio::task::spawn_blocking(move || {
        let tokenizer = load()?;
        let count = |text: &String| pieces(text).map(|p| tokenizer.count_ordinary(p)).sum();
        Some((shared.iter().map(count).collect(), tokenizer))
    });
    let Ok(Some((counts, tokenizer))) = counted.await else {
        tracing::error!("the tokenizer failed, so token counts are estimates");
        return texts.iter().map(|text| estimate(text)).collect();
    };
    tokio::spawn(async move {
        tokio::time::sleep(KEPT_FOR).await;
        tokio::task::spawn_blocking(|| drop(tokenizer));
    });
    counts
}

fn load() -> Option<Arc<CoreBPE>> {
    let mut loaded = LOADED.lock();
    let tokenizer = loaded.upgrade().or_else(|| tiktoken_rs::o200k_base().ok().map(Arc::new))?;
    *loaded = Arc::downgrade(&tokenizer);
    Some(tokenizer)
}

/// Cut before a space that follows a word, where a token ends anyway, if there is such a place.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let head = &text[..text.floor_char_boundary(PIECE_BYTES)];
        let ends_word = |&at: &usize| head[..at].ends_with(char::is_alphanumeric);
        let space = head.rmatch_indices(' ').map(|(at, _)| at).find(ends_word);
        let end = space.filter(|_| head.len() < text.len()).unwrap_or(head.len());
        let (piece, rest) = text.split_at(end);
        text = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn counts_are_o200k_s_own_for_long_texts_and_special_tokens_too() {
        let long = "The picnic moved to Sunday. 灯台へ行った。\n".repeat(800);
        let texts = ["Hello, world!", "", "<|endoftext|>", &long].map(str::to_owned);
        let counts = exact_tokens(texts.to_vec()).await;
        assert_eq!(counts, [4, 0, 7, load().unwrap().count_ordinary(&long)]);
    }

    #[test]
    fn a_text_without_spaces_is_cut_between_characters() {
        let text = "あ".repeat(PIECE_BYTES);
        assert!(pieces(&text).all(|piece| piece.len() <= PIECE_BYTES));
        assert_eq!(pieces(&text).collect::<String>(), text);
    }
}
