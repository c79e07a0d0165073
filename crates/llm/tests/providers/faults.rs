//! What is retried, what is not, and what is said of it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tabane_domain::Usage;
use tabane_llm::{ModelConfig, ModelError};
use tabane_testkit::provider::{API_KEY, Dialect, Fault, Gate, MockProvider, Script, model_of};

use crate::common::{failure, reported, round, send, talk, with_provider};

in_every_dialect!(with_provider:
    a_passing_fault_is_retried_with_the_same_bytes,
    retries_end_after_two,
    a_lasting_fault_is_not_retried,
    a_stream_that_fails_is_not_sent_again,
    an_overload_in_a_stream_is_retried_while_nothing_is_shown,
    keep_alives_do_not_hide_a_stall,
    a_server_that_never_answers_is_given_up_on,
    an_empty_reply_is_retried_once_and_both_are_billed,
    an_allowance_spent_on_reasoning_is_raised_for_the_next_turn,
    what_a_refusal_proves_is_remembered,
    a_dropped_send_can_be_made_again,
    a_redirect_is_not_followed,
    a_web_page_is_not_taken_for_a_reply,
    the_check_tries_the_key_without_generating,
);

async fn a_passing_fault_is_retried_with_the_same_bytes(provider: &MockProvider) {
    provider.will(Script::fault(Fault::RateLimited));
    provider.will(Script::fault(Fault::Overloaded));
    provider.will_say("At last.");
    let mut exchange = provider.model().exchange(&talk()).await;
    assert_eq!(round(&mut exchange).await.text, "At last.");
    assert!(provider.requests().iter().all(|request| request.raw == exchange.body()));
}

async fn retries_end_after_two(provider: &MockProvider) {
    provider.will_keep_failing(Fault::Overloaded);
    let error = failure(&mut provider.model().exchange(&talk()).await).await;
    assert_eq!(error, ModelError::Unavailable { words: "Overloaded".into() });
    assert!(error.may_fall_back());
    assert_eq!(provider.requests().len(), 3);
}

async fn a_lasting_fault_is_not_retried(provider: &MockProvider) {
    let not_found = ModelError::NotFound { words: "No such model.".into() };
    for (sent, (script, expected)) in (1..).zip([
        (Script::fault(Fault::BadKey), ModelError::BadKey),
        (Script::fault(Fault::NoCredit), ModelError::NoCredit),
        (Script::fault(Fault::UnknownModel), not_found),
        (Script::refusal(), ModelError::Refusal),
        (Script::refusal().unstreamed(), ModelError::Refusal),
    ]) {
        provider.will(script);
        let error = failure(&mut provider.model().exchange(&talk()).await).await;
        assert_eq!(error.may_fall_back(), expected != ModelError::Refusal);
        assert_eq!((error, provider.requests().len()), (expected, sent));
    }
}

async fn a_stream_that_fails_is_not_sent_again(provider: &MockProvider) {
    let overloaded = ModelError::Unavailable { words: "Overloaded".into() };
    for (sent, (script, expected)) in (1..).zip([
        (Script::say("It moved to").then_break(), ModelError::Broken),
        (Script::say("It moved to").then_error(), overloaded),
    ]) {
        provider.will(script);
        let (outcome, shown) = send(&mut provider.model().exchange(&talk()).await).await;
        assert_eq!((outcome, shown.as_str()), (Err(expected), "It moved to"));
        assert_eq!(provider.requests().len(), sent);
    }
}

async fn an_overload_in_a_stream_is_retried_while_nothing_is_shown(provider: &MockProvider) {
    provider.will(Script::fault(Fault::Overloaded));
    provider.will(Script::empty().thinking("Let me see").then_error());
    provider.will_say("At last.");
    let mut exchange = provider.model().exchange(&talk()).await;
    assert_eq!(round(&mut exchange).await.text, "At last.");
    assert_eq!((provider.requests().len(), exchange.take_charges().len()), (3, 2));
}

async fn keep_alives_do_not_hide_a_stall(provider: &MockProvider) {
    provider.will(Script::say("Well").then_stall());
    let model = model_of(ModelConfig { stall_seconds: Some(0.3), ..provider.config() });
    let (outcome, shown) = send(&mut model.exchange(&talk()).await).await;
    assert_eq!((outcome, shown.as_str()), (Err(ModelError::Silent { seconds: 1 }), "Well"));
}

