//! `/config preset`: SillyTavern's chat-completion presets.

use std::collections::HashSet;
use std::sync::Arc;

use tabane_cards::{ReadPreset, all_of};
use tabane_domain::markup::literal;
use tabane_domain::{
    ChannelId, ChatPreset, PresetId, PresetPrompt, PromptRole, Sampling, Slot, Upload, text,
};
use tabane_engine::ChannelContext;
use tabane_prompt::template::unfilled_in_preset;
use tabane_prompt::tokens;

use super::holder::Holder;
use super::{INHERIT, model};
use crate::Result;
use crate::framework::import::{belongs_elsewhere, off_thread, report};
use crate::prelude::*;

/// Given as a name, it chooses no preset, whatever would be inherited.
pub(crate) const NONE: &str = "none";

command! {
    "config preset import", Manager, Home, Import {
        file: Upload = file(limits::PRESET_FILE_BYTES),
        name: Option<String> = text(limits::NAME_CHARS),
    }
    "config preset use", Manager, Home, Use {
        name: String = suggested(Topic::PresetChoice),
        #[Target] persona: Option<String> = persona(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "config preset list", Manager, Reading, List { name: Option<String> = suggested(Topic::Preset) }
    "config preset toggle", Manager, Home, Toggle {
        #[Target] prompt: String = suggested(Topic::PresetPrompt),
        enabled: Option<bool> = flag(),
        #[Target] name: Option<String> = suggested(Topic::Preset),
    }
    "config preset remove", Manager, Home, Remove {
        #[Target] name: String = suggested(Topic::Preset),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Import::command(), Use::command(), List::command(), Toggle::command(), Remove::command()]
}

/// The named preset, or else the one in use here or the only one.
fn find<'a>(here: &'a ChannelContext, typed: Option<&str>) -> Result<&'a Arc<ChatPreset>> {
    let (setup, typed) = (&here.records.setup, typed.filter(|typed| !typed.is_empty()));
    let found = match (typed, &setup.presets[..]) {
        (_, []) => refuse!("presets-none"),
        (Some(typed), all) => all.iter().find(|it| text::key(&it.name) == text::key(typed)),
        (None, [only]) => Some(only),
        (None, _) => here.preset(setup.main_persona().id),
    };
    let names: Vec<_> = setup.presets.iter().map(|it| literal(&it.name)).collect();
    Ok(found.ok_or_else(|| phrase!("preset-unknown", names = names.join(", ")))?)
}

impl Run for Import {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let stem = self.file.name.rsplit_once('.').map_or(&*self.file.name, |it| it.0).to_owned();
        let bytes = cx.download(self.file).await?;
        let ReadPreset { mut preset, remarks } = off_thread(move || read(&bytes)).await?;
        let names = [self.name.unwrap_or_default(), preset.name, stem];
        let name = names.into_iter().find(|name| !text::key(name).is_empty()).unwrap_or_default();
        preset.name = text::excerpt(&name, limits::NAME_CHARS);
        if ["", NONE, INHERIT].contains(&text::key(&preset.name).as_str()) {
            refuse!("preset-name-barred");
        }
        let mut tx = cx.write().await?;
        tx.add_preset(cx.server(), &mut preset).await?;
        tx.commit().await?;

        let mut lines = vec![counted(phrase!("preset-imported"), &preset)];
        lines
            .extend(model::listed(&preset.sampling).map(|it| phrase!("sampling-set", values = it)));
        lines.extend(model::ignored(cx.main_model(), &preset.sampling).await);
        let options = [("name", preset.name)];
        let buttons = vec![
            cx.button(phrase!("preset-button-use"), "config preset use", &options),
            cx.button(phrase!("preset-button-list"), "config preset list", &options),
        ];
        Ok(Reply::Answer(Answer { buttons, ..report(cx, lines, remarks) }))
    }
}

