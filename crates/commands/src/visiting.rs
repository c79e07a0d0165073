//! Where a command runs, and with whose rights, in a DM that has a server's persona as its guest.
//!
//! A DM's person manages that DM, but not the guest. So a manager's command is given the guest only if
//! they manage its server too.

use tabane_domain::{Phrase, phrase, refuse, text};
use tabane_engine::{Caller, ChannelContext, Engine, Visit};

use crate::framework::options::as_text;
use crate::{Access, Kind, Result, Scope, Spec, Topic, Value, Values};

/// A command's caller and channel.
pub(crate) struct Venue {
    pub caller: Caller,
    pub here: ChannelContext,
    /// What its answer must add.
    pub remark: Option<Phrase>,
}

pub(crate) async fn venue(
    engine: &Engine,
    caller: &Caller,
    here: ChannelContext,
    spec: &Spec,
    values: &mut Values,
) -> Result<Venue> {
    let Some(visit) = here.visit.clone() else {
        return Ok(Venue { caller: caller.clone(), here, remark: None });
    };
    let mut caller = Caller { is_manager: visit.is_manager, ..caller.clone() };
    if spec.access == Access::Anyone {
        return Ok(Venue { caller, here, remark: None });
    }
    // A document stays where it is added, and must not leave the DM by naming the guest.
    let is_of_documents = spec.path.starts_with("memory document ");
    let Some(option) = option_for_guest(&visit, spec, values).filter(|_| !is_of_documents) else {
        let here = engine.directory().own_context(caller.at).await?;
        let remark =
            rests_during_visit(spec).then(|| phrase!("visit-own-setup", name = &visit.guest.name));
        return Ok(Venue { caller, here, remark });
    };
    if !visit.is_manager {
        refuse!("visit-managers-only", name = &visit.guest.name, server = &visit.host_name);
    }
    if matches!(spec.scope, Scope::Local | Scope::Reading) && !is_of_persona(spec) {
        return Ok(Venue { caller, here, remark: None });
    }
    values.insert(option.to_owned(), Value::Text(visit.guest.name.clone()));
    caller.at = visit.host.as_a_whole();
    Ok(Venue { here: engine.context(caller.at).await?, caller, remark: None })
}

/// The option by which a command means the guest: by its name, or since it is the main persona here.
fn option_for_guest(visit: &Visit, spec: &Spec, values: &Values) -> Option<&'static str> {
    let option = spec.options.iter().find(|it| it.kind == Kind::Suggested(Topic::Persona))?.name;
    let is_meant = match values.get(option).and_then(as_text).filter(|it| !it.is_empty()) {
        Some(typed) => text::key(&typed) == text::key(&visit.guest.name),
        None => is_of_persona(spec) || spec.path.starts_with("tool prompt "),
    };
    // An import with no persona named makes a new one.
    (is_meant && (spec.path != "persona import" || values.contains_key(option))).then_some(option)
}

/// Whether it reads or changes what a persona is. Its summary and its secrets here are the DM's own.
fn is_of_persona(spec: &Spec) -> bool {
    spec.path
        .strip_prefix("persona ")
        .is_some_and(|rest| !["stm ", "secret "].iter().any(|it| rest.starts_with(it)))
}

/// Whether it changes what a guest brings along for itself.
fn rests_during_visit(spec: &Spec) -> bool {
    let own = [
        "config ",
        "persona ",
        "memory document ",
        "server channel-prompt",
        "server cast",
        "server mcp",
        "server spending",
    ];
    own.iter().any(|it| spec.path.starts_with(it))
        && !["persona secret list", "persona secret remove"].contains(&spec.path)
        && !spec.path.starts_with("persona stm ")
}
