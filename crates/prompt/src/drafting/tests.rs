use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::read_draft;

const SOUND: &str = r#"{"name": "Ida Brandt", "short_name": "Ida", "prompt": "{bot} mends clocks.\nShe is late.",
  "attributes": ["Curt", "Kind"], "samples": [{"user_says": "Hi", "bot_says": "\"Sit\", she says."}],
  "greeting": "Yes, {user}?"}"#;

#[test]
fn a_draft_is_read_however_a_model_wraps_or_bends_it() {
    let expected = read_draft(SOUND).unwrap();
    assert_eq!(expected.triggers, ["Ida Brandt", "Ida"]);
    assert_eq!(expected.prompt.as_deref(), Some("{bot} mends clocks.\nShe is late."));
    assert_eq!(expected.samples[0].value.bot_says, "\"Sit\", she says.");
    assert_eq!((expected.attributes.len(), &*expected.greetings[0]), (2, "Yes, {user}?"));
    for answer in [
        format!("Here is {{bot}}, as asked:\n```json\n{SOUND}\n```\nEnjoy {{her}}!"),
        format!("\u{feff}[{{\"character\": {SOUND}}}]"),
        SOUND.replace("\\n", "\r\n"),
        SOUND.replace("\\\"", "\""),
        SOUND.replace("\"]", "\",]").replace("?\"}", "?\",\n}"),
        SOUND.replace("\"name\"", "\"Name\"").replace("Sit", "S\\it"),
        SOUND.replace("user_says", "user").replace("bot_says", "ida"),
        SOUND.trim_end_matches('}').to_owned(),
    ] {
        assert_eq!(read_draft(&answer).as_ref(), Some(&expected), "{answer}");
    }
}

#[test]
fn an_answer_without_a_name_or_a_prompt_is_no_draft() {
    for answer in ["", "I cannot help.", r#"{"name": "Ida"}"#, r#"{"name": " ", "prompt": "x"}"#] {
        assert_eq!(read_draft(answer), None, "{answer}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_draft_that_breaks_off_keeps_the_parts_that_are_whole(
        traits in prop::collection::vec(r"[aあ]([a{}\[\],:\\ ]{0,6}[aあ])?", 1..5),
        cut in 0..120_usize,
    ) {
        let head = r#"{"name":"Ida","prompt":"Mends clocks.","#;
        let tail = format!("\"attributes\":{},\"greeting\":\"Yes?\"}}", json!(traits));
        let draft = read_draft(&head.chars().chain(tail.chars().take(cut)).collect::<String>());
        let read: Vec<_> = draft.unwrap().attributes.into_iter().map(|it| it.value).collect();
        prop_assert!(traits.starts_with(&read));
        prop_assert!(cut < tail.chars().count() || read == traits);
    }

    #[test]
    fn no_answer_gives_a_blank_name(answer in r#"\{("name":|"prompt":|"a"|" "|[{}\[\],:"\\\nあ]){0,30}"#) {
        prop_assert!(read_draft(&answer).is_none_or(|it| !it.name.trim().is_empty()));
    }
}
