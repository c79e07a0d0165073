//! Requests to send, and a listener that keeps what it was shown.

use serde_json::json;
use tabane_domain::{Locale, Part, Picture, Request, ToolResult, ToolSpec, Turn, TurnRole, Usage};
use tabane_llm::{Delta, Exchange, ModelError, Round};
use tabane_testkit::provider::{Dialect, MockProvider};

pub async fn with_provider(dialect: Dialect, scenario: impl AsyncFn(&MockProvider)) {
    let provider = MockProvider::start(dialect).await;
    scenario(&provider).await;
    assert_eq!(provider.refused(), [""; 0]);
}

pub fn text(text: &str) -> Part {
    Part::Text(text.into())
}

pub fn picture() -> Part {
    let bytes = b"\x89PNG".as_slice().into();
    Part::Picture(Picture { media_type: "image/png", bytes, width: 1, height: 1 })
}

/// A short conversation with two cache marks.
pub fn talk() -> Request {
    let turn = |role, parts: &[Part]| Turn { role, parts: parts.into() };
    Request {
        system: vec![text("You are Hina.\n"), text("Be brief."), Part::CacheMark],
        turns: vec![
            turn(TurnRole::User, &[text("Ren: hello\n"), text("Mio: こんにちは")]),
            turn(TurnRole::Assistant, &[text("Hello, both.")]),
            turn(TurnRole::User, &[text("Ren: weather?\n"), Part::CacheMark, text("It is noon.")]),
        ],
        reply_tokens: 200,
        cache_key: "c4c3".into(),
        ..Request::default()
    }
}

pub fn talk_with_tools() -> Request {
    let weather = ToolSpec {
        name: "weather".into(),
        description: "Gives a city's weather.".into(),
        parameters: json!({
            "type": "object",
            "properties": {"city": {"type": "string"}},
            "required": ["city"],
        })
        .into(),
    };
    Request { tools: vec![weather], ..talk() }
}

pub fn result(text: &str) -> ToolResult {
    ToolResult { text: text.into(), is_error: false }
}

/// The outcome of one send, and the text that a front would be showing by then.
pub async fn send(exchange: &mut Exchange) -> (Result<Round, ModelError>, String) {
    let mut shown = String::new();
    let mut on = |delta| match delta {
        Delta::Text(text) => shown.push_str(&text),
        Delta::Retract { kept } => shown.truncate(kept),
    };
    (exchange.send(&mut on).await, shown)
}

pub async fn round(exchange: &mut Exchange) -> Round {
    let (outcome, shown) = send(exchange).await;
    let round = outcome.unwrap();
    assert_eq!(shown, round.text);
    round
}

/// The error of a send that fails, which must have words in both languages and no key in them.
pub async fn failure(exchange: &mut Exchange) -> ModelError {
    let error = send(exchange).await.0.unwrap_err();
    for locale in [Locale::English, Locale::Japanese] {
        let notice = error.phrase().text(locale);
        assert!(locale.has(error.phrase().key()) && !notice.contains("{$"), "{notice}");
    }
    assert!(!format!("{error} {error:?}").contains("sk-mock"), "{error:?}");
    error
}

/// What the provider reported for each attempt of the latest send.
pub fn reported(exchange: &mut Exchange) -> Vec<Usage> {
    exchange.take_charges().iter().map(|charge| charge.usage).collect()
}