async fn a_server_that_never_answers_is_given_up_on(provider: &MockProvider) {
    provider.will(Script::silence());
    provider.will(Script::empty().then_stall());
    let model = model_of(ModelConfig { timeout_seconds: Some(0.3), ..provider.config() });
    for _ in 0..2 {
        let error = failure(&mut model.exchange(&talk()).await).await;
        assert_eq!(error, ModelError::Silent { seconds: 1 });
    }
}

async fn an_empty_reply_is_retried_once_and_both_are_billed(provider: &MockProvider) {
    let usage = Usage { prompt: 100, output: 2, ..Usage::default() };
    provider.will(Script::empty().usage(usage));
    provider.will(Script::say(" \n").usage(usage));
    provider.will(Script::say("<think>nothing to add</think>"));
    provider.will_say("Hello");
    let model = provider.model();
    let mut exchange = model.exchange(&talk()).await;
    assert_eq!(failure(&mut exchange).await, ModelError::Empty);
    assert_eq!(exchange.prompt_tokens(), Some(100));
    assert_eq!(reported(&mut exchange), [usage; 2]);
    assert_eq!(round(&mut model.exchange(&talk()).await).await.text, "Hello");
}

async fn an_allowance_spent_on_reasoning_is_raised_for_the_next_turn(provider: &MockProvider) {
    provider.will(Script::empty().thinking("Let me see").cut_off());
    let model = provider.model();
    assert_eq!(model.info().await.reply_tokens, 2048);
    assert_eq!(failure(&mut model.exchange(&talk()).await).await, ModelError::AllowanceSpent);
    assert_eq!((model.info().await.reply_tokens, provider.requests().len()), (4096, 1));
}

async fn what_a_refusal_proves_is_remembered(provider: &MockProvider) {
    let model = model_of(ModelConfig { vision: Some(true), ..provider.config() });
    let context_tokens = (provider.dialect() != Dialect::Responses).then_some(4096);
    for (fault, expected) in [
        (Fault::NoTools, ModelError::ToolsUnsupported),
        (Fault::NoVision, ModelError::VisionUnsupported),
        (Fault::Overflow { context_tokens: 4096 }, ModelError::Overflow { context_tokens }),
    ] {
        provider.will(Script::fault(fault));
        let error = failure(&mut model.exchange(&talk()).await).await;
        assert_eq!((error.may_fall_back(), error), (false, expected));
    }
    let info = model.info().await;
    assert_eq!((info.tools, info.vision), (false, false));
    assert_eq!(info.context_tokens, context_tokens.unwrap_or(16_384));
}

async fn a_dropped_send_can_be_made_again(provider: &MockProvider) {
    let gate = Gate::new();
    provider.will(Script::say("Once ").pause(&gate).and_say("upon"));
    provider.will_say("Anew.");
    let mut exchange = provider.model().exchange(&talk()).await;
    tokio::select! {
        _ = send(&mut exchange) => panic!("the reply was held"),
        () = gate.reached() => {}
    }
    assert_eq!(round(&mut exchange).await.text, "Anew.");
    assert_eq!(provider.requests()[0].raw, provider.requests()[1].raw);
}

async fn a_redirect_is_not_followed(provider: &MockProvider) {
    let elsewhere = MockProvider::start(provider.dialect()).await;
    provider.will(Script::raw(307, "").header("location", format!("{}?token=t", elsewhere.url())));
    let error = failure(&mut provider.model().exchange(&talk()).await).await;
    assert_eq!(error, ModelError::Redirected { to: elsewhere.url() });
    assert!(elsewhere.refused().is_empty() && elsewhere.requests().is_empty());
}

async fn a_web_page_is_not_taken_for_a_reply(provider: &MockProvider) {
    for page in ["\n<!doctype html><p>Sign in", "\u{feff}<html>", "OK", r#"{"status": "ok"}"#] {
        provider.will(Script::raw(200, page));
        let error = failure(&mut provider.model().exchange(&talk()).await).await;
        assert_eq!(error, ModelError::NotAModel { origin: provider.origin().into() }, "{page}");
    }
}

async fn the_check_tries_the_key_without_generating(provider: &MockProvider) {
    assert_eq!(provider.model().check().await, Ok(()));
    assert_eq!(provider.model().list().await.unwrap(), ["mock-model"]);
    for api_key in [Some("sk-wrong".into()), None] {
        let model = model_of(ModelConfig { api_key, ..provider.config() });
        assert_eq!(model.check().await, Err(ModelError::BadKey));
    }
    assert!(provider.requests().is_empty());
}

