//! `/server visits`: which personas members may talk to in their DMs.

use crate::Result;
use crate::prelude::*;

command! {
    "server visits", Manager, Home, AllowVisits {
        allowed: bool = flag(),
        #[Target] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![AllowVisits::command()]
}

impl Run for AllowVisits {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let named = cx.named_persona(cx.given::<String>("persona").as_deref())?;
        let personas = named.map_or_else(|| cx.here.records.setup.personas.clone(), |it| vec![it]);
        let open =
            personas.iter().filter(|it| cx.here.settings().visitable.contains(&it.id)).count();
        // Blank where only some may be visited.
        let is_uniform = open == 0 || open == personas.len();
        Ok(Subject::default().with_any("allowed", is_uniform.then_some(open > 0)))
    }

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
