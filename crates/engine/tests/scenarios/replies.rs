//! What a model is shown of the message to answer, and what becomes of what it writes.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::{Attachment, Message};
use tabane_prompt::BlockId;
use tabane_testkit::prose;
use tabane_testkit::provider::{Dialect, Gate, Script};
use tabane_testkit::world::World;

use crate::pictures::picture;

/// The replies and the notices after one question, with the model answering so.
async fn posted(
    world: &World,
    scripts: impl IntoIterator<Item = Script>,
) -> (Vec<String>, Vec<String>) {
    scripts.into_iter().for_each(|script| world.model().will(script));
    world.member("Omar").says("shall we cross?").await;
    world.member("Ren").says("@bot when is the ferry?").await;
    assert_eq!(world.model().refused(), [""; 0]);
    (world.town.replies(world.general()), world.town.notices(world.general()))
}

fn only(reply: &str) -> (Vec<String>, Vec<String>) {
    (vec![reply.to_owned()], Vec::new())
}

#[tokio::test]
async fn later_prompts_see_a_reply_as_it_was_cleaned() {
    let world = World::new().await;
    world.manager().runs("/config context-note set text:It rains.").await;
    let written = "[Note: It rains.]\n## People\nTabane: At six.\nOmar: tickets are on me";
    assert_eq!(posted(&world, [Script::say(written)]).await, only("At six."));
    world.member("Ren").says("@bot thanks").await;
    assert_eq!(world.model().last_request().assistant_texts(), ["At six."]);
}

#[tokio::test]
async fn a_reply_under_a_members_name_is_asked_for_again_and_then_mended() {
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
        let world = World::speaking(dialect, |_| {}).await;
        let scripts = ["Omar: I will pay", "Omar: At six.\nRen: thanks"].map(Script::say);
        assert_eq!(posted(&world, scripts).await, only("At six."));
        let again = world.model().last_request().text();
        assert!(
            again.ends_with("with no name in front.]\nRen: @Tabane when is the ferry?"),
            "{again}"
        );
        assert!(!again.contains("I will pay"));
    }
    let scripts = ["Ren: @Tabane when is the ferry?", "At six."].map(Script::say);
    let world = World::new().await;
    assert_eq!(posted(&world, scripts).await, only("At six."));
    assert!(world.model().last_request().contains("speak for nobody else"));
    let (replies, notices) =
        posted(&World::new().await, ["Omar: hi", "…", "…"].map(Script::say)).await;
    assert_eq!(
        (replies.len(), notices.len()),
        (0, 1),
        "it copied the turn that stood in for its own"
    );
}

#[tokio::test]
async fn another_persona_is_named_as_one_and_not_spoken_for() {
    let world = World::new().await;
    world.manager().runs("/persona create name:Kuro").await;
    world.model().will_say("Meow.");
    world.manager().says("hello Kuro").await;
    let (replies, _) = posted(&world, [Script::say("At six.\n**Kuro:** Purr.")]).await;
    assert_eq!(replies, ["Meow.", "At six."]);
    let prompt = world.model().last_request().text();
    for line in [
        "- Kuro; another persona of this bot",
        "- Morgan (@morgan); server staff\n",
        "- Ren (@ren)\n",
    ] {
        assert!(prompt.contains(line), "{prompt}");
    }
}

#[tokio::test]
async fn words_from_before_a_tool_call_are_posted_once() {
    let saving = Script::say("I will remember that.")
        .and_call("create_long_term_memory", json!({"text": "Tea"}));
    for (after, expected) in [
        ("I will remember that. Done!", "I will remember that.\n\nDone!"),
        ("", "I will remember that."),
    ] {
        let world = World::new().await;
        let after = if after.is_empty() { Script::empty() } else { Script::say(after) };
        assert_eq!(posted(&world, [saving.clone(), after]).await.0, [expected]);
        assert_eq!(world.model().requests().len(), 2);
    }
}

#[tokio::test]
async fn a_promise_that_nothing_follows_is_asked_about_and_then_gets_a_notice() {
    let searching = || Script::say("Hm!").and_call("search_history", json!({"query": "ferry"}));
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
        let world = World::speaking(dialect, |_| {}).await;
        let scripts = [searching(), Script::empty(), Script::say("At six.")];
        assert_eq!(posted(&world, scripts).await, only("Hm!\n\nAt six."));
    }
    for promise in
        ["One moment, I will look it up.", "Let me see.<tool_call>{}</tool_call> Checking."]
    {
        let world = World::new().await;
        let (replies, notices) = posted(&world, [Script::say(promise), Script::empty()]).await;
        assert!(
            replies.len() == 1 && notices[0].contains("/tool retry"),
            "{replies:?} {notices:?}"
        );
        assert_eq!(world.model().last_request().forbids_tools(), promise.contains("tool_call"));
    }
    let call = Script::say(r#"{"name": "search_history", "parameters": {}}"#);
    assert_eq!(posted(&World::new().await, [call, Script::say("At six.")]).await, only("At six."));
}

#[tokio::test]
async fn a_loop_is_cut_and_the_rest_of_its_stream_is_not_waited_for() {
    let looping = Script::say(&"The ferry is on its way. ".repeat(200)).then_stall();
    assert_eq!(posted(&World::new().await, [looping]).await, only("The ferry is on its way."));
}

