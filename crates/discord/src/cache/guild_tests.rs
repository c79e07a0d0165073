use serde_json::{Value, json};
use tabane_domain::audience::{ChannelLineage, READ_MESSAGE_HISTORY, VIEW_CHANNEL, may_surface};

use super::*;

const BOT: UserId = UserId(9);
const EVERYONE: i64 = 1;
const BOTS_ROLE: i64 = 2;
const STAFF: i64 = 3;

fn overwrite(id: i64, allow: u64, deny: u64) -> Value {
    let kind = u8::from(id >= BOT.0);
    json!({"id": id.to_string(), "type": kind, "allow": allow.to_string(), "deny": deny.to_string()})
}

fn channel(id: i64, overwrites: &[Value]) -> Value {
    json!({"id": id.to_string(), "type": 0, "name": "c", "permission_overwrites": overwrites})
}

fn guild(mut fields: Value) -> Guild {
    fields["id"] = json!("1");
    fields["members"] = json!([{"user": {"id": "9"}, "roles": ["2"]}]);
    fields["roles"] = json!([
        {"id": "1", "permissions": (VIEW_CHANNEL | READ_MESSAGE_HISTORY).to_string()},
        {"id": "2", "permissions": (1u128 << 70).to_string(), "tags": {"bot_id": "9"}},
        {"id": "3", "permissions": "0"},
    ]);
    Guild::new(serde_json::from_value(fields).unwrap(), BOT)
}

fn crosses(guild: &Guild, source: i64, target: i64) -> bool {
    let view = guild.view();
    let lineage = |id| ChannelLineage {
        channel: ChannelId(id),
        thread: view.channels[&ChannelId(id)].thread,
    };
    may_surface(&view, lineage(source), lineage(target))
}

#[test]
fn the_way_in_which_the_bot_was_let_in_does_not_keep_two_staff_channels_apart() {
    let staff = |bot| {
        let allowed = [STAFF, bot].map(|holder| overwrite(holder, VIEW_CHANNEL, 0));
        [&[overwrite(EVERYONE, 0, VIEW_CHANNEL)][..], &allowed].concat()
    };
    let channels = [channel(10, &staff(BOT.0)), channel(11, &staff(BOTS_ROLE)), channel(12, &[])];
    let guild = guild(json!({"channels": channels}));
    assert!(crosses(&guild, 10, 11) && crosses(&guild, 11, 10) && crosses(&guild, 12, 10));
    assert!(!crosses(&guild, 10, 12) && !crosses(&guild, 11, 12));
}

#[test]
fn nothing_crosses_from_where_the_bot_cannot_read_or_the_overwrites_are_unknown() {
    let guild = guild(json!({"channels": [
        channel(10, &[]),
        channel(11, &[overwrite(BOT.0, 0, VIEW_CHANNEL)]),
        channel(12, &[overwrite(BOTS_ROLE, 0, READ_MESSAGE_HISTORY)]),
        {"id": "13", "type": 0},
        {"id": "14", "type": 2, "permission_overwrites": []},
        channel(15, &[]),
    ]}));
    let crossing: Vec<_> = (11..=15).filter(|&source| crosses(&guild, source, 10)).collect();
    assert_eq!(crossing, [15]);
}

#[test]
fn a_thread_has_its_parents_audience_and_a_category_is_no_parent() {
    let guild = guild(json!({
        "channels": [
            {"id": "5", "type": 4, "permission_overwrites": []},
            {"id": "10", "type": 0, "parent_id": "5", "permission_overwrites": []},
            {"id": "11", "type": 15, "parent_id": "5", "nsfw": true, "permission_overwrites": []},
        ],
        "threads": [
            {"id": "20", "type": 11, "parent_id": "10"},
            {"id": "21", "type": 12, "parent_id": "10"},
            {"id": "22", "type": 11, "parent_id": "11"},
        ],
    }));
    assert_eq!([20, 21, 22].map(|thread| crosses(&guild, thread, 10)), [true, false, false]);
    assert_eq!(guild.view().channels[&ChannelId(10)].thread, None);
}

#[test]
fn a_members_overwrite_beats_a_roles_which_beats_everyones() {
    let deny = |holder| overwrite(holder, 0, VIEW_CHANNEL);
    let allow = |holder| overwrite(holder, VIEW_CHANNEL, 0);
    let guild = guild(json!({"channels": [
        channel(10, &[allow(BOTS_ROLE), deny(EVERYONE)]),
        channel(11, &[deny(BOT.0), allow(BOTS_ROLE)]),
        channel(12, &[deny(EVERYONE), allow(STAFF), allow(77)]),
    ]}));
    assert_eq!([10, 11, 12].map(|id| guild.may_read(ChannelId(id))), [true, false, false]);
}

#[test]
fn only_expressions_that_the_bot_can_use_are_offered() {
    let view = guild(json!({
        "emojis": [
            {"id": "1", "name": "open"},
            {"id": "2", "name": "ours", "roles": ["2", "3"]},
            {"id": "3", "name": "staff", "roles": ["3"]},
            {"id": "4", "name": "lapsed", "available": false},
        ],
        "stickers": [
            {"id": "5", "name": "lottie", "format_type": 3},
            {"id": "6", "name": "lapsed", "format_type": 1, "available": false},
        ],
    }))
    .view();
    let offered = view.emojis.iter().chain(&view.stickers).map(|it| (&*it.name, it.url.is_some()));
    assert_eq!(Vec::from_iter(offered), [("open", true), ("ours", true), ("lottie", false)]);
}

#[test]
fn a_manager_is_the_owner_or_holds_a_role_that_manages() {
    let mut guild = guild(json!({"owner_id": "50"}));
    let staff = [RoleId(STAFF)];
    assert!(guild.is_managed_by(UserId(50), &[]) && !guild.is_managed_by(UserId(51), &staff));
    for permission in [Permissions::MANAGE_GUILD, Permissions::ADMINISTRATOR] {
        guild.roles[2].permissions = wire::Bits(permission.bits());
        assert!(guild.is_managed_by(UserId(51), &staff) && !guild.is_managed_by(UserId(51), &[]));
    }
}
