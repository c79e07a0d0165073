//! A command's subject for a front that shows all its options as one form. Nothing is run.

use std::collections::BTreeMap;

use tabane_domain::{Persona, phrase, text};
use tabane_engine::Caller;

use crate::dispatcher::Silent;
use crate::framework::declare::Command;
use crate::{Dispatcher, Kind, Purpose, Result, Subject, Surface, Topic, Value, Values};

#[derive(Debug, Default)]
pub struct Opening {
    pub subject: Subject,
    /// Why there is no subject, such as an id that is gone.
    pub problem: Option<String>,
}

impl Dispatcher {
    /// Of `values`, only the targets count. `selected` is the id or the name of the persona that the
    /// front has on show, which becomes a target where the command is about it.
    pub async fn open(
        &self,
        caller: &Caller,
        path: &str,
        mut values: Values,
        selected: Option<&str>,
    ) -> Opening {
        let Some(command) = crate::find(path).filter(|it| it.spec.surface != Surface::Button)
        else {
            let unknown = phrase!("command-unknown", path = text::excerpt(path, 60));
            return Opening { problem: Some(unknown.text(caller.locale)), ..Opening::default() };
        };
        values.retain(|name, value| {
            command.spec.option(name).is_some_and(|it| it.purpose.is_target())
                && !matches!(value, Value::Text(text) if text.trim().is_empty())
        });
        let mut targets = BTreeMap::new();
        if let Some(selected) = selected.filter(|it| !it.is_empty()) {
            targets.extend(self.selected_target(caller, command, selected).await);
            targets.retain(|name, _| !values.contains_key(*name));
            values.extend(targets.iter().map(|it| ((*it.0).to_owned(), Value::Text(it.1.clone()))));
        }
        let (mut subject, problem) = match self.subject(caller, command, values).await {
            Ok(subject) => (subject, None),
            Err(failure) => (Subject::default(), Some(failure.into_phrase().text(caller.locale))),
        };
        subject.targets.extend(targets);
        Opening { subject, problem }
    }

    async fn subject(
        &self,
        caller: &Caller,
        command: &'static Command,
        mut values: Values,
    ) -> Result<Subject> {
        let mut targets = command.spec.options.iter().filter(|it| it.purpose.is_target());
        if targets.any(|it| it.required && !values.contains_key(it.name)) {
            return Ok(Subject::default());
        }
        let venue = self.admit(caller, &command.spec, &mut values).await?;
        let cx = self.context(&venue.caller, venue.here, &command.spec, values, &Silent)?;
        (command.subject)(&cx).await
    }

    /// The option that the selected persona fills, and its name.
    async fn selected_target(
        &self,
        caller: &Caller,
        command: &Command,
        selected: &str,
    ) -> Option<(&'static str, String)> {
        let mut options = command.spec.options.iter();
        let option = options
            .find(|it| it.kind == Kind::Suggested(Topic::Persona) && it.purpose.is_target())?;
        let here = self.engine.context(caller.at).await.ok()?;
        let find = |fits: &dyn Fn(&Persona) -> bool| {
            here.records.setup.personas.iter().find(|it| fits(it))
        };
        let persona = find(&|it| it.id.to_string() == selected).or(find(&|it| it.name == selected));
        let is_meant = option.purpose == Purpose::Selected
            || persona.is_some_and(|persona| (command.has_own)(persona));
        // A name that nobody has any more is kept, so that the form says so and picks no other.
        is_meant.then(|| (option.name, persona.map_or(selected, |it| &it.name).to_owned()))
    }
}
