//! Replies that no mock of a well-behaved service would send.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn said_in_chat(deltas: Value) -> FinishedReply {
    let mut decoder = Dialect::Chat.codec().decoder(&[]);
    for delta in list(&deltas) {
        decoder.event(&json!({"choices": [{"delta": delta}]}), &mut ReplyProgress::default());
    }
    decoder.said()
}

#[test]
fn calls_are_told_apart_however_a_server_numbers_them() {
    let piece = |index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments});
        json!({"tool_calls": [{"index": index, "id": id, "function": function}]})
    };
    let (one, two, f) = (json!(r#"{"n":1}"#), json!(r#"{"n":2}"#), Some("f"));
    let (open, end_one, end_two) = (json!(r#"{"n""#), json!(":1}"), json!(":2}"));
    let (a, b, first, second) = (Some("a"), Some("b"), Some(0), Some(1));
    for (style, pieces) in [
        ("no index", vec![(None, a, f, &one), (None, b, f, &two)]),
        ("one index", vec![(first, a, f, &one), (first, b, f, &two)]),
        ("one id", vec![(first, a, f, &one), (second, a, f, &two)]),
        ("no id", vec![(first, None, f, &one), (first, None, f, &two)]),
        (
            "nothing",
            vec![(None, None, f, &open), (None, None, None, &end_one), (None, None, f, &two)],
        ),
        ("repeated", vec![(first, a, f, &open), (first, a, f, &end_one), (second, b, f, &two)]),
        ("parsed", vec![(first, a, f, &json!({"n": 1})), (second, b, f, &json!({"n": 2}))]),
        (
            "name repeated at the end",
            vec![(first, a, f, &one), (first, a, f, &json!("")), (second, b, f, &two)],
        ),
        (
            "interleaved",
            vec![
                (first, a, f, &open),
                (second, b, f, &open),
                (first, None, None, &end_one),
                (second, None, None, &end_two),
            ],
        ),
    ] {
        let deltas = pieces.into_iter().map(|(i, id, name, json)| piece(i, id, name, json.clone()));
        let FinishedReply { calls, .. } = said_in_chat(deltas.collect());
        let arguments: Vec<&str> = calls.iter().map(|each| &*each.call.arguments).collect();
        assert_eq!(arguments, [text(&one), text(&two)], "{style}");
        assert!(calls[0].id != calls[1].id && calls.iter().all(|c| c.id != ""), "{style}");
    }
}

#[test]
fn openrouter_s_reasoning_details_go_back_whole_and_in_order() {
    let said = said_in_chat(json!([
        {"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Hm", "signature": ""}]},
        {"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "m."}]},
        {"reasoning_details": [{"type": "reasoning.text", "index": 0, "signature": "s1"}]},
        {"reasoning_details": [{"type": "reasoning.encrypted", "index": 0, "data": "d1"}]},
        {"reasoning_details": [{"type": "reasoning.encrypted", "index": 0, "data": "d2"}]},
    ]));
    let whole = json!([
        {"type": "reasoning.text", "index": 0, "text": "Hmm.", "signature": "s1"},
        {"type": "reasoning.encrypted", "index": 0, "data": "d1"},
        {"type": "reasoning.encrypted", "index": 0, "data": "d2"},
    ]);
    assert_eq!(said.turns[0]["reasoning_details"], whole);
}

/// JSON made of the dialects' own words, so that it gets past their first look.
fn likely_json() -> impl Strategy<Value = Value> {
    let words = |all: &'static str| select(all.split_whitespace().collect::<Vec<_>>());
    let field = words(
        "type type type choices delta message content tool_calls function name arguments index id \
         usage prompt_tokens input_tokens content_block input partial_json item response output \
         candidates parts functionCall text finishReason stop_reason reasoning_details",
    );
    let word = words(
        "content_block_start content_block_delta message_delta tool_use text message function_call \
         response.output_item.done response.completed STOP { {} あ",
    );
    let leaf = prop_oneof![
        4 => word.prop_map(Value::from),
        1 => select(vec![json!(null), json!(0), json!(-1), json!(1e300), json!(true), json!("")]),
    ];
    leaf.prop_recursive(7, 60, 5, move |inner| {
        let fields = prop::collection::vec((field.clone(), inner.clone()), 0..6);
        prop_oneof![
            2 => fields.prop_map(Value::from_iter),
            1 => prop::collection::vec(inner, 0..3).prop_map(Value::from),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_arrives_every_call_has_arguments_and_a_turn_to_go_back_in(
        events in prop::collection::vec(likely_json(), 1..6),
    ) {
        for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
            let (mut decoder, mut reading) = (dialect.codec().decoder(&[]), ReplyProgress::default());
            for json in &events {
                let wrapped = json!({
                    "type": "response.output_item.done", "item": json, "content": [json],
                    "choices": [{"delta": {"tool_calls": [{"function": json}]}}],
                    "candidates": [{"content": {"parts": [json, {"functionCall": json}]}}],
                });
                for event in [json, &wrapped] {
                    decoder.event(event, &mut reading);
                    decoder.whole(event, &mut reading);
                }
            }
            let FinishedReply { turns, calls } = decoder.said();
            prop_assert!(calls.is_empty() || turns.iter().any(Value::is_object));
            prop_assert!(calls.iter().all(|each| !each.call.arguments.is_empty()));
        }
    }
}
