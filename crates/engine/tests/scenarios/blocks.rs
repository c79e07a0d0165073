//! What is in a prompt, in which order, and what switches it off.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::{Attachment, Locale, Named, Upload};
use tabane_prompt::BlockId;
use tabane_store::backup::ExistingData;
use tabane_testkit::database::Database;
use tabane_testkit::provider::{Dialect, Script};
use tabane_testkit::world::{SERVER, World};

use crate::pictures::{expression, upload};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A server in which every block has something to say about the lighthouse.
async fn full_world(locale: Locale) -> World {
    let world = World::new().await;
    let pick = |english: &'static str, japanese| {
        if locale == Locale::English { english } else { japanese }
    };
    world.town.change_server(SERVER, |server| {
        server.locale = locale;
        server.description = Some(pick("A seaside hangout", "海辺のたまり場").into());
        (server.emojis, server.stickers) =
            (vec![expression(1, "gull")], vec![expression(2, "wave")]);
    });
    world.town.change_channel(world.general(), |it| {
        it.topic = Some(pick("Anything goes", "なんでも雑談").into())
    });
    let (manager, ren, aoi) = (world.manager(), world.member("Ren"), world.member("Aoi"));
    world.town.seed(
        world.general(),
        &aoi.account,
        pick("The lighthouse key is under the blue pot.", "灯台の鍵は青い植木鉢の下だよ。"),
        DAY * 30,
    );
    world.town.seed_chatter(world.general(), &ren.account, 20, DAY * 10);
    for line in [
        "/config message-fetch-limit limit:20",
        pick("/server timezone zone:UTC", "/server timezone zone:Asia/Tokyo"),
        pick(
            "/server channel-prompt text:Keep it light here.",
            "/server channel-prompt text:ここでは気軽に話すこと。",
        ),
        pick(
            "/persona prompt set text:{bot} keeps the harbour's records.",
            "/persona prompt set text:{bot}は港の記録係です。",
        ),
        pick(
            "/persona sample-dialogue add user_says:Busy? bot_says:Never for you.",
            "/persona sample-dialogue add user_says:忙しい？ bot_says:あなたのためなら暇だよ。",
        ),
        pick(
            "/memory server add text:Movie night is Friday.",
            "/memory server add text:映画の夜は金曜日。",
        ),
        pick(
            "/config context-note set text:It is raining. depth:2",
            "/config context-note set text:外は雨。 depth:2",
        ),
        pick(
            "/persona lore add keys:lighthouse text:The lighthouse has been dark since 1987.",
            "/persona lore add keys:灯台 text:灯台は 1987 年から消えたままだ。",
        ),
        pick(
            "/persona stm edit text:Ren has been counting things.",
            "/persona stm edit text:Ren はずっと何かを数えている。",
        ),
    ] {
        manager.runs(line).await;
    }
    manager
        .uploads(
            pick(
                "/persona sprites add name:happy usage:at good news",
                "/persona sprites add name:笑顔 usage:うれしいとき",
            ),
            &[("image", upload(1))],
        )
        .await;
    let guide =
        pick("The lighthouse key may be borrowed until dusk.", "灯台の鍵は日没まで借りられます。");
    manager
        .uploads(
            "/memory document add",
            &[("file", Upload::from_bytes("guide.txt", guide.as_bytes()))],
        )
        .await;
    manager.runs("/memory history import").await;
    let open = json!({
        "text": pick("Aoi will return the lighthouse key.", "葵は灯台の鍵を返す予定。"),
        "about": aoi.account.name, "sources": [1], "cues": [], "kind": "open", "replaces": null,
    });
    let notes = json!({"chapter": pick("Aoi hid a key.", "葵が鍵を隠した。"), "notes": [open]});
    world.model().takes_notes(move |_| Script::say(&notes.to_string()));
    world.update_notes(manager.at).await;
    aoi.runs(pick(
        "/personal nickname name:Blue aliases:Ao",
        "/personal nickname name:あおちゃん aliases:葵",
    ))
    .await;
    aoi.runs(pick(
        "/memory personal add text:{user} is vegan.",
        "/memory personal add text:{user}はヴィーガン。",
    ))
    .await;

    let games = world.town.channel("games");
    let troll = world.member("Troll").visiting(games);
    world.model().will(Script::call(
        "block_user",
        json!({"user": "@troll", "minutes": 60, "reason": pick("spam", "連投")}),
    ));
    world.model().will_say(pick("Enough.", "そこまで。"));
    troll.says("@bot aaaaaa").await;
    world.model().will(Script::call(
        "create_long_term_memory",
        json!({"text": pick("Chess is on Mondays.", "チェスは月曜日。")}),
    ));
    world.model().will_say(pick("Hehe.", "えへへ。"));
    let mut aoi = aoi.visiting(games);
    aoi.locale = locale;
    aoi.runs(pick(
        "/conditioning reward headpat reason:good hints",
        "/conditioning reward headpat reason:ヒントが上手",
    ))
    .await;
    world.idle(games).await;
    world
}

