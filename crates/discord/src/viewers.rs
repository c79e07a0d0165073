//! Whether one person can see a channel now. Without the Members intent, we hear of nobody's leaving
//! or loss of a role, so Discord has to be asked.

use serde::de::IgnoredAny;
use tabane_domain::{ChannelRef, RoleId, UserId, phrase};
use tabane_engine::{FrontError, FrontResult};
use twilight_http::routing::Route;
use twilight_model::guild::Permissions;

use crate::front::Discord;
use crate::rest::{RestError, code, raw};
use crate::wire;

impl Discord {
    pub async fn has_viewer(&self, at: ChannelRef, user: UserId) -> FrontResult<bool> {
        let Some(is_private) = self.cache.read(at.server, |it| {
            it.channels.get(&at.channel).is_some_and(wire::Channel::is_private_thread)
        }) else {
            // A DM is its person's.
            return Ok(true);
        };
        let route = Route::GetMember { guild_id: raw(at.server), user_id: raw(user) };
        let member: wire::Member = match self.rest.get(route).await {
            Ok(member) => member,
            Err(error)
                if matches!(error.code(), Some(code::UNKNOWN_MEMBER | code::UNKNOWN_USER)) =>
            {
                return Ok(false);
            }
            // Where everyone can look, not knowing is no reason to hold a post back.
            Err(_)
                if !is_private
                    && self.permissions_in(at, user, &[])?.contains(Permissions::VIEW_CHANNEL) =>
            {
                return Ok(true);
            }
            Err(error) => return Err(error.into()),
        };
        self.cache.note_roles(at.server, user, &member);
        let held = self.permissions_in(at, user, &member.roles)?;
        if !is_private || held.is_empty() || held.contains(Permissions::MANAGE_THREADS) {
            return Ok(held.contains(Permissions::VIEW_CHANNEL));
        }
        let route = Route::GetThreadMember { channel_id: raw(at.channel), user_id: raw(user) };
        match self.rest.get(route).await {
            Ok(IgnoredAny) => Ok(true),
            Err(RestError::Refused { status: 404, .. }) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    fn permissions_in(
        &self,
        at: ChannelRef,
        user: UserId,
        roles: &[RoleId],
    ) -> FrontResult<Permissions> {
        let held =
            self.cache.read(at.server, |guild| guild.member_permissions(user, roles, at.channel));
        held.flatten().ok_or(FrontError::Refused(phrase!("server-not-connected")))
    }
}
