//! `/memory server import` and `/memory personal import`, which merge TomoriBot's exports into what
//! is here.

use std::collections::BTreeMap;

use tabane_cards::{TomoriData, all_of, some_of};
use tabane_domain::{Capability, Memory, Person, Reach, Upload, text};
use tabane_store::Tx;

use super::memories::{is_full, save};
use crate::Result;
use crate::framework::import::{TOMORI_BYTES, read_tomori, report, review_templates};
use crate::prelude::*;

/// The most memories in one imported list. It needs a bound, since each is compared with all that
/// are held.
const MAX_MEMORIES: usize = 5 * limits::SERVER_MEMORIES;

command! {
    "memory server import", Manager, Local, ImportServer {
        file: Upload = file(TOMORI_BYTES),
        persona: Option<String> = persona(),
    }
    "memory personal import", Anyone, Personal, ImportPersonal {
        file: Upload = file(TOMORI_BYTES),
        everywhere: Option<bool> = flag(),
        persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![ImportServer::command(), ImportPersonal::command()]
}

/// Saves each text as a memory like `kind`. Gives how many were new, and remarks on the others.
async fn merge(
    cx: &Cx<'_>,
    tx: &mut Tx,
    kind: Memory,
    texts: &[String],
) -> Result<(usize, Vec<Phrase>)> {
    let limit = limits::memories(kind.about);
    let mut held = tx.memories(cx.server(), kind.about).await?;
    let (mut added, mut known, mut too_long, mut no_room) = (Vec::new(), 0_usize, vec![], vec![]);
    for text in texts {
        let is_full = is_full(&held, &kind);
        if text.chars().count() > limits::MEMORY_CHARS {
            too_long.push(text.clone());
        } else if is_full && !held.iter().any(|it| it.text == *text) {
            no_room.push(text.clone());
        } else if !is_full
            && save(cx, tx, &mut held, Memory { text: text.clone(), ..kind.clone() }).await?.is_ok()
        {
            added.push(text);
        } else {
            known += 1;
        }
    }
    let left_out = |texts: Vec<String>, remark: Phrase| {
        (!texts.is_empty()).then(|| remark.with("names", some_of(&texts)))
    };
    let remarks = [
        (known > 0).then(|| phrase!("import-known", count = known)),
        left_out(too_long, phrase!("import-memories-too-long", limit = limits::MEMORY_CHARS)),
        left_out(no_room, phrase!("import-memories-no-room", limit = limit)),
    ];
    let remarks = remarks.into_iter().flatten().chain(review_templates(added.iter().copied()));
    Ok((added.len(), remarks.collect()))
}

/// [`merge`], giving each bucket to the persona of its name unless `kind` has chosen for them all.
/// Gives a line for each persona, made from `done`, and the remarks.
async fn merge_buckets(
    cx: &Cx<'_>,
    tx: &mut Tx,
    kind: Memory,
    (mut texts, buckets): (&[String], &[(String, usize)]),
    done: Phrase,
) -> Result<(Vec<Phrase>, Vec<Phrase>)> {
    if texts.len() > MAX_MEMORIES {
        refuse!("import-too-many-memories", count = texts.len(), limit = MAX_MEMORIES);
    }
    let (mut shares, mut strangers) = (BTreeMap::<_, Vec<String>>::new(), Vec::new());
    let is_open = kind.persona.is_none() && kind.reach != Reach::Everywhere;
    for (label, count) in buckets.iter().filter(|it| is_open && it.1 > 0) {
        let own = texts.split_off(..*count).unwrap_or_default();
        match cx.persona_scope(Some(label)) {
            Ok(persona) => shares.entry(persona).or_default().extend_from_slice(own),
            Err(_) => strangers.push(label.clone()),
        }
    }
    if shares.is_empty() || !texts.is_empty() {
        shares.insert(kind.persona, texts.to_vec());
    }
    let (mut lines, mut remarks) = (Vec::new(), Vec::new());
    for (persona, texts) in shares {
        let (count, more) = merge(cx, tx, Memory { persona, ..kind.clone() }, &texts).await?;
        lines.push(done.clone().with("count", count).with("scope", cx.scope_name(persona)));
        remarks.extend(more);
    }
    if !strangers.is_empty() {
        remarks.push(phrase!("import-buckets-unknown", names = all_of(&strangers)));
    }
    Ok((lines, remarks))
}

fn unused(data: &TomoriData) -> Option<Phrase> {
    (!data.unused.is_empty()).then(|| phrase!("tomori-unused", names = all_of(&data.unused)))
}

impl Run for ImportServer {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let kind =
            Memory { persona: cx.persona_scope(self.persona.as_deref())?, ..Memory::blank(None) };

        let data = read_tomori(cx, self.file, |data| data.server_memories.is_some()).await?;
        let mut tx = cx.write().await?;
        let listed = (data.server_memories.as_deref().unwrap_or_default(), &*data.buckets);
        let done = phrase!("import-server-memories");
        let (lines, mut remarks) = merge_buckets(cx, &mut tx, kind, listed, done).await?;
        tx.commit().await?;
        remarks.extend(unused(&data));
        remarks.extend(data.config.map(|_| phrase!("import-also-config")));
        Ok(Reply::Answer(report(cx, lines, remarks)))
    }
}

impl Run for ImportPersonal {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let account = &cx.caller.account;
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let mut kind = Memory { persona, ..Memory::blank(Some(account.id)) };
        let mut done = phrase!("import-personal-memories");
        if self.everywhere == Some(true) {
            if kind.persona.is_some() {
                refuse!("memory-everywhere-persona");
            }
            (kind.reach, done) = (Reach::Everywhere, phrase!("import-everywhere-memories"));
        }
        let is_personal = |data: &TomoriData| {
            data.personal_memories.is_some()
                || data.config.is_none() && data.server_memories.is_none()
        };
        let data = read_tomori(cx, self.file, is_personal).await?;

        let mut tx = cx.write().await?;
        let (mut lines, mut remarks) = (Vec::new(), Vec::new());
        if let Some(texts) = &data.personal_memories {
            (lines, remarks) =
                merge_buckets(cx, &mut tx, kind, (texts, &data.buckets), done).await?;
        }
        let before = cx.here.records.people.get(account.id).cloned().unwrap_or_default();
        match data.nickname.as_deref().map(text::one_line) {
            Some(name)
                if before.nickname.is_some() || name.chars().count() > limits::NICKNAME_CHARS =>
            {
                let name = text::shorten(&name, limits::NAME_CHARS);
                remarks.push(phrase!(
                    "import-nickname-kept",
                    name = name,
                    limit = limits::NICKNAME_CHARS
                ));
            }
            Some(name) => {
                lines.push(phrase!("nickname-set", name = &name));
                let person = Person { account: account.clone(), nickname: Some(name), ..before };
                tx.save_person(cx.server(), &person).await?;
            }
            None => {}
        }
        tx.commit().await?;
        if lines.is_empty() && remarks.is_empty() {
            lines.push(phrase!("import-config", count = 0_usize));
        }
        lines.extend(cx.gate_reminder(Capability::Personalization));
        remarks.extend(unused(&data));
        remarks.extend(data.wants_privacy.then(|| phrase!("import-privacy")));
        Ok(Reply::Answer(report(cx, lines, remarks)))
    }
}