fn read(bytes: &[u8]) -> std::result::Result<ReadPreset, Phrase> {
    let Some(mut read) = tabane_cards::read_preset(bytes)? else {
        return Err(tabane_cards::read(bytes)
            .map_or(phrase!("preset-not-one"), |it| belongs_elsewhere(&it)));
    };
    let mut seen = HashSet::new();
    let names = read.preset.prompts.iter().flat_map(|prompt| unfilled_in_preset(&prompt.text));
    let names: Vec<_> =
        names.filter(|it| seen.insert(text::fold(it))).map(|it| literal(&it)).collect();
    read.remarks
        .extend((!names.is_empty()).then(|| phrase!("import-unfilled", names = all_of(&names))));
    Ok(read)
}

fn counted(phrase: Phrase, preset: &ChatPreset) -> Phrase {
    let on = preset.prompts.iter().filter(|prompt| prompt.is_enabled).count();
    phrase.with("name", literal(&preset.name)).with("count", preset.prompts.len()).with("on", on)
}

impl Run for Use {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let holder = Holder::given(cx)?;
        let presets = &cx.here.records.setup.presets;
        let name = holder.preset(cx).map_or(INHERIT, |id| {
            presets.iter().find(|it| it.id == id).map_or(NONE, |it| &it.name)
        });
        Ok(holder.holds(Subject::of("name", name)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let holder = Holder::of(cx, self.persona.as_deref(), self.channel)?;
        let name = literal(&holder.name(cx));
        let (choice, done) = match text::key(&self.name).as_str() {
            NONE => (Some(PresetId::NONE), phrase!("preset-none-used", holder = name)),
            INHERIT => (None, phrase!("preset-inherited", holder = name)),
            _ => return use_preset(cx, &holder, find(&cx.here, Some(&self.name))?).await,
        };
        holder.choose_preset(cx, choice).await?;
        cx.done(done)
    }
}

async fn use_preset(cx: &Cx<'_>, holder: &Holder<'_>, preset: &ChatPreset) -> Outcome {
    holder.choose_preset(cx, Some(preset.id)).await?;
    let own = holder.model(cx);
    let set = cx.here.settings().model.iter().chain(&own).flat_map(|it| it.sampling.iter());
    let stronger: Sampling = set.filter(|it| preset.sampling.get(it.0).is_some()).collect();
    cx.done_lines([
        Some(phrase!(
            "preset-used",
            name = literal(&preset.name),
            holder = literal(&holder.name(cx))
        )),
        model::listed(&stronger).map(|values| phrase!("preset-overruled", values = values)),
        model::ignored(holder.answering_model(cx, own.as_ref()), &preset.sampling).await,
    ])
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if self.name.as_ref().is_none_or(String::is_empty) {
            let presets = cx.here.records.setup.presets.iter();
            let lines = presets.map(|it| cx.say(overview(cx, it)));
            return cx.list(phrase!("presets-heading"), lines, phrase!("presets-none"));
        }
        let preset = find(&cx.here, self.name.as_deref())?;
        let sampling =
            model::listed(&preset.sampling).map(|it| phrase!("sampling-set", values = it));
        let heading = cx.answer_lines([overview(cx, preset)].into_iter().chain(sampling)).text;
        let lines = preset.prompts.iter().zip(1..).map(|(prompt, number)| {
            format!("\n- {} ({})", literal(&numbered(prompt, number)), facts(cx, prompt))
        });
        let text = heading + &lines.collect::<String>();
        Ok(Reply::Answer(Answer { text, ..Answer::default() }))
    }
}

/// A preset's size, and where it is chosen.
fn overview(cx: &Cx, preset: &ChatPreset) -> Phrase {
    let (records, chosen) = (&cx.here.records, Some(preset.id));
    let server = (cx.here.settings().preset == chosen).then(|| cx.say(phrase!("whole-server")));
    let personas = records.setup.personas.iter().filter(|it| it.preset == chosen);
    let channels = records.state.channels.iter().filter(|(_, it)| it.settings.preset == chosen);
    let mut channels: Vec<_> =
        channels.map(|(&id, _)| format!("#{}", cx.here.channel_name(id))).collect();
    channels.sort_unstable();
    let holders: Vec<_> =
        server.into_iter().chain(personas.map(|it| it.name.clone())).chain(channels).collect();
    let line = match holders.is_empty() {
        true => phrase!("preset-line-unused"),
        false => phrase!("preset-line", holders = literal(&holders.join(", "))),
    };
    counted(line, preset)
}

