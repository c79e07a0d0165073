//! A server that pays with its own key: nothing of it touches the operator's, and the key shows nowhere.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabane_commands::Answer;
use tabane_domain::Cap;
use tabane_engine::{Addressing, LocalServer};
use tabane_llm::{Dialect, ModelConfig};
use tabane_testkit::provider::{API_KEY, Fault, MODEL, MockProvider};
use tabane_testkit::world::{Actor, Operator, SERVER, World};
use tabane_testkit::{database, note_taker};

/// The world's own model is the operator's, and the other is the one that servers' keys reach.
async fn world_with(
    adjust: impl Fn(&mut Operator) + Send + Sync + 'static,
) -> (World, MockProvider) {
    let own = MockProvider::start(Dialect::Chat).await;
    let url = own.url();
    let adjust = move |it: &mut Operator| {
        it.server_keys.url = Some(url.clone());
        adjust(it);
    };
    (World::with(adjust).await, own)
}

async fn gives(manager: &Actor<'_>, key: &str, monthly: &str) -> Answer {
    let form = manager.opens("/server provider set provider:openai").await;
    manager.submits(&form, &[("key", key), ("model", MODEL), ("monthly", monthly)]).await
}

#[tokio::test]
async fn its_replies_and_notes_use_its_key_and_its_cap_but_not_the_operators_budget() {
    let (world, own) = world_with(|it| it.policy.monthly_budget = Some(Cap::Tokens(1))).await;
    own.takes_notes(note_taker::script);
    let (manager, ren) = (world.manager(), world.member("Ren"));
    let form = manager.opens("/server provider set provider:openai").await;
    assert_eq!(Vec::from_iter(form.fields.iter().map(|it| &*it.current)), ["", "gpt-6-luna", "20"]);
    assert!(!gives(&manager, &format!(" {API_KEY}\n"), "1M tokens").await.failed);

    ren.says("@bot fact! has a boat").await;
    world.update_notes(ren.at).await;
    assert_eq!(
        (own.requests().len(), own.background().len(), world.model().requests().len()),
        (1, 1, 0)
    );
    assert_eq!(
        world
            .database
            .number("SELECT COUNT(*) FROM tallies WHERE name NOT LIKE '% server %'")
            .await,
        0
    );
    assert!(manager.runs("/server spending").await.text.contains("🔑 mock-model"));
    let ledger = world.engine().inspector().ledger(tabane_domain::Locale::default()).await.unwrap();
    assert_eq!((ledger.total.month.calls, ledger.by_server.len()), (0, 0));
    assert_eq!(Vec::from_iter(ledger.own_keys.iter().map(|it| it.month.calls)), [2]);
    let elsewhere = ren.visiting(world.town.another_server("Lighthouse"));
    elsewhere.says("@bot hello").await;
    assert!(world.town.notices(elsewhere.at)[0].contains("monthly budget"));

    assert!(!gives(&manager, "", "10 tokens").await.failed);
    ren.says("@bot again").await;
    assert!(world.town.notices(ren.at).pop().unwrap().contains("This server's monthly cap"));
    assert_eq!(own.requests().len(), 1);
}

#[tokio::test]
async fn its_failure_is_its_managers_to_mend_and_never_falls_back_on_the_operator() {
    let (world, own) = world_with(|it| {
        it.named_models.push(ModelConfig { name: "spare".into(), ..it.model.clone() });
        it.fallback = Some("spare".into());
    })
    .await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    manager.runs("/config model name:spare").await;
    gives(&manager, API_KEY, "20").await;
    manager.is_refused("/config model name:spare").await;
    for fault in [Fault::NoCredit, Fault::BadKey] {
        own.will_keep_failing(fault);
        ren.says("@bot hello").await;
        let notice = world.town.notices(ren.at).pop().unwrap();
        assert!(notice.contains("/server provider") && !notice.contains("TABANE"), "{notice}");
    }
    assert_eq!(world.model().requests().len(), 0);
    manager.runs("/server provider remove").await;
    ren.asks("hello").await;
}

