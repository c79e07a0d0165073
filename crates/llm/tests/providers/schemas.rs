//! Structured output, and servers that have none.

use serde_json::{Value, json};
use tabane_domain::{AnswerSchema, Request, Sampler, Sampling};
use tabane_llm::{ModelConfig, ModelError};
use tabane_testkit::provider::{Dialect, Fault, MockProvider, Script, model_of};

use crate::common::{failure, reported, round, talk, talk_with_tools, text, with_provider};

in_every_dialect! { with_provider:
    a_schema_goes_in_the_dialects_own_field,
    a_refused_schema_is_left_out_from_then_on,
    a_rejection_for_another_cause_is_not_blamed_on_the_schema,
    a_failed_request_for_json_changes_no_reply,
    json_that_quotes_a_tag_comes_back_whole,
}

fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "chapter": {"type": ["string", "null"]},
            "notes": {"type": "array", "items": {"type": "integer"}},
        },
        "required": ["chapter", "notes"],
        "additionalProperties": false,
    })
}

fn for_notes() -> Request {
    let schema = Some(AnswerSchema { name: "notes", schema: schema().into() });
    Request { system: vec![text("Take notes.")], schema, ..talk() }
}

fn schemas_sent(provider: &MockProvider) -> Vec<bool> {
    provider.background().iter().map(|request| request.schema().is_some()).collect()
}

async fn a_schema_goes_in_the_dialects_own_field(provider: &MockProvider) {
    provider.will_say("For the reply.");
    let model = provider.model();
    let answer = round(&mut model.exchange(&for_notes()).await).await.text;
    assert_eq!(answer, r#"{"chapter":"People talked.","notes":[]}"#);
    assert_eq!(round(&mut model.exchange(&talk()).await).await.text, "For the reply.");

    let (field, expected) = match provider.dialect() {
        Dialect::Chat => {
            let format = json!({"name": "notes", "strict": true, "schema": schema()});
            ("response_format", json!({"type": "json_schema", "json_schema": format}))
        }
        Dialect::Responses => {
            let format =
                json!({"type": "json_schema", "name": "notes", "strict": true, "schema": schema()});
            ("text", json!({"format": format}))
        }
        Dialect::Anthropic => {
            ("output_config", json!({"format": {"type": "json_schema", "schema": schema()}}))
        }
        Dialect::Gemini => {
            let config = json!({"maxOutputTokens": 200, "responseMimeType": "application/json",
                                "responseJsonSchema": schema()});
            ("generationConfig", config)
        }
    };
    let [sent] = &provider.background()[..] else { panic!("one request was expected") };
    assert_eq!(sent.json[field], expected);
    assert_eq!(sent.schema().as_deref(), Some("notes"));
    assert_eq!(provider.only_request().schema(), None);
}

async fn a_refused_schema_is_left_out_from_then_on(provider: &MockProvider) {
    provider.refuse_schemas();
    let model = provider.model();
    for _ in 0..2 {
        let mut exchange = model.exchange(&for_notes()).await;
        assert!(round(&mut exchange).await.text.contains("People talked."));
        assert_eq!(reported(&mut exchange).len(), 1, "a refusal is not billed");
    }
    assert_eq!(schemas_sent(provider), [true, false, false]);
    assert!(provider.requests().is_empty());
}

async fn a_rejection_for_another_cause_is_not_blamed_on_the_schema(provider: &MockProvider) {
    provider.refuse_schemas();
    provider.takes_notes(|_| Script::raw(422, json!({"detail": "Not today."})));
    let model = provider.model();
    for _ in 0..2 {
        let error = failure(&mut model.exchange(&for_notes()).await).await;
        assert_eq!(error, ModelError::Rejected { words: "Not today.".into() });
    }
    assert_eq!(schemas_sent(provider), [true, false, true, false]);
}

async fn a_failed_request_for_json_changes_no_reply(provider: &MockProvider) {
    provider.refuse_schemas();
    let model = model_of(ModelConfig { vision: Some(true), ..provider.config() });
    let warm = Request { sampling: Sampling::of(Sampler::Temperature, 0.5), ..talk_with_tools() };
    let (info, body) = (model.info().await, model.exchange(&warm).await.body());
    for script in [
        Script::fault(Fault::NoTools),
        Script::fault(Fault::NoVision),
        Script::raw(400, json!({"error": "temperature is not supported"})),
        Script::empty().cut_off(),
    ] {
        provider.takes_notes(move |_| script.clone());
        failure(&mut model.exchange(&for_notes()).await).await;
    }
    assert_eq!((model.info().await, model.exchange(&warm).await.body()), (info, body));
}

async fn json_that_quotes_a_tag_comes_back_whole(provider: &MockProvider) {
    let chapter = "Ren wrote \"</think>\", \\, <think>, [THINK], <tool_call> and ```.";
    let answer = json!({"chapter": chapter, "notes": []}).to_string();
    for reasoning in ["", "<think>Say {\"a</think>", "So { \"a\n</think>\n"] {
        let written = format!("{reasoning}{answer}");
        provider.takes_notes(move |_| Script::pieces(written.split_inclusive(|_| true)));
        assert_eq!(round(&mut provider.model().exchange(&for_notes()).await).await.text, answer);
    }
}
