//! What a reply's last words leave open: a question, or a promise to look something up.

use tabane_domain::text;

use crate::sentences::sentences;

/// A question still stands if no more than this follows it, such as "I'm curious!".
const AFTERWORD_CHARS: usize = 40;
/// A longer reply has said something, whatever it ends on.
const PROMISE_CHARS: usize = 160;
/// Each list is of phrases with commas between them.
const WAITS: &str =
    "one moment,just a moment,a moment,one sec,just a sec,one second,just a second,hold on,hang on";
const INTENTS: &str = "let me,lemme,i'll,i will,i'm going to";
const FILLERS: &str = "just,quickly,go,and,have a,take a";
const LOOKUPS: &str = "check,search,find out,fetch,look it,look that,look this,look up,look into,look through,look for";
/// These are promises without an intent before them.
const LOOKING: &str = "checking,searching,looking it,looking that,looking into";
/// These end a Japanese promise, but for its particles and its politeness.
const JAPANESE_WAITS: &str = "待って,待ってて,お待ち";
const JAPANESE_LOOKUPS: &str =
    "調べ,調べてみ,調べてく,確認し,確認す,確認してみ,探し,探してみ,検索し,検索す,検索してみ";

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

/// What follows the one of `phrases` with which `words` open.
fn after<'a>(words: &'a str, phrases: &str) -> Option<&'a str> {
    let mut rests = phrases.split(',').filter_map(|phrase| words.strip_prefix(phrase));
    rests.find(|rest| rest.is_empty() || rest.starts_with(' ')).map(str::trim_start)
}

fn is_english_promise(clause: &str) -> bool {
    let intended = after(clause, INTENTS).map(|rest| {
        std::iter::successors(Some(rest), |rest| after(rest, FILLERS)).last().unwrap_or(rest)
    });
    let after_wait = after(clause.trim_start_matches("give me "), WAITS);
    intended.is_some_and(|rest| rest == "look" || after(rest, LOOKUPS).is_some())
        || after(clause.trim_start_matches("i'm "), LOOKING).is_some()
        || after_wait.is_some_and(|rest| rest.is_empty() || rest.starts_with("while"))
}

fn is_japanese_promise(clause: &str) -> bool {
    let ends_in = |stems: &str, endings: &[&str]| {
        let said = clause.trim_end_matches(['ね', 'よ', 'わ']);
        let mut stems_said = endings.iter().filter_map(|ending| said.strip_suffix(ending));
        stems_said.any(|said| stems.split(',').any(|stem| said.ends_with(stem)))
    };
    ends_in(JAPANESE_WAITS, &["", "ください", "下さい"])
        || ends_in(JAPANESE_LOOKUPS, &["る", "ます", "ましょう"])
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
            "Let's dig in!",
            "うん、待ってるね！",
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
