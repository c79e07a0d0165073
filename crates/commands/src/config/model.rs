//! `/config model`: which model answers, and how it samples.

use std::sync::Arc;

use tabane_domain::{ChannelId, ModelChoice, Sampler, Sampling, text};
use tabane_llm::Model;

use super::holder::Holder;
use crate::prelude::*;
use crate::{OptionSpec, Purpose, Result, Value};

/// Given as a name, it removes the choice.
pub(crate) const INHERIT: &str = "inherit";

command! {
    "config model", Manager, Home, SetModel {
        name: Option<String> = suggested(Topic::Model),
        #[Target] persona: Option<String> = persona(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
}

/// Each sampler is an option too, under its own name.
pub(crate) fn commands() -> Vec<Command> {
    let mut command = SetModel::command();
    command.spec.options.extend(Sampler::ALL.iter().map(|&sampler| {
        let (min, max) = sampler.range().into_inner();
        let kind =
            if sampler.is_whole() { integer(min as i64, max as i64) } else { number(min, max) };
        OptionSpec { name: sampler.name(), required: false, kind, purpose: Purpose::Plain }
    }));
    vec![command]
}

fn given_sampling(cx: &Cx) -> Sampling {
    let given = |&sampler: &Sampler| match cx.values.get(sampler.name())? {
        Value::Number(number) => Some((sampler, *number)),
        Value::Integer(number) => Some((sampler, *number as f64)),
        _ => None,
    };
    Sampler::ALL.iter().filter_map(given).collect()
}

impl Run for SetModel {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let holder = Holder::given(cx)?;
        let ModelChoice { name, sampling } = holder.model(cx).unwrap_or_default();
        let named = Subject::of("name", name.as_deref().unwrap_or(INHERIT)).set_whole();
        let add = |subject: Subject, &it: &Sampler| subject.with_any(it.name(), sampling.get(it));
        Ok(holder.holds(Sampler::ALL.iter().fold(named, add)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let holder = Holder::of(cx, self.persona.as_deref(), self.channel)?;
        let typed = self.name.as_deref().filter(|name| !name.is_empty());
        let named = typed.map(|name| find(cx, name)).transpose()?;
        let (given, former) = (given_sampling(cx), holder.model(cx).unwrap_or_default());
        let mut choice = former.clone();
        if named.is_some() || !given.is_empty() {
            let change = |_: &mut _, stored: &mut Option<ModelChoice>| {
                let kept = stored.take().unwrap_or_default();
                choice = match named {
                    Some(name) => ModelChoice { name: name.map(str::to_owned), sampling: given },
                    None => {
                        let sampling = kept.sampling.iter().chain(given.iter()).collect();
                        ModelChoice { sampling, ..kept }
                    }
                };
                *stored = Some(choice.clone()).filter(|it| *it != ModelChoice::default());
            };
            holder.change(cx, change).await?;
        }

        let model = holder.answering_model(cx, Some(&choice));
        let opening = match named {
            Some(Some(_)) => phrase!("model-set"),
            Some(None) => phrase!("model-inherited"),
            None => phrase!("model-in-use"),
        };
        let opening = opening
            .with("holder", holder.name(cx))
            .with("name", model.name())
            .with("id", model.id());
        let lost = former.sampling.iter().filter(|it| choice.sampling.get(it.0).is_none());
        let lost: Sampling = lost.collect();
        cx.done_lines([
            Some(opening),
            listed(&choice.sampling).map(|values| phrase!("sampling-set", values = values)),
            listed(&lost).map(|values| phrase!("sampling-removed", values = values)),
            ignored(model, &choice.sampling).await,
        ])
    }
}

/// The operator's name for the model. `None` for `inherit`.
fn find<'a>(cx: &'a Cx, typed: &str) -> Outcome<Option<&'a str>> {
    let models = cx.here.models(&cx.engine.services().models);
    let by_id = || models.all().iter().find(|it| text::key(it.id()) == text::key(typed));
    let found = models.find(typed).or_else(by_id);
    if found.is_none() && text::key(typed) != INHERIT {
        let names: Vec<_> = models.all().iter().map(|it| format!("`{}`", it.name())).collect();
        refuse!("model-unknown", names = names.join(", "));
    }
    Ok(found.map(|model| model.name()))
}

/// As the options that would set it. `None` if it is empty.
pub(super) fn listed(sampling: &Sampling) -> Option<String> {
    let values = sampling.iter().map(|(sampler, value)| format!("`{}:{value}`", sampler.name()));
    (!sampling.is_empty()).then(|| values.collect::<Vec<_>>().join(" "))
}

/// Names the samplers that will have no effect on the model.
pub(super) async fn ignored(model: &Arc<Model>, sampling: &Sampling) -> Option<Phrase> {
    if sampling.is_empty() {
        return None;
    }
    let ignored = model.ignores(sampling).await;
    let names: Vec<_> = ignored.iter().map(|sampler| format!("`{}`", sampler.name())).collect();
    (!names.is_empty())
        .then(|| phrase!("sampling-ignored", model = model.name(), names = names.join(", ")))
}
