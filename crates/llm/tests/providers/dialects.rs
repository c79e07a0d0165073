//! What every dialect does when all goes well.

use serde_json::json;
use tabane_domain::{Request, Sampler, ToolCall, ToolResult, Usage};
use tabane_llm::{Delta, ModelError, NextRound};
use tabane_testkit::provider::{API_KEY, Dialect, Gate, MockProvider, Script};

use crate::common::{
    failure, picture, reported, result, round, talk, talk_with_tools, with_provider,
};

in_every_dialect!(with_provider:
    the_body_is_byte_for_byte_what_the_server_receives,
    text_is_shown_before_the_reply_ends,
    a_stream_cut_at_any_byte_reads_the_same,
    the_tool_loop_only_appends_and_returns_every_signature,
    a_call_without_a_result_is_still_answered,
    malformed_arguments_do_not_end_the_turn,
    reasoning_is_never_speech,
    a_lone_closing_tag_takes_back_what_was_shown,
    calls_from_a_cut_off_reply_are_not_run,
    calls_after_the_last_answer_are_not_run,
    silence_after_a_spoken_round_ends_the_turn_quietly,
    usage_counts_the_whole_prompt_and_its_cached_part,
    pictures_travel_in_their_place,
    no_sampling_is_sent_unless_asked_for,
);

async fn the_body_is_byte_for_byte_what_the_server_receives(provider: &MockProvider) {
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    let body = exchange.body();
    assert_eq!(provider.model().exchange(&talk_with_tools()).await.body(), body);
    round(&mut exchange).await;

    let received = provider.only_request();
    assert_eq!(received.raw, body);
    assert_eq!(
        received.text(),
        "You are Hina.\nBe brief.\nRen: hello\nMio: こんにちは\nHello, both.\nRen: weather?\nIt is noon."
    );
    assert_eq!(received.assistant_texts(), ["Hello, both."]);
    assert_eq!(received.tool_names(), ["weather"]);
    assert!(!String::from_utf8_lossy(&body).contains(API_KEY));
}

async fn text_is_shown_before_the_reply_ends(provider: &MockProvider) {
    let gate = Gate::new();
    provider.will(Script::say("Sunny, ").pause(&gate).and_say("I think."));
    let mut exchange = provider.model().exchange(&talk()).await;
    let round = exchange.send(&mut |_| gate.release()).await.unwrap();
    assert_eq!(round.text, "Sunny, I think.");
}

