//! `/server cast`: which personas are present in a channel.

use std::sync::Arc;

use tabane_domain::{ChannelId, ChannelRef, Persona, PersonaId, text};
use tabane_engine::{ChannelContext, MAX_HAND_OVERS};

use crate::Result;
use crate::prelude::*;

/// Given in place of names, each of these ends a cast.
const EVERYONE: [&str; 3] = ["everyone", "all", "全員"];

command! {
    "server cast", Manager, Local, SetCast {
        personas: Option<String> = text(limits::PERSONAS * (limits::NAME_CHARS + 2)),
        #[Target] channel: Option<ChannelId> = channel(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetCast::command()]
}

impl Run for SetCast {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let cast = cx.channel_settings(cx.given_channel()).cast.unwrap_or_default();
        let names: Vec<_> = cast.into_iter().filter_map(|id| cx.name_of(Some(id))).collect();
        Ok(Subject::of("personas", names.join(", ")))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let channel = cx.channel(self.channel);
        if let Some(typed) = self.personas.filter(|it| !it.is_empty()) {
            let cast = read_cast(cx, &typed)?.map(|all| all.iter().map(|it| it.id).collect());
            cx.change_channel(channel, |settings| settings.cast = cast).await?;
        }
        let at = ChannelRef { server: cx.server(), channel: channel.id };
        let there = cx.engine.directory().own_context(at).await?;
        let is_own = there
            .records
            .state
            .channels
            .get(&channel.id)
            .is_some_and(|it| it.settings.cast.is_some());
        let line = match there.cast().len() {
            0 => phrase!("cast-everyone"),
            _ if is_own => phrase!("cast-set", names = names(&there), lead = &there.lead().name),
            _ => phrase!("cast-inherited", names = names(&there)),
        };
        let hand_over =
            (there.cast().len() > 1).then(|| phrase!("cast-hand-over", limit = MAX_HAND_OVERS));
        cx.done_lines([Some(line.with("channel", &channel.name)), hand_over])
    }
}

/// `None` for everyone. A name may have commas of its own, so the longest that fits is taken first.
fn read_cast(cx: &Cx, typed: &str) -> Result<Option<Vec<Arc<Persona>>>> {
    let personas = &cx.here.records.setup.personas;
    let (parts, mut cast) = (text::list(typed), Vec::<Arc<Persona>>::new());
    let mut rest = &parts[..];
    while let Some(first) = rest.first() {
        let spelt = personas.iter().map(|it| (it, text::list(&text::key(&it.name))));
        let is_next = |own: &[String]| {
            !own.is_empty()
                && rest.iter().take(own.len()).map(|it| text::key(it)).eq(own.iter().cloned())
        };
        let whole = spelt.filter(|(_, own)| is_next(own)).max_by_key(|(_, own)| own.len());
        let by_trigger = || {
            personas
                .iter()
                .find(|it| it.triggers.iter().any(|it| text::key(it) == text::key(first)))
        };
        let (persona, length) =
            match whole.map(|(it, own)| (it, own.len())).or(by_trigger().map(|it| (it, 1))) {
                Some((persona, length)) => (persona.clone(), length),
                None if parts.len() == 1 && EVERYONE.contains(&text::key(first).as_str()) => {
                    return Ok(None);
                }
                None => (cx.persona(Some(first))?, 1),
            };
        cast.extend(cast.iter().all(|it| it.id != persona.id).then_some(persona));
        rest = &rest[length..];
    }
    if cast.is_empty() {
        refuse!("option-missing", name = "personas");
    }
    Ok(Some(cast))
}

fn names(here: &ChannelContext) -> String {
    here.cast().iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ")
}

impl Cx<'_> {
    /// The named persona, or else the one that leads in this channel.
    pub fn persona_or_lead(&self, typed: Option<&str>) -> Result<Arc<Persona>> {
        self.persona_or(typed, self.here.lead())
    }

    /// The same for a command that makes it speak, which takes its being present.
    pub fn speaker(&self, typed: Option<&str>) -> Result<Arc<Persona>> {
        let persona = self.persona_or_lead(typed)?;
        self.check_present(&persona).map(|()| persona)
    }

    /// [`Self::speaker`] for another channel.
    pub fn speaker_in(&self, there: &ChannelContext, typed: Option<&str>) -> Result<Arc<Persona>> {
        let persona = self.persona_or(typed, there.lead())?;
        check_present(there, &persona).map(|()| persona)
    }

    /// [`Self::speaker_in`] for a setting, in which a blank leaves it to whoever leads.
    pub fn chosen_speaker_in(
        &self,
        there: &ChannelContext,
        typed: &str,
    ) -> Result<Option<PersonaId>> {
        (!typed.is_empty()).then(|| Ok(self.speaker_in(there, Some(typed))?.id)).transpose()
    }

    pub fn check_present(&self, persona: &Persona) -> Result<()> {
        check_present(&self.here, persona)
    }
}

fn check_present(here: &ChannelContext, persona: &Persona) -> Result<()> {
    if !here.is_present(persona.id) {
        refuse!("cast-absent", name = &persona.name, names = names(here));
    }
    Ok(())
}
