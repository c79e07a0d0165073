//! Whole turns through the engine, as members see them, in every dialect.

use jiff::SignedDuration;
use serde_json::{Value, json};
use tabane_domain::Locale;
use tabane_llm::{ModelConfig, ModelError};
use tabane_testkit::provider::{DEFAULT_REPLY, Dialect, Fault, MockProvider, Received, Script};
use tabane_testkit::world::{Operator, World};

const SAVE: &str = "create_long_term_memory";

in_every_dialect!(in_world:
    the_snapshot_is_what_the_provider_received,
    a_tool_runs_once_and_its_result_goes_back,
    a_model_that_never_stops_calling_is_made_to_speak,
    any_order_of_speakers_is_accepted,
    an_overflow_is_tried_again_with_less_history,
    a_model_without_tools_still_answers,
    each_fault_ends_in_one_notice_and_the_next_message_works,
    a_fault_after_a_tool_does_not_run_it_again,
    reasoning_is_neither_posted_nor_remembered,
    the_cached_layout_repeats_all_but_the_last_turn,
);
in_every_dialect!(with_fallback:
    the_fallback_answers_for_a_model_that_is_down,
    the_fallback_takes_no_turn_that_was_begun_or_refused,
);

async fn in_world(dialect: Dialect, scenario: impl AsyncFn(&World)) {
    let world = World::speaking(dialect, |operator| operator.model.stall_seconds = Some(2.0)).await;
    scenario(&world).await;
    assert_eq!(world.model().refused(), [""; 0]);
}

/// The fallback speaks another dialect.
async fn with_fallback(dialect: Dialect, scenario: impl AsyncFn(&World, &MockProvider)) {
    let other = if dialect == Dialect::Gemini { Dialect::Anthropic } else { Dialect::Gemini };
    let spare = MockProvider::start(other).await;
    let config = ModelConfig { name: "spare".into(), ..spare.config() };
    let add = move |operator: &mut Operator| {
        operator.named_models.push(config.clone());
        operator.fallback = Some("spare".into());
    };
    let world = World::speaking(dialect, add).await;
    scenario(&world, &spare).await;
    assert_eq!([world.model().refused(), spare.refused()].concat(), [""; 0]);
}

/// The replies and the notices that a mention brings.
async fn mention(world: &World) -> (Vec<String>, Vec<String>) {
    let (town, at) = (&world.town, world.general());
    let (replies, notices) = (town.replies(at).len(), town.notices(at).len());
    world.member("Ren").says("@bot when is the picnic?").await;
    (town.replies(at).split_off(replies), town.notices(at).split_off(notices))
}

fn saving() -> Script {
    Script::call(SAVE, json!({"text": "The picnic is on Sunday."}))
}

async fn the_snapshot_is_what_the_provider_received(world: &World) {
    world.manager().runs("/memory server add text:映画の夜は \"金曜日\"").await;
    mention(world).await;
    let sent = world.model().only_request();
    assert!(sent.contains("映画の夜は \"金曜日\""));
    assert_eq!(world.last_snapshot().await, sent.raw);
}

async fn a_tool_runs_once_and_its_result_goes_back(world: &World) {
    world.model().will(Script::fault(Fault::RateLimited));
    world.model().will(saving());
    world.model().will(Script::fault(Fault::Overloaded));
    world.model().will_say("Sunday!");
    let (replies, notices) = mention(world).await;
    assert_eq!((replies, notices.len()), (vec!["Sunday!".to_owned()], 1), "{notices:?}");
    let last = world.model().last_request();
    assert_eq!(last.tool_results().len(), 1);
    assert_eq!(world.last_snapshot().await, last.raw);
}

async fn a_model_that_never_stops_calling_is_made_to_speak(world: &World) {
    (0..5).for_each(|_| world.model().will_call("no_such_tool", json!("{oops")));
    assert_eq!(mention(world).await, (vec![DEFAULT_REPLY.to_owned()], Vec::new()));
    assert!(world.model().last_request().forbids_tools());
}

async fn any_order_of_speakers_is_accepted(world: &World) {
    let hello = async |name| world.member(name).says(&format!("hello from {name}")).await;
    world.manager().runs("/persona speak").await;
    world.idle(world.general()).await;
    hello("Mio").await;
    hello("Kai").await;
    world.model().will_say(&tabane_testkit::prose(200));
    assert_eq!(mention(world).await.0.len(), 2);
    world.manager().runs("/persona speak").await;
    world.idle(world.general()).await;

    let last = world.model().last_request();
    assert_eq!(world.model().requests().len(), 3);
    assert!(last.contains("Mio: hello from Mio") && last.contains("Kai: hello from Kai"));
    assert_eq!(last.assistant_texts().last().unwrap().matches(" here.").count(), 200);
}

async fn an_overflow_is_tried_again_with_less_history(world: &World) {
    let mio = world.member("Mio").account;
    for number in 0..60 {
        let text = format!("line {number}: {}", "and so on ".repeat(30));
        world.town.seed(world.general(), &mio, &text, SignedDuration::from_secs(100 - number));
    }
    world.model().limit_context(5600);
    assert_eq!(mention(world).await, (vec![DEFAULT_REPLY.to_owned()], Vec::new()));
    let requests = world.model().requests();
    assert_eq!(requests.len(), 2, "{}", requests[0].prompt_tokens());
    assert!(requests[1].contains("line 59:") && !requests[1].contains("line 0:"));
}

