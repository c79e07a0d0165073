//! A note-taker for tests, which notes the lines that tell it how. It writes in capitals, so that a
//! test can tell a note or a chapter from the message that it was made of.
//!
//! `lasting! allergic to shrimp`, from Aoi, gives the note `AOI: ALLERGIC TO SHRIMP`, and the chapter
//! `TOLD OF <ALLERGIC TO SHRIMP>`. `fact!` and `open!` do likewise. After the text may come
//! `; about Ren` (or `nobody`), `; cues dinner food` and `; replaces shrimp`, which names the earlier
//! note that holds that word.

use serde_json::{Value, json};

use crate::provider::{Received, Script};

/// A message of a batch.
#[derive(Clone, Debug)]
pub struct Line {
    pub number: usize,
    pub name: String,
    pub text: String,
}

pub fn lines(request: &Received) -> Vec<Line> {
    let line = |line: &str| {
        let (number, rest) = line.strip_prefix('[')?.split_once("] ")?;
        let (name, text) = rest.split_once(": ")?;
        Some(Line { number: number.parse().ok()?, name: name.into(), text: text.into() })
    };
    request.text().lines().filter_map(line).collect()
}

/// The id of the earlier note in a request that holds these words.
pub fn offered(request: &Received, words: &str) -> Option<i64> {
    let text = request.text();
    let line = text.lines().find(|it| it.starts_with('#') && it.contains(&words.to_uppercase()))?;
    line[1..].split(' ').next()?.parse().ok()
}

pub fn answer(request: &Received) -> Value {
    if request.schema().as_deref() == Some("chapter") {
        let text = request.text();
        let told =
            text.split('<').skip(1).filter_map(|it| Some(format!("<{}>", it.split_once('>')?.0)));
        return json!({"chapter": format!("CONDENSED {}", told.collect::<Vec<_>>().join(" "))});
    }
    let (mut notes, mut told) = (Vec::new(), Vec::new());
    for Line { number, name, text } in lines(request) {
        let Some((kind, rest)) = text.split_once("! ") else { continue };
        if !["fact", "lasting", "open"].contains(&kind) {
            continue;
        }
        let said = rest.split("; ").next().unwrap().to_uppercase();
        let option =
            |name: &str| rest.split("; ").find_map(|it| it.strip_prefix(name)).map(str::trim);
        let about = Some(option("about").unwrap_or(&name)).filter(|&it| it != "nobody");
        notes.push(json!({
            "text": format!("{}: {said}", about.unwrap_or("all").to_uppercase()),
            "about": about,
            "sources": [number],
            "cues": option("cues").unwrap_or_default().split_whitespace().collect::<Vec<_>>(),
            "kind": kind,
            "replaces": option("replaces").and_then(|words| offered(request, words)),
        }));
        told.push(format!("<{said}>"));
    }
    let told = if told.is_empty() { "NOTHING MUCH".to_owned() } else { told.join(" ") };
    json!({"chapter": format!("TOLD OF {told}"), "notes": notes})
}

/// [`answer`], for `MockProvider::takes_notes`.
pub fn script(request: &Received) -> Script {
    Script::pieces([answer(request).to_string().as_str()])
}