async fn a_stream_cut_at_any_byte_reads_the_same(provider: &MockProvider) {
    let model = provider.model();
    for size in [1, 2, 7] {
        let script = Script::say("晴れ です 🌞").and_call("weather", json!({"city": "東京"}));
        provider.will(script.in_chunks_of(size));
        let round = round(&mut model.exchange(&talk_with_tools()).await).await;
        assert_eq!(round.text, "晴れ です 🌞");
        assert_eq!(round.calls[0].arguments, r#"{"city":"東京"}"#);
    }
}

async fn the_tool_loop_only_appends_and_returns_every_signature(provider: &MockProvider) {
    let both = Script::say("Let me look.")
        .thinking("Two cities.")
        .and_call("weather", json!({"city": "Oslo"}))
        .and_call("weather", json!({}));
    provider.will(both);
    provider.will(Script::call("weather", json!({"city": "Kyoto"})).unstreamed());
    provider.will_say("Rain and sun.");
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;

    let call = |arguments: &str| ToolCall { name: "weather".into(), arguments: arguments.into() };
    assert_eq!(round(&mut exchange).await.calls, [call(r#"{"city":"Oslo"}"#), call("{}")]);
    let no_city = ToolResult { text: "city is missing".into(), is_error: true };
    exchange.answer(vec![result("rain"), no_city], NextRound::MayCallTools);
    assert_eq!(round(&mut exchange).await.calls, [call(r#"{"city":"Kyoto"}"#)]);
    exchange.answer(vec![result("sun")], NextRound::WordsOnly);
    let last_body = exchange.body();
    assert_eq!(round(&mut exchange).await.text, "Rain and sun.");

    let requests = provider.requests();
    assert_eq!(requests[2].raw, last_body);
    for pair in requests.windows(2) {
        assert!(pair[1].turns().starts_with(pair[0].turns()));
        assert_eq!(pair[1].json["tools"], pair[0].json["tools"]);
    }
    let results = requests[2].tool_results().concat();
    assert!(results.starts_with("rain") && results.ends_with("city is missingsun"), "{results}");
    assert!(String::from_utf8_lossy(&last_body).contains("Two cities."));
    assert_eq!(
        requests.iter().map(|r| r.forbids_tools()).collect::<Vec<_>>(),
        [false, false, true]
    );
}

async fn a_call_without_a_result_is_still_answered(provider: &MockProvider) {
    provider.will(Script::say("\n").and_call("weather", json!({})).and_call("weather", json!({})));
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    round(&mut exchange).await;
    exchange.answer(vec![result("")], NextRound::MayCallTools);
    round(&mut exchange).await;
    assert!(provider.last_request().tool_results().concat().contains("not run"));
}

async fn malformed_arguments_do_not_end_the_turn(provider: &MockProvider) {
    provider.will_call("weather", json!(r#"{"city": "Os"#));
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    let expected = if provider.dialect() == Dialect::Gemini { "{}" } else { r#"{"city": "Os"# };
    assert_eq!(round(&mut exchange).await.calls[0].arguments, expected);
    exchange.answer(
        vec![ToolResult { text: "not JSON".into(), is_error: true }],
        NextRound::MayCallTools,
    );
    round(&mut exchange).await;
}

async fn reasoning_is_never_speech(provider: &MockProvider) {
    let inline = Script::pieces(["<thi", "nk>plan the joke</th", "ink>Hello"]).thinking("hmm");
    for script in [inline.clone(), inline.unstreamed()] {
        provider.will(script.clone().and_call("weather", json!({})));
        provider.will(script);
        let mut exchange = provider.model().exchange(&talk_with_tools()).await;
        for _ in 0..2 {
            let mut deltas = Vec::new();
            let round = exchange.send(&mut |delta| deltas.push(delta)).await.unwrap();
            assert_eq!(deltas, [Delta::Text("Hello".into())]);
            assert_eq!(round.text, "Hello");
            exchange.answer(vec![result("rain")], NextRound::MayCallTools);
        }
    }
}

async fn a_lone_closing_tag_takes_back_what_was_shown(provider: &MockProvider) {
    provider.will(Script::pieces(["plan", "</think>", "\n\nHello"]));
    let mut deltas = Vec::new();
    let mut exchange = provider.model().exchange(&talk()).await;
    let round = exchange.send(&mut |delta| deltas.push(delta)).await.unwrap();
    assert_eq!(
        deltas,
        [Delta::Text("plan".into()), Delta::Retract { kept: 0 }, Delta::Text("Hello".into())]
    );
    assert_eq!(round.text, "Hello");
}

async fn calls_from_a_cut_off_reply_are_not_run(provider: &MockProvider) {
    provider.will(Script::say("Let me").and_call("weather", json!({})).cut_off());
    let round = round(&mut provider.model().exchange(&talk_with_tools()).await).await;
    assert_eq!((round.text.as_str(), round.calls.len(), round.cut_off), ("Let me", 0, true));
}

async fn calls_after_the_last_answer_are_not_run(provider: &MockProvider) {
    (0..3).for_each(|_| provider.will_call("weather", json!({})));
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    round(&mut exchange).await;
    exchange.answer(vec![result("rain")], NextRound::WordsOnly);
    assert_eq!(failure(&mut exchange).await, ModelError::Empty);
}

async fn silence_after_a_spoken_round_ends_the_turn_quietly(provider: &MockProvider) {
    provider.will(Script::say("Noted!").and_call("weather", json!({})));
    provider.will(Script::empty());
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    round(&mut exchange).await;
    exchange.answer(vec![result("saved")], NextRound::MayCallTools);
    assert_eq!(round(&mut exchange).await, Default::default());
    assert_eq!(provider.requests().len(), 2);
}

async fn usage_counts_the_whole_prompt_and_its_cached_part(provider: &MockProvider) {
    let cache_write = if provider.dialect() == Dialect::Gemini { 0 } else { 200 };
    let usage = Usage { prompt: 1000, cache_read: 700, cache_write, output: 50 };
    let script = Script::say("Hi").thinking("hmm").usage(usage);
    for script in [script.clone(), script.unstreamed()] {
        provider.will(script);
        let mut exchange = provider.model().exchange(&talk()).await;
        round(&mut exchange).await;
        assert_eq!(reported(&mut exchange), [usage]);
    }
}

async fn pictures_travel_in_their_place(provider: &MockProvider) {
    let mut request = talk();
    request.turns[0].parts.insert(1, picture());
    round(&mut provider.model().exchange(&request).await).await;
    let received = provider.only_request();
    let body = String::from_utf8_lossy(&received.raw);
    assert_eq!(received.pictures(), 1);
    assert!(
        body.find("Ren: hello") < body.find("iVBORw==") && body.find("iVBORw==") < body.find("Mio")
    );
}

async fn no_sampling_is_sent_unless_asked_for(provider: &MockProvider) {
    for temperature in [None, Some(0.7)] {
        let sampling = temperature.map(|it| (Sampler::Temperature, it)).into_iter().collect();
        round(&mut provider.model().exchange(&Request { sampling, ..talk() }).await).await;
        assert_eq!(provider.last_request().temperature(), temperature);
    }
}
