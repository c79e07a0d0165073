//! What every block needs in order to write: the scene, its language, names and templates.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use tabane_domain::{Layout, Phrase, ToolSpec, UserId, phrase};

use crate::draft::{Item, Tier};
use crate::names::{Names, plain_name};
use crate::preset_markup::PresetMarkup;
use crate::template::{Context, Rendered};
use crate::transcript::inline;
use crate::{Scene, Source, template, tokens};

/// Whoever has written so many messages, and nobody else any, has the channel to themselves.
const MESSAGES_ALONE: usize = 6;

pub(crate) struct Writer<'a> {
    pub scene: &'a Scene,
    /// The scene's tools, or none where they do not fit.
    pub tools: &'a [ToolSpec],
    pub tool_tokens: usize,
    pub names: Names<'a>,
    pub preset_markup: PresetMarkup<'a>,
    pub zone: TimeZone,
    pub now: ZonedDateTime,
    tool_names: Vec<&'a str>,
    asker: String,
    /// Someone else may ask next, so the `cached` layout cannot keep a text that names the asker.
    may_asker_change: bool,
    /// On one line, so that it cannot pass for a part of the system prompt.
    last_message: String,
}

/// Which side of the clock a text stands on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Position {
    /// Above `participants`, where nothing may hold a clock.
    Timeless,
    /// Below it, but ahead of the history in the `cached` layout.
    Stable,
    Changing,
}

impl<'a> Writer<'a> {
    pub fn new(scene: &'a Scene, tools: &'a [ToolSpec]) -> Self {
        let names = Names::new(scene);
        let zone = scene.settings.zone.time_zone();
        let asker = names.called(&scene.asker);
        let people = || scene.history.iter().filter_map(|message| message.person());
        let is_alone =
            people().all(|it| it == scene.asker.id) && people().count() >= MESSAGES_ALONE;
        let may_asker_change = scene.layout == Layout::Cached && !scene.server.is_dm && !is_alone;
        let tool_names = tools.iter().map(|tool| tool.name.as_str()).collect();
        let last_message = scene.history.last().map(|it| inline(&it.text)).unwrap_or_default();
        let now = scene.now.to_zoned_datetime(zone.clone());
        let tool_tokens = tools.iter().map(tool_tokens).sum();
        Self {
            scene,
            tools,
            tool_tokens,
            names,
            preset_markup: PresetMarkup::new(scene.preset.as_deref()),
            now,
            zone,
            tool_names,
            asker,
            may_asker_change,
            last_message,
        }
    }

    pub fn say(&self, phrase: Phrase) -> String {
        phrase.text(self.scene.locale)
    }

    /// Someone's name for a line that must not depend on who is in the window.
    pub fn roster_name(&self, user: UserId) -> String {
        let name = self.scene.roster.get(user).map(|person| plain_name(&person.account.name));
        name.unwrap_or_else(|| self.say(phrase!("prompt-unknown")))
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tool_names.contains(&name)
    }

    /// A share of the room for the prompt, up to `most` tokens. It ignores the correction, which
    /// moves from turn to turn and would change blocks that are cached.
    pub fn share(&self, most: usize) -> usize {
        let capacity = self.scene.capacity;
        most.min(capacity.context_tokens.saturating_sub(capacity.reply_tokens) / 8)
    }

    pub fn render(&self, text: &str, position: Position) -> Rendered {
        self.render_for(None, text, position)
    }

    pub fn context<'s>(&'s self, user: Option<&'s str>, position: Position) -> Context<'s> {
        let scene = self.scene;
        let previous = scene.history.iter().rev().nth(1);
        let idle = previous.map(|message| scene.now.duration_since(message.id.sent_at()));
        Context {
            bot: scene.persona.nickname.as_ref().unwrap_or(&scene.persona.name),
            user: user.unwrap_or(&self.asker),
            user_term: scene.persona.user_term.as_deref(),
            tools: &self.tool_names,
            settings: &scene.settings,
            locale: scene.locale,
            seed: scene.seed,
            now: (position != Position::Timeless).then_some(&self.now),
            last_message: &self.last_message,
            idle: idle.unwrap_or_default(),
        }
    }

    pub fn render_for(&self, user: Option<&str>, text: &str, position: Position) -> Rendered {
        let context = self.context(user, position);
        let Rendered { text, is_volatile, names_user } = template::render(text, &context);
        let follows_asker = names_user && user.is_none() && self.may_asker_change;
        Rendered {
            text: text.trim().to_owned(),
            is_volatile: is_volatile || follows_asker,
            names_user,
        }
    }

    /// A saved text as a piece of its own.
    pub fn item(&self, source: Source, tier: Tier, text: &str, position: Position) -> Item {
        let rendered = self.render(text, position);
        Item::new(source, tier, rendered.text).volatile_if(rendered.is_volatile)
    }
}

fn tool_tokens(tool: &ToolSpec) -> usize {
    const WRAPPING: usize = 10;
    let schema = serde_json::to_string(&tool.parameters).unwrap_or_default();
    WRAPPING
        + [&tool.name, &tool.description, &schema]
            .map(|it| tokens::estimate(it))
            .iter()
            .sum::<usize>()
}
