//! The page's forms and imports, in Chromium.

use serde_json::{Value, json};
use tabane_testkit::world::World;

use crate::chromium::{Chromium, ENTER};
use crate::client::Client;

/// Opens a command from the palette, fills in what it needs, runs it, and gives what was answered.
const TRY_COMMAND: &str = r#"async (name) => {
    const find = (selector) => document.querySelector(selector);
    const until = async (found) => {
        while (!found()) await new Promise((go) => setTimeout(go, 10));
    };
    find('#commands').click();
    [...document.querySelectorAll('.palette code')].find((it) => it.innerText === name).click();
    await until(() => find('dialog form #run'));
    for (const { id } of document.querySelectorAll('dialog [aria-required=true]')) {
        const field = document.getElementById(id);
        if (field.value) continue;
        if (field.type === 'file') {
            const chosen = new DataTransfer();
            chosen.items.add(new File(['Bees hum.'], 'bees.txt'));
            field.files = chosen.files;
        } else {
            field.value = field.options?.[1].value ?? (field.placeholder.split(' ')[0] || '1');
        }
        field.dispatchEvent(new Event(field.options || field.files ? 'change' : 'input'));
    }
    const run = async () => {
        find('.outcome').replaceChildren();
        find('#run').click();
        await until(() => !find('dialog').open || find('dialog .answer') && !find('#run')?.disabled);
        return find('dialog').open ? find('dialog .answer').innerText : '';
    };
    let answer = await run();
    if (answer.includes('Look it over')) answer = await run();
    find('dialog').close();
    return answer;
}"#;

/// The page, on the playground of the world's server.
async fn opened(world: &World) -> (Client, Chromium) {
    let (client, page) = (Client::of(world).await, Chromium::start().await);
    let link = format!("{}/?token={}", client.origin, client.token);
    page.open(&link).await;
    page.sees("#commands", "Commands").await;
    let choice = json!({"home": world.general().server});
    page.evaluate(&format!("localStorage.setItem('choice', JSON.stringify({choice}))")).await;
    page.open(&link).await;
    page.sees("#commands", "Commands").await;
    (client, page)
}

async fn types_command(page: &Chromium, line: &str) {
    page.evaluate("document.querySelector('dialog').close()").await;
    page.click("#draft").await;
    page.types("#draft", &format!("{line}{ENTER}")).await;
}

async fn drops(page: &Chromium, files: Value) {
    let script = format!(
        "(() => {{
            const dataTransfer = new DataTransfer();
            for (const [name, text, type] of {files}) dataTransfer.items.add(new File([text], name, {{ type }}));
            document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true }}));
        }})()"
    );
    page.evaluate(&script).await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn every_command_of_the_palette_opens_a_form_and_runs() {
    let world = World::with_persona("Hina").await;
    for line in ["/persona attribute add text:Tall", "/persona lore add keys:bell text:Rings"] {
        world.manager().runs(line).await;
    }
    let (_client, page) = opened(&world).await;
    page.click("#commands").await;
    let names = "[...document.querySelectorAll('.palette code')].map((it) => it.innerText)";
    let names = page.evaluate(names).await;
    let offered =
        tabane_commands::specs().filter(|it| it.surface != tabane_commands::Surface::Button);
    let offered = offered.filter(|it| !tabane_commands::needs_discord(it));
    assert_eq!(names.as_array().unwrap().len(), offered.count());
    for name in names.as_array().unwrap() {
        let answer = page.evaluate(&format!("({TRY_COMMAND})({name})")).await.to_string();
        for fault in ["our side", "{$", "undefined", "did not answer", "Fill in"] {
            assert!(!answer.contains(fault), "{name}: {answer}");
        }
        assert_eq!(page.complaints().await, json!([]), "{name}");
    }
    page.quit().await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_form_follows_its_target_keeps_both_texts_and_keeps_each_persons_draft() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/config context-note set text:Of the server").await;
    manager.runs("/config context-note set persona:Hina text:Of Hina").await;
    let (_client, page) = opened(&world).await;

    types_command(&page, "/config context-note set").await;
    page.sees("#field-text", "Of the server").await;
    page.types("#field-text", ", unsaved").await;
    page.types("#field-persona", "Hina\t").await;
    page.sees("#field-text", "Of Hina").await;
    manager.runs("/config context-note set persona:Hina text:From Discord").await;
    page.types("#field-text", ", mine").await;
    page.click("#run").await;
    page.sees(".theirs", "From Discord").await;
    page.sees("#field-text", "Of Hina, mine").await;
    page.click("#run").await;
    page.click("#done").await;
    let saved = manager.opens("/config context-note set persona:Hina").await;
    assert_eq!(saved.fields[0].current, "Of Hina, mine");
    types_command(&page, "/config context-note set").await;
    page.sees("#field-text", "Of the server, unsaved").await;

    types_command(&page, "/memory personal add Fears moths").await;
    page.sees("#field-text", "Fears moths").await;
    types_command(&page, "/as Ren").await;
    types_command(&page, "/memory personal add").await;
    page.sees("dialog .reach", "playground").await;
    assert_eq!(page.evaluate("document.querySelector('#field-text').value").await, "");

    types_command(&page, "/tool retry hint:Much shorter").await;
    page.sees("#field-hint", "Much shorter").await;
    for (typed, title) in
        [("/stop", "/tool stop"), ("/delete reply", "/delete reply"), ("/nonsense", "Commands")]
    {
        types_command(&page, typed).await;
        page.sees("#dialog-title", title).await;
    }
    page.sees("#draft", "/nonsense").await;
    assert!(world.model().requests().is_empty());
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn each_dropped_file_gets_its_own_form_and_answer() {
    let world = World::with_persona("Hina").await;
    let (_client, page) = opened(&world).await;
    let book = json!({"entries": [{"keys": ["bell"], "content": "It rings."}]}).to_string();
    let files = json!([
        ["aoi.yaml", "name: Aoi\ndescription: Keeps bees.", ""],
        ["town.lorebook", book, ""]
    ]);
    drops(&page, files).await;
    page.sees("dialog .waiting", "town.lorebook").await;
    for imported in ["Aoi", "town"] {
        page.click("#run").await;
        page.sees("dialog .answer:not(.failed)", imported).await;
        page.click("#done").await;
    }

    types_command(&page, "/persona create name:Mio").await;
    page.sees("#field-name", "Mio").await;
    drops(&page, json!([["face.png", "", "image/png"]])).await;
    page.sees("#field-avatar", "face.png").await;
    page.sees("#field-name", "Mio").await;
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}