async fn failure_after(dialect: Dialect, script: Script) -> (ModelError, usize) {
    let provider = MockProvider::start(dialect).await;
    (0..3).for_each(|_| provider.will(script.clone()));
    let error = failure(&mut provider.model().exchange(&talk()).await).await;
    (error, provider.requests().len())
}

#[tokio::test]
async fn each_server_s_way_of_complaining_is_understood_and_not_retried() {
    let said = |message: &str| json!({"error": {"message": message}});
    let overflow = |size| ModelError::Overflow { context_tokens: size };
    let rejected = |words: &str| ModelError::Rejected { words: words.into() };
    let template = "Conversation roles must alternate";
    let objections = json!([{"type": "extra_forbidden", "loc": ["body", "messages", 0, "name"],
                             "msg": "Extra inputs are not permitted", "input": "private words"}]);
    let objection = "body.messages.name: Extra inputs are not permitted";
    let cases: [(u16, Value, ModelError); 19] = [
        (422, json!({"object": "error", "message": {"detail": objections}}), rejected(objection)),
        (422, json!({"detail": objections}), rejected(objection)),
        (400, json!({"error": {"message": {"error": "No."}}}), rejected("No.")),
        (
            200,
            json!({"error": {"type": "invalid_request_error", "message": "No."}}),
            rejected("No."),
        ),
        (
            400,
            json!({"error": {"type": "exceed_context_size_error", "n_ctx": 2048}}),
            overflow(Some(2048)),
        ),
        (
            400,
            json!({"object": "error", "message": "maximum context length is 8,192 tokens"}),
            overflow(Some(8192)),
        ),
        (
            400,
            said("input and max_tokens exceed context limit: 199759 + 8192 > 200000, so"),
            overflow(Some(200_000)),
        ),
        (
            200,
            json!({"error": {"code": 400, "metadata": {"error_type": "context_length_exceeded"}}}),
            overflow(None),
        ),
        (413, json!("<html>Too large</html>"), overflow(None)),
        (200, json!({"error": {"code": 402, "message": "Add credits"}}), ModelError::NoCredit),
        (429, said("Rate limit exceeded: free-models-per-day"), ModelError::NoCredit),
        (400, json!([{"error": {"details": [{"reason": "API_KEY_INVALID"}]}}]), ModelError::BadKey),
        (403, said("Your input was flagged"), ModelError::Refusal),
        (404, said("No endpoints found matching your data policy"), ModelError::DataPolicy),
        (
            400,
            said("\"auto\" tool choice requires --enable-auto-tool-choice"),
            ModelError::ToolsUnsupported,
        ),
        (400, said("To use function tools, use /v1/responses"), ModelError::NeedsResponses),
        (400, said("Unsupported value: 'temperature'"), ModelError::TemperatureUnsupported),
        (500, said(template), rejected(template)),
        (422, json!({"error": "no\n  such   field"}), rejected("no such field")),
    ];
    for (status, body, expected) in cases {
        let outcome = failure_after(Dialect::Chat, Script::raw(status, &body)).await;
        assert_eq!(outcome, (expected, 1), "{body}");
    }
}

#[tokio::test]
async fn an_overload_that_is_only_a_finish_reason_is_retried() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let choice = json!({"delta": {}, "finish_reason": "insufficient_system_resource"});
    provider.will(Script::raw(200, format!("data: {}\n\n", json!({"choices": [choice]}))));
    provider.will_say("At last.");
    assert_eq!(round(&mut provider.model().exchange(&talk()).await).await.text, "At last.");
}

#[tokio::test]
async fn only_a_filter_of_gemini_s_is_a_refusal() {
    let provider = MockProvider::start(Dialect::Gemini).await;
    for (reason, expected) in [
        ("CONTINUATION", Ok(true)),
        ("OTHER", Err(ModelError::Broken)),
        ("A_NEW_REASON", Err(ModelError::Broken)),
        ("SAFETY", Err(ModelError::Refusal)),
        ("IMAGE_RECITATION", Err(ModelError::Refusal)),
    ] {
        let candidate = json!({"content": {"parts": [{"text": "So"}]}, "finishReason": reason});
        provider
            .will(Script::raw(200, format!("data: {}\n\n", json!({"candidates": [candidate]}))));
        let (outcome, _) = send(&mut provider.model().exchange(&talk()).await).await;
        assert_eq!(outcome.map(|round| round.cut_off), expected, "{reason}");
    }
}

