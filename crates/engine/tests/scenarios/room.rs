//! The total size of what one server can set up.

use tabane_domain::limits::{PROMPT_CHARS, SERVER_PROMPT_BYTES, SERVER_TEXT_BYTES};
use tabane_testkit::world::World;

/// Stores a text of this size past all checks, as an earlier release could.
async fn overfill(world: &World, table: &str, bytes: u64) {
    let text = "x".repeat(bytes as usize);
    let (id, server) = (900, world.general().server);
    let body = match table {
        "lore" => format!(r#"{{"id": "{id}", "keys": ["old"], "text": "{text}"}}"#),
        _ => format!(r#"{{"id": "{id}", "name": "Old", "prompt": "{text}"}}"#),
    };
    let add =
        format!("INSERT INTO {table} (id, server_id, body) VALUES ({id}, {server}, '{body}')");
    world.database.execute(&format!("{add}; UPDATE servers SET setup_revision = {bytes}")).await;
}

#[tokio::test]
async fn prompts_of_every_kind_share_one_total() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona create name:Mio").await;
    let longest = "x".repeat(PROMPT_CHARS);
    manager.runs(&format!("/persona attribute add persona:Mio text:{longest}")).await;
    overfill(&world, "personas", SERVER_PROMPT_BYTES - PROMPT_CHARS as u64 - 10_000).await;

    let text = "y".repeat(15_000);
    for command in [
        "persona attribute add text",
        "persona sample-dialogue add bot_says",
        "persona prompt set text",
        "config system-prompt set text",
        "config context-note set text",
        "server channel-prompt text",
    ] {
        let refusal = manager.is_refused(&format!("/{command}:{text}")).await;
        assert!(refusal.contains("4 MB") && refusal.contains("attribute remove"), "{refusal}");
    }
    let stored = "SELECT COUNT(*) FROM personas WHERE body LIKE '%yyy%'";
    assert_eq!(world.database.number(stored).await, 0);

    manager.in_dm().runs(&format!("/persona attribute add text:{text}")).await;
    manager.runs("/persona attribute remove id:1 persona:Mio").await;
    manager.runs(&format!("/config system-prompt set text:{text}")).await;
}

#[tokio::test]
async fn a_server_that_is_already_over_the_total_works_and_can_only_shrink() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona attribute add text:Likes green tea").await;
    manager.runs("/persona lore add keys:pier text:The pier is long and old").await;
    overfill(&world, "lore", SERVER_TEXT_BYTES).await;

    for line in [
        "/persona lore add keys:boat text:A boat",
        "/persona lore edit id:1 text:The pier is very long and old",
        "/persona attribute add text:Likes cats",
        "/persona create name:Mio",
    ] {
        assert!(manager.is_refused(line).await.contains("16 MB"), "{line}");
    }
    manager.runs("/persona lore edit id:1 text:The pier is long").await;
    manager.runs("/persona attribute edit id:1 text:Likes tea").await;
    manager.runs("/server timezone zone:America/Argentina/Buenos_Aires").await;
    manager.runs("/server channel mode:isolated").await;
    let prompt = manager.asks("how is the pier?").await;
    assert!(prompt.contains("The pier is long") && prompt.contains("Likes tea"));

    manager.runs("/persona lore remove id:900").await;
    manager.runs("/persona create name:Mio").await;
}
