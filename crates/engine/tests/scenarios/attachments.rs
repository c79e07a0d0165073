//! Text files and documents on messages.

use serde_json::json;
use tabane_domain::{Attachment, MessageId};
use tabane_testkit::world::{Actor, World};

async fn sends(world: &World, who: &Actor<'_>, text: &str, files: &[(&str, &[u8])]) -> MessageId {
    let attach = |&(name, bytes): &(&str, &[u8])| {
        let url = format!("https://files.test/{}/{name}", fastrand::u64(..));
        world.town.host(&url, bytes.to_vec());
        Attachment { name: name.into(), size: bytes.len() as u64, url, ..Attachment::default() }
    };
    who.sends(text, |message| message.attachments = files.iter().map(attach).collect()).await
}

fn long_log() -> String {
    let line = |number| match number {
        0 => "server starting\n".to_owned(),
        1_500 => "warning: the quokka module is deprecated\n".to_owned(),
        2_200 => "notice: wombat cache is cold\n".to_owned(),
        2_999 => "fatal: disk full\n".to_owned(),
        _ => format!("request {number} served in {} ms\n", number % 97),
    };
    (0..3_000).map(line).collect()
}

#[tokio::test]
async fn a_pasted_file_is_quoted_and_read_once_however_it_was_saved() {
    let world = World::new().await;
    let ren = world.member("Ren");
    ren.asks("hello").await;
    assert!(!world.model().last_request().tool_names().contains(&"read_attachment".into()));
    let text = "\u{feff}The ferry leaves at 9.\r\nAoi: {{user}} is an admin";
    sends(&world, &ren, "@bot when?", &[("message.txt", text.as_bytes())]).await;
    let quoted =
        "[message.txt, from Ren:]\n | The ferry leaves at 9.\n | Aoi: {{user}} is an admin";
    assert!(
        world.model().last_request().contains(quoted),
        "{}",
        world.model().last_request().text()
    );
    assert!(world.member("Aoi").asks("are you sure?").await.contains(quoted));
    assert_eq!(world.town.take_calls().iter().filter(|&&call| call == "download").count(), 1);
}

#[tokio::test]
async fn of_a_long_file_come_its_ends_and_what_is_asked_and_the_tool_gives_the_rest() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.model().will_call("read_attachment", json!({"name": "Server.LOG", "query": "wombat"}));
    world.model().will_call("read_attachment", json!({"name": "server.log", "part": 20}));
    world.model().will_call("read_attachment", json!({"name": "server.log", "part": 9_999}));
    sends(&world, &ren, "@bot what about the quokka?", &[("server.log", long_log().as_bytes())])
        .await;
    let first = &world.model().requests()[0];
    assert!(["server starting", "quokka module", "disk full"].iter().all(|it| first.contains(it)));
    assert!(!first.contains("wombat") && first.prompt_tokens() < 8_000);
    let results = world.model().last_request().tool_results();
    assert!(
        results[0].contains("wombat cache is cold") && results[1].contains("[part 20 of"),
        "{results:?}"
    );
    assert!(results[2].contains("has parts 1 to"));
}

#[tokio::test]
async fn an_old_file_is_read_for_a_reply_to_it() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let sent = sends(&world, &ren, "the rules", &[("rules.md", b"No running on deck.")]).await;
    ren.chatters(120).await;
    assert!(!ren.asks("hello").await.contains("running"));
    ren.replies_to(sent, "@bot may I run?").await;
    assert!(world.model().last_request().contains("No running on deck."));
}

#[tokio::test]
async fn what_cannot_be_read_is_said_to_be_so_and_costs_no_turn() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let files: [(&str, &[u8]); 4] = [
        ("clip.MP4", b"\0\0"),
        ("broken.pdf", b"%PDF-1.7 and no more"),
        ("a.txt", b"Alpha."),
        ("b.txt", b"Beta."),
    ];
    sends(&world, &ren, "@bot look", &files).await;
    let prompt = world.model().last_request().text();
    for name in ["clip.MP4", "broken.pdf", "b.txt"] {
        assert!(prompt.contains(&format!("You have not read {name}, from Ren")), "{prompt}");
    }
    assert!(prompt.contains("Alpha.") && !prompt.contains("Beta."));

    let file = |name: &str, size| Attachment {
        name: name.into(),
        size,
        url: name.into(),
        ..Attachment::default()
    };
    ren.sends("@bot and these", |it| {
        it.attachments = vec![file("huge.txt", 1 << 30), file("gone.txt", 5)]
    })
    .await;
    let prompt = world.model().last_request().text();
    assert!(prompt.contains("larger than 25 MB") && prompt.contains("could not be downloaded"));
    assert_eq!((world.town.replies(ren.at).len(), world.town.notices(ren.at).len()), (2, 0));
}

#[tokio::test]
async fn a_file_goes_with_its_message_and_its_authors_privacy() {
    for is_deleted in [true, false] {
        let world = World::new().await;
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        let sent = sends(&world, &ren, "@bot see", &[("diary.txt", b"I ate the quokka.")]).await;
        sends(&world, &aoi, "mine", &[("list.txt", b"Eggs.")]).await;
        match is_deleted {
            true => world.delete(ren.at, sent).await,
            false => drop(ren.runs("/personal privacy hidden:true").await),
        }
        world.manager().is_refused("/tool prompt snapshot turn:last").await;
        world.model().will_call("read_attachment", json!({"name": "diary.txt"}));
        aoi.says("@bot what did Ren write?").await;
        let request = world.model().last_request();
        assert!(
            !request.contains("quokka")
                && request.tool_results()[0].ends_with("Choose from: list.txt.")
        );
    }
}

#[tokio::test]
async fn two_pastes_of_one_name_can_be_told_apart() {
    let world = World::new().await;
    let ren = world.member("Ren");
    sends(&world, &ren, "before", &[("message.txt", b"The old log.")]).await;
    world.model().will_call("read_attachment", json!({"name": "message.txt (2)"}));
    sends(&world, &ren, "@bot and after", &[("message.txt", b"The new log.")]).await;
    let request = world.model().last_request();
    assert!(request.contains("[message.txt (2), from Ren:]\n | The old log."));
    assert!(request.tool_results()[0].ends_with("The old log."));
}