#[tokio::test]
async fn a_server_s_word_on_retrying_comes_first() {
    let raw = |status| Script::raw(status, "").header("retry-after-ms", 1);
    for (script, sent) in [
        (raw(503).header("x-should-retry", "false"), 1),
        (raw(400).header("x-should-retry", "true"), 3),
        (raw(408).header("retry-after", 3600), 3),
        (Script::raw(409, "").header("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), 3),
        (Script::raw(503, "").header("retry-after", "Fri, 31 Dec 2100 23:59:59 GMT"), 1),
        (Script::raw(502, "<html>").header("retry-after", "NaN"), 3),
    ] {
        assert_eq!(failure_after(Dialect::Chat, script).await.1, sent);
    }
    let outcome =
        failure_after(Dialect::Chat, Script::raw(429, "").header("retry-after", 300)).await;
    assert_eq!(outcome, (ModelError::RateLimited { seconds: Some(300) }, 1));
}

#[tokio::test]
async fn a_retry_never_comes_sooner_than_was_asked() {
    let delay = json!({"error": {"details": [{"retryDelay": "1.1s"}]}});
    for script in [Script::raw(429, "").header("retry-after", 1.1), Script::raw(429, delay)] {
        let provider = MockProvider::start(Dialect::Gemini).await;
        provider.will(script);
        let mut exchange = provider.model().exchange(&talk()).await;
        let start = Instant::now();
        round(&mut exchange).await;
        assert!(start.elapsed() >= Duration::from_millis(1100));
    }
}

#[tokio::test]
async fn a_provider_s_words_are_kept_short_and_lose_the_key() {
    let (start, end) = (&API_KEY[..10], &API_KEY[API_KEY.len() - 8..]);
    let message =
        format!("bad '{API_KEY}', {start}... ...{end} sk-***05 {}", "and more ".repeat(999));
    let script = Script::raw(400, json!({"error": {"message": message}}));
    let (ModelError::Rejected { words }, _) = failure_after(Dialect::Chat, script).await else {
        panic!("not rejected");
    };
    assert!(words.starts_with("bad … … … … and more") && words.chars().count() <= 240, "{words}");
}

#[tokio::test]
async fn a_server_that_is_down_is_named_without_the_secrets_in_its_address() {
    // Bound but not listening, so that nothing else can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let url = Some(format!("http://me:sk-mock-a@{address}/v1?key=sk-mock-b"));
    let model = model_of(ModelConfig { model: "m".into(), url, ..Default::default() });
    for error in
        [model.check().await.unwrap_err(), failure(&mut model.exchange(&talk()).await).await]
    {
        assert!(
            error
                .to_string()
                .starts_with(&format!("Could not reach the model at http://{address} ("))
        );
    }
}

#[tokio::test]
async fn a_reply_without_end_is_stopped() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let piece = "a".repeat(600_000);
    provider.will(Script::pieces([&*piece, &*piece]).then_stall());
    provider.will(Script::raw(200, format!("{{{}", " ".repeat(65 << 20))));
    for _ in 0..2 {
        assert_eq!(
            failure(&mut provider.model().exchange(&talk()).await).await,
            ModelError::Endless
        );
    }
}

#[tokio::test]
async fn a_whole_reply_is_kept_however_its_stream_is_dressed() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let open = json!({"choices": [{"delta": {"content": "Hi"}}]});
    let closed = json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "new_reason"}]});
    let whole = json!({"choices": [{"message": {"content": [{"type": "text", "text": "Hi"}]}}]});
    for body in [
        format!("data:{open}\r\rdata: [DONE]"),
        format!("\u{feff}data: {closed}"),
        format!("data: {closed}\n\ndata: {{\"usa"),
        format!("event: ping\ndata: alive\n\ndata: {closed}\n\n"),
        format!("\n\n\n{whole}"),
        format!("\u{feff}{whole}"),
    ] {
        provider.will(Script::raw(200, &body).in_chunks_of(2));
        let mut exchange = provider.model().exchange(&talk()).await;
        assert_eq!(send(&mut exchange).await.0.map(|round| round.text), Ok("Hi".into()), "{body}");
        assert_eq!(reported(&mut exchange), [Usage::default()]);
    }
}
