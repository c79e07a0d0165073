//! A server's persona in a member's DM.

use jiff::SignedDuration;
use serde_json::json;
use tabane_commands::{Kind, Reply, Surface, Topic};
use tabane_domain::{Prices, Upload, Usage};
use tabane_engine::VISIT_LASTS;
use tabane_testkit::provider::Script;
use tabane_testkit::world::World;

/// All that is Odile's, or her server's, has MARK in it.
async fn with_odile(world: World) -> World {
    for command in [
        "/persona create name:Odile",
        "/persona prompt set persona:Odile text:A captain. PROMPT-MARK",
        "/persona attribute add persona:Odile text:Gruff. ATTRIBUTE-MARK",
        "/persona lore add persona:Odile keys:ship text:It leaks. LORE-MARK",
        "/config system-prompt set text:You are {bot}. SYSTEM-MARK",
        "/config context-note set text:NOTE-MARK",
        "/persona secret add persona:Odile text:SECRET-MARK",
        "/memory server add text:MEMORY-MARK",
        "/server visits allowed:true persona:Odile",
    ] {
        world.manager().runs(command).await;
    }
    world
}

fn pass(world: &World, time: SignedDuration) {
    world.town.set_time(world.town.clock.now() + time);
}

#[tokio::test]
async fn a_guest_brings_its_character_and_lore_and_nothing_crosses_either_way() {
    let world = with_odile(World::new().await).await;
    let ren = world.member("Ren");
    ren.says("Odile, the ship is called TALK-MARK").await;
    assert!(ren.is_refused("/persona visit").await.contains("/server visits"));
    ren.runs("/persona visit persona:Odile").await;

    let dm = ren.in_dm();
    world.model().will_call(
        "create_long_term_memory",
        json!({"text": "Is afraid of eels.", "about": "@ren"}),
    );
    dm.says("what is the ship called? I am afraid of eels").await;
    let prompt = dm.asks("and the ship?").await;
    for part in [
        "You are Odile. SYSTEM-MARK",
        "PROMPT-MARK",
        "ATTRIBUTE-MARK",
        "LORE-MARK",
        "Is afraid of eels.",
    ] {
        assert!(prompt.contains(part), "{part} in {prompt}");
    }
    assert_eq!(prompt.matches("MARK").count(), 4, "{prompt}");
    assert_eq!(world.town.posts(dm.at)[0].1.identity.as_ref().unwrap().name, "Odile");

    ren.says("Odile, what am I afraid of?").await;
    assert!(!world.model().last_request().contains("eels"));
    assert!(!world.member("Aoi").in_dm().asks("the ship?").await.contains("MARK"));
    dm.runs("/persona visit end:true").await;
    assert!(!dm.asks("and the ship?").await.contains("MARK"));
}

/// Every command with every way of naming a persona, and with a value for whatever else it needs.
fn every_command() -> Vec<String> {
    let specs = tabane_commands::specs().filter(|it| it.surface == Surface::Slash);
    let specs = specs.filter(|it| !["persona visit", "server channel"].contains(&it.path));
    let lines = specs.flat_map(|spec| {
        [None, Some("Odile"), Some("Tabane")].map(|persona| {
            let value = |option: &tabane_commands::OptionSpec| {
                let value = match option.kind {
                    Kind::Suggested(Topic::Persona) => persona?.to_owned(),
                    _ if !option.required => return None,
                    Kind::Choice(choices) => choices[0].to_owned(),
                    Kind::Integer { max, .. } => max.to_string(),
                    Kind::Flag => "false".to_owned(),
                    Kind::Text { .. } => "ship".to_owned(),
                    _ => "1".to_owned(),
                };
                Some(format!(" {}:{value}", option.name))
            };
            format!("/{}{}", spec.path, spec.options.iter().filter_map(value).collect::<String>())
        })
    });
    let others =
        ["/tool prompt snapshot turn:last", "/tool prompt snapshot turn:last persona:Tabane"];
    others.map(String::from).into_iter().chain(lines).collect()
}

#[tokio::test]
async fn no_command_shows_or_changes_a_guest_for_a_visitor_who_is_no_manager() {
    let world = with_odile(World::new().await).await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    let at_home = async || {
        let snapshot = "/tool prompt snapshot persona:Odile format:json message:the ship";
        manager.runs(snapshot).await.file.unwrap().bytes
    };
    world.town.set_time(world.town.clock.now());
    let before = at_home().await;
    ren.runs("/persona visit persona:Odile").await;
    let dm = ren.in_dm();
    dm.says("the ship").await;
    for line in every_command() {
        let shown = match dm.tries(&line, &[]).await {
            Reply::Answer(answer) => {
                let file = answer.file.map(|it| String::from_utf8_lossy(&it.bytes).into_owned());
                answer.text + &file.unwrap_or_default()
            }
            other => format!("{other:?}"),
        };
        let offered = [dm.is_offered(&line, "id").await, dm.is_offered(&line, "name").await];
        assert!(!format!("{shown} {offered:?}").contains("MARK"), "{line}: {shown}");
        world.idle(dm.at).await;
    }
    assert!(dm.is_refused("/persona export name:Odile").await.contains("only its managers"));
    assert_eq!(at_home().await, before);
}