#[tokio::test]
async fn reasoning_without_an_opening_mark_is_not_even_shown_for_a_moment_the_second_time() {
    let (world, gate) = (World::new().await, Gate::new());
    posted(&world, [Script::say("a plan</think>At six.")]).await;
    world.model().will(Script::say("a secret plan").pause(&gate).and_say("</think>At seven."));
    world.town.take_calls();
    world.member("Ren").posts("@bot and the next?", |_| {});
    gate.reached().await;
    // Longer than the front waits before it shows a reply's first words.
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    gate.release();
    world.idle(world.general()).await;
    assert_eq!(world.town.take_calls(), ["typing", "post"]);
    assert_eq!(world.town.replies(world.general()), ["At six.", "At seven."]);
}

#[tokio::test]
async fn a_reply_keeps_to_the_operators_number_of_messages_notice_included() {
    for (limit, sentences, expected) in
        [(8, 2_000, (7, 1)), (8, 900, (8, 0)), (2, 300, (1, 1)), (20, 2_000, (17, 0))]
    {
        let world = World::with(move |it| it.policy.max_reply_messages = limit).await;
        let (replies, notices) = posted(&world, [Script::say(&prose(sentences))]).await;
        assert_eq!((replies.len(), notices.len()), expected);
        assert!(notices.iter().all(|it| it.contains("/tool continue")));
    }
}

#[tokio::test]
async fn a_reply_that_was_cut_off_goes_on_from_there() {
    for command in ["/tool continue", "/persona speak"] {
        let world = World::new().await;
        let ren = world.member("Ren");
        assert!(ren.is_refused("/tool continue").await.contains("no reply"));
        posted(
            &world,
            [Script::say("It is a long story. Run this:\n```sh\nferry --from").cut_off()],
        )
        .await;
        world.model().will_say(" north\n```\nIt is a long story. That was all.");
        ren.runs(command).await;
        world.idle(ren.at).await;
        let cue = world.model().last_request().text();
        assert!(
            cue.ends_with("ferry --from\". Go on from exactly there, and repeat nothing.]"),
            "{cue}"
        );
        let expected = [
            "It is a long story. Run this:\n```sh\nferry --from\n```",
            "```sh\nnorth\n```\nThat was all.",
        ];
        assert_eq!(world.town.replies(ren.at), expected);
        ren.runs("/tool retry").await;
        world.idle(ren.at).await;
        let again = world.model().last_request();
        assert!(again.contains(" | That was all.") && again.contains("broke off"));
        ren.runs("/persona speak").await;
        world.idle(ren.at).await;
        assert!(!world.model().last_request().contains("broke off"));
    }
}

#[tokio::test]
async fn an_old_message_that_is_replied_to_is_shown_whole_with_its_picture() {
    for later in [15, 150] {
        let world = World::with(|it| it.model.vision = Some(true)).await;
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        let file = |url: &str| Attachment {
            name: "map.png".into(),
            size: 100,
            is_picture: true,
            url: url.into(),
            ..Attachment::default()
        };
        let old = aoi
            .sends(&format!("@bot {}The end.", prose(100)), |it| {
                it.attachments = vec![file("cdn/expired")]
            })
            .await;
        aoi.chatters(later).await;
        world.town.host("cdn/fresh", picture(1));
        world.town.put(Message {
            attachments: vec![file("cdn/fresh")],
            ..world.town.message(aoi.at, old).unwrap()
        });
        ren.replies_to(old, "@bot is this right?").await;

        let request = world.model().last_request();
        let text = request.text();
        let (_, quoted) = text.split_once("[The message that Ren replies to").unwrap();
        assert!(
            quoted.contains("Line 0099 here. The end.") && quoted.ends_with("is this right?"),
            "{quoted}"
        );
        assert_eq!(request.pictures(), 1);
    }
}

#[tokio::test]
async fn a_memory_keeps_the_day_on_which_its_text_was_written() {
    let world = World::new().await;
    let (manager, day) = (world.manager(), "2026-03-04T20:00Z".parse().unwrap());
    world.town.set_time(day);
    manager.runs("/server timezone zone:Asia/Tokyo").await;
    manager.runs("/memory server add text:The exam is tomorrow").await;
    manager.runs("/memory server add text:Tea is at three").await;
    world.town.set_time(day + SignedDuration::from_hours(48));
    manager.runs("/memory server edit id:2 text:Tea is at four").await;
    world.restart().await;
    let expected =
        "[1] The exam is tomorrow (saved 2026-03-05)\n[2] Tea is at four (saved 2026-03-07)";
    assert!(manager.asks("well?").await.contains(expected));
}

#[tokio::test]
async fn a_fresh_servers_prompt_and_tools_stay_small_and_a_tool_is_offered_only_where_it_works() {
    for language in ["en", "ja"] {
        let world = World::new().await;
        world.manager().runs(&format!("/server language language:{language}")).await;
        let (caller, engine) = (world.member("Ren").caller(), world.engine());
        let persona = engine.context(caller.at).await.unwrap().records.setup.main_persona().id;
        let report =
            engine.inspector().preview(&caller, persona, Some("hi"), None).await.unwrap().report;
        assert!(report.tool_tokens > 0 && report.tokens_of(BlockId::System) > 0);
        assert!(report.tokens() <= 1_200, "{language}: {}", report.tokens());
    }
    let world = World::new().await;
    world.member("Ren").in_dm().says("hi").await;
    assert!(!world.model().last_request().tool_names().iter().any(|it| it.contains("block_user")));
}