fn question(locale: Locale) -> &'static str {
    match locale {
        Locale::English => "Where did Aoi say the lighthouse key is?",
        Locale::Japanese => "葵が言ってた灯台の鍵ってどこ？",
    }
}

/// Without what changes from run to run.
fn steady(snapshot: &str) -> String {
    let patterns = [
        (r"\d{4}-\d\d-\d\d( \(.{1,3}\))?( \d\d:\d\d)?", "DATE"),
        (r"[\d,]+ (of the model's|tokens|トークン)", "N $1"),
        (r"(?s)(Ren: chatter 2\.\n).*?(Ren: chatter 19\.)", "$1…\n$2"),
    ];
    patterns.iter().fold(snapshot.to_owned(), |text, (pattern, with)| {
        regex::Regex::new(pattern).unwrap().replace_all(&text, *with).into_owned()
    })
}

#[tokio::test]
async fn a_prompt_with_every_block_filled_has_the_specified_order() {
    for locale in [Locale::English, Locale::Japanese] {
        let world = full_world(locale).await;
        world.town.host("cdn/log", "The ferry left late.");
        let file =
            Attachment { name: "log.txt".into(), url: "cdn/log".into(), ..Attachment::default() };
        world.member("Ren").runs("/reminder add text:tea when:in 2 days").await;
        let asked = format!("@bot {}", question(locale));
        world.member("Ren").sends(&asked, |message| message.attachments = vec![file]).await;
        let mut manager = world.manager();
        manager.locale = locale;
        let snapshot = manager.snapshot("turn:last").await;
        let titles = snapshot
            .lines()
            .filter_map(|line| Some(line.strip_prefix("===== ")?.split_once(" · ")?.0));
        // A preset would order the others, so there is none.
        let blocks = BlockId::NAMES.iter().copied().filter(|&name| name != BlockId::Preset.name());
        assert_eq!(titles.collect::<Vec<_>>(), Vec::from_iter(blocks.chain(["tools"])));
        insta::assert_snapshot!(format!("every_block_{}", locale.name()), steady(&snapshot));
    }
}

#[tokio::test]
async fn each_gate_removes_its_block_its_tools_and_their_sentences_and_keeps_the_data() {
    let world = full_world(Locale::English).await;
    let (manager, asked) =
        (world.manager(), format!("format:json message:{}", question(Locale::English)));
    for (gate, marks) in [
        ("userblocking", &["@troll is muted", "\"block_user", "unblock_user"][..]),
        ("emojiusage", &[":gull:"]),
        ("stickerusage", &["- wave", "select_sticker_for_response"]),
        ("personalization", &["call them Blue", "is vegan"]),
        ("shorttermmemory", &["counting things", "Lately in #games", "update_short_term_memory"]),
        (
            "selfteaching",
            &["create_long_term_memory", "update_long_term_memory", "Save preferences"],
        ),
        ("recall", &["blue pot", "search_history"]),
        ("urlfetch", &["fetch_url", "llms.txt"]),
        ("conditioning", &["headpat ×1"]),
    ] {
        for enabled in [false, true] {
            manager.runs(&format!("/capabilities manage {gate} enabled:{enabled}")).await;
            let request = manager.snapshot(&asked).await;
            assert!(
                marks.iter().all(|mark| request.contains(mark) == enabled),
                "{gate} {enabled}: {request}"
            );
            assert!(request.contains("Aoi (@aoi)") && request.contains("Now: "));
        }
    }
}

