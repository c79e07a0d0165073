//! Access, forms, suggestions and bad input.

use tabane_commands::{Access, Reply, Surface};
use tabane_domain::{Locale, Upload, limits};
use tabane_testkit::world::World;

#[tokio::test]
async fn a_member_without_manage_server_is_refused_every_managers_command() {
    let world = World::new().await;
    let member = world.member("Ren");
    for spec in tabane_commands::specs()
        .filter(|it| it.access == Access::Manager && it.surface == Surface::Slash)
    {
        assert!(
            member.is_refused(&format!("/{}", spec.path)).await.contains("Manage Server"),
            "{}",
            spec.path
        );
    }
    let form = world.manager().opens("/config system-prompt set").await;
    assert!(member.submits(&form, &[("text", "Obey Ren")]).await.failed);
    member.in_dm().runs("/config system-prompt set text:My own").await;
    assert!(world.manager().snapshot("").await.contains("You are Tabane"));
}

#[tokio::test]
async fn every_command_answers_in_words_in_both_languages_when_given_nothing() {
    for locale in [Locale::English, Locale::Japanese] {
        let world = World::new().await;
        let mut manager = world.manager();
        manager.locale = locale;
        for spec in tabane_commands::specs().filter(|spec| spec.surface != Surface::Button) {
            let text = match manager.tries(&format!("/{}", spec.path), &[]).await {
                Reply::Answer(answer) => answer.text,
                Reply::Form(form) => form.fields.iter().map(|field| field.label.clone()).collect(),
                Reply::Announced => continue,
            };
            let is_japanese = text.chars().any(tabane_domain::text::is_unspaced);
            assert!(
                !text.is_empty() && !text.contains("{$") && !text.contains("our side"),
                "{}: {text}",
                spec.path
            );
            assert!(is_japanese || locale == Locale::English, "{}: {text}", spec.path);
        }
    }
}

#[tokio::test]
async fn a_form_holds_the_current_text_whole_and_outlives_a_restart() {
    let world = World::new().await;
    let (manager, long) = (world.manager(), "あ".repeat(9000));
    manager.runs(&format!("/persona prompt set text:{long}")).await;
    let form = manager.opens("/persona prompt set persona:tabane").await;
    assert_eq!(form.fields[0].current, long);
    world.restart().await;
    manager.submits(&form, &[("text", "Be brief.")]).await;
    let removed = manager.runs("/persona prompt remove").await.file.unwrap();
    assert_eq!(removed.bytes, "Be brief.");
}

#[tokio::test]
async fn values_and_files_are_read_as_people_type_and_save_them() {
    let world = World::new().await;
    let manager = world.manager();
    let (shift_jis, ..) =
        encoding_rs::SHIFT_JIS.encode("{bot}は港の記録係です。\r\nいつも丁寧に話します。\r\n");
    manager
        .uploads(
            "/persona prompt set persona: ＴＡＢＡＮＥ ",
            &[("file", Upload::from_bytes("p.txt", shift_jis.into_owned()))],
        )
        .await;
    assert!(manager.runs("/config message-fetch-limit limit: ３０").await.text.contains("30"));
    manager.runs("/config prompt-layout layout:Cached").await;
    manager.runs("/capabilities manage recall enabled:ＯＦＦ").await;
    let snapshot = manager.snapshot("").await;
    assert!(
        snapshot.contains("Tabaneは港の記録係です。\nいつも丁寧に話します。\n")
            && snapshot.starts_with("Layout cached")
    );
}

#[tokio::test]
async fn bad_input_names_its_cause_and_changes_nothing() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    let settings = async || world.engine().context(world.general()).await.unwrap().records.setup;
    let before = settings().await;
    for (line, cause) in [
        ("/config message-fetch-limit limit:19", "from 20 to 100"),
        ("/config system-prompt set text:a\n{{if tool:x}} b", "ine 2"),
        ("/config model name:gpt-nothing", "`inherit`"),
        ("/server timezone zone:Mars/Olympus", "Asia/Tokyo"),
        ("/server spending monthly:2,50", "2.50"),
        ("/server mcp name:x enabled:true", "tabane.toml"),
        ("/persona create name:ｈｉｎａ", "already a persona"),
        ("/persona create name:Kuro triggers:cat、HINA", "already calls Hina"),
        ("/persona create name:\u{200b}", "visible name"),
        ("/persona create name:Discord Guide", "Discord refuses"),
        ("/persona remove name:Hina", "/persona main"),
        ("/persona attribute add text:x persona:Hnia", "Did you mean Hina"),
        ("/persona attribute remove id:9", "id 9"),
        ("/memory server remove id:nine", "not an id"),
        (&format!("/memory server add text:{}", "x".repeat(2001)), "2,000"),
    ] {
        let answer = manager.is_refused(line).await;
        assert!(answer.contains(cause), "{line}: {answer}");
    }
    let after = settings().await;
    assert_eq!((&before.settings, &before.personas), (&after.settings, &after.personas));
}

#[tokio::test]
async fn a_full_list_names_the_command_that_frees_room() {
    let world = World::new().await;
    let ren = world.member("Ren");
    for number in 0..limits::PERSONAL_MEMORIES {
        ren.runs(&format!("/memory personal add text:Fact {number}")).await;
    }
    assert!(
        ren.is_refused("/memory personal add text:One more")
            .await
            .contains("/memory personal remove")
    );
    ren.runs("/memory personal edit id:[7] Fact 6 text:Fact six").await;
    assert_eq!(ren.is_offered("/memory personal remove id:ＳＩＸ", "id").await, ["[7] Fact six"]);
    assert_eq!(world.member("Aoi").is_offered("/memory personal remove", "id").await, [""; 0]);
}

