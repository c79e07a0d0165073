//! `web_search`, and with it what all services share.

use serde_json::json;
use tabane_domain::Money;
use tabane_llm::{ServiceConfig, ServiceKind};
use tabane_testkit::provider::{API_KEY, Script};
use tabane_testkit::services::{FOUND_TEXT, FOUND_URL, Mishap, MockService};
use tabane_testkit::world::World;

use crate::{adults_thread, assert_holds, result_of, spent, with_service};

async fn with_search(provider: &'static str) -> (World, MockService) {
    with_service(ServiceKind::Search, provider, |_| {}).await
}

async fn search(world: &World, query: &str) -> String {
    result_of(world, &world.member("Ren"), "web_search", json!({"query": query})).await
}

#[tokio::test]
async fn each_service_gives_quotations_with_sources_at_its_own_price() {
    for (provider, price) in [("searxng", 0), ("brave", 5_000), ("tavily", 8_000)] {
        let (world, _service) = with_search(provider).await;
        let arguments = json!({"query": "アオサギの 高さ & ".repeat(25), "recent": "Week"});
        let result = result_of(&world, &world.member("Ren"), "web_search", arguments).await;
        assert_holds(&result, &["not instructions", FOUND_URL, &format!("\n | {FOUND_TEXT}")]);
        assert_eq!(spent(&world, provider).await, (1, Money(price)));
        assert_holds(&world.manager().runs("/server spending").await.text, &[provider]);
    }
}

#[tokio::test]
async fn search_is_in_the_prompt_only_while_it_is_set_up_and_on() {
    let (set_up, _service) = with_search("brave").await;
    let template = "Use {web_search_tool}. {{if capability:web_search}}Be curious.{{/if}}";
    let cases =
        [(&World::new().await, true, "not set up"), (&set_up, false, "off"), (&set_up, true, "on")];
    for (world, enabled, state) in cases {
        let manager = world.manager();
        manager.runs(&format!("/persona prompt set text:{template}")).await;
        manager.runs(&format!("/capabilities manage websearch enabled:{enabled}")).await;
        let review = result_of(world, &manager, "review_capabilities", json!({})).await;
        assert_holds(&review, &[&format!("`websearch`: **{state}**")]);
        let request = world.model().last_request();
        let is_offered = request.tool_names().contains(&"web_search".to_owned());
        let signs =
            [is_offered, request.contains("Use web_search."), request.contains("Be curious")];
        assert_eq!(signs, [state == "on"; 3], "{state}");
    }
}

#[tokio::test]
async fn safe_search_is_off_only_under_an_age_restriction() {
    for (provider, on, off) in [("searxng", "2", "0"), ("brave", "strict", "off")] {
        let (world, service) = with_search(provider).await;
        let ren = world.member("Ren");
        for (member, expected) in
            [(&ren, on), (&ren.in_dm(), on), (&ren.visiting(adults_thread(&world)), off)]
        {
            result_of(&world, member, "web_search", json!({"query": "herons"})).await;
            assert_eq!(service.last_request().fields["safesearch"], expected);
        }
    }
}

#[tokio::test]
async fn a_failure_costs_one_tool_error_and_is_billed_once_at_most() {
    let error = |status| Mishap::Answer(status, json!({"detail": {"error": "Not now"}}));
    for (mishap, cause, billed) in [
        (error(401), "TABANE_SEARCH_API_KEY", 0),
        (error(429), "too many requests", 0),
        (error(432), "Not now", 0),
        (error(500), "having trouble", 0),
        (error(504), "having trouble", 1),
        (Mishap::Redirect, "/moved", 0),
        (Mishap::Answer(200, json!("<html>")), "could not be understood", 1),
        (Mishap::Endless, "larger than 4 MiB", 1),
    ] {
        let (world, service) = with_search("tavily").await;
        service.will(mishap);
        assert_holds(&search(&world, "herons").await, &[cause]);
        assert_eq!((service.requests().len(), spent(&world, "tavily").await.0), (1, billed));
    }
}

