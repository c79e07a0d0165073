//! How much of the documents a turn gets: all, the passages that match, or what a search finds.

use serde_json::json;
use tabane_domain::Upload;
use tabane_testkit::world::{Actor, World};

const FAQ: &str = "## Joining\nPost your username in the lobby.\n\n## Fees\nIt costs nothing.";

async fn add(manager: &Actor<'_>, name: &str, text: &str, options: &str) {
    let file = [("file", Upload::from_bytes(name, text.to_owned()))];
    manager.uploads(&format!("/memory document add {options}"), &file).await;
}

/// A text of some 3,000 tokens that bears on nothing.
pub fn almanac() -> String {
    let entry = |day| {
        format!("## Day {day}\nThe tide rose, the gulls circled, and the keeper wrote it down.\n\n")
    };
    (1..=150).map(entry).collect()
}

/// What the model is given when it searches the documents.
pub async fn search(world: &World, asker: &Actor<'_>, query: &str) -> String {
    world.model().will_call("search_documents", json!({ "query": query }));
    asker.says("@bot hello").await;
    world.model().last_request().tool_results().concat()
}

fn is_offered(world: &World) -> bool {
    world.model().last_request().tool_names().contains(&"search_documents".to_owned())
}

#[tokio::test]
async fn a_small_knowledge_base_goes_in_whole_for_a_question_that_shares_no_word_with_it() {
    let world = World::new().await;
    add(&world.manager(), "faq.md", FAQ, "").await;
    for question in ["how do i get in?", "is it any good?", "お金かかる？"] {
        let prompt = world.member("Aoi").asks(question).await;
        assert!(
            prompt.contains("Post your username") && prompt.contains("costs nothing"),
            "{question}"
        );
    }
}

#[tokio::test]
async fn small_talk_leaves_the_documents_out_and_the_cached_prefix_as_it_was() {
    let world = World::new().await;
    add(&world.manager(), "faq.md", FAQ, "").await;
    let (manager, engine) = (world.manager(), world.engine());
    let persona = engine.context(manager.at).await.unwrap().records.setup.main_persona().id;
    let mut prefixes = Vec::new();
    for (said, is_small_talk) in
        [("good morning!", true), ("how are you?", true), ("what is the fee?", false)]
    {
        let (caller, layout) = (manager.caller(), Some(tabane_domain::Layout::Cached));
        let report =
            engine.inspector().preview(&caller, persona, Some(said), layout).await.unwrap().report;
        let texts: Vec<_> = report.sections.iter().map(|it| it.text()).collect();
        assert_eq!(texts.concat().contains("costs nothing"), !is_small_talk, "{said}");
        prefixes.push((report.tools.clone(), texts[..report.stable_sections].to_vec()));
    }
    assert!(prefixes.iter().all(|it| *it == prefixes[0]));
    let why = manager.runs("/tool prompt why text:costs nothing message:good morning!").await.text;
    assert!(why.contains("small talk"), "{why}");
}

#[tokio::test]
async fn a_small_context_keeps_the_passage_that_matches_and_not_all_the_rest() {
    let world = World::with(|it| it.model.context_tokens = Some(3_000)).await;
    let filler: String = almanac().split_inclusive("\n\n").take(55).collect();
    add(&world.manager(), "faq.md", &format!("{filler}{FAQ}"), "").await;
    let prompt = world.member("Aoi").asks("what are the fees?").await;
    assert!(prompt.contains("costs nothing") && prompt.contains("Day 1]"), "{prompt}");
    assert!(!prompt.contains("Day 55]"));
}

#[tokio::test]
async fn a_large_knowledge_base_is_named_and_can_be_searched() {
    let world = World::new().await;
    let (manager, aoi) = (world.manager(), world.member("Aoi"));
    add(&manager, "faq.md", FAQ, "").await;
    add(&manager, "almanac.md", &almanac(), "").await;
    let prompt = aoi.asks("how do i get in?").await;
    assert!(
        prompt.contains("Documents: faq.md, almanac.md\n") && !prompt.contains("username"),
        "{prompt}"
    );
    let why = manager.runs("/tool prompt why text:almanac.md").await.text;
    assert!(why.contains('✅') && !why.contains('❌'), "{why}");
    let why = manager.runs("/tool prompt why text:your username").await.text;
    assert!(why.contains("Ranked too low"), "{why}");

    let found = search(&world, &aoi, "join enter access invitation whitelist signup").await;
    assert!(found.contains("[faq.md, Joining]\n | Post your username"), "{found}");
    assert!(search(&world, &world.member("Ren"), "zeppelin").await.contains("Nothing found"));
}

#[tokio::test]
async fn a_document_that_may_not_be_heard_is_neither_named_nor_searched() {
    let world = World::new().await;
    let (aoi, staff) =
        (world.member("Aoi"), world.manager().visiting(world.town.private_channel("staff")));
    add(&staff, "plans.md", "The walrus arrives in May.", "only_here:true").await;
    aoi.asks("any news?").await;
    assert!(!is_offered(&world));

    add(&staff, "almanac.md", &almanac(), "").await;
    let prompt = aoi.asks("when does the walrus arrive?").await;
    assert!(is_offered(&world) && !prompt.contains("plans.md") && !prompt.contains("in May"));
    assert!(!search(&world, &aoi, "walrus").await.contains("in May"));
    assert!(search(&world, &staff, "walrus").await.contains("in May"));
}

#[tokio::test]
async fn a_persona_is_not_offered_a_search_of_anothers_documents() {
    let world = World::new().await;
    world.manager().runs("/persona create name:Hina").await;
    add(&world.manager(), "faq.md", FAQ, "persona:Hina").await;
    world.member("Aoi").asks("what is the fee?").await;
    assert!(!is_offered(&world));
}
