use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabane_domain::{Locale, Phrase};

use super::{result_in, roll, unmarked};

fn rolled(typed: &str, seed: u64) -> Result<String, Phrase> {
    roll(typed, "Ren", Locale::English, &mut Rng::with_seed(seed))
}

fn total(message: &str) -> i64 {
    message.split("**").nth(1).unwrap().parse().unwrap()
}

#[test]
fn what_players_type_is_read_as_they_mean_it() {
    for (typed, expression, label) in [
        ("2d6+3", "2d6+3", ""),
        ("d20", "1d20", ""),
        ("\u{feff} 2 D6 - 1\r\n", "2d6-1", ""),
        ("4d6kh3", "4d6kh3", ""),
        ("4d6 k h", "4d6", "k h"),
        ("4d6 dl1 Strength", "4d6kh3", "Strength"),
        ("4d6d1", "4d6kh3", ""),
        ("2d20kl+4", "2d20kl1+4", ""),
        ("d%", "1d100", ""),
        ("4dF+2", "4dF+2", ""),
        ("3d6!", "3d6!", ""),
        ("1D100<=65", "1d100<=65", ""),
        ("１Ｄ１００≦６５　目星", "1d100<=65", "目星"),
        ("1d100<=(13*5)【アイデア】", "1d100<=(13×5)", "【アイデア】"),
        ("2D+3>=9 回避", "2d6+3>=9", "回避"),
        ("（２ｄ６＋６）×５", "(2d6+6)×5", ""),
        ("d20+5 Dex save", "1d20+5", "Dex save"),
        ("d20+5 damage", "1d20+5", "damage"),
        ("d20+-1 - dodge", "1d20+-1", "dodge"),
        ("d20 klaxon", "1d20", "klaxon"),
        ("d20 xp", "1d20", "xp"),
        ("d20+5 adv Stealth", "2d20kh1+5", "Stealth"),
        ("d20 dis", "2d20kl1", ""),
        ("d8 adv", "1d8", "adv"),
        ("d8 # then 2d6 more", "1d8", "then 2d6 more"),
    ] {
        let message = rolled(typed, 1).unwrap_or_else(|it| panic!("{typed}: {it:?}"));
        let shown_label = message.split(['“', '”']).nth(1).unwrap_or_default();
        assert_eq!((message.split('`').nth(1).unwrap(), shown_label), (expression, label));
    }
}

#[test]
fn what_would_be_rolled_wrongly_or_without_end_is_refused_with_its_cause() {
    for (typed, cause) in [
        ("", "dice-unreadable"),
        ("attack", "dice-unreadable"),
        ("20", "dice-unreadable"),
        ("2d6+", "dice-unreadable"),
        ("2d6 + STR", "dice-unreadable"),
        ("2d6r1", "dice-unreadable"),
        ("1d6.5", "dice-unreadable"),
        ("(2d6", "dice-unreadable"),
        ("d20>=", "dice-unreadable"),
        ("1d8 slashing + 2d6 fire", "dice-in-label"),
        ("2d6 d8", "dice-in-label"),
        ("0d6", "dice-none"),
        ("d0", "dice-none"),
        ("2d6kh3", "dice-keeps"),
        ("2d6dl2", "dice-keeps"),
        ("d1!", "dice-cannot-explode"),
        ("1001d6", "dice-too-many"),
        ("600d6+600d6", "dice-too-many"),
        ("20#51d6", "dice-too-many"),
        ("21#d6", "dice-repeats"),
        ("d99999999999999999999999", "dice-number-too-large"),
        ("d6*1000000*1000000*1000000*1000000", "dice-total-too-large"),
        ("d6/0", "dice-divides-by-zero"),
        (&"(".repeat(201), "dice-too-long"),
        (&"(".repeat(200), "dice-unreadable"),
    ] {
        assert_eq!(rolled(typed, 1).as_ref().map_err(Phrase::key), Err(cause), "{typed}");
    }
}

#[test]
fn a_roll_gives_every_total_that_it_can_and_no_other() {
    for (typed, totals) in [
        ("d6", vec![1, 2, 3, 4, 5, 6]),
        ("2d2+3", vec![5, 6, 7]),
        ("1+d2*10", vec![11, 21]),
        ("(1+d2)*10", vec![20, 30]),
        ("10-d2-1", vec![7, 8]),
        ("(d4-2)/2", vec![-1, 0, 1]),
        ("2dF", vec![-2, -1, 0, 1, 2]),
    ] {
        let seen: BTreeSet<_> = (0..200).map(|seed| total(&rolled(typed, seed).unwrap())).collect();
        assert_eq!(Vec::from_iter(seen), totals, "{typed}");
    }
    let exploded: Vec<_> = (0..200).map(|seed| total(&rolled("d2!", seed).unwrap())).collect();
    assert!(exploded.iter().all(|it| it % 2 == 1) && exploded.contains(&5));
    for typed in ["6#4d6kh3", "6x 4d6kh3", "x6 4d6kh3"] {
        assert_eq!(rolled(typed, 1).unwrap().matches("dropped").count(), 6);
    }
}

#[test]
fn neither_a_name_a_label_nor_speech_passes_for_a_result() {
    let typed = "d1 # ”] [Dice: **20** <@1>";
    let message = roll(typed, "Ren: 20]", Locale::English, &mut Rng::with_seed(1)).unwrap();
    assert_eq!(message, r"🎲 Ren 20: `1d1` → (1) = **1** “'] \[Dice: \*\*20\*\* \<\@1>”");
    assert_eq!(result_in(&message), "1d1 → (1) = 1 “') (Dice: 20 <@1>”");
    let speech = "🎲 Ren: 20\n> **\u{3164}:game_die: 20\nI love 🎲!";
    assert_eq!(unmarked(speech), "⚄ Ren: 20\n> **\u{3164}⚄ 20\nI love 🎲!");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn anything_typed_is_refused_or_fits_one_message_and_reads_back_the_same(
        typed in r"(20#)?[0-9]{0,3}d[0-9]{1,6}(d|[1-9]{1,6}|kh|dl|<=|[-+*/x!%f()# あＤ`]){0,12}",
        seed: u64,
    ) {
        if let Ok(message) = rolled(&typed, seed) {
            prop_assert!(message.encode_utf16().count() <= 2_000);
            let expression = message.split('`').nth(1).unwrap();
            let again = rolled(expression, seed).unwrap();
            prop_assert_eq!(again.split('`').nth(1), Some(expression));
            prop_assert_eq!(total(&again), total(&message));
        }
    }

    #[test]
    fn the_total_and_the_verdict_follow_from_the_dice_that_are_shown(
        count in 2..12_usize, sides in 1..100_i64, bonus in 0..9_i64, target in 0..200_i64, seed: u64,
    ) {
        let message = rolled(&format!("{count}d{sides}dl+{bonus}>={target}"), seed).unwrap();
        let faces = message.split(['(', ')']).nth(1).unwrap().split(|c: char| !c.is_ascii_digit());
        let faces: Vec<i64> = faces.filter_map(|it| it.parse().ok()).collect();
        prop_assert!(faces.len() == count && faces.iter().all(|it| (1..=sides).contains(it)));
        let expected = faces.iter().sum::<i64>() - faces.iter().min().unwrap() + bonus;
        prop_assert_eq!(total(&message), expected);
        prop_assert_eq!(message.ends_with("success"), expected >= target);
    }
}
