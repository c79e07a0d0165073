//! What of a channel reaches the prompt.

use serde_json::json;
use tabane_testkit::discord::*;
use tabane_testkit::files;
use tabane_testkit::provider::{Gate, Script};

use crate::stage::Stage;

#[tokio::test]
async fn edits_and_deletions_of_every_form_show_on_the_next_turn_without_a_fetch() {
    let (stage, _bot) = Stage::running().await;
    let (ren, general) = (stage.ren, stage.general);
    let ids = ["old whole", "old part", "old single", "old bulk", "old bulk too"]
        .map(|it| stage.world().say(ren, general, it));
    assert!(stage.ask(ren, general, "read?").await.contains("old bulk too"));
    {
        let mut world = stage.world();
        world.edit(general, ids[0], "new whole");
        world.edit_partially(general, ids[1], "new part");
        world.delete(general, &ids[2..3]);
        world.delete(general, &ids[3..]);
    }
    let prompt = stage.ask(ren, general, "and now?").await;
    assert!(prompt.contains("new whole") && prompt.contains("new part"), "{prompt}");
    assert!(
        ["whole", "part", "single", "bulk"].iter().all(|it| !prompt.contains(&format!("old {it}"))),
        "{prompt}"
    );
    assert_eq!(stage.world().count("GET channels/_/messages"), 1);
}

