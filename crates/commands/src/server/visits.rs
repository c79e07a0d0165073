//! `/server visits`: which personas members may talk to in their DMs.

use crate::prelude::*;

command! {
    "server visits", Manager, Home, AllowVisits {
        allowed: bool = flag(),
        persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![AllowVisits::command()]
}

impl Run for AllowVisits {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.here.server.is_dm || cx.server().home() == tabane_domain::ServerId::TERMINAL {
            refuse!("visits-not-here");
        }
        let all = || cx.here.records.setup.personas.clone();
        let personas = cx.named_persona(self.persona.as_deref())?.map_or_else(all, |it| vec![it]);
        cx.change_settings(|settings| {
            settings.visitable.retain(|&id| personas.iter().all(|it| it.id != id));
            settings.visitable.extend(personas.iter().map(|it| it.id).filter(|_| self.allowed));
        })
        .await?;
        let names = personas.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        let done = if self.allowed { phrase!("visits-allowed") } else { phrase!("visits-closed") };
        cx.done(done.with("names", names))
    }
}