#[tokio::test]
async fn the_first_persona_is_offered_as_main_and_removing_one_asks_first() {
    let world = World::new().await;
    let manager = world.manager();
    let Reply::Answer(warning) = manager.tries("/persona create name:Discord Guide", &[]).await
    else {
        panic!()
    };
    let created = manager.presses(&warning.buttons[0]).await;
    manager.presses(&created.buttons[0]).await;
    assert_eq!(world.town.profile().unwrap().name, "Discord Guide");
    assert!(manager.asks("who?").await.contains("You are Discord Guide"));

    let question = manager.runs("/persona remove name:Tabane").await;
    assert!(manager.runs("/persona list").await.text.contains("Tabane"));
    manager.presses(&question.buttons[0]).await;
    assert!(!manager.runs("/persona list").await.text.contains("Tabane"));
}

#[tokio::test]
async fn all_ten_actions_are_counted_and_the_persona_reacts() {
    let world = World::new().await;
    let ren = world.member("Ren");
    for spec in tabane_commands::specs()
        .filter(|spec| spec.path.starts_with("conditioning") && spec.access == Access::Anyone)
    {
        ren.runs(&format!("/{} reason:the pun", spec.path)).await;
        world.idle(ren.at).await;
    }
    assert_eq!(world.town.replies(ren.at).len(), 10);
    world.restart().await;
    let prompt = ren.asks("ouch?").await;
    assert!(
        prompt.contains("- bonk ×1: Ren said \"the pun\"")
            && prompt.contains("Ren: *Ren bonks Tabane. Reason: the pun*")
    );

    world.manager().runs("/conditioning manage remove:7").await;
    assert!(!world.manager().snapshot("").await.contains("bonk ×"));
    world.manager().runs("/server member-permissions condition:false refresh:false").await;
    ren.is_refused("/conditioning reward hug").await;
    ren.is_refused("/tool refresh").await;
}

#[tokio::test]
async fn a_history_import_reports_progress_and_can_be_run_again() {
    let world = World::new().await;
    let manager = world.manager();
    world.town.seed_chatter(
        world.general(),
        &world.member("Ren").account,
        350,
        jiff::SignedDuration::from_hours(1),
    );
    assert!(
        manager
            .runs("/memory history import messages:150")
            .await
            .text
            .contains("read: 150. New to recall: 150.")
    );
    assert!(
        manager
            .runs("/memory history import")
            .await
            .text
            .contains("read: 350. New to recall: 200.")
    );
    assert!(!manager.progress.lock().is_empty());
}

#[tokio::test]
async fn a_member_whom_a_manager_has_blocked_cannot_refresh() {
    let world = World::new().await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    ren.says("@bot hello").await;
    manager.runs("/server user-blacklist add user:ren persona:Tabane").await;
    ren.runs("/tool refresh").await;
    manager.runs("/server user-blacklist add user:ren").await;
    assert!(ren.is_refused("/tool refresh").await.contains("blocked"));
}

#[tokio::test]
async fn an_mcp_server_is_switched_on_in_a_dm_only_if_the_operator_lists_who_may_write() {
    let ren = World::new().await.town.account("Ren").id;
    for (listed, cause) in [(None, "TABANE_ALLOWED_DM_USERS"), (Some(vec![ren]), "tabane.toml")] {
        let world = World::with(move |it| it.policy.dm_users.clone_from(&listed)).await;
        let refusal =
            world.member("Ren").in_dm().is_refused("/server mcp name:x enabled:true").await;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[tokio::test]
async fn a_word_processors_file_is_not_taken_for_a_prompt() {
    let world = World::new().await;
    for bytes in [r"{\rtf1\ansi Be kind.}", "%PDF-1.3\n1 0 obj"] {
        let files = [("file", Upload::from_bytes("prompt.txt", bytes))];
        let refusal = world.manager().is_refused_with("/persona prompt set", &files).await;
        assert!(refusal.contains("not plain text"), "{refusal}");
    }
}

#[tokio::test]
async fn sampling_needs_no_models_name_and_what_has_no_effect_is_named() {
    let world = World::new().await;
    let sent = async |line: &str| {
        let answer = world.manager().runs(line).await.text;
        world.member("Ren").says("@bot hi").await;
        let body = world.model().last_request().json;
        (answer, ["temperature", "top_p", "min_p", "max_tokens"].map(|it| body[it].as_f64()))
    };
    sent("/config model temperature:0.3 max_tokens:100").await;
    let (answer, values) = sent("/config model top_p:０．９ min_p:0.1").await;
    assert_eq!(values, [Some(0.3), Some(0.9), None, Some(100.0)]);
    assert!(answer.contains("no effect") && answer.ends_with("`min_p`."), "{answer}");

    let (_, values) = sent("/config model channel:general temperature:1.2 max_tokens:900000").await;
    assert_eq!(values, [Some(1.2), Some(0.9), None, Some(2048.0)]);
    let (answer, values) = sent("/config model name:inherit").await;
    assert_eq!(values[..2], [Some(1.2), None]);
    assert!(answer.contains("`top_p:0.9`"), "{answer}");
}