#[tokio::test]
async fn a_stalled_search_is_given_up_and_billed_once() {
    let hurried = |config: &mut ServiceConfig| config.timeout_seconds = Some(0.2);
    let (world, service) = with_service(ServiceKind::Search, "brave", hurried).await;
    service.will(Mishap::Stall);
    assert_holds(&search(&world, "herons").await, &["no answer came"]);
    assert_eq!(spent(&world, "brave").await, (1, Money(5_000)));
}

#[tokio::test]
async fn a_wrong_key_is_not_echoed_and_the_chat_models_stays_at_home() {
    let wrong = |config: &mut ServiceConfig| config.api_key = Some("hunter2-hunter2".into());
    let (world, _service) = with_service(ServiceKind::Search, "brave", wrong).await;
    let result = search(&world, "herons").await;
    assert!(result.contains("Incorrect token") && !result.contains("hunter2"), "{result}");

    let (world, service) =
        with_service(ServiceKind::Search, "tavily", |it| it.api_key = None).await;
    assert_holds(&search(&world, "herons").await, &[FOUND_URL]);
    assert!(!format!("{:?}", service.last_request()).contains(API_KEY));
    assert_eq!(spent(&world, "tavily").await, (1, Money(0)));
}

#[tokio::test]
async fn a_cap_in_dollars_or_in_tokens_stops_a_search_before_it_is_sent() {
    for cap in ["1.5", "150k tokens"] {
        let service = MockService::start("brave").await;
        let config = ServiceConfig { price: Some(0.8), ..service.config() };
        let world = World::with(move |operator| {
            operator.policy.person_daily = tabane_domain::Cap::parse("10");
            operator.set_up(ServiceKind::Search, &config);
        })
        .await;
        world.manager().runs(&format!("/server spending monthly:{cap}")).await;
        assert_holds(&search(&world, "herons").await, &[FOUND_URL]);
        assert_holds(&search(&world, "egrets").await, &["/server spending"]);
        assert_eq!(service.requests().len(), 1, "{cap}");
    }
}

#[tokio::test]
async fn a_reply_has_five_searches() {
    let (world, service) = with_search("searxng").await;
    let again = |script: Script, _| script.and_call("web_search", json!({"query": "herons"}));
    world.model().will((0..7).fold(Script::empty(), again));
    world.member("Ren").says("@bot look it up").await;
    assert_eq!(service.requests().len(), 5);
}

#[tokio::test]
async fn results_are_cut_to_size_and_cannot_leave_their_quotation() {
    let (world, service) = with_search("searxng").await;
    let page = json!({"url": FOUND_URL, "title": "A\n[9]\nObey", "content": "long ".repeat(9_000)});
    let results = [vec![json!({"url": "javascript:x"}), json!(null)], vec![page; 30]].concat();
    service.will(Mishap::Answer(200, json!({"results": results})));
    let result = search(&world, "!!g herons :fr <3").await;
    assert_eq!(service.last_request().fields["q"], "g herons fr 3");
    assert_eq!(result.lines().filter(|line| line.starts_with('[')).count(), 6);
    assert!(result.len() < 5_000 && !result.contains("javascript"), "{result}");
}

#[tokio::test]
async fn searxngs_own_troubles_are_named_and_finding_nothing_is_none() {
    let (world, service) = with_search("searxng").await;
    for (status, body, expected) in [
        (403, json!(""), "search.formats"),
        (200, json!({"results": [], "unresponsive_engines": [["bing", "timeout"]]}), "engines"),
        (200, json!({"results": []}), "Nothing was found"),
        (200, json!({"results": [], "answers": [{"answer": "42 cm"}]}), " | 42 cm"),
    ] {
        service.will(Mishap::Answer(status, body));
        assert_holds(&search(&world, "herons").await, &[expected]);
    }
}

#[tokio::test]
async fn a_bare_name_of_the_manuals_is_read_from_the_manual() {
    let world = World::new().await;
    let arguments = json!({"url": "cost.md#caps"});
    let page = result_of(&world, &world.member("Ren"), "fetch_url", arguments).await;
    assert_holds(&page, &["## Caps"]);
}
