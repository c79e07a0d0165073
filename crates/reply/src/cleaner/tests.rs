use super::families::{FAMILIES, Kind};
use super::markup::MARKS;
use super::*;
use crate::prefixes::Found;

fn rules() -> ReplyRules {
    let all = |texts: &[&str]| texts.iter().map(|it| (*it).to_owned()).collect();
    ReplyRules {
        own_names: all(&["Hina"]),
        sprites: all(&["Happy"]),
        other_names: all(&["Omar Haddad", "Ines 🌸", "蓮", "Kai (@kai2)"]),
        note_openings: all(&["[Note:", "[メモ:", "[sticker:", "(saved 20"]),
        remark_openings: all(&["(replying to", "(noted)"]),
        headings: all(&["## People"]),
        background: "## People\n- Ines (@ines)\n  [1] Likes tea\n\nOmar: hello".into(),
        tools: all(&["search_history"]),
        question: "When is the ferry?".into(),
        ..ReplyRules::default()
    }
}

/// Checks that the deltas add up to the result.
fn in_pieces<'a>(mut cleaner: Cleaner, pieces: impl IntoIterator<Item = &'a str>) -> Cleaned {
    let mut shown = String::new();
    let mut on = |delta| match delta {
        Delta::Text(text) => shown.push_str(&text),
        Delta::Retract { kept } => shown.truncate(kept),
    };
    pieces.into_iter().for_each(|piece| cleaner.push(piece, &mut on));
    let cleaned = cleaner.finish(false, &mut on);
    assert_eq!(shown, cleaned.text);
    cleaned
}

fn clean_by(rules: &ReplyRules, written: &str) -> Cleaned {
    let cleaner = || Cleaner::for_reply(rules, Reasoning::Unknown);
    let whole = in_pieces(cleaner(), [written]);
    assert_eq!(in_pieces(cleaner(), written.split_inclusive(|_| true)), whole, "{written:?}");
    whole
}

fn check_by(rules: &ReplyRules, cases: &[(&str, &str)]) {
    for (written, posted) in cases {
        assert_eq!(clean_by(rules, written).text.trim_end(), *posted, "{written:?}");
    }
}

fn check(cases: &[(&str, &str)]) {
    check_by(&rules(), cases);
}

fn check_kept(texts: &[&str]) {
    check(&Vec::from_iter(texts.iter().map(|text| (*text, *text))));
}

#[test]
fn reasoning_is_hidden() {
    check(&[
        ("<think>plan</think>\n\nHello", "Hello"),
        ("\n<THINKING>a <think> b</Thinking>Hello", "Hello"),
        ("[THINK]計画[/THINK]こんにちは", "こんにちは"),
        ("Hina: <think>plan</think>Hello", "Hello"),
        ("She asks:\nplan\nOmar: six?\n</think>\nHello", "Hello"),
        ("<think>plan</think>Hello</think>", "Hello"),
        ("<think>never closed </thi", ""),
        ("(´ω`) `a`<think>x</think>!", "(´ω`) `a`!"),
        ("<<think>x</think>3", "<3"),
        ("<think>a</think><answer>Six.</answer>", "Six."),
        (
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Six.<|return|>",
            "Six.",
        ),
        ("analysisShe asks.assistantfinalSix.", "Six."),
        ("analysisSearch.assistantcommentary to=functions.search_history json{}", ""),
        ("Here is my thought process: a\nHere is my response: Six.", "Six."),
        ("```\n<think>\n```\n<think>x</think>ok", "```\n<think>\n```\nok"),
    ]);
    check_kept(&[
        "1 < 2, <b>[thin]</b> <thi",
        "Write `</think>` to end",
        "A letter! Here is my response: dear Ines",
        "It wraps them in <think> tags.",
        "<answer>6</answer>",
        "Use `/ban <user> <reasoning>` or ``<think>a</think>``. Hmm [thinking] yes",
    ]);
}