fn numbered(prompt: &PresetPrompt, number: usize) -> String {
    format!("[{number}] {} {}", if prompt.is_enabled { "✅" } else { "⬜" }, prompt.name)
}

fn facts(cx: &Cx, prompt: &PresetPrompt) -> String {
    let size = match prompt.slot {
        Some(_) => phrase!("preset-fact-slot"),
        None => phrase!("tokens", count = tokens::estimate(&prompt.text)),
    };
    let depth = prompt.depth.map(|depth| phrase!("preset-fact-depth", depth = depth));
    let role = (prompt.role != PromptRole::System).then(|| prompt.role.name().to_owned());
    let facts = [size].into_iter().chain(depth).map(|fact| cx.say(fact));
    facts.chain(role).collect::<Vec<_>>().join(", ")
}

/// The prompts of the preset that `toggle` would change, each as its number and a label.
pub(crate) fn suggested_prompts(here: &ChannelContext, preset: &str) -> Vec<(String, String)> {
    let prompts = find(here, Some(preset)).into_iter().flat_map(|preset| &preset.prompts);
    prompts
        .zip(1..)
        .map(|(prompt, number)| (format!("[{number}]"), numbered(prompt, number)))
        .collect()
}

impl Run for Toggle {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let preset = find(&cx.here, cx.given::<String>("name").as_deref())?;
        let prompt = &preset.prompts[position(preset, &cx.needed("prompt")?)?];
        Ok(Subject::of("enabled", prompt.is_enabled).at("name", &preset.name).set_whole())
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let preset = find(&cx.here, self.name.as_deref())?;
        let index = position(preset, &self.prompt)?;
        let (prompt, name) = (&preset.prompts[index], literal(&preset.prompts[index].name));
        if prompt.slot.is_some_and(Slot::is_needed) && self.enabled != Some(true) {
            refuse!("preset-slot-needed", prompt = name);
        }
        let mut tx = cx.write().await?;
        let is_on = tx.switch_preset_prompt(cx.server(), preset.id, index, self.enabled).await?;
        tx.commit().await?;
        let done = if is_on { phrase!("preset-prompt-on") } else { phrase!("preset-prompt-off") };
        cx.done(done.with("prompt", name).with("name", literal(&preset.name)))
    }
}

/// A prompt by its number, its identifier, its name or a part of that.
fn position(preset: &ChatPreset, typed: &str) -> Result<usize> {
    let (typed, prompts) = (text::key(typed), &preset.prompts);
    let digits =
        typed.strip_prefix('[').and_then(|it| it.split_once(']')).map_or(&*typed, |it| it.0);
    let number = digits.trim_start_matches('#').parse::<usize>().ok();
    let ways: [&dyn Fn(usize) -> bool; 4] = [
        &|index| number == Some(index + 1),
        &|index| text::key(&prompts[index].identifier) == typed,
        &|index| text::key(&prompts[index].name) == typed,
        &|index| number.is_none() && text::key(&prompts[index].name).contains(&typed),
    ];
    let mut found =
        ways.iter().map(|fits| (0..prompts.len()).filter(|&it| fits(it)).collect::<Vec<_>>());
    match &found.find(|found| !found.is_empty()).unwrap_or_default()[..] {
        [only] => Ok(*only),
        [] => refuse!("preset-prompt-unknown", name = literal(&preset.name)),
        several => {
            let named = |&index: &usize| literal(&numbered(&prompts[index], index + 1));
            refuse!(
                "preset-prompt-unclear",
                names = all_of(&several.iter().map(named).collect::<Vec<_>>())
            )
        }
    }
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(Some(cx.say(overview(cx, find(&cx.here, Some(&cx.needed("name")?))?)))))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let preset = find(&cx.here, Some(&self.name))?;
        let mut tx = cx.write().await?;
        tx.remove_preset(cx.server(), preset.id).await?;
        tx.commit().await?;
        cx.done(phrase!("preset-removed", name = literal(&preset.name)))
    }
}
