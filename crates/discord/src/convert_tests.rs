use serde_json::json;
use tabane_domain::{ChannelId, MessageId};

use super::*;

const BOT: UserId = UserId(9);
const SERVER: ServerId = ServerId(1);

fn cache() -> Cache {
    let roles = json!([{"id": "2", "permissions": "0", "tags": {"bot_id": "9"}}]);
    let guild = serde_json::from_value(json!({"id": "1", "roles": roles})).unwrap();
    let cache = Cache::default();
    cache.insert(SERVER, Guild::new(guild, BOT));
    cache
}

fn convert_in(cache: &Cache, fields: Value) -> Message {
    let mut message = json!({
        "id": "100", "channel_id": "10", "type": 0, "content": "",
        "author": {"id": "5", "username": "ren", "global_name": "Ren"},
    });
    message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let bot = Account { id: BOT, ..Account::default() };
    let converter = Converter { cache, server: SERVER, bot: &bot, application: UserId(8) };
    converter.message(serde_json::from_value(message).unwrap())
}

fn convert(fields: Value) -> Message {
    convert_in(&cache(), fields)
}

#[test]
fn speakers_are_told_apart_without_any_record() {
    let (us, other) = (json!({"id": "9", "bot": true}), json!({"id": "7", "bot": true}));
    let command = json!({"id": "1"});
    for (fields, expected) in [
        (json!({}), Speaker::Member),
        (json!({"flags": 4096}), Speaker::Member),
        (json!({"author": other}), Speaker::Bot),
        (
            json!({"author": other, "webhook_id": "7", "interaction_metadata": command}),
            Speaker::Bot,
        ),
        (json!({"author": other, "webhook_id": "7", "application_id": "6"}), Speaker::Webhook),
        (json!({"author": other, "webhook_id": "7", "application_id": "8"}), Speaker::Ours),
        (json!({"author": us}), Speaker::Ours),
        (json!({"author": us, "flags": 4096}), Speaker::Notice),
        (json!({"author": us, "type": 20, "interaction_metadata": command}), Speaker::Notice),
        (json!({"type": 7}), Speaker::Notice),
        (json!({"type": 999}), Speaker::Notice),
    ] {
        assert_eq!(convert(fields.clone()).speaker, expected, "{fields}");
    }
}

#[test]
fn only_a_reply_answers_the_message_that_it_refers_to() {
    let reference = json!({"message_id": "99"});
    let answered = json!({"id": "99", "content": "first", "author": {"id": "6"}});
    let reply = convert(
        json!({"type": 19, "message_reference": reference, "referenced_message": answered}),
    );
    assert_eq!((reply.reply_to, &*reply.answered.unwrap().text), (Some(MessageId(99)), "first"));
    assert_eq!(convert(json!({"message_reference": reference})).reply_to, None);
}

#[test]
fn a_forward_brings_its_contents_but_mentions_nobody() {
    let message = convert(json!({"message_snapshots": [{"message": {
        "content": "<@9> <@&2> look",
        "mentions": [{"id": "9"}],
        "attachments": [{"filename": "abc.png", "title": "港の地図", "content_type": "image/png"}],
        "sticker_items": [{"id": "3", "name": "wave"}],
    }}]}));
    assert_eq!(Vec::from_iter(message.texts()), ["<@9> <@&2> look", "港の地図.png", "wave"]);
    assert!(message.mentions.is_empty() && message.attachments[0].is_picture);
}

#[test]
fn embeds_polls_and_text_displays_become_text() {
    let message = convert(json!({
        "embeds": [
            {"title": "Tides", "fields": [{"name": "High", "value": "6:10"}], "footer": {"text": "UTC"}},
            {"type": "gifv", "url": "https://example.test"},
        ],
        "poll": {"question": {"text": "Lunch?"}, "answers": [{"poll_media": {"text": "Soba"}}]},
        "components": [{"type": 17, "components": [
            {"type": 10, "content": "one"},
            {"type": 9, "components": [{"type": 10, "content": "two"}]},
        ]}],
    }));
    assert_eq!(message.embeds, ["Tides\nHigh: 6:10\nUTC", "📊 Lunch?\n- Soba"]);
    assert_eq!(message.text, "one\ntwo");
}

#[test]
fn a_threads_starter_is_the_message_that_started_it() {
    let original =
        json!({"id": "10", "channel_id": "4", "content": "topic", "author": {"id": "6"}});
    let starter = convert(json!({"type": 21, "referenced_message": original}));
    assert_eq!((starter.id, starter.channel), (ChannelId(10).starter_copy(), ChannelId(10)));
    assert_eq!((starter.person(), &*starter.text), (Some(UserId(6)), "topic"));
    assert_eq!(convert(json!({"type": 21, "referenced_message": null})).speaker, Speaker::Notice);
}

#[test]
fn a_mention_of_the_bots_role_is_one_of_the_bot() {
    let message = convert(json!({"content": "<@&2> hi <@&3>"}));
    assert_eq!((&*message.text, message.mentions[0].id), ("<@9> hi <@&3>", BOT));
    assert_eq!(convert(json!({"content": "<@&3>"})).mentions, []);
}

#[test]
fn a_fetched_message_gets_the_nickname_that_a_live_one_showed() {
    let cache = cache();
    let name = |fields| convert_in(&cache, fields).author.name;
    assert_eq!(name(json!({"member": {"nick": "Captain"}})), "Captain");
    assert_eq!(name(json!({})), "Captain");
    assert_eq!(name(json!({"member": {"nick": null}})), "Ren");
    assert_eq!(name(json!({})), "Ren");
}

#[test]
fn a_name_that_we_put_in_front_is_the_authors_and_no_part_of_the_text() {
    let content = payload::with_name("Hi*na", "hello");
    let ours = convert(json!({"author": {"id": "9"}, "content": content}));
    assert_eq!((ours.author.id, &*ours.author.name, &*ours.text), (BOT, "Hi*na", "hello"));
    assert_eq!(convert(json!({"content": content})).author.name, "Ren");
}