#[test]
fn every_mark_of_every_family_is_seen() {
    for family in FAMILIES {
        for opening in family.openings {
            let shorter = opening.char_indices().map(|(at, _)| MARKS.find(&opening[..at]));
            assert!(shorter.into_iter().all(|found| found == Found::Start), "{opening}");
            for closing in family.closings {
                let cleaned = clean_by(&rules(), &format!("{opening}secret{closing}Six."));
                let expected = ("Six.", family.kind == Kind::Call);
                assert_eq!(
                    (cleaned.text.as_str(), cleaned.has_unparsed_call),
                    expected,
                    "{opening}"
                );
            }
        }
    }
}

#[test]
fn calls_without_marks_are_hidden_and_other_json_is_not() {
    for call in [
        r#"{"name": "search_history", "parameters": {"query": "a } b"}}"#,
        "[{\n  \"name\": \"get_weather\",\n  \"arguments\": {}\n}]",
        "```json\n{\"tool\": \"search_history\", \"query\": \"x\"}\n```",
        r#"[search_history(query="ferry (north)")]"#,
        r#"print(default_api.search_history(query="ferry"))"#,
        "Action: search_history\nAction Input: {\"query\": \"x\"}",
        r#"{"tool_calls": [{"function": {"name": "x"}}]}"#,
        "<search_history><query>x</query></search_history>",
        r#"[TOOL_CALLS]search_history[ARGS]{"query": "ferry"}"#,
    ] {
        let cleaned = clean_by(&rules(), &format!("Let me see.\n{call}"));
        assert_eq!((cleaned.text.as_str(), cleaned.has_unparsed_call), ("Let me see.\n", true));
    }
    check(&[(r#"Hm {"name":"search_history"}, six."#, "Hm , six.")]);
    check_kept(&[
        r#"{"name": "Ines", "age": 30}"#,
        "```json\n{\"name\": \"add\", \"arguments\": [1]}\n```",
        "I use search_history(query) for that, or `search_history()`.",
    ]);
}

#[test]
fn a_reply_ends_where_someone_else_would_speak() {
    for other in [
        "Omar: thanks",
        "**Omar Haddad:** thanks",
        "**ines**: thanks",
        "[Ines]: ok",
        "ＯＭＡＲ：thanks",
        "蓮「どうも」",
        "Kai (@kai2) (replying to Hina, \"at (six\"): ok",
        "[19:04] Omar: ok",
        "User: tell me more",
        "【蓮】どうも",
        "蓮さん：どうも",
        "Omar: 6 is fine by me",
        " | Omar: ok",
        "<|im_end|>",
        "Ines:\nthanks",
    ] {
        let cleaned = clean_by(&rules(), &format!("At six :wave:\r\n\r\n{other}\nHina: bye"));
        assert_eq!(
            (cleaned.text.trim_end(), cleaned.cut),
            ("At six :wave:", Some(Cut::EndOfTurn)),
            "{other}"
        );
    }
}

#[test]
fn quoting_naming_and_listing_people_is_no_speaking_for_them() {
    check_kept(&[
        "The door creaks.\nOmar said: \"run\".\n蓮は「逃げろ」と言った。",
        "Who brings what:\n\nOmar: snacks\n**Ines:** drinks\nHina: a song",
        "So far\n- Omar: snacks\n* Ines: drinks\n> Omar: I will",
        "@Omar: look\nOmar, look: a ferry\nOmar! :wave:\nOmar :)\nOmar (our captain) knows",
        "Like this\n```\nOmar: hi\n[Note: x]\n | a\n```",
        "The plan:\nMaya: drinks\nOmar: snacks\nBye",
        "Try these.\nHost: db\nUser: admin",
        "Hi! Here is the plan.\n\n**Omar:** bring ropes\n**Ines:** book it\n\nBye",
        "Omar: 12 points\nInes: 9\nUser: admin",
        "蓮「行こう」と彼は言った。",
        "Hina is my name: hello",
    ]);
}

#[test]
fn a_reply_that_opens_as_someone_else_is_mended_or_held_back() {
    check(&[
        ("Ines: when is the ferry?\nAt six.", "At six."),
        ("Omar: hello?\nand more\nHina: At six.", "At six."),
    ]);
    assert!(clean_by(&rules(), "Omar: 9052\n").spoke_as_another);
    let written = "Omar: At six.\nI think.\nInes: thanks\nHina: bye";
    let held = clean_by(&rules(), written);
    assert_eq!((held.text.as_str(), held.spoke_as_another), ("", true));
    check_by(&ReplyRules { mends_opening: true, ..rules() }, &[(written, "At six.\nI think.")]);
}

#[test]
fn the_personas_own_name_stays_only_where_it_changes_the_face() {
    check(&[
        ("Hina: *waves*", "*waves*"),
        ("**Hina:** *waves*", "*waves*"),
        ("*hina: waves*", "*waves*"),
        ("Hina（sad）：Hina:\nHi", "Hi"),
        ("Assistant: Hi", "Hi"),
        (
            "Oh?\n**Hina (happy)**: Yay!\nHina: Anyway.\nHina: Bye",
            "Oh?\nHina (Happy): Yay!\nHina: Anyway.\nBye",
        ),
    ]);
}

#[test]
fn the_prompts_own_labels_are_not_echoed() {
    check(&[
        (
            "## People\n- Ines (@ines)\n  [1] Likes tea\n\nOmar: hello\nTea. (saved 2026-03-04)",
            "Tea.",
        ),
        ("[2026-03-04 (Wed)]\nHina: At six.", "At six."),
        (
            "[2026-03-04] At six.\n[2026-03-04 (Wed) 19:04, 3 hours later]\nOr so.",
            "At six.\nOr so.",
        ),
        ("One\n | two ||boo||\n | three", "One\ntwo ||boo||\nthree"),
        ("[Note: it [really]\nrains]\nAt [sticker: yay] six.\n[メモ: 雨]\nBye", "At six.\nBye"),
        ("## People\n(replying to Ines, \"hi\"): At six.", "At six."),
        ("Hina (replying to Ines, \"hi: there\"): At six.", "At six."),
    ]);
    check_kept(&[
        "Events\n[2026-03-01] The pier closed.\n[12:30] lunch",
        "| a | b |\n|---|---|\n||boo||",
        "## People of the north\n(quietly) [1] [Not now]",
    ]);
}

#[test]
fn silence_is_understood_only_where_it_was_offered() {
    let offered = ReplyRules { silence: Some("[silent]".into()), ..rules() };
    let cases = [
        ("[Silent] as nobody asked", ""),
        ("No need.\n**[silent]**", ""),
        ("Hina: *(silence)*", ""),
        ("NO_REPLY.", ""),
        ("Silent night!", "Silent night!"),
    ];
    check_by(&offered, &cases);
    check_kept(&["*silence*"]);
}

#[test]
fn what_was_said_before_a_tool_call_is_not_said_again() {
    let rules = ReplyRules {
        said_before: "OK! It is 3.5 km to the pier. 😊\nメモしておくね。".into(),
        ..rules()
    };
    check_by(
        &rules,
        &[
            ("OK!  It is 3.5 km to the pier. 😊", ""),
            ("Saved. it is 3.5 km to the pier! Enjoy.", "Saved. Enjoy."),
            ("メモしておくね。できたよ。", "できたよ。"),
            ("It is 3.7 km to the pier. OK!", "It is 3.7 km to the pier. OK!"),
        ],
    );
}

#[test]
fn a_loop_is_cut_back_to_its_first_round() {
    let verse: String = (0..40).map(|n| format!("Line {n} of the song.\n")).collect();
    for (opening, round, kept) in [
        ("Look. ", "The ferry is on its way. ", "Look. The ferry is on its way."),
        ("It goes on ", "and on ", "It goes on and on and"),
        ("はい。", "船が来ます。", "はい。船が来ます。"),
        ("", &verse, verse.trim_end()),
    ] {
        let cleaned = clean_by(&rules(), &format!("{opening}{}", round.repeat(100)));
        assert_eq!((cleaned.text.trim_end(), cleaned.cut), (kept, Some(Cut::Loop)));
    }
    check(&[(&format!("{}Row home.", "Row your boat. ".repeat(60)), "Row your boat. Row home.")]);
    let numbered: String = (1..40).map(|n| format!("{n}. The ferry is coming.\n")).collect();
    check(&[(&numbered, "1. The ferry is coming.")]);
    let zeros = format!("```\n{}\n```", "0, ".repeat(500));
    check_kept(&[verse.repeat(3).trim_end(), &"ha".repeat(60), &"─".repeat(80), &zeros]);
}

#[test]
fn the_stream_is_left_once_nothing_more_can_come_of_it() {
    let rules = ReplyRules { max_chars: Some(50), ..rules() };
    let counting: String = (0..200).map(|n| format!("{n} ")).collect();
    let has_enough = |reasoning| {
        let mut cleaner = Cleaner::for_reply(&rules, reasoning);
        cleaner.push(&counting, &mut drop);
        cleaner.has_read_enough()
    };
    assert!(has_enough(Reasoning::Marked) && !has_enough(Reasoning::Unknown));
    let cleaned = clean_by(&rules, &counting);
    assert_eq!((cleaned.text.len(), cleaned.cut), (50, Some(Cut::TooLong)));
    check_by(&rules, &[(&format!("{counting}</think>Six."), "Six.")]);
}

#[test]
fn a_model_known_to_begin_in_reasoning_shows_nothing_of_it() {
    let rules = rules();
    assert_eq!(clean_by(&rules, "plan</think>Six.").reasoning, Reasoning::OpenAtStart);
    let run = |written: &str, is_cut_off| {
        let (mut cleaner, mut deltas) =
            (Cleaner::for_reply(&rules, Reasoning::OpenAtStart), Vec::new());
        written
            .split_inclusive('>')
            .for_each(|piece| cleaner.push(piece, &mut |it| deltas.push(it)));
        (cleaner.finish(is_cut_off, &mut |it| deltas.push(it)).reasoning, deltas)
    };
    let six = || vec![Delta::Text("Six.".into())];
    assert_eq!(run("a > b</think>Six.", false), (Reasoning::OpenAtStart, six()));
    assert_eq!(run("Six.", false), (Reasoning::Marked, six()));
    assert_eq!(run(&"Wait, no. ".repeat(400), false), (Reasoning::Unknown, Vec::new()));
    assert_eq!(run("a > b", true), (Reasoning::Unknown, Vec::new()));
}

#[test]
fn a_string_of_json_may_quote_a_mark() {
    let answer = r#"{"text": "say </think> or <think>"}"#;
    assert_eq!(
        in_pieces(Cleaner::for_task(true), [&*format!("<think>\"</think>{answer}")]).text,
        answer
    );
}

#[test]
fn any_text_is_cleaned_alike_however_it_is_cut_and_no_run_of_openers_is_held() {
    let pieces = [
        "<think>",
        "</think>",
        "</thi",
        "<",
        "[",
        "]",
        "[Note:",
        "[2026-03-04",
        "<tool_call>",
        "```",
        "`",
        "\n",
        "\n",
        " ",
        "|",
        "*",
        "(",
        ")",
        ":",
        "Omar",
        "Hina",
        "(happy)",
        "蓮",
        "「",
        "。",
        "a",
        ".",
        "{\"name\":\"",
        "search_history",
        "\"",
        "}",
        "Said before it.",
        "[silent]",
        "<|im_end|>",
    ];
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..1_500 {
        let (silence, mends_opening) = (random.bool().then(|| "[silent]".into()), random.bool());
        let rules =
            ReplyRules { silence, mends_opening, said_before: "Said before it.".into(), ..rules() };
        let written: String =
            (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = clean_by(&rules, &written).text;
        assert!(
            written.contains('`') || written.contains("</thi<") || !text.contains("<tool_call>"),
            "{written:?}"
        );
    }
    let rules = ReplyRules { said_before: "Said before it.".into(), ..rules() };
    for piece in
        ["<", "[", "</thi", " ", "|", "*", "(", "Omar(", "[2026-03-04", "{\"name\":\"", "."]
    {
        let mut cleaner = Cleaner::for_reply(&rules, Reasoning::Unknown);
        cleaner.push(&format!("a\n{}", piece.repeat(6_000 / piece.len())), &mut drop);
        assert!(cleaner.has_read_enough(), "{piece}");
    }
}
