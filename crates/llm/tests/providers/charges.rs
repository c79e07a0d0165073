//! What is known of a call's cost, however the call ends.

use std::time::Duration;

use serde_json::Value::{self, Null};
use serde_json::json;
use tabane_domain::Usage;
use tabane_llm::ModelConfig;
use tabane_testkit::provider::{Dialect, Fault, MockProvider, Script, model_of};

use crate::common::{failure, reported, round, talk, talk_with_tools, with_provider};

in_every_dialect!(with_provider:
    all_that_was_written_before_a_break_is_kept_once,
    a_request_is_charged_unless_it_was_turned_away,
    only_a_model_that_reasons_is_charged_for_its_silence,
);

async fn all_that_was_written_before_a_break_is_kept_once(provider: &MockProvider) {
    let script = Script::say("<think>INLINE</think> SPOKEN").thinking("REASONED");
    provider.will(script.and_call("weather", json!({"city": "ARGUED"})).then_break());
    let mut exchange = provider.model().exchange(&talk_with_tools()).await;
    failure(&mut exchange).await;
    let charge = exchange.take_charges().remove(0);
    let counts =
        ["INLINE", "SPOKEN", "REASONED", "ARGUED"].map(|it| charge.written.matches(it).count());
    assert_eq!((counts, charge.is_final), ([1; 4], false), "{charge:?}");
}

async fn a_request_is_charged_unless_it_was_turned_away(provider: &MockProvider) {
    let failing = |status| Script::raw(status, "").header("retry-after-ms", 1);
    let no_credit = Script::raw(200, json!({"error": {"code": 402}}));
    for (scripts, charged) in [
        (vec![Script::fault(Fault::BadKey)], 0),
        (vec![no_credit], 0),
        (vec![failing(503), failing(429), failing(500)], 0),
        (vec![failing(504), failing(503), failing(524)], 2),
        (vec![Script::empty().then_break()], 1),
    ] {
        scripts.into_iter().for_each(|script| provider.will(script));
        let mut exchange = provider.model().exchange(&talk()).await;
        let error = failure(&mut exchange).await;
        assert_eq!(exchange.take_charges().len(), charged, "{error:?}");
    }
}

async fn only_a_model_that_reasons_is_charged_for_its_silence(provider: &MockProvider) {
    for (id, reasons) in [("mock-model", false), ("gemini-3.8-flash", true)] {
        provider.will(Script::silence());
        let config =
            ModelConfig { model: id.into(), timeout_seconds: Some(0.1), ..provider.config() };
        let mut exchange = model_of(config).exchange(&talk()).await;
        failure(&mut exchange).await;
        assert_eq!(exchange.take_charges().remove(0).unseen > Duration::ZERO, reasons, "{id}");
    }
}

#[tokio::test]
async fn a_total_beyond_its_parts_is_output_in_every_dialect() {
    let sides = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 900});
    let said = json!([{"type": "text", "text": "Hi"}]);
    let chat = json!({"choices": [{"message": {"content": "Hi"}}],
                      "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 900}});
    let gemini = json!({"candidates": [{"content": {"parts": said}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 900}});
    for (dialect, body) in [
        (Dialect::Chat, chat),
        (
            Dialect::Responses,
            json!({"output": [{"type": "message", "content": said}], "usage": sides}),
        ),
        (Dialect::Anthropic, json!({"content": said, "stop_reason": "end_turn", "usage": sides})),
        (Dialect::Gemini, gemini),
    ] {
        let provider = MockProvider::start(dialect).await;
        provider.will(Script::raw(200, body));
        let mut exchange = provider.model().exchange(&talk()).await;
        round(&mut exchange).await;
        let usage = Usage { prompt: 100, output: 800, ..Usage::default() };
        assert_eq!(reported(&mut exchange), [usage], "{dialect:?}");
    }
}

/// A stream in Chat Completions that is made of these events.
fn stream(events: &[String]) -> Script {
    Script::raw(200, events.iter().map(|event| format!("{event}\n\n")).collect::<String>())
}

fn data(choice: Value, usage: Value) -> String {
    format!("data: {}", json!({"choices": [choice], "usage": usage}))
}

#[tokio::test]
async fn only_a_report_at_the_end_is_final_and_a_later_one_takes_nothing_away() {
    let report = |output: u64| json!({"prompt_tokens": 10, "completion_tokens": output});
    let (words, stop) = (json!({"delta": {"content": "Hello"}}), json!({"finish_reason": "stop"}));
    let in_choice = json!({"finish_reason": "stop", "usage": report(5000)});
    for (first, last, expected) in [
        (report(1), data(stop.clone(), Null), (1, false)),
        (report(1), data(stop.clone(), report(9)), (9, true)),
        (report(5000), data(stop, report(0)), (5000, false)),
        (Null, data(in_choice, Null), (5000, true)),
    ] {
        let provider = MockProvider::start(Dialect::Chat).await;
        provider.will(stream(&[data(words.clone(), first), last]));
        let mut exchange = provider.model().exchange(&talk()).await;
        round(&mut exchange).await;
        let charge = exchange.take_charges().remove(0);
        assert_eq!((charge.usage.output, charge.is_final), expected);
    }
}

#[tokio::test]
async fn an_overload_is_retried_however_a_stream_words_it() {
    let named = r#"event: error
data: {"message": "Overloaded", "code": 503}"#;
    let bare = data(json!({"finish_reason": "error"}), Null);
    for event in [named.to_owned(), bare] {
        let provider = MockProvider::start(Dialect::Chat).await;
        provider.will(stream(&[event]));
        provider.will_say("At last.");
        assert_eq!(round(&mut provider.model().exchange(&talk()).await).await.text, "At last.");
    }
}
