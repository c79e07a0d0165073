//! What `tabane setup` and `tabane doctor` ask of Discord.

use tabane_discord::{Config, audit, check};
use tabane_domain::Locale;
use tabane_testkit::discord::*;

fn config(discord: &Discord, token: &str) -> Config {
    Config { token: token.into(), api: Some(discord.url.parse().unwrap()), shards: None }
}

async fn findings(discord: &Discord) -> Vec<String> {
    let found = audit(&config(discord, TOKEN)).await.unwrap();
    found.iter().map(|finding| finding.text(Locale::English)).collect()
}

#[tokio::test]
async fn the_invite_link_asks_for_what_the_bot_uses_and_no_more() {
    let discord = Discord::start().await;
    let application = check(&config(&discord, &format!(" Bot {TOKEN}\r\n"))).await.unwrap();
    assert_eq!(application.name, "Tabane");
    assert!(application.invite_url.contains(&format!("client_id={APPLICATION}&")));
    assert!(
        application.invite_url.ends_with(&format!(
            "permissions={}",
            EVERYONE | MANAGE_WEBHOOKS | SEND_VOICE_MESSAGES
        ))
    );
    assert!(!format!("{application:?}").contains(TOKEN));
}

#[tokio::test]
async fn a_passing_fault_of_discords_is_not_taken_for_a_wrong_token() {
    let discord = Discord::start().await;
    discord.world().fail("GET applications/@me", Fault::Status(502));
    discord.world().fail("GET users/@me", Fault::RateLimit { seconds: 0.05, global: true });
    assert!(check(&config(&discord, TOKEN)).await.is_ok());
    assert_eq!(check(&config(&discord, "other")).await.unwrap_err().key(), "discord-wrong-token");
}

#[tokio::test]
async fn a_bot_in_no_server_is_given_its_invite_link() {
    let [finding] = &findings(&Discord::start().await).await[..] else { panic!() };
    assert!(finding.contains("oauth2/authorize"), "{finding}");
}

#[tokio::test]
async fn the_audit_names_missing_permissions_but_not_an_owners_choices() {
    let discord = Discord::start().await;
    {
        let mut world = discord.world();
        let guild = world.add_guild("Harbour");
        let [_, hidden, news, chat] =
            ["fine", "hidden", "news", "chat"].map(|it| world.add_channel(guild, it));
        let role = world.guilds[&guild].bot_role;
        world.set_role(guild, role, 0);
        world.overwrite(hidden, role, 0, VIEW_CHANNEL);
        world.overwrite(news, guild, 0, SEND_MESSAGES);
        world.overwrite(chat, BOT, 0, SEND_MESSAGES | READ_HISTORY);
    }
    let [in_server, in_channel] = &findings(&discord).await[..] else { panic!() };
    assert!(in_server.contains("lacks Manage Webhooks in Harbour"), "{in_server}");
    assert!(in_channel.contains("Send Messages, Read Message History in #chat"), "{in_channel}");
    discord.until("end of the session", |world| world.sessions.is_empty().then_some(())).await;
}

#[tokio::test]
async fn the_audit_spends_no_identify_when_few_are_left() {
    let discord = Discord::start().await;
    discord.world().identifies_left = 3;
    assert!(findings(&discord).await[0].contains("only 3 more connections"));
    assert_eq!(discord.world().connections, 0);
}
