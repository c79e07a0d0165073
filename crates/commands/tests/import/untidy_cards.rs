//! Cards with long names, scripts, web markup and other programs' macros.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tabane_cards::short_names;
use tabane_testkit::world::World;

use crate::files::*;

#[test]
fn a_long_name_gives_the_words_that_people_use() {
    for (name, about, expected) in [
        ("Tamsin the Farrier", "", &["Tamsin"][..]),
        ("Captain Tamsin Reed", "Tamsin Reed shoes horses.", &["Tamsin"]),
        ("Hoshino Mio", "Hoshino Mio is here. Mio waves.", &["Hoshino", "Mio"]),
        ("Tamsin \"Tam\" Reed | Your Rival", "", &["Tamsin", "Tam"]),
        ("Mio & Aoi (twins)", "", &["Mio", "Aoi"]),
        ("星野　澪音", "", &["星野", "澪音"]),
        ("灯台守のミオ", "", &["ミオ"]),
        ("Haunted Lighthouse", "A haunted place.", &[]),
        ("Your Landlord", "", &[]),
        ("Mio", "", &[]),
    ] {
        assert_eq!(short_names(name, about), expected, "{name}");
    }
}

#[tokio::test]
async fn a_persona_answers_to_its_short_name_unless_that_is_an_everyday_word() {
    let world = World::new().await;
    for name in ["Tamsin the Farrier", "Will Harker"] {
        let file = bytes(&card(2, json!({ "name": name })));
        world.manager().uploads("/persona import", &attached(file)).await;
    }
    world.member("Ren").says("it will rain").await;
    world.member("Ren").says("Tamsin, is my horse ready?").await;
    assert!(world.model().only_request().contains("Tamsin the Farrier keeps"));
}

#[test]
fn a_greeting_keeps_only_what_discord_can_show() {
    for (written, shown) in [
        ("<HUD>{\"hp\": 3}</HUD>\n<small>Come in.</small><br><Bar/>", "Come in."),
        (
            "<style>p { color: red }</style><div class=a>\n  <p>One</p><p><b>Two</b></p></div>",
            "One\n**Two**",
        ),
        ("Hi<!-- a note --> &amp; bye ![x](https://example.invalid/x.png)<img src=x>", "Hi & bye"),
        ("<div style=\"display: none\"><div>a</div>b</div><mood>Calm.</mood>", "Calm."),
        ("<% if (x) { %>Wet.<% } else { %>Dry.<% } %>", "Dry."),
    ] {
        let card = read_with(json!({ "first_mes": written }));
        assert_eq!(card.persona.greetings, [shown]);
        assert_mentions(&card.remarks, &["Discord cannot show"]);
    }
    for text in
        ["*Hi*, <USER>. <I am here> 1 < 2 > 0 <3", "`<b>` <https://example.invalid> <@1> <t:1>"]
    {
        let card = read_with(json!({ "first_mes": text }));
        assert_eq!((card.persona.greetings, card.remarks), (vec![text.to_owned()], vec![]));
    }
}

#[tokio::test]
async fn scripts_stay_out_of_the_prompt_and_unfilled_macros_are_named() {
    let scripted = "<% if (getvar('fog')) { %>Foggy.<% } else { %>Clear.<% } %>";
    let file = card(
        2,
        json!({
            "description": format!("{{{{ user }}}} is {{{{poss}}}} own {{{{stat_panel::hp}}}}. {scripted}"),
            "first_mes": "<HUD>{\"hp\":3}</HUD><small>Come in.</small><br><Bar/>",
            "mes_example": "{{ user }}: Cold?\n{{ char }}: Always.",
            "extensions": { "regex_scripts": [{ "findRegex": "/x/" }] },
            "character_book": { "entries": [{ "constant": true, "comment": "Sky", "content": format!("Sky: {scripted}") }] },
        }),
    );
    assert_eq!(samples(&read_card(&bytes(&file)).persona), [("Cold?", "Always.")]);
    let world = World::new().await;
    let answer = world.manager().uploads("/persona import", &attached(bytes(&file))).await;
    let named = ["{{poss}}, {{stat_panel}}", "in: description", "in: Sky", "regex_scripts"];
    assert_holds(&answer.text, &named);

    let ren = world.member("Ren");
    ren.runs("/persona greet persona:Mio").await;
    assert_eq!(world.town.replies(ren.at), ["Come in."]);
    ren.says("Mio, hello").await;
    let sent = world.model().only_request().text();
    assert!(
        sent.contains("Sky: Clear.") && !sent.contains("<%") && !sent.contains("Foggy"),
        "{sent}"
    );

    let export = world.manager().runs("/persona export name:Mio").await.file.unwrap();
    let back = json_in(&export.bytes, "chara");
    for path in ["/data/description", "/data/first_mes", "/data/character_book/entries/0/content"] {
        assert_eq!(back.pointer(path), file.pointer(path));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_tangle_of_markup_costs_the_words_before_it(
        tangle in r"(<b>|</b>|<x>|</x>|<style>|</style>|<%|%>|\{|\}|<!--|`|猫|\n){0,12}"
    ) {
        let persona = read_with(json!({ "first_mes": format!("Hello {tangle}") })).persona;
        prop_assert!(persona.greetings[0].starts_with("Hello"));
    }
}
