//! Finds the permissions that the bot lacks in its servers, for `tabane doctor`.

use std::time::Duration;

use tabane_domain::{Phrase, ServerId, phrase};
use tokio_util::sync::CancellationToken;
use twilight_gateway::ShardId;
use twilight_http::routing::Route;
use twilight_model::guild::Permissions;

use crate::cache::guild::Guild;
use crate::front::Discord;
use crate::gateway::connection::{Dialer, End};
use crate::gateway::identify;
use crate::{Application, Config, Shards, check, permissions, wire};

/// How long the audit waits to hear of the servers. Those in an outage are never described.
const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_FINDINGS: usize = 20;

/// Lists the missing permissions, each with its remedy. With several shards, it looks only at this
/// process's first.
pub async fn audit(config: &Config) -> Result<Vec<Phrase>, Phrase> {
    let application = check(config).await?;
    let discord = Discord::new(&application);
    let gateway: wire::Gateway = discord.rest.get(Route::GetGatewayBot).await?;
    let shards = config.shards.unwrap_or(Shards::all(gateway.shards));
    let limit = gateway.session_start_limit;
    let delay = identify::delay(limit, shards.total());
    if !delay.is_zero() {
        return Ok(vec![identify::warning(limit, delay)]);
    }
    let shard = ShardId::new(*shards.numbers().start(), shards.total());
    let servers = load_servers(&application, &discord, &gateway.url, shard).await?;
    if servers.is_empty() && shards.total() == 1 {
        return Ok(vec![phrase!("discord-no-servers", url = application.invite_url)]);
    }
    let found = servers.into_iter().filter_map(|id| discord.cache.read(id, findings));
    let mut found: Vec<_> = found.flatten().collect();
    if found.len() > MAX_FINDINGS {
        let more = found.split_off(MAX_FINDINGS).len();
        found.push(phrase!("discord-more-findings", count = more));
    }
    Ok(found)
}

/// Connects for just long enough to hear of every server. REST would take three calls for each.
async fn load_servers(
    application: &Application,
    discord: &Discord,
    url: &str,
    shard: ShardId,
) -> Result<Vec<ServerId>, Phrase> {
    let mut connection = Dialer::new(application, url)?.dial(shard, None);
    let (mut servers, mut described, done) = (None, 0, CancellationToken::new());
    let listening = connection.listen(|name, json| {
        match name {
            "READY" => servers = wire::Ready::servers(json),
            "GUILD_CREATE" => described += usize::from(discord.update(name, json).is_ok()),
            _ => {}
        }
        if servers.as_ref().is_some_and(|servers| servers.len() <= described) {
            done.cancel();
        }
    });
    let end = tokio::time::timeout(TIMEOUT, done.run_until_cancelled(listening)).await;
    let problem = connection.problem();
    connection.hang_up().await;
    match (end, servers) {
        (Ok(Some(End::Fatal(remedy))), _) => Err(remedy),
        (_, Some(servers)) => Ok(servers),
        (_, None) => Err(problem),
    }
}

fn findings(guild: &Guild) -> Vec<Phrase> {
    let (server, in_server) = (guild.name(), permissions::WANTED - guild.base_permissions());
    let mut channels: Vec<_> = guild.channels.values().filter(|it| !it.is_thread()).collect();
    channels.sort_by_key(|channel| channel.id);
    let in_channels = channels.into_iter().filter_map(|channel| {
        let held = guild.permissions(channel.id)?;
        // To hide a channel from the bot, or to make it read-only for all, is the owner's choice.
        let is_for_talk =
            guild.common_permissions(channel.id)?.contains(Permissions::SEND_MESSAGES)
                || held.contains(Permissions::SEND_MESSAGES);
        let needed = Permissions::SEND_MESSAGES | guild.needed_to_read(channel.id);
        let missing = needed - held - in_server;
        (is_for_talk && !held.is_empty() && !missing.is_empty()).then(|| {
            let name = wire::channel_label(channel.id, channel.name.as_deref());
            let channel = format!("{name} ({server})");
            phrase!(
                "discord-missing-in-channel",
                permissions = permissions::names(missing),
                channel = channel
            )
        })
    });
    let in_server = (!in_server.is_empty()).then(|| {
        phrase!(
            "discord-missing-in-server",
            permissions = permissions::names(in_server),
            server = server
        )
    });
    in_server.into_iter().chain(in_channels).collect()
}
