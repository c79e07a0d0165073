//! What a persona gets of notes and chapters.

use crate::{noted, section, world};

#[tokio::test]
async fn a_note_is_found_by_a_cue_that_the_persona_never_sees() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    noted(&world, &aoi, "lasting! allergic to shrimp").await;
    noted(&world, &aoi, "open! owes fifty gold").await;
    noted(&world, &aoi, "fact! booked a kayak; cues paddling").await;
    println!("{}", world.model().background().last().unwrap().text());
    let prompt = ren.asks("who goes paddling, Aoi?").await;
    println!("{prompt}");
    assert!(section(&prompt, "Older").contains("AOI: BOOKED A KAYAK"), "{prompt}");
}
