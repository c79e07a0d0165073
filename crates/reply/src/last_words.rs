//! What a reply's last words leave open: a question, or a promise to look something up.

use tabane_domain::text;

use crate::sentences::sentences;

/// A question still stands if no more than this follows it, such as "I'm curious!".
const AFTERWORD_CHARS: usize = 40;
/// A longer reply has said something, whatever it ends on.
const PROMISE_CHARS: usize = 160;
const WAITS: [&str; 9] = [
    "one moment",
    "just a moment",
    "a moment",
    "one sec",
    "just a sec",
    "one second",
    "just a second",
    "hold on",
    "hang on",
];
const INTENTS: [&str; 8] =
    ["let me", "lemme", "i'll", "i will", "i'm going to", "let's", "i'm", ""];
const LOOKUPS: [&str; 9] =
    ["check", "checking", "look", "looking", "search", "searching", "find out", "fetch", "dig"];
const FILLERS: [&str; 6] = ["just", "quickly", "go", "and", "have a", "take a"];
/// These end a Japanese promise, but for its particles and its politeness.
const JAPANESE_PROMISES: [&str; 14] = [
    "待って",
    "待ってて",
    "お待ち",
    "調べ",
    "調べてみ",
    "調べてく",
    "確認し",
    "確認す",
    "確認してみ",
    "探し",
    "探してみ",
    "検索し",
    "検索す",
    "検索してみ",
];
const JAPANESE_ENDINGS: [&str; 8] =
    ["ね", "よ", "わ", "ください", "下さい", "ます", "ましょう", "る"];

/// The question with which a reply ends, if it does.
pub fn closing_question(reply: &str) -> Option<&str> {
    let after_code = reply.rsplit("```").next().unwrap_or_default();
    let mut afterword = 0;
    for sentence in Vec::from_iter(sentences(after_code)).into_iter().rev().map(str::trim) {
        let words =
            sentence.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '?' | '？'));
        if words.ends_with(['?', '？'])
            || ["ですか", "ますか", "でしたか", "ましたか", "かな"]
                .iter()
                .any(|it| words.ends_with(it))
        {
            return Some(sentence);
        }
        // Between stars is what the persona does, and not what it says.
        afterword += sentence.split('*').step_by(2).map(|it| it.chars().count()).sum::<usize>();
        if afterword > AFTERWORD_CHARS {
            break;
        }
    }
    None
}

/// Whether a reply only asks for patience, or announces a search.
pub fn is_promise(reply: &str) -> bool {
    if reply.chars().nth(PROMISE_CHARS).is_some() || reply.trim_end().ends_with(['?', '？']) {
        return false;
    }
    let reply = text::key(reply).replace('’', "'");
    let clauses = reply.split(|c| ".,!?:;—、。".contains(c));
    let mut clauses =
        clauses.map(|it| it.trim_matches(|c: char| !c.is_alphanumeric() || c == 'ー'));
    let Some(last) = clauses.rfind(|it| !["", "please"].contains(it)) else { return false };
    is_english_promise(last.trim_end_matches(" please")) || is_japanese_promise(last)
}

fn is_english_promise(clause: &str) -> bool {
    let after = |words: &str, opening: &str| -> Option<usize> {
        let rest = words
            .strip_prefix(opening)
            .filter(|it| opening.is_empty() || it.is_empty() || it.starts_with(' '))?;
        Some(clause.len() - rest.trim_start().len())
    };
    let looks_up = |intent: &&str| {
        let Some(mut at) = after(clause, intent) else { return false };
        while let Some(next) = FILLERS.iter().find_map(|it| after(&clause[at..], it)) {
            at = next;
        }
        let rest = &clause[at..];
        // "Check the board" is advice, and "I'll look forward to it" no search.
        let fits = |verb: &str| verb.ends_with("ing") == ["", "i'm"].contains(intent);
        LOOKUPS.iter().any(|verb| fits(verb) && after(rest, verb).is_some())
            && !["forward", "after", "good", "great"]
                .iter()
                .any(|it| rest.split(' ').nth(1) == Some(it))
    };
    let is_wait = |wait: &&str| {
        let clause = clause.trim_start_matches("give me ");
        clause == *wait || clause.strip_prefix(wait).is_some_and(|rest| rest.starts_with(" while"))
    };
    WAITS.iter().any(is_wait) || INTENTS.iter().any(looks_up)
}

fn is_japanese_promise(clause: &str) -> bool {
    let stem = JAPANESE_ENDINGS
        .iter()
        .fold(clause, |rest, ending| rest.strip_suffix(ending).unwrap_or(rest));
    JAPANESE_PROMISES.iter().any(|promise| stem.ends_with(promise))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_counts_only_near_the_end() {
        for (reply, question) in [
            ("Well done! How did it go?", Some("How did it go?")),
            (
                "Which one?! I'm curious. :blob: *leans over the table with wide, shining eyes*",
                Some("Which one?!"),
            ),
            ("いいね！どっちにする？😊", Some("どっちにする？")),
            ("何時がいいですか。", Some("何時がいいですか。")),
            ("Why? Because the ferry has left at six for as long as anyone knows.", None),
            ("See https://example.com/?a=b", None),
            ("```rust\nread()?\n```", None),
            ("At six.", None),
        ] {
            assert_eq!(closing_question(reply), question, "{reply}");
        }
    }

    #[test]
    fn a_promise_is_told_from_an_answer() {
        for promise in [
            "One moment, I will look it up.",
            "Sure! Let me just check the notes…",
            "Give me a moment, please.",
            "Checking now! 🔍",
            "ちょっと待ってね！",
            "少々お待ちください。",
            "はーい、調べてみるね〜",
        ] {
            assert!(is_promise(promise), "{promise}");
        }
        for answer in [
            "Let me check: it leaves at six.",
            "Hold on, that's my sandwich.",
            "Check the board by the pier.",
            "I'll look forward to it!",
            "Looking good!",
            "Shall I look it up?",
            "調べたら六時だったよ。",
            "掲示板を確認してね。",
            "",
        ] {
            assert!(!is_promise(answer), "{answer}");
        }
    }
}
