//! No text makes the cleaner panic or depend on how the stream is cut, and what it leaves fits
//! in messages.
#![no_main]

use libfuzzer_sys::fuzz_target;
use tabane_domain::ReplyRules;
use tabane_reply::{Cleaned, Cleaner, Delta, Reasoning};

const MESSAGE_LENGTH: usize = 100;

fn clean<'a>(rules: &ReplyRules, pieces: impl IntoIterator<Item = &'a str>) -> Cleaned {
    let (mut cleaner, mut shown) = (Cleaner::for_reply(rules, Reasoning::Unknown), String::new());
    let mut on = |delta| match delta {
        Delta::Text(text) => shown.push_str(&text),
        Delta::Retract { kept } => shown.truncate(kept),
    };
    pieces.into_iter().for_each(|piece| cleaner.push(piece, &mut on));
    let cleaned = cleaner.finish(false, &mut on);
    assert_eq!(shown, cleaned.text);
    cleaned
}

fuzz_target!(|written: &str| {
    let rules = ReplyRules {
        own_names: vec!["Hina".into()],
        sprites: vec!["Happy".into()],
        other_names: vec!["Omar".into(), "蓮".into()],
        note_openings: vec!["[Note:".into()],
        remark_openings: vec!["(replying to".into()],
        headings: vec!["## People".into()],
        background: "## People\n- Omar".into(),
        tools: vec!["search_history".into()],
        question: "When?".into(),
        said_before: "I will remember that.".into(),
        open_fence: written.len().is_multiple_of(5).then(|| "```\n".into()),
        silence: Some("[silent]".into()),
        mends_opening: written.len().is_multiple_of(2),
        max_chars: Some(2_000),
    };
    let cleaned = clean(&rules, [written]);
    assert_eq!(cleaned, clean(&rules, written.split_inclusive(|_| true)));

    // A greeting is split without being cleaned.
    for text in [written, &cleaned.text] {
        tabane_reply::closing_question(text);
        tabane_reply::is_promise(text);
        tabane_reply::without_unfinished_table(text);
        let closed = tabane_reply::with_fence_closed(text);
        for message in tabane_reply::split(&tabane_reply::without_tables(&closed), MESSAGE_LENGTH) {
            assert!(message.encode_utf16().count() <= MESSAGE_LENGTH && !message.trim().is_empty());
        }
    }
});
