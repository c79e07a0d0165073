//! Values for Tab, asked for from the line editor's thread.

use std::sync::Arc;

use tabane_commands::{Dispatcher, Kind, OptionSpec, Spec, Suggestion, Value};
use tabane_domain::text;
use tabane_engine::{Caller, Engine, LocalServer};
use tokio::runtime::Handle;

use crate::chat::Chat;
use crate::complete::Suggest;
use crate::files;
use crate::parse::Options;

pub struct Suggester {
    runtime: Handle,
    engine: Engine,
    dispatcher: Dispatcher,
    server: Arc<LocalServer>,
    caller: Caller,
}

impl Suggester {
    pub(crate) fn new(chat: &Chat) -> Self {
        let (engine, server) = (chat.engine.clone(), chat.server.clone());
        Self {
            runtime: Handle::current(),
            engine,
            dispatcher: chat.dispatcher.clone(),
            server,
            caller: chat.caller(),
        }
    }

    fn people(&self) -> Vec<String> {
        let here = self.runtime.block_on(self.engine.context(self.caller.at));
        let people = here.iter().flat_map(|here| here.records.people.all());
        people.map(|person| person.account.name.clone()).collect()
    }
}

impl Suggest for Suggester {
    fn suggest(&self, spec: &Spec, option: &OptionSpec, given: &Options) -> Vec<Suggestion> {
        let typed = given.get(option.name).map_or("", String::as_str);
        let among = |names: &[String]| {
            let fitting =
                names.iter().filter(|name| text::key(name).starts_with(&text::key(typed)));
            fitting.map(|name| Suggestion { label: name.clone(), value: name.clone() }).collect()
        };
        match option.kind {
            Kind::File { .. } => files::suggest(typed),
            Kind::Channel => among(&self.server.channel_names()),
            Kind::User => among(&self.people()),
            Kind::Suggested(_) => {
                let text = |(name, typed): (&&str, &String)| {
                    (name.to_string(), Value::Text(typed.clone()))
                };
                let values = given.iter().map(text).collect();
                self.runtime.block_on(self.dispatcher.suggest(
                    &self.caller,
                    spec.path,
                    option.name,
                    &values,
                ))
            }
            _ => Vec::new(),
        }
    }
}
