//! Files that cannot be imported are refused with their cause.

use image::ImageFormat;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use zip::CompressionMethod::Deflated;

use crate::files::*;

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    assert_mentions(&[tabane_cards::read(file).map(drop).unwrap_err()], &[cause]);
}

#[test]
fn a_picture_with_no_card_is_said_to_be_one() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
        assert_refused(&picture(1, format), "no character card in it");
    }
}

#[test]
fn other_files_are_not_taken_for_cards() {
    let package = br#"{"name":"left-pad","description":"pads","version":"1.0.0"}"#;
    for file in [&b"Dear diary"[..], b"%PDF-1.7\n\0\x01\x02", b"[1]", b"{}", package] {
        assert_refused(file, "no character card, lorebook or TomoriBot export");
    }
    assert_refused(b"", "empty");
    assert_refused(&zip(Deflated, &[("word/document.xml", b"<a/>")]), "no `card.json`");
}

#[test]
fn a_truncated_file_is_refused_wherever_it_was_cut() {
    let json = bytes(&json!({ "name": "Mio", "first_mes": "Hello" }));
    for file in [png(&[text_chunk("chara", base64(&json))]), json.clone()] {
        (8..file.len()).for_each(|length| assert_refused(&file[..length], "cut short"));
    }
    let charx = zip(Deflated, &[("card.json", &json)]);
    (8..charx.len() - 22).for_each(|length| assert_refused(&charx[..length], "cut short"));
}

#[test]
fn damage_is_noticed() {
    let mut flipped = card_chunk("chara", &v1());
    flipped[40] ^= 1;
    assert_refused(&png(&[flipped]), "damaged");
    assert_refused(&png(&[text_chunk("chara", "not base64!")]), "damaged");
    assert_refused(&png(&[chunk("zTXt", &[b"chara\0\0not zlib"])]), "damaged");
    assert_refused(b"{\n  \"name\": \"Mio\" \"first_mes\": 1}", "line 2, column 17");
}

#[test]
fn what_inflates_without_bound_is_refused() {
    let spaces = vec![b' '; 33 << 20];
    assert_refused(&png(&[chunk("zTXt", &[b"chara\0\0", &deflated(&spaces)])]), "more than 32 MB");

    let mut bomb = zip(Deflated, &[("card.json", &spaces)]);
    assert_refused(&bomb, "unpacks to more than 32 MB");
    let directory = bomb.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    for declared_size in [22, directory + 24] {
        bomb[declared_size..][..4].copy_from_slice(&100_u32.to_le_bytes());
    }
    assert!(tabane_cards::read(&bomb).is_err());

    let card = card(3, json!({ "assets": [asset("icon", "main", "embeded://a.png")] }));
    let charx = zip(Deflated, &[("card.json", &bytes(&card)), ("a.png", &spaces)]);
    assert_refused(&charx, "unpacks to more than 25 MB");
}

#[test]
fn json_that_is_too_deep_or_too_wide_is_refused() {
    let with =
        |value: String| format!(r#"{{"first_mes":"[[[","extensions":{value}}}"#).into_bytes();
    assert_refused(&with("[".repeat(100_000)), "nested too deep");
    assert_refused(&with(format!("[{}0]", "0,".repeat(1_000_000))), "1,000,000 values");
    assert_refused(
        &bytes(&json!({ "entries": vec![json!({ "content": "x" }); 20_001] })),
        "20,000",
    );
    assert_refused(&bytes(&json!({ "entries": [{ "keys": "k,".repeat(200_001) }] })), "200,000");
    assert_refused(&b"PK\x01\x02".repeat(20_001), "20,000 parts");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_changed_byte_never_changes_what_a_png_or_charx_says(at: prop::sample::Index, byte: u8) {
        let expected = read_card(&bytes(&v1())).persona.attributes;
        let charx = zip(Deflated, &[("card.json", &bytes(&v1()))]);
        for mut file in [png(&[card_chunk("chara", &v1())]), charx] {
            *at.get_mut(&mut file) = byte;
            if let Ok(tabane_cards::Import::Card(card)) = tabane_cards::read(&file) {
                prop_assert_eq!(&card.persona.attributes, &expected);
            }
        }
    }
}
