//! `/help` opens with what its caller wants, and shows only what they can use.

use tabane_testkit::world::Actor;

use super::*;

async fn steps(caller: &Actor<'_>) -> Vec<String> {
    let text = caller.runs("/help").await.text;
    assert!(text.encode_utf16().count() <= 2_000, "{text}");
    let numbered = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    numbered.map(|line| line.split('`').nth(1).unwrap_or("talk").to_owned()).collect()
}

#[tokio::test]
async fn it_opens_with_five_things_for_this_caller() {
    let world = world().await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    assert_eq!(
        steps(&ren).await,
        ["talk", "/reminder add", "/tool catch-up", "/tool retry", "/personal privacy"]
    );
    assert_eq!(
        steps(&manager).await,
        ["talk", "/persona import", "/server timezone", "/tool prompt why", "/server spending"]
    );
    assert_eq!(
        steps(&ren.in_dm()).await,
        ["talk", "/persona import", "/reminder add", "/personal timezone", "/personal initiative"]
    );
    manager.runs("/persona create name:Hina").await;
    manager.runs("/server timezone zone:大阪").await;
    assert_eq!(
        steps(&manager).await,
        ["talk", "/persona view", "/tool prompt why", "/server spending", "/reminder add"]
    );
}

#[tokio::test]
async fn it_shows_only_what_the_caller_can_use() {
    let world = world().await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    let (for_manager, for_member) =
        (manager.runs("/help").await.text, ren.runs("/help").await.text);
    for word in [
        "**prompt**",
        "**attribute**",
        "**Lore**",
        "**context note**",
        "**server memory**",
        "`config`",
    ] {
        assert!(for_manager.contains(word) && !for_member.contains(word), "{word}");
    }
    let tools = ren.runs("/help topic:tool").await.text;
    assert!(
        tools.contains("/tool refresh")
            && !tools.contains("imagine")
            && !tools.contains("snapshot"),
        "{tools}"
    );
    manager.runs("/server member-permissions refresh:false condition:false").await;
    assert!(!ren.runs("/help topic:tool").await.text.contains("/tool refresh"));
    assert!(!ren.runs("/help").await.text.contains("`conditioning`"));
    assert!(!ren.in_dm().runs("/help topic:server").await.text.contains("welcome"));
}
