//! `/persona secret`: what only one persona knows. A secret is a memory that is never announced.

use tabane_domain::{Memory, MemoryId, Reach};

use crate::Result;
use crate::memory::memories::{self, line_of};
use crate::prelude::*;

command! {
    "persona secret add", Manager, Local, Add {
        #[Asked] text: Option<String> = text(limits::MEMORY_CHARS),
        #[Selected] persona: Option<String> = persona(),
        only_here: Option<bool> = flag(),
    }
    "persona secret list", Manager, Reading, List {
        #[Selected] persona: Option<String> = persona(),
    }
    "persona secret remove", Manager, Local, Remove {
        #[Target] id: String = suggested(Topic::Secret),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Add::command(), List::command(), Remove::command()]
}

impl Run for Add {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let reach = if self.only_here == Some(true) { cx.reach_here()? } else { Reach::Server };
        let text = cx.template(self.text, None).await?;
        let also_about = memories::members_named_in(&cx.here, &text);
        let people = also_about.iter().filter_map(|&user| cx.here.records.people.get(user));
        let names: Vec<_> = people.map(|person| person.account.name.as_str()).collect();
        let secret = Memory {
            text,
            persona: Some(persona.id),
            reach,
            also_about,
            is_secret: true,
            ..Memory::blank(None)
        };
        let mut tx = cx.write().await?;
        let mut held = tx.memories(cx.server(), None).await?;
        let id = match memories::save(cx, &mut tx, &mut held, secret).await? {
            Ok(id) => id,
            Err(known) => return cx.done(phrase!("memory-known", id = known)),
        };
        tx.commit().await?;
        let readers =
            (!names.is_empty()).then(|| phrase!("secret-names-members", names = names.join(", ")));
        cx.done_lines([Some(phrase!("secret-saved", id = id, name = &persona.name)), readers])
    }
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let secrets = memories::secrets(cx.engine, &cx.here, cx.caller.account.id).await?;
        let secrets = secrets.iter().filter(|it| persona.is_none_or(|id| it.is_for(id)));
        cx.list(
            phrase!("secrets-heading"),
            secrets.map(|it| line_of(cx, it)),
            phrase!("secrets-empty"),
        )
    }
}

async fn find(cx: &Cx<'_>, typed: &str) -> Result<Memory> {
    let id = MemoryId(cx.id(typed)?);
    let secrets = memories::secrets(cx.engine, &cx.here, cx.caller.account.id).await?;
    let secret = secrets.into_iter().find(|it| it.id == id);
    Ok(secret.ok_or(phrase!("memory-unknown", id = id, command = "persona secret list"))?)
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(Some(find(cx, &cx.needed("id")?).await?.text)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        memories::remove(cx, find(cx, &self.id).await?).await
    }
}