#[tokio::test]
async fn the_bots_role_a_reply_and_a_dm_each_call_it() {
    let (stage, _bot) = Stage::running().await;
    let role = stage.world().guilds[&stage.guild].bot_role;
    let dm = stage.world().add_dm();
    let (reply, _) = stage.turn(stage.ren, stage.general, &format!("<@&{role}> hello")).await;
    stage.model.will_say("Because.");
    let why = stage.world().draft(stage.ren, stage.general, "why?");
    stage.world().post(Message { kind: 19, reply_to: Some(reply.id), ..why });
    stage.said(stage.general, "Because.").await;
    stage.turn(stage.ren, dm, "just us").await;
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_proxied_repost_is_one_message_and_one_reply() {
    let (stage, _bot) = Stage::running().await;
    let (gate, text) = (Gate::new(), format!("<@{BOT}> what about the lighthouse?"));
    stage.model.will(Script::say("It still shines.").held_by(&gate));
    let original = stage.world().say(stage.ren, stage.general, &format!("k: {text}"));
    gate.reached().await;
    stage.world().proxy(stage.general, "Kit", &text);
    stage.world().delete(stage.general, &[original]);
    stage.manage("help", json!({})).await;
    gate.release();
    stage.said(stage.general, "It still shines.").await;
    let prompt = stage.ask(stage.aoi, stage.general, "nice").await;
    assert!(
        prompt.matches("about the lighthouse").count() == 1 && prompt.contains("Kit"),
        "{prompt}"
    );
    assert_eq!((stage.model.requests().len(), stage.world().ours(stage.general).len()), (2, 2));
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_notice_stays_out_of_the_prompt_even_of_a_fresh_installation() {
    let (stage, mut bot) = Stage::running().await;
    stage.model.will_keep_failing(tabane_testkit::provider::Fault::BadKey);
    stage.world().mention(stage.ren, stage.general, "hello");
    let notice = stage.said(stage.general, "").await;
    bot.kill().await;
    let data = tempfile::tempdir().unwrap();
    let _bot = stage.spawn(&[("TABANE_DATA_DIR", data.path().to_str().unwrap())]);
    stage.identifies_reach(2).await;
    let prompt = stage.ask(stage.ren, stage.general, "again").await;
    assert!(prompt.contains("hello") && !prompt.contains(&notice.content), "{prompt}");
}

#[tokio::test]
async fn a_message_that_is_delivered_again_is_neither_answered_again_nor_brought_back() {
    let (stage, _bot) = Stage::running().await;
    let (ren, general) = (stage.ren, stage.general);
    let (reply, _) = stage.turn(ren, general, &format!("<@{BOT}> hello")).await;
    {
        let mut world = stage.world();
        let slip = world.say(ren, general, "my code is 7741");
        let again = [reply.reply_to.unwrap(), slip]
            .map(|id| world.channels[&general].messages[&id].clone());
        world.delete(general, &[slip]);
        again.iter().for_each(|message| world.announce("MESSAGE_CREATE", message));
    }
    let prompt = stage.ask(stage.aoi, general, "and now?").await;
    assert!(!prompt.contains("7741"), "{prompt}");
    assert_eq!(stage.model.requests().len(), 2);
}

#[tokio::test]
async fn a_proxys_quotation_is_shown_only_while_its_source_may_be() {
    let (stage, _bot) = Stage::running().await;
    let (guild, general) = (stage.guild, stage.general);
    let said = stage.world().say(stage.ren, general, "my code is 7741");
    let link = format!("https://discord.com/channels/{guild}/{general}/{said}");
    stage.world().proxy(general, "Mia", &format!("> [Reply to]({link})\n> my code is 7741\noh no"));
    let prompt = stage.ask(stage.aoi, general, "well?").await;
    assert!(prompt.contains("(replying to Ren, \"my code is 7741\"): oh no"), "{prompt}");
    stage.command(stage.ren, general, "personal privacy", json!({"hidden": true})).await;
    let prompt = stage.ask(stage.aoi, general, "and now?").await;
    assert!(prompt.contains("oh no") && !prompt.contains("7741"), "{prompt}");
}

#[tokio::test]
async fn only_members_with_an_allowed_role_can_call_a_persona() {
    let (stage, _bot) = Stage::running().await;
    let role = stage.world().add_role(stage.guild, 0);
    stage.manage("server access", json!({"mode": "allow", "role": role})).await;
    stage.world().mention(stage.ren, stage.general, "hello");
    stage.said(stage.general, "only some roles").await;
    stage.world().join(stage.guild, stage.ren, &[role]);
    stage.ask(stage.ren, stage.general, "and now?").await;
    assert_eq!(stage.model.requests().len(), 1);
}

#[tokio::test]
async fn an_earlier_edit_that_is_delivered_again_brings_nothing_back() {
    let (stage, _bot) = Stage::running().await;
    let (ren, general) = (stage.ren, stage.general);
    let id = stage.world().say(ren, general, "hello");
    stage.ask(ren, general, "read?").await;
    {
        let mut world = stage.world();
        world.edit(general, id, "my password is ZQ41");
        let first = world.channels[&general].messages[&id].clone();
        world.edit(general, id, "oops");
        world.announce("MESSAGE_UPDATE", &first);
    }
    let prompt = stage.ask(ren, general, "and now?").await;
    assert!(prompt.contains("oops") && !prompt.contains("ZQ41"), "{prompt}");
}

#[tokio::test]
async fn people_who_spoke_before_the_start_are_known_by_nickname_and_rank() {
    let (stage, _bot) = Stage::running().await;
    const BAN_MEMBERS: u64 = 1 << 2;
    let age = std::time::Duration::from_secs(60);
    {
        let mut world = stage.world();
        let moderators = world.add_role(stage.guild, BAN_MEMBERS);
        let [mio, gone] =
            ["Mio", "Gone"].map(|name| world.add_member(stage.guild, name, &[moderators]));
        world.seed(mio, stage.general, "no spoilers here", age);
        world.seed(gone, stage.general, "goodbye", age);
        let members = &mut world.guilds.get_mut(&stage.guild).unwrap().members;
        members.get_mut(&mio).unwrap().nick = Some("Captain".into());
        members.remove(&gone);
    }
    stage.ask(stage.ren, stage.general, "hello").await;
    let prompt = stage.model.last_request().text();
    for line in
        ["Captain: no spoilers here", "- Captain (@mio); server staff\n", "- Gone (@gone)\n"]
    {
        assert!(prompt.contains(line), "{prompt}");
    }
}

#[tokio::test]
async fn a_turn_does_without_nicknames_if_the_gateway_gives_none() {
    let (stage, _bot) = Stage::running().await;
    stage.world().withhold("GUILD_MEMBERS_CHUNK");
    stage.world().seed(stage.aoi, stage.general, "earlier", std::time::Duration::from_secs(60));
    stage.ask(stage.ren, stage.general, "hello").await;
    assert!(stage.model.last_request().contains("Aoi: earlier"));
}

#[tokio::test]
async fn a_pasted_text_and_a_pdf_each_get_an_answer_from_their_content() {
    let (stage, _bot) = Stage::running().await;
    let pdf = files::pdf(&[files::lines(700, "The north pier closes at dusk.")]);
    for (name, bytes, content) in [
        ("message.txt", b"error 41: the winch is jammed".to_vec(), "the winch is jammed"),
        ("notice.pdf", pdf, "The north pier closes at dusk."),
    ] {
        let answer = format!("It says: {content}");
        stage.model.will_say(&answer);
        {
            let mut world = stage.world();
            let file = world.upload(name, bytes);
            let draft =
                world.draft(stage.ren, stage.general, &format!("<@{BOT}> what does it say?"));
            world.post(Message { files: vec![file], ..draft });
        }
        stage.said(stage.general, &answer).await;
        assert!(stage.model.last_request().contains(&format!("{name}, from Ren:]")));
        let background = stage.model.last_request().json["messages"][0].to_string();
        assert!(background.contains(content), "{background}");
    }
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_file_is_still_read_once_its_link_has_expired() {
    let (stage, _bot) = Stage::running().await;
    stage.turn(stage.ren, stage.general, &format!("<@{BOT}> hello")).await;
    {
        let mut world = stage.world();
        let file = world.upload("log.txt", b"the winch is jammed".to_vec());
        let draft = world.draft(stage.ren, stage.general, "for later");
        world.post(Message { files: vec![file], ..draft });
        world.link_day += 1;
    }
    let (_, sent) = stage.turn(stage.ren, stage.general, &format!("<@{BOT}> what's in it?")).await;
    assert!(sent.contains("the winch is jammed"), "{sent}");
}