#[tokio::test]
async fn on_a_fresh_server_the_default_prompt_and_all_tools_take_at_most_1200_tokens() {
    for locale in [Locale::English, Locale::Japanese] {
        let world = World::new().await;
        world.town.change_server(SERVER, |it| {
            (it.locale, it.stickers) = (locale, vec![expression(2, "wave")])
        });
        world.member("Ren").says("@bot hi").await;
        let request = world.model().only_request();
        assert_eq!(request.tool_names().len(), 13);
        let texts = [
            request.json["tools"].to_string(),
            request.json["messages"][0]["content"].as_str().unwrap().into(),
        ];
        let tokens =
            texts.map(|text| tiktoken_rs::o200k_base_singleton().encode_ordinary(&text).len());
        println!("{locale:?}: {tokens:?}");
        assert!(tokens.iter().sum::<usize>() <= 1200, "{locale:?}: {tokens:?}");
    }
}

#[tokio::test]
async fn a_snapshot_of_the_next_turn_is_what_is_then_sent_and_changes_nothing() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona prompt set text:You rolled {{roll:1000000}}.").await;
    manager.says("an earlier line").await;
    manager.snapshot("").await;
    assert!(!world.engine().context(world.general()).await.unwrap().is_stored());

    // The prompt holds the minute, which must not turn between the two.
    world.town.set_time(world.town.clock.now());
    let expected = manager.snapshot("format:json message:Tabane, hello").await;
    manager.says("Tabane, hello").await;
    assert!(world.model().last_request().raw == expected);
}

#[tokio::test]
async fn notes_and_channel_prompts_take_precedence_from_the_narrowest_place() {
    let world = World::new().await;
    let (manager, thread) = (world.manager(), world.town.thread(world.general(), "plans"));
    manager.runs("/config context-note set text:of the server").await;
    manager.runs("/config context-note set text:of the persona persona:Tabane").await;
    assert!(manager.snapshot("").await.contains("[Note: of the persona]"));
    manager.runs("/config context-note set text:of the channel channel:general").await;
    manager.runs("/server channel-prompt text:Speak in verse. mode:replace").await;

    let in_thread = manager.visiting(thread).snapshot("").await;
    assert!(
        in_thread.contains("[Note: of the channel]") && in_thread.matches("[Note:").count() == 1
    );
    assert!(
        in_thread.contains("Speak in verse.")
            && !in_thread.contains("You are Tabane")
            && in_thread.contains("Thread: plans")
    );
    manager.visiting(thread).runs("/server channel-prompt text:Speak in prose.").await;
    let in_thread = manager.visiting(thread).snapshot("").await;
    assert!(
        in_thread.contains("You are Tabane")
            && in_thread.contains("prose")
            && !in_thread.contains("verse")
    );
}

#[tokio::test]
async fn someone_who_is_only_named_brings_their_memories_even_in_unspaced_japanese() {
    let world = World::new().await;
    world.member("Mika").runs("/personal nickname aliases:ミケ、みーちゃん").await;
    world.member("Mika").runs("/memory personal add text:{user} fears dogs").await;
    assert!(!world.member("Ren").asks("ミケランジェロって誰？").await.contains("fears dogs"));
    assert!(world.member("Ren").asks("昨日ﾐｹに会ったよ").await.contains("Mika fears dogs"));
}

#[tokio::test]
async fn a_reunion_note_marks_a_long_absence_once() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.town.seed(world.general(), &ren.account, "off to sea", DAY * 9);
    ren.says("hi all").await;
    assert!(
        ren.asks("remember me?")
            .await
            .contains("Ren: hi all\n[Note: Ren is back after 9 days away.]\n\n[You are Tabane. What do you say to Ren?]\nRen: @Tabane remember")
    );
    assert!(!ren.asks("well?").await.contains("is back"));
    assert!(!world.member("Newcomer").asks("hello").await.contains("is back"));
}

