//! Autocomplete for ids and names. Like any list, it shows only what may be heard here.

use tabane_domain::{Numbered, Zone, text};
use tabane_engine::{Caller, ChannelContext, log_failure};
use tabane_schedule::Reminder;

use crate::framework::options::as_text;
use crate::memory::hearing::Hearing;
use crate::memory::{memories, notes};
use crate::visiting::Venue;
use crate::{Dispatcher, Kind, Result, Suggestion, Topic, Values, conditioning, config};

const MAX_SUGGESTIONS: usize = 25;
const MAX_CHARS: usize = 100;
const COMMON_ZONES: &[&str] = &[
    "Asia/Tokyo",
    "UTC",
    "America/New_York",
    "America/Chicago",
    "America/Los_Angeles",
    "Europe/London",
    "Europe/Berlin",
    "Australia/Sydney",
];

impl Dispatcher {
    pub async fn suggest(
        &self,
        caller: &Caller,
        path: &str,
        focused: &str,
        values: &Values,
    ) -> Vec<Suggestion> {
        let Some(spec) = crate::find(path).map(|command| &command.spec) else { return Vec::new() };
        let kind = spec.option(focused).map(|option| option.kind);
        let venue = self.admit(caller, spec, &mut values.clone()).await;
        let (Some(Kind::Suggested(topic)), Ok(Venue { caller, here, .. })) = (kind, venue) else {
            return Vec::new();
        };
        let typed =
            |name| values.get(name).and_then(as_text).map(|it| text::key(&it)).unwrap_or_default();
        let wanted = typed(focused);
        let all = log_failure(
            "suggesting",
            self.candidates(&here, &caller, topic, [&typed("persona"), &typed("name")], &wanted)
                .await,
        );
        let fitting = all.into_iter().flatten().filter(|(_, label)| {
            // Notes are too many to sift here, and have been searched for.
            topic == Topic::Note
                || text::key(&label.replace('_', " ")).contains(&wanted.replace('_', " "))
        });
        let sendable = fitting.filter(|(value, _)| value.chars().count() <= MAX_CHARS);
        sendable
            .take(MAX_SUGGESTIONS)
            .map(|(value, label)| Suggestion { label: text::excerpt(&label, MAX_CHARS), value })
            .collect()
    }

    /// Each value with its label.
    async fn candidates(
        &self,
        here: &ChannelContext,
        caller: &Caller,
        topic: Topic,
        [persona, preset]: [&str; 2],
        typed: &str,
    ) -> Result<Vec<(String, String)>> {
        let (setup, user) = (&here.records.setup, caller.account.id);
        let named = setup.personas.iter().find(|it| text::key(&it.name) == persona).cloned();
        let persona = named.clone().unwrap_or_else(|| setup.main_persona());
        let name = |name: &str| (name.to_owned(), name.to_owned());
        let numbered =
            |id: &dyn std::fmt::Display, text: &str| (id.to_string(), format!("[{id}] {text}"));
        Ok(match topic {
            Topic::Persona => setup.personas.iter().map(|it| name(&it.name)).collect(),
            Topic::ServerMemory | Topic::PersonalMemory => {
                let about = (topic == Topic::PersonalMemory).then_some(user);
                memories::visible(&self.engine, here, caller, about)
                    .await?
                    .iter()
                    .rev()
                    .map(|it| numbered(&it.id, &it.text))
                    .collect()
            }
            Topic::Secret => {
                let secrets = memories::secrets(&self.engine, here, user).await?;
                secrets.iter().rev().map(|it| numbered(&it.id, &it.text)).collect()
            }
            Topic::Character => {
                here.records.people.characters_of(user).iter().map(|it| name(&it.name)).collect()
            }
            Topic::Note => {
                let notes = notes::suggestions(&self.engine, here, caller, typed).await?;
                notes.iter().map(|it| numbered(&it.id, &it.text)).collect()
            }
            Topic::Chapter => {
                let story = Hearing::of(&self.engine, here).await?.story().await?;
                story.iter().rev().map(|it| numbered(&it.id, &it.text)).collect()
            }
            Topic::Attribute => {
                persona.attributes.iter().map(|it| numbered(&it.id, &it.value)).collect()
            }
            Topic::Sample => {
                let line = |Numbered { id, value }: &Numbered<tabane_domain::Sample>| {
                    numbered(id, &format!("{} → {}", value.user_says, value.bot_says))
                };
                persona.samples.iter().map(line).collect()
            }
            Topic::Sprite => persona.sprites.iter().map(|it| name(&it.name)).collect(),
            Topic::Lore => {
                let own = setup.lore.entries().iter().filter(|it| {
                    named.as_ref().is_none_or(|persona| it.persona == Some(persona.id))
                });
                own.map(|it| {
                    numbered(
                        &it.id,
                        &format!("{}: {}", it.keys.join(", "), text::shorten(&it.text, MAX_CHARS)),
                    )
                })
                .collect()
            }
            Topic::Document => setup
                .documents
                .iter()
                .filter(|it| here.is_reached_by(it.reach))
                .map(|it| name(&it.name))
                .collect(),
            Topic::Conditioning => {
                let entries = conditioning::entries(&self.engine, here).await?;
                entries
                    .iter()
                    .rev()
                    .map(|(id, line)| numbered(id, &line.text(caller.locale)))
                    .collect()
            }
            Topic::Model => {
                let models = here.models(&self.engine.services().models).all().iter();
                models
                    .map(|it| (it.name().to_owned(), format!("{} ({})", it.name(), it.id())))
                    .chain([name(config::INHERIT)])
                    .collect()
            }
            Topic::Preset => setup.presets.iter().map(|it| name(&it.name)).collect(),
            Topic::PresetChoice => setup
                .presets
                .iter()
                .map(|it| it.name.as_str())
                .chain([config::preset::NONE, config::INHERIT])
                .map(name)
                .collect(),
            Topic::PresetPrompt => config::preset::suggested_prompts(here, preset),
            Topic::Reminder | Topic::Schedule => {
                let agenda = self.engine.store().agenda(here.server.id, user).await?;
                let zone = agenda.zone.as_ref().unwrap_or(&here.settings().zone).time_zone();
                let all = match topic {
                    Topic::Schedule => self.engine.store().schedules(here.server.id).await?,
                    _ => agenda.reminders,
                };
                let line = |it: &Reminder| {
                    format!("{} {}", zone.to_datetime(it.due).strftime("%F %R"), it.text)
                };
                all.iter().map(|it| numbered(&it.id, &line(it))).collect()
            }
            Topic::McpServer => {
                self.engine.services().mcp.names().iter().map(|it| name(it)).collect()
            }
            Topic::Zone => {
                let all = jiff::tz::db().available().map(|zone| name(zone.as_str()));
                // Its label has to hold what was typed, such as 東京.
                let meant = Zone::parse(typed)
                    .map(|it| (it.name().to_owned(), format!("{} ({typed})", it.name())));
                let meant = meant.filter(|it| {
                    !text::key(&it.0.replace('_', " ")).contains(&typed.replace('_', " "))
                });
                meant
                    .into_iter()
                    .chain(COMMON_ZONES.iter().map(|zone| name(zone)))
                    .chain(all.filter(|it| !COMMON_ZONES.contains(&it.0.as_str())))
                    .collect()
            }
        })
    }
}