#[tokio::test]
async fn a_key_is_tried_before_it_is_saved_and_no_address_or_local_server_can_be_given() {
    let (world, _own) = world_with(|_| {}).await;
    let manager = world.manager();
    for (key, cap) in
        [("sk-wrong-0123456789", "20"), ("", "20"), ("two words", "20"), (API_KEY, API_KEY)]
    {
        let answer = gives(&manager, key, cap).await;
        assert!(answer.failed && !answer.text.contains("sk-"), "{}", answer.text);
    }
    for provider in ["ollama", "openai-compatible", "starter", "http://127.0.0.1:1"] {
        manager.is_refused(&format!("/server provider set provider:{provider}")).await;
    }
    world.member("Ren").is_refused("/server provider set provider:openai").await;
    assert_eq!(world.database.number("SELECT COUNT(*) FROM own_keys").await, 0);
}

#[tokio::test]
async fn the_key_is_in_no_database_backup_snapshot_or_export_and_needs_its_secret() {
    let has_other_secret = Arc::new(AtomicBool::new(false));
    let flag = has_other_secret.clone();
    let (world, own) = world_with(move |it| {
        it.server_keys.secret =
            flag.load(Ordering::Relaxed).then(|| "another secret altogether".into())
    })
    .await;
    let manager = world.manager();
    gives(&manager, API_KEY, "20").await;
    world.restart().await;
    manager.says("@bot hello").await;
    assert_eq!(own.requests().len(), 1);

    let backup = world.database.path("backup.gz");
    world.engine().store().backup(&backup).await.unwrap();
    let export = manager.runs("/personal export").await.file.unwrap().bytes;
    let (secret, data) = (
        std::fs::read_to_string(world.database.path("secret")).unwrap(),
        world.database.data().await.concat(),
    );
    for copy in [
        data,
        database::unpack(&backup),
        manager.snapshot("turn:last").await,
        String::from_utf8_lossy(&export).into(),
    ] {
        assert!(!copy.contains(&API_KEY[3..]) && !copy.contains(secret.trim()));
    }

    let other = manager.visiting(world.town.another_server("Lighthouse"));
    other.runs("/server spending").await;
    world
        .database
        .execute(&format!(
            "INSERT INTO own_keys SELECT {}, provider, model, sealed_key FROM own_keys",
            other.at.server
        ))
        .await;
    other.runs("/server retention days:30").await;
    other.says("@bot a stolen row").await;
    has_other_secret.store(true, Ordering::Relaxed);
    world.restart().await;
    manager.says("@bot hello").await;
    for at in [manager.at, other.at] {
        assert!(world.town.notices(at).pop().unwrap().contains("cannot be read"));
    }
    assert_eq!((own.requests().len(), world.model().requests().len()), (1, 0));
}

#[tokio::test]
async fn an_operator_can_require_one_and_their_playground_never_spends_it() {
    let (world, own) = world_with(|it| it.policy.requires_own_key = true).await;
    let ren = world.member("Ren");
    for asker in [&ren, &ren.in_dm()] {
        asker.says("@bot hello").await;
        assert!(world.town.notices(asker.at)[0].contains("/server provider set"));
    }
    gives(&world.manager(), API_KEY, "20").await;
    ren.says("@bot hello").await;
    assert_eq!((own.requests().len(), world.model().requests().len()), (1, 0));

    let (playground, _events) =
        LocalServer::open(&world.engine(), SERVER.playground(), "Harbour", Default::default())
            .await
            .unwrap();
    let at = playground.channel("general");
    playground.say(at, &playground.person("Guest"), "hello", &[], Addressing::Always);
    world.idle(at).await;
    assert_eq!((own.requests().len(), world.model().requests().len()), (1, 1));
}

#[tokio::test]
async fn a_guests_server_pays_for_its_replies_but_not_for_the_dms_notes() {
    let (world, own) = world_with(|_| {}).await;
    world.model().takes_notes(note_taker::script);
    let (manager, ren) = (world.manager(), world.member("Ren"));
    gives(&manager, API_KEY, "20").await;
    manager.runs("/server visits allowed:true").await;
    ren.runs("/persona visit").await;
    ren.in_dm().says("fact! has a boat").await;
    ren.in_dm().runs("/memory notes update").await;
    let counts = |model: &MockProvider| (model.requests().len(), model.background().len());
    assert_eq!((counts(&own), counts(world.model())), ((1, 0), (0, 1)));
}