#[tokio::test]
async fn a_dms_own_choices_and_rights_do_not_hold_for_a_guest() {
    let world = with_odile(World::new().await).await;
    let ren = world.member("Ren");
    ren.runs("/persona visit persona:Odile").await;
    world.manager().runs("/server cooldown seconds:60").await;
    let dm = ren.in_dm();
    dm.runs(&format!("/config model temperature:1.9 channel:{}", dm.at.channel)).await;
    dm.runs("/server channel-prompt text:Be a pirate. mode:replace").await;
    assert!(dm.asks("hello").await.contains("SYSTEM-MARK"));
    assert_eq!(world.model().last_request().temperature(), None);
    dm.says("again").await;
    assert_eq!(world.model().requests().len(), 1);
}

#[tokio::test]
async fn a_guests_last_prompt_stays_closed_after_the_visit() {
    let world = with_odile(World::new().await).await;
    let ren = world.member("Ren");
    ren.runs("/persona visit persona:Odile").await;
    ren.in_dm().says("hello").await;
    ren.runs("/persona visit end:true").await;
    ren.in_dm().is_refused("/tool prompt snapshot turn:last").await;
    let why = ren.in_dm().runs("/tool prompt why text:A captain").await.text;
    assert!(!why.contains("MARK") && !why.contains('✅'), "{why}");
}

#[tokio::test]
async fn a_manager_of_its_server_inspects_exports_and_edits_a_guest_for_an_hour() {
    let world = with_odile(World::new().await).await;
    world.manager().runs("/persona visit persona:Odile").await;
    let dm = world.manager().in_dm();
    assert!(dm.snapshot("").await.contains("PROMPT-MARK"));
    assert!(dm.runs("/persona export name:Odile").await.file.is_some());
    dm.runs("/persona prompt set text:An admiral.").await;
    assert!(world.manager().snapshot("persona:Odile").await.contains("An admiral."));
    assert!(dm.runs("/config recall tokens:5").await.text.contains("no effect while Odile"));
    let diary = [("file", Upload::from_bytes("diary.txt", "Dear diary."))];
    dm.is_refused_with("/memory document add persona:Odile", &diary).await;
    assert!(!dm.runs("/persona secret list").await.text.contains("SECRET-MARK"));
    pass(&world, SignedDuration::from_mins(61));
    dm.is_refused("/tool prompt snapshot").await;
}

#[tokio::test]
async fn a_visit_lapses_unless_renewed_and_ends_with_its_servers_leave() {
    let ends =
        [None, Some("/server visits allowed:false"), Some("/server user-blacklist add user:Ren")];
    for end in ends {
        let world = with_odile(World::new().await).await;
        let (ren, almost) = (world.member("Ren"), VISIT_LASTS - SignedDuration::from_hours(1));
        ren.says("@bot hello").await;
        ren.runs("/persona visit persona:Odile").await;
        pass(&world, almost);
        ren.runs("/persona visit").await;
        pass(&world, almost);
        let dm = ren.in_dm();
        dm.runs("/persona visit persona:Odile").await;
        assert!(dm.asks("hello").await.contains("PROMPT-MARK"));
        match end {
            Some(command) => drop(world.manager().runs(command).await),
            None => pass(&world, SignedDuration::from_hours(2)),
        }
        dm.says("still there?").await;
        assert_eq!(world.town.replies(dm.at).len(), 1, "{end:?}");
        assert!(!dm.asks("the ship?").await.contains("MARK"));
        assert!(
            matches!(&world.town.notices(dm.at)[..], [only] if only.contains("/persona visit"))
        );
    }
}

#[tokio::test]
async fn the_guests_server_pays_and_the_visitor_cannot_raise_its_caps() {
    let prices = Prices { input: 10.0, output: 0.0, cache_read: 1.0, cache_write: 10.0 };
    let world = with_odile(World::with(move |it| it.model.prices = Some(prices)).await).await;
    let ren = world.member("Ren");
    world.manager().runs("/server spending monthly:$0.30").await;
    ren.runs("/persona visit persona:Odile").await;
    let dm = ren.in_dm();
    dm.runs("/server spending monthly:1000").await;
    world.model().will(Script::say("Aye.").usage(Usage {
        prompt: 30_000,
        output: 1,
        ..Usage::default()
    }));
    dm.says("an essay").await;
    dm.says("another").await;
    assert_eq!(world.model().requests().len(), 1);
    assert!(world.manager().runs("/server spending").await.text.contains("$0.30, 1 call"));
}
