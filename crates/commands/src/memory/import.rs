//! `/memory server import` and `/memory personal import`, which merge TomoriBot's exports into what
//! is here.

use tabane_cards::{TomoriData, some_of};
use tabane_domain::{Capability, Memory, Person, Reach, Upload, text};
use tabane_store::Tx;

use super::memories::{is_full, save};
use crate::Result;
use crate::framework::import::{TOMORI_BYTES, malformed, read_tomori, report};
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
    if texts.len() > MAX_MEMORIES {
        refuse!("import-too-many-memories", count = texts.len(), limit = MAX_MEMORIES);
    }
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
        malformed(added.iter().copied()),
    ];
    Ok((added.len(), remarks.into_iter().flatten().collect()))
}

impl Run for ImportServer {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let kind =
            Memory { persona: cx.persona_scope(self.persona.as_deref())?, ..Memory::blank(None) };
        let scope = cx.scope_name(kind.persona);
        let data = read_tomori(cx, self.file, |data| data.server_memories.is_some()).await?;
        let mut tx = cx.write().await?;
        let texts = data.server_memories.unwrap_or_default();
        let (count, mut remarks) = merge(cx, &mut tx, kind, &texts).await?;
        tx.commit().await?;
        remarks.extend(data.config.map(|_| phrase!("import-also-config")));
        let done = phrase!("import-server-memories", count = count, scope = scope);
        Ok(Reply::Answer(report(cx, vec![done], remarks)))
    }
}

impl Run for ImportPersonal {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let account = &cx.caller.account;
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let mut kind = Memory { persona, ..Memory::blank(Some(account.id)) };
        let mut done = phrase!("import-personal-memories", scope = cx.scope_name(kind.persona));
        if self.everywhere == Some(true) {
            if kind.persona.is_some() {
                refuse!("memory-everywhere-persona");
            }
            (kind.reach, done) = (Reach::Everywhere, phrase!("import-everywhere-memories"));
        }
        let is_personal =
            |data: &TomoriData| data.personal_memories.is_some() || data.nickname.is_some();
        let data = read_tomori(cx, self.file, is_personal).await?;

        let mut tx = cx.write().await?;
        let (mut lines, mut remarks) = (Vec::new(), Vec::new());
        if let Some(texts) = &data.personal_memories {
            let merged = merge(cx, &mut tx, kind, texts).await?;
            lines.push(done.with("count", merged.0));
            remarks = merged.1;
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
        lines.extend(cx.gate_reminder(Capability::Personalization));
        remarks.extend(data.wants_privacy.then(|| phrase!("import-privacy")));
        Ok(Reply::Answer(report(cx, lines, remarks)))
    }
}
