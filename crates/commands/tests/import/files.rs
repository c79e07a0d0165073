//! Builders of the files that other programs write, and short ways to read them.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use tabane_cards::{Card, Import};
use tabane_domain::{Locale, Persona, Phrase, Upload};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

pub fn picture(shade: u8, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(8, 8, [shade; 3].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn plain_png(shade: u8) -> Vec<u8> {
    picture(shade, ImageFormat::Png)
}

pub fn base64(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(bytes)
}

pub fn deflated(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn chunk(kind: &str, parts: &[&[u8]]) -> Vec<u8> {
    let body = [kind.as_bytes(), &parts.concat()].concat();
    let (length, checksum) = (body.len() as u32 - 4, crc32fast::hash(&body));
    [&length.to_be_bytes()[..], &body, &checksum.to_be_bytes()].concat()
}

pub fn text_chunk(keyword: &str, text: impl AsRef<[u8]>) -> Vec<u8> {
    chunk("tEXt", &[keyword.as_bytes(), b"\0", text.as_ref()])
}

pub fn card_chunk(keyword: &str, card: &Value) -> Vec<u8> {
    text_chunk(keyword, base64(card.to_string()))
}

/// A picture with `chunks` after its image data, where card editors put them.
pub fn png(chunks: &[Vec<u8>]) -> Vec<u8> {
    let picture = plain_png(10);
    let (image, end) = picture.split_at(picture.len() - 12);
    [image, &chunks.concat(), end].concat()
}

/// The JSON in a PNG's `tEXt` chunk, read without the code under test.
pub fn json_in(png: &[u8], keyword: &str) -> Value {
    let marker = format!("tEXt{keyword}\0");
    let start = png.windows(marker.len()).position(|it| it == marker.as_bytes()).unwrap();
    let length = u32::from_be_bytes(png[start - 4..start].try_into().unwrap()) as usize;
    let text = &png[start + marker.len()..start + 4 + length];
    serde_json::from_slice(&STANDARD.decode(text).unwrap()).unwrap()
}

pub fn zip(method: CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn bytes(json: &Value) -> Vec<u8> {
    json.to_string().into_bytes()
}

pub fn v1() -> Value {
    json!({
        "name": "Mio",
        "description": "{{char}} keeps the 灯台.",
        "personality": "dry",
        "scenario": "A storm is coming.",
        "first_mes": "Mind the stairs, {{user}}.",
        "mes_example": "<START>\n{{user}}: Cold?\n{{char}}: Always.",
    })
}

/// [`v1`]'s fields and those of `more`, as a card of `version` 2 or 3.
pub fn card(version: u8, more: Value) -> Value {
    let mut data = v1();
    data.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({ "spec": format!("chara_card_v{version}"), "spec_version": format!("{version}.0"), "data": data })
}

pub fn asset(kind: &str, name: &str, uri: &str) -> Value {
    json!({ "type": kind, "name": name, "uri": uri, "ext": "png" })
}

/// A card with something for every block, a sprite, and an extension that we do not know.
pub fn full_card() -> Vec<u8> {
    let more = json!({
        "nickname": "Keeper",
        "system_prompt": "{{original}}\nSpeak as {{char}}.",
        "post_history_instructions": "Stay brief.",
        "alternate_greetings": ["You again."],
        "creator_notes": "Best at night.",
        "tags": "sea, calm",
        "future_field": { "kept": true },
        "extensions": { "other/app": { "voice": [1, null, "低い"] } },
        "assets": [asset("icon", "main", "ccdefault:"), asset("emotion", "joy", "__asset:1"),
            asset("background", "sea", "https://example.invalid/sea.png")],
        "character_book": {
            "name": "Coast", "scan_depth": 4, "recursive_scanning": true, "extensions": { "x": 1 },
            "entries": [
                { "keys": ["lamp"], "content": "@@depth 2\nThe lamp burns whale oil.", "enabled": true,
                  "insertion_order": 2, "comment": "Lamp", "extensions": { "other/app": 7 } },
                { "keys": ["whale"], "content": "Whales pass in March.", "insertion_order": 1,
                  "selective": true, "secondary_keys": ["fog"], "priority": 9,
                  "extensions": { "selectiveLogic": 2, "prevent_recursion": true } },
            ],
        },
    });
    let sprite = text_chunk("chara-ext-asset_:1", base64(plain_png(200)));
    png(&[card_chunk("ccv3", &card(3, more)), sprite])
}

pub fn tomori_export(kind: &str, data: Value) -> Vec<u8> {
    bytes(
        &json!({ "version": "1.0", "type": kind, "exported_at": "2026-05-09T10:00:00Z", "data": data }),
    )
}

pub fn read_card(file: &[u8]) -> Card {
    match tabane_cards::read(file) {
        Ok(Import::Card(card)) => *card,
        other => panic!("no card: {other:?}"),
    }
}

pub fn read_with(more: Value) -> Card {
    read_card(&bytes(&card(2, more)))
}

pub fn attributes(persona: &Persona) -> Vec<&str> {
    persona.attributes.iter().map(|each| each.value.as_str()).collect()
}

pub fn samples(persona: &Persona) -> Vec<(&str, &str)> {
    persona.samples.iter().map(|each| (&*each.value.user_says, &*each.value.bot_says)).collect()
}

#[track_caller]
pub fn assert_mentions(phrases: &[Phrase], words: &[&str]) {
    let said: String = phrases.iter().map(|each| each.text(Locale::English) + "\n").collect();
    assert_holds(&said, words);
}

#[track_caller]
pub fn assert_holds(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}

/// The `file` option, under a name that says nothing of what it holds.
pub fn attached(bytes: impl Into<bytes::Bytes>) -> [(&'static str, Upload); 1] {
    [("file", Upload::from_bytes("download.bin", bytes))]
}