async fn a_model_without_tools_still_answers(world: &World) {
    world.model().will(Script::fault(Fault::NoTools));
    for _ in 0..2 {
        assert_eq!(mention(world).await, (vec![DEFAULT_REPLY.to_owned()], Vec::new()));
    }
    let requests = world.model().requests();
    let offers =
        requests.iter().map(|request| request.contains(SAVE) || !request.tool_names().is_empty());
    assert_eq!(offers.collect::<Vec<_>>(), [true, false, false]);
}

async fn each_fault_ends_in_one_notice_and_the_next_message_works(world: &World) {
    let overloaded = ModelError::Unavailable { words: "Overloaded".into() };
    let begun = || Script::say("It moved to");
    for (script, times, shown, error) in [
        (Script::fault(Fault::BadKey), 1, None, ModelError::BadKey),
        (Script::fault(Fault::NoCredit), 1, None, ModelError::NoCredit),
        (Script::fault(Fault::Overloaded), 3, None, overloaded.clone()),
        (Script::refusal(), 1, None, ModelError::Refusal),
        (Script::empty(), 2, None, ModelError::Empty),
        (begun().then_break(), 1, Some("It moved to"), ModelError::Broken),
        (begun().then_error(), 1, Some("It moved to"), overloaded),
        (begun().then_stall(), 1, Some("It moved to"), ModelError::Silent { seconds: 2 }),
    ] {
        let before = world.model().requests().len();
        (0..times).for_each(|_| world.model().will(script.clone()));
        let notice = error.phrase().text(Locale::English);
        let replies = shown.map(str::to_owned).into_iter().collect();
        assert_eq!(mention(world).await, (replies, vec![notice.clone()]));
        assert_eq!(world.model().requests().len(), before + times, "{notice}");

        assert_eq!(mention(world).await, (vec![DEFAULT_REPLY.to_owned()], Vec::new()));
        assert!(!world.model().last_request().contains(&notice));
    }
}

async fn a_fault_after_a_tool_does_not_run_it_again(world: &World) {
    world.model().will(saving().and_say("Noted."));
    world.model().will(saving().then_break());
    let (replies, notices) = mention(world).await;
    assert_eq!((replies, world.model().requests().len()), (vec!["Noted.".to_owned()], 2));
    assert!(notices.len() == 2 && notices[1].contains("broke off"), "{notices:?}");
    let memories = world.manager().runs("/memory server list").await.text;
    assert_eq!(memories.matches("picnic").count(), 1, "{memories}");
}

async fn reasoning_is_neither_posted_nor_remembered(world: &World) {
    world.model().will(saving().thinking("secret plan").and_say("a secret plan</think>"));
    world.model().will(Script::pieces(["<thi", "nk>secret plan</th", "ink>Hello"]));
    assert_eq!(mention(world).await.0, ["Hello"]);
    mention(world).await;
    assert!(!String::from_utf8_lossy(&world.model().last_request().raw).contains("secret plan"));
}

async fn the_cached_layout_repeats_all_but_the_last_turn(world: &World) {
    world.manager().runs("/config prompt-layout layout:cached").await;
    for name in ["Ren", "Mio", "Kai", "Ren"] {
        world.member(name).says("@bot hello").await;
    }
    // A mark may move without changing what is cached.
    let unmarked = |request: &Received| {
        let text = request.json.to_string().replace(r#","cache_control":{"type":"ephemeral"}"#, "");
        serde_json::from_str::<Value>(&text).unwrap()
    };
    let field = ["input", "contents", "messages"];
    for pair in world.model().requests().windows(2) {
        let (mut earlier, mut later) = (unmarked(&pair[0]), unmarked(&pair[1]));
        let field = field.into_iter().find(|field| earlier[field].is_array()).unwrap();
        for body in [&mut earlier, &mut later] {
            body[field].as_array_mut().unwrap().truncate(pair[0].turns().len() - 1);
        }
        assert_eq!(earlier, later);
        if world.model().dialect() == Dialect::Anthropic && pair[0].turns().len() > 1 {
            // The cache is read only where a block still ends at the last request's mark.
            let last = pair[0].turns().len() - 3;
            let marked = &pair[0].turns()[last]["content"];
            assert!(marked[0]["cache_control"].is_object(), "{marked}");
            assert_eq!(&pair[1].turns()[last]["content"], marked);
        }
    }
}

async fn the_fallback_answers_for_a_model_that_is_down(world: &World, spare: &MockProvider) {
    world.model().will_keep_failing(Fault::Overloaded);
    spare.will_say("From the spare.");
    assert_eq!(mention(world).await, (vec!["From the spare.".to_owned()], Vec::new()));
    assert_eq!(world.last_snapshot().await, spare.only_request().raw);
    assert_eq!(mention(world).await.0, [DEFAULT_REPLY]);
    assert_eq!(spare.requests().len(), 1);
}

async fn the_fallback_takes_no_turn_that_was_begun_or_refused(world: &World, spare: &MockProvider) {
    world.model().will(Script::refusal());
    world.model().will(Script::say("It moved to").then_break());
    world.model().will_call("review_capabilities", json!({}));
    world.model().will(Script::fault(Fault::NoCredit));
    for _ in 0..3 {
        assert_eq!(mention(world).await.1.len(), 1);
    }
    assert_eq!((world.model().requests().len(), spare.requests().len()), (4, 0));
}
