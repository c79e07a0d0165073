//! `/config model`: which model answers, and how it samples.

use tabane_domain::{ChannelId, ModelChoice, text};

use super::holder::Holder;
use crate::prelude::*;

/// Given as a model's name, it removes the choice.
pub(crate) const INHERIT: &str = "inherit";

command! {
    "config model", Manager, Home, SetModel {
        name: String = suggested(Topic::Model),
        persona: Option<String> = persona(),
        channel: Option<ChannelId> = channel(),
        temperature: Option<f64> = number(0.0, 2.0),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetModel::command()]
}

impl Run for SetModel {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let holder = Holder::of(cx, self.persona.as_deref(), self.channel)?;
        let models = &cx.engine.services().models;
        let by_id = || models.all().iter().find(|it| text::key(it.id()) == text::key(&self.name));
        let Some(model) = models.find(&self.name).or_else(by_id) else {
            if text::key(&self.name) != INHERIT {
                let names: Vec<_> =
                    models.all().iter().map(|it| format!("`{}`", it.name())).collect();
                refuse!("model-unknown", names = names.join(", "));
            }
            holder.change(cx, |_, model| *model = None).await?;
            let unsaved = self.temperature.map(|_| phrase!("model-inherited-temperature"));
            let done = phrase!("model-inherited", holder = holder.name(cx));
            return cx.done_lines([Some(done), unsaved]);
        };
        let choice = ModelChoice { name: model.name().to_owned(), temperature: self.temperature };
        holder.change(cx, |_, model| *model = Some(choice)).await?;
        let ignored = self.temperature.is_some() && !model.info().await.temperature;
        let done =
            phrase!("model-set", holder = holder.name(cx), name = model.name(), id = model.id());
        cx.done_lines([Some(done), ignored.then(|| phrase!("model-no-temperature"))])
    }
}
