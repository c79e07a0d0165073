//! A light estimate of token counts, for turns, where a full tokenizer would cost too much memory.

/// About as many tokens as `o200k_base` makes of `text`.
pub fn estimate(text: &str) -> usize {
    let wide = text.chars().filter(|c| !c.is_ascii()).count();
    let narrow = text.bytes().filter(u8::is_ascii).count();
    narrow.div_ceil(4) + (wide * 4).div_ceil(5)
}
