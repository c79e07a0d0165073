//! `/persona visit`: talking to a server's persona in one's DMs.

use jiff::Timestamp;
use tabane_domain::Server;
use tabane_engine::VISIT_LASTS;
use tabane_store::VisitRecord;

use crate::prelude::*;

command! {
    "persona visit", Anyone, Personal, Visit {
        #[Selected] persona: Option<String> = persona(),
        end: Option<bool> = flag(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Visit::command()]
}

impl Run for Visit {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        match (self.end, &cx.here.visit) {
            (Some(true), _) => end(cx).await,
            (_, Some(visit)) => cx.done(phrase!(
                "visit-current",
                name = &visit.guest.name,
                server = &visit.host_name,
                until = shown(visit.until)
            )),
            _ if cx.here.server.is_dm || cx.server().is_local() => refuse!("visits-not-here"),
            _ => begin(cx, self.persona.as_deref()).await,
        }
    }
}

async fn begin(cx: &Cx<'_>, named: Option<&str>) -> Outcome {
    let (visitor, host) = (cx.caller.account.id, cx.server());
    let current = cx.store().visit_of(visitor).await?.filter(|it| it.host == host);
    let current = current.and_then(|it| cx.here.records.setup.persona(it.persona).cloned());
    let guest = cx.named_persona(named)?.or(current).unwrap_or_else(|| cx.here.lead());
    if !cx.here.settings().visitable.contains(&guest.id) {
        refuse!("visit-not-allowed", name = &guest.name);
    }
    if !cx
        .engine
        .services()
        .policy
        .admits(&Server { is_dm: true, id: host, ..Server::default() }, visitor)
    {
        refuse!("visit-no-dms");
    }
    cx.admit_call(&guest)?;
    let (renewed_at, roles) = (cx.now(), cx.here.front()?.roles(cx.here.at(), visitor));
    let visit = VisitRecord {
        visitor,
        host,
        persona: guest.id,
        renewed_at,
        is_manager: cx.is_manager(),
        roles,
    };
    let mut tx = cx.write().await?;
    tx.save_visit(&visit).await?;
    tx.commit().await?;
    cx.done(phrase!("visit-begun", name = &guest.name, until = shown(renewed_at + VISIT_LASTS)))
}

async fn end(cx: &Cx<'_>) -> Outcome {
    let mut tx = cx.write().await?;
    let had_one = tx.end_visit(cx.caller.account.id).await?;
    tx.commit().await?;
    cx.done(if had_one { phrase!("visit-ended") } else { phrase!("visit-none") })
}

/// Discord shows this in the reader's own time zone, and there are visits nowhere else.
fn shown(time: Timestamp) -> String {
    format!("<t:{}:f>", time.as_second())
}
