//! Messages that are linked to.

use tabane_domain::{ChannelId, ChannelRef, MessageId, markup};
use tabane_testkit::world::World;

fn link(at: ChannelRef, message: MessageId) -> String {
    format!("https://discord.com/channels/{}/{}/{message}", at.server, at.channel)
}

#[test]
fn a_link_is_read_in_each_of_its_forms_and_no_other_address_is() {
    for said in [
        "https://discord.com/channels/1/2/3",
        "see <https://ptb.discord.com/channels/1/2/3>.",
        "[this](https://canary.discordapp.com/channels/1/2/3?x=1)",
        "これHTTPS://Discord.com/channels/@me/2/3を見て",
        "ｈｔｔｐｓ：／／ｄｉｓｃｏｒｄ．ｃｏｍ／ｃｈａｎｎｅｌｓ／１／２／３",
    ] {
        assert_eq!(markup::message_links(said), [(ChannelId(2), MessageId(3))], "{said}");
    }
    for said in [
        "https://discord.com/channels/1/2",
        "https://notdiscord.com/channels/1/2/3",
        "https://discord.com.example/channels/1/2/3",
        "https://discord.com/channels/1/2/99999999999999999999",
    ] {
        assert!(markup::message_links(said).is_empty(), "{said}");
    }
}

#[tokio::test]
async fn a_linked_message_is_quoted_with_its_source_whether_or_not_it_is_stored() {
    for is_stored in [false, true] {
        let world = World::new().await;
        let (kei, manager) =
            (world.member("Kei").visiting(world.town.channel("news")), world.manager());
        if is_stored {
            kei.says("@bot hello").await;
        }
        let id = kei.says("The walrus arrives in May.").await;
        let prompt = manager.asks(&format!("thoughts? {}", link(kei.at, id))).await;
        assert!(prompt.contains("this message in #news, of 20"), "{prompt}");
        assert!(prompt.contains(": The walrus arrives in May."));
        let why = manager.runs("/tool prompt why text:arrives in May").await.text;
        assert!(why.contains('✅') && !why.contains('❌'), "{why}");

        world.delete(kei.at, id).await;
        world.restart().await;
        let last = manager.tries("/tool prompt snapshot turn:last", &[]).await;
        assert!(!format!("{last:?}").contains("walrus"));
        assert!(!manager.asks("and now?").await.contains("walrus"));
    }
}

#[tokio::test]
async fn a_message_that_may_not_be_heard_reads_like_one_that_does_not_exist() {
    let world = World::new().await;
    let (staff, news) = (world.town.private_channel("staff"), world.town.channel("news"));
    let private = world.manager().visiting(staff).says("@bot The walrus arrives in May.").await;
    let kei = world.member("Kei").visiting(news);
    let hidden = kei.says("The walrus is mine.").await;
    kei.runs("/personal privacy hidden:true").await;
    for (at, id) in [(staff, private), (news, private), (news, hidden), (news, MessageId(7))] {
        let prompt = world.member("Aoi").asks(&link(at, id)).await;
        assert!(prompt.contains(&format!("ends in {id} cannot be opened here")), "{prompt}");
        assert!(!prompt.contains("walrus") && !prompt.contains("#staff"));
    }
}

#[tokio::test]
async fn only_three_links_are_followed_and_a_long_message_is_cut() {
    let world = World::new().await;
    let kei = world.member("Kei").visiting(world.town.channel("news"));
    let mut links = Vec::new();
    for name in ["alpha", "bravo", "charlie", "delta"] {
        let id = kei.says(&format!("{name} {} omega", "海象が来る。".repeat(600))).await;
        links.push(link(kei.at, id));
    }
    let prompt = world.member("Aoi").asks(&links.join(" ")).await;
    assert!(["alpha", "bravo", "charlie"].iter().all(|name| prompt.contains(name)));
    assert!(!prompt.contains("delta") && !prompt.contains("omega"));
}
