//! The hosted services at their own addresses. Nothing here asks or sends, so nothing is contacted.

use tabane_domain::{Part, Turn, TurnRole};

use super::*;
use crate::catalog::table::CAUTIOUS_PRICES;

fn model(provider: &str, id: &str, url: Option<&str>) -> Model {
    let (provider, model, url) = (provider.into(), id.into(), url.map(str::to_owned));
    Model::new(ModelConfig { provider, model, url, ..Default::default() }, Path::new("")).unwrap()
}

fn endpoint(model: &Model) -> &Endpoint {
    let Link::Remote(endpoint) = &*model.link else { panic!("{} is not remote", model.name()) };
    endpoint
}

fn info(model: &Model) -> ModelInfo {
    model.sources(&ReportedInfo::default()).info()
}

#[test]
fn addresses_work_as_people_paste_them() {
    let local = "http://localhost:8080/v1/chat/completions";
    let google = "https://generativelanguage.googleapis.com/v1beta";
    let stream = "models/m:streamGenerateContent?alt=sse";
    for (provider, pasted, expected) in [
        ("openai", "http://localhost:8080/v1", local),
        ("openai", " \"http://localhost:8080/v1/\"\r\n", local),
        ("openai", "\u{feff}HTTP://LocalHost:8080/#/chat", local),
        ("openai", "localhost:8080", local),
        ("openai", "ｈｔｔｐ：／／ｌｏｃａｌｈｏｓｔ：８０８０", local),
        ("openai", "<http://localhost:8080/v1/models>", local),
        ("", local, local),
        ("llama.cpp", "", local),
        ("openai", "http://0.0.0.0:8000", "http://127.0.0.1:8000/v1/chat/completions"),
        ("openai", "[::1]:8000", "http://[::1]:8000/v1/chat/completions"),
        ("openai", "box.local", "http://box.local/v1/chat/completions"),
        ("openai", "a.example/openai/v1", "https://a.example/openai/v1/chat/completions"),
        ("openai", "https://a.example/api/v4/", "https://a.example/api/v4/chat/completions"),
        ("openai", "a.example/chat/completions?v=2", "https://a.example/chat/completions?v=2"),
        ("openai", "localhost:11434/api/chat", "http://localhost:11434/v1/chat/completions"),
        ("openai", "https://openrouter.ai", "https://openrouter.ai/api/v1/chat/completions"),
        ("openai", "http://api.openai.com", "https://api.openai.com/v1/chat/completions"),
        ("DeepSeek", " ", "https://api.deepseek.com/chat/completions"),
        ("openai_responses", "localhost:1/v1/responses", "http://localhost:1/v1/responses"),
        ("anthropic", "https://a.example/anthropic", "https://a.example/anthropic/v1/messages"),
        (
            "Claude",
            "https://api.anthropic.com/v1/messages",
            "https://api.anthropic.com/v1/messages",
        ),
        ("gemini", &format!("{google}/models/x:generateContent"), &format!("{google}/{stream}")),
        ("gemini", "localhost:1", &format!("http://localhost:1/v1beta/{stream}")),
        ("openai", &format!("{google}/openai/"), &format!("{google}/openai/chat/completions")),
    ] {
        let model = model(provider, "m", Some(pasted));
        let url = endpoint(&model).url(&model.dialect().codec().route("m"));
        assert_eq!(url.as_str(), expected, "{provider} at {pasted}");
    }
}

#[test]
fn a_hosted_service_is_known_by_its_address() {
    let model = model("openai", "m", Some("https://api.deepseek.com/v1"));
    assert!(model.style().wants_past_reasoning);
}

#[test]
fn only_a_hosted_service_at_its_own_address_needs_a_key() {
    assert!(endpoint(&model("anthropic", "m", None)).lacks_key());
    assert!(!endpoint(&model("anthropic", "m", Some("localhost:8080"))).lacks_key());
    assert!(!endpoint(&model("ollama", "m", None)).lacks_key());
}

#[test]
fn openai_models_that_need_the_responses_api_get_it() {
    assert_eq!(model("openai", "gpt-6-astra", None).dialect(), Dialect::Responses);
    assert_eq!(model("openai", "gpt-6.3-astra", None).dialect(), Dialect::Responses);
    assert_eq!(model("openai", "gpt-6-luna", None).dialect(), Dialect::Chat);
    assert_eq!(model("openai", "gpt-6-astra", Some("localhost:1")).dialect(), Dialect::Chat);
}

#[test]
fn a_maker_s_model_with_no_relatives_is_taken_for_a_dear_reasoner() {
    let model = model("openai", "o9", None);
    let turns = vec![Turn { role: TurnRole::User, parts: vec![Part::Text("hi".into())] }];
    let request = Request { turns, reply_tokens: 9, cache_key: "k".into(), ..Request::default() };
    let body = Value::from(model.dialect().codec().encode(&request, &model.style()));
    assert_eq!((&body["max_completion_tokens"], &body["store"]), (&9.into(), &false.into()));
    assert_eq!(body["prompt_cache_key"], "k");
    let info = info(&model);
    assert_eq!(
        (info.reply_tokens, info.temperature, info.prices),
        (4096, false, Some(CAUTIOUS_PRICES))
    );
}

#[test]
fn the_context_stops_where_the_price_would_rise() {
    assert_eq!(info(&model("anthropic", "claude-haiku-5-5", None)).context_tokens, 100_000);
    assert_eq!(info(&model("anthropic", "claude-sonnet-5", None)).context_tokens, 1_000_000);
}

#[test]
fn an_unknown_price_is_a_cautious_one_at_a_public_address_alone() {
    let prices = |url| info(&model("openai", "m", Some(url))).prices;
    for url in ["llm.example", "local.example.", "203.0.113.7", "172.32.0.1", "[2001:db8::1]"] {
        assert_eq!(prices(url), Some(CAUTIOUS_PRICES), "{url}");
    }
    let private = "localhost 127.0.0.2 10.0.0.5 172.16.0.1 192.168.1.9 100.64.0.1 [::1] [fd00::1] \
                   [::ffff:10.0.0.5] http://llama box.lan host.docker.internal llm.ai.svc";
    for url in private.split(' ') {
        assert_eq!(prices(url), None, "{url}");
    }
    let pro = info(&model("openai", "vendor/o9-pro", Some("llm.example"))).prices.unwrap();
    assert_eq!((pro.input, pro.output), (30.0, 180.0));
    assert_eq!(info(&model("ollama", "m", Some("ollama.com"))).prices, Some(CAUTIOUS_PRICES));
}

#[test]
fn a_model_newer_than_the_table_has_a_stated_price_a_large_context_and_eyes() {
    for (provider, id, output) in [
        ("anthropic", "claude-sonnet-5-6", "$15.00"),
        ("anthropic", "claude-opus-5-6", "$25.00"),
        ("anthropic", "claude-mythos-5-2", "$75.00"),
        ("openai", "gpt-6.3-astra", "$50.00"),
    ] {
        let info = info(&model(provider, id, None));
        assert!(info.vision && info.context_tokens >= 100_000, "{id}: {info:?}");
        let warning = info.price_warning(id).expect(id).text(tabane_domain::Locale::English);
        assert!(warning.contains(&format!("{output} for output")), "{warning}");
    }
    let open = info(&model("openai", "deepseek-v4-flash-q4", Some("localhost:1")));
    assert_eq!((open.context_tokens, open.prices), (16_384, None));
}
