//! A note or a chapter is heard only where all that it rests on is.

use std::collections::BTreeSet;

use tabane_domain::{ChannelRef, MessageId};
use tabane_testkit::world::World;

use crate::{batches, noted, prompt, section, world};

#[tokio::test]
async fn a_private_replacement_neither_shows_nor_closes_anything_outside() {
    let world = world().await;
    let (aoi, staff) = (world.member("Aoi"), world.town.private_channel("staff"));
    noted(&world, &aoi, "lasting! works at the bakery").await;
    noted(&world, &aoi, "open! will host the party").await;
    let before = prompt(&world, &aoi, "where do I work?").await;
    noted(&world, &aoi.visiting(staff), "lasting! has quit; replaces bakery").await;
    noted(&world, &aoi.visiting(staff), "fact! called it off; replaces party").await;

    let after = prompt(&world, &aoi, "where do I work?").await;
    let told = |sent: &str| sent.lines().filter(|it| it.contains("AOI:")).collect::<String>();
    assert!(
        told(&after) == told(&before) && after.contains("BAKERY") && after.contains("Still open")
    );
    let inside = prompt(&world, &aoi.visiting(staff), "where do I work?").await;
    assert!(inside.contains("AOI: HAS QUIT") && !section(&inside, "People").contains("BAKERY"));
}

#[tokio::test]
async fn a_replacement_keeps_the_audience_of_what_it_replaced() {
    let world = world().await;
    let (aoi, games) = (world.member("Aoi"), world.town.channel("games"));
    noted(&world, &aoi.visiting(games), "lasting! lives in Kobe").await;
    noted(&world, &aoi, "lasting! has left that town; replaces kobe").await;
    assert!(prompt(&world, &aoi, "hi").await.contains("AOI: HAS LEFT"));
    world.town.private_channel("games");
    assert!(!prompt(&world, &aoi, "have I left town?").await.contains("AOI: HAS LEFT"));
    assert!(prompt(&world, &aoi.visiting(games), "hi").await.contains("AOI: HAS LEFT"));
}

/// A word that someone said, and by which its note and its chapter are known.
struct Said {
    word: String,
    at: ChannelRef,
    id: MessageId,
    by: &'static str,
}

/// Who can hear which of [`places`], by position: a table of its own, and not the product's rule.
const HEARS: [&[usize]; 7] = [&[0, 1], &[0, 1], &[0, 1, 2], &[0, 1, 3], &[4], &[5], &[6]];

async fn places(world: &World) -> [ChannelRef; 7] {
    let (town, alone) = (&world.town, world.town.channel("alone"));
    world.manager().runs("/server channel mode:isolated channel:alone").await;
    let (general, hush) = (world.general(), town.private_thread(world.general(), "hush"));
    let (dm, elsewhere) = (world.member("Aoi").in_dm().at, town.another_server("Elsewhere"));
    [
        general,
        town.thread(general, "side"),
        town.private_channel("staff"),
        hush,
        alone,
        dm,
        elsewhere,
    ]
}

#[tokio::test]
async fn whatever_people_do_no_prompt_and_no_request_for_notes_holds_what_it_may_not() {
    let (mut heard, mut withheld) = (0, 0);
    for seed in 0..4 {
        let (world, mut random) = (world().await, fastrand::Rng::with_seed(seed));
        let places = places(&world).await;
        let (mut said, mut gone) = (Vec::<Said>::new(), BTreeSet::new());
        for step in 0..24 {
            let place = random.usize(..places.len());
            let (at, by) = (places[place], if place == 5 || random.bool() { "Aoi" } else { "Ren" });
            let speaker = world.member(by).visiting(at);
            let earlier = (!said.is_empty()).then(|| &said[random.usize(..said.len())]);
            let requests = batches(&world).len();
            match (random.u8(..8), earlier.filter(|it| !gone.contains(&it.word))) {
                (0, Some(it)) => {
                    world.delete(it.at, it.id).await;
                    gone.insert(it.word.clone());
                }
                (1, Some(it)) => {
                    world.member(it.by).visiting(it.at).edits(it.id, "never mind").await;
                    gone.insert(it.word.clone());
                }
                (2, _) => {
                    world.manager().visiting(at).runs("/tool refresh").await;
                    gone.extend(said.iter().filter(|it| it.at == at).map(|it| it.word.clone()));
                }
                (_, earlier) => {
                    let (word, kind) =
                        (format!("W{step}X"), ["fact", "lasting", "open"][random.usize(..3)]);
                    let replaced = earlier.map_or("nothing", |it| &it.word).to_lowercase();
                    speaker.says("@bot hello").await;
                    let id = speaker
                        .says(&format!(
                            "{kind}! otter {}; replaces {replaced}",
                            word.to_lowercase()
                        ))
                        .await;
                    speaker.chatters(crate::WINDOW).await;
                    world.update_notes(at).await;
                    said.push(Said { word, at, id, by });
                    let may_hear = |it: &Said| HEARS[place].iter().any(|&own| places[own] == it.at);
                    for request in &batches(&world)[requests..] {
                        let is_wrong = |it: &&Said| !may_hear(it) || gone.contains(&it.word);
                        assert!(
                            said.iter().filter(is_wrong).all(|it| !request.contains(&it.word)),
                            "seed {seed}"
                        );
                    }
                }
            }
            world.finish_notes().await;
            let place = random.usize(..places.len());
            let sent = prompt(
                &world,
                &world.member("Aoi").visiting(places[place]),
                "what of Ren and the otter?",
            )
            .await;
            for it in &said {
                let may = HEARS[place].iter().any(|&own| places[own] == it.at)
                    && !gone.contains(&it.word);
                assert!(
                    may || !sent.contains(&it.word),
                    "seed {seed}, step {step}: {} in {sent}",
                    it.word
                );
                heard += usize::from(sent.contains(&it.word));
                withheld += usize::from(!may);
            }
        }
    }
    assert!(heard > 50 && withheld > 50, "{heard} heard, {withheld} withheld");
}