#[tokio::test]
async fn in_the_cached_layout_all_that_changes_stands_between_the_older_history_and_the_newest() {
    let world = World::speaking(Dialect::Anthropic, |_| {}).await;
    for line in [
        "/config prompt-layout layout:cached",
        "/persona prompt set text:Be kind to {user}.",
        "/persona attribute add text:Mood {{roll:99}}",
        "/config context-note set text:Rain. depth:3",
    ] {
        world.manager().runs(line).await;
    }
    for (name, words) in [("Ren", "one"), ("Ren", "two"), ("Ren", "three"), ("Aoi", "four")] {
        world.model().will_say(&format!("After {words}."));
        world.member(name).says(&format!("@bot {words}")).await;
    }

    let [.., first, second] = &world.model().requests()[..] else { panic!() };
    assert_eq!(
        (&first.json["tools"], &first.json["system"]),
        (&second.json["tools"], &second.json["system"])
    );
    let text = first.text();
    let (stable, changing) = text.split_once("[Background").unwrap();
    assert!(second.text().starts_with(stable.trim_end()) && stable.contains("After one."));
    assert!(["Be kind to Ren.", "Mood ", "Now: "].iter().all(|it| changing.contains(it)));
    let newest =
        "[End of background]\n[Note: Rain.]\nRen: @Tabane two\nAfter two.\nRen: @Tabane three";
    assert!(changing.ends_with(newest), "{changing}");
    assert!(second.contains("Be kind to Aoi."));
}

#[tokio::test]
async fn in_the_cached_layout_a_card_stays_in_the_prefix_while_one_person_is_alone() {
    let world = World::new().await;
    world.manager().runs("/config prompt-layout layout:cached").await;
    world.manager().runs("/persona prompt set text:h-hi {user}").await;
    world.member("Ren").chatters(6).await;
    for (name, is_in_prefix) in [("Ren", true), ("Aoi", false)] {
        let prompt = world.member(name).asks("hello").await;
        let place = prompt.find(&format!("h-hi {name}")).unwrap();
        assert_eq!(place < prompt.find("blah 1").unwrap(), is_in_prefix);
    }
}

#[tokio::test]
async fn a_persona_that_leaves_no_room_is_named_rather_than_silently_forgetting() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(8000), Some(4000))
    })
    .await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    manager.runs(&format!("/persona prompt set text:{}", "word ".repeat(3600))).await;
    ren.says("my cat is grey").await;
    assert!(ren.asks("what colour is my cat?").await.contains("my cat is grey"));

    manager.runs(&format!("/persona prompt set text:{}", "word ".repeat(5000))).await;
    ren.says("@bot and now?").await;
    assert_eq!(world.model().requests().len(), 1);
    let notices = world.town.notices(world.general());
    assert!(
        notices[0].contains("`persona_prompt`") && notices[0].contains("/persona prompt"),
        "{notices:?}"
    );
}

#[tokio::test]
async fn a_persona_that_leaves_room_for_the_question_alone_is_named_too() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(8000), Some(4000))
    })
    .await;
    let (manager, ren, general) = (world.manager(), world.member("Ren"), world.general());
    world.town.seed_chatter(general, &ren.account, 10, SignedDuration::from_mins(1));
    // The longest persona that gets an answer at all.
    for words in (3000..=5000).rev().step_by(25) {
        manager.runs(&format!("/persona prompt set text:{}", "word ".repeat(words))).await;
        ren.says("@bot what colour is my cat?").await;
        if !world.model().requests().is_empty() {
            break;
        }
    }
    assert_eq!(world.town.replies(general).len(), 1);
    let names_it =
        |it: &String| it.contains("even the last few messages") && it.contains("`persona_prompt`");
    world.until(async || world.town.notices(general).iter().any(names_it)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_running_installation_gives_the_same_prompt_after_moving_to_postgres_and_back() {
    let mut world = full_world(Locale::English).await;
    let options = format!("format:json message:{}", question(Locale::English));
    world.restart().await;
    let before = steady(&world.manager().snapshot(&options).await);
    assert!(before.contains("blue pot") && before.contains("until dusk"), "{before}");

    for next in [Database::sqlite(), Database::postgres().await, Database::sqlite()] {
        let file = next.path("backup.gz");
        world.database.open().await.backup(&file).await.unwrap();
        next.open().await.restore(&file, ExistingData::Refuse).await.unwrap();
        world.stop().await;
        world.database = next;
        world.start().await;
        assert_eq!(steady(&world.manager().snapshot(&options).await), before);
    }
    world.manager().runs("/memory server add text:The ferry leaves at six").await;
    assert!(world.member("Ren").asks("when?").await.contains("The ferry leaves at six"));
}
