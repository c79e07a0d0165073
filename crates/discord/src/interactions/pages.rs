//! Fits an answer of any length into Discord's messages.

use tabane_commands::{Answer, File};
use tabane_domain::{Locale, phrase};
use tabane_engine::Button;
use text_splitter::{ChunkConfig, ChunkSizer, MarkdownSplitter};

use crate::delivery::payload::{MESSAGE_LENGTH, length};

/// The most pages of an answer. A longer one is easier to read as a file.
const MAX_PAGES: usize = 5;

#[derive(Debug, Default)]
pub struct Page {
    pub text: String,
    pub file: Option<File>,
    pub buttons: Vec<Button>,
}

struct Utf16;

impl ChunkSizer for Utf16 {
    fn size(&self, chunk: &str) -> usize {
        length(chunk)
    }
}

/// One or more pages. The answer's file and buttons are on the last.
pub fn paginate(answer: Answer, file_limit: usize, locale: Locale) -> Vec<Page> {
    let Answer { mut text, failed, mut file, buttons, .. } = answer;
    if let Some(file) = file.take_if(|file| file.bytes.len() > file_limit) {
        let (size, max) = (file.bytes.len().div_ceil(1 << 20), file_limit >> 20);
        text = format!(
            "⚠️ {}",
            phrase!("discord-upload-too-large", size = size, max = max).text(locale)
        );
    } else if failed {
        text.insert_str(0, "⚠️ ");
    } else if text.trim().is_empty() && file.is_none() {
        text = phrase!("discord-done").text(locale);
    }
    let mut pages = split(&text).unwrap_or_else(|| {
        let file = Some(File { name: "answer.md".to_owned(), bytes: text.into() });
        vec![Page {
            text: phrase!("discord-answer-attached").text(locale),
            file,
            ..Page::default()
        }]
    });
    let mut last = pages.pop_if(|last| last.file.is_none() || file.is_none()).unwrap_or_default();
    last.file = last.file.or(file);
    pages.push(Page { buttons, ..last });
    pages
}

/// Splits a text into pages. `None` if it would take too many, or part a code block from its fence.
fn split(text: &str) -> Option<Vec<Page>> {
    let page = |text: &str| Page { text: text.to_owned(), ..Page::default() };
    match length(text) {
        ..=MESSAGE_LENGTH => return Some(vec![page(text)]),
        units if units > MAX_PAGES * MESSAGE_LENGTH => return None,
        _ => {}
    }
    let splitter = MarkdownSplitter::new(ChunkConfig::new(MESSAGE_LENGTH).with_sizer(Utf16));
    let pages: Vec<_> = splitter.chunks(text).map(page).collect();
    let is_whole = |page: &Page| page.text.matches("```").count().is_multiple_of(2);
    (pages.len() <= MAX_PAGES && pages.iter().all(is_whole)).then_some(pages)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pages(text: &str, file: Option<&'static str>) -> Vec<Page> {
        let file = file.map(|bytes| File { name: "own.txt".into(), bytes: bytes.into() });
        paginate(Answer { text: text.into(), file, ..Answer::default() }, 8, Locale::English)
    }

    #[test]
    fn a_long_list_is_split_between_its_lines_and_loses_none() {
        let text = Vec::from_iter((0..150).map(|n| format!("- 🌸🌸 memory number {n}"))).join("\n");
        let pages = pages(&text, Some("file"));
        assert!(pages.len() > 1 && pages.iter().all(|it| length(&it.text) <= MESSAGE_LENGTH));
        assert_eq!(Vec::from_iter(pages.iter().map(|it| &*it.text)).join("\n"), text);
        assert_eq!(pages.iter().position(|it| it.file.is_some()), Some(pages.len() - 1));
    }

    #[test]
    fn what_cannot_be_split_well_is_attached_whole_beside_the_answers_own_file() {
        for text in [format!("```\n{}```", "a row\n".repeat(500)), "word ".repeat(3_000)] {
            let files = pages(&text, Some("file")).into_iter().map(|it| it.file.unwrap().bytes);
            assert_eq!(Vec::from_iter(files), [text.as_str(), "file"]);
        }
    }

    #[test]
    fn a_file_that_discord_would_refuse_is_explained() {
        let [page] = &pages("Here it is.", Some("nine byte"))[..] else { panic!() };
        assert!(page.file.is_none() && page.text.contains("Discord takes"), "{page:?}");
    }
}
