//! `/personal character`: whom a member plays.

use tabane_domain::{Capability, ChannelId, Character, Characters, text};
use tabane_prompt::{plain_name, template};

use crate::Result;
use crate::prelude::*;

const LISTED_CHARS: usize = 120;

command! {
    "personal character set", Anyone, Personal, Set {
        #[Target] name: String = text(limits::CHARACTER_NAME_CHARS),
        description: Option<String> = text(limits::CHARACTER_CHARS),
        #[Target] channel: Option<ChannelId> = channel(),
        proxy: Option<bool> = flag(),
    }
    "personal character remove", Anyone, Personal, Remove {
        #[Target] name: Option<String> = suggested(Topic::Character),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "personal character list", Anyone, Personal, List {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Set::command(), Remove::command(), List::command()]
}

fn own<'a>(cx: &'a Cx) -> &'a [Character] {
    cx.here.records.people.characters_of(cx.caller.account.id)
}

fn place(cx: &Cx, channel: Option<ChannelId>) -> Phrase {
    match channel {
        Some(channel) => phrase!("character-in-channel", channel = cx.here.channel_name(channel)),
        None => phrase!("character-in-server"),
    }
}

impl Run for Set {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (name, channel) = (text::key(&cx.needed("name")?), cx.given("channel"));
        let known = own(cx).iter().find(|it| it.channel == channel && text::key(&it.name) == name);
        Ok(Subject::of("proxy", known.is_some_and(|it| !it.is_played))
            .with_any("description", known.and_then(|it| it.description.as_ref()))
            .set_whole())
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (player, name, channel) =
            (cx.caller.account.id, text::one_line(&self.name), self.channel);
        let key = text::key(&plain_name(&name));
        if !key.contains(char::is_alphanumeric) {
            refuse!("character-name-blank");
        }
        if cx.here.records.setup.personas.iter().any(|it| text::key(&it.name) == key) {
            refuse!("character-name-taken", name = name);
        }
        let is_namesake = |it: &&Character| text::key(&it.name) == text::key(&name);
        let in_scope = || own(cx).iter().filter(|it| it.channel == channel);
        let description =
            self.description.or_else(|| in_scope().find(is_namesake)?.description.clone());
        let description = description.filter(|it| !it.is_empty());
        description.as_deref().map(template::check).transpose()?;
        let is_played = self.proxy != Some(true);
        let former = in_scope().find(|it| is_played && it.is_played && !is_namesake(it));
        let nearer = cx
            .here
            .characters()
            .played_by(player)
            .filter(|it| is_played && channel.is_none() && it.channel.is_some());
        let done =
            if is_played { phrase!("character-set") } else { phrase!("character-set-proxy") };
        let done = done.with("name", &name).with("place", place(cx, channel));

        let mut tx = cx.write().await?;
        tx.upsert_people(cx.server(), &[&cx.caller.account]).await?;
        tx.save_character(
            cx.server(),
            &Character { player, channel, name, description, is_played },
        )
        .await?;
        tx.commit().await?;
        cx.done_lines([
            Some(done),
            former.map(|it| phrase!("character-kept", name = &it.name)),
            nearer.map(|it| phrase!("character-overridden", name = &it.name)),
            cx.gate_reminder(Capability::Personalization),
        ])
    }
}

impl Remove {
    fn character(&self, cx: &Cx) -> Result<Character> {
        let player = cx.caller.account.id;
        let is_meant = |it: &&Character| {
            self.channel.is_none_or(|channel| it.channel == Some(channel))
                && self
                    .name
                    .as_ref()
                    .map_or(it.is_played, |name| text::key(name) == text::key(&it.name))
        };
        // Those that hold here come first, whether or not personalization is on.
        let here = Characters::new(&cx.here.records.people, &cx.here.channel, &Default::default());
        let elsewhere = own(cx).iter().filter(|_| self.name.is_some() || self.channel.is_some());
        let character = here.of(player).chain(elsewhere).find(is_meant).cloned();
        Ok(character.ok_or(phrase!("character-unknown"))?)
    }
}

impl Run for Remove {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let Character { name, description, .. } =
            Self { name: cx.given("name"), channel: cx.given("channel") }.character(cx)?;
        Ok(Subject::removal(Some(format!("{name}\n{}", description.unwrap_or_default()).trim())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (player, character) = (cx.caller.account.id, &self.character(cx)?);
        let mut tx = cx.write().await?;
        tx.remove_character(cx.server(), character).await?;
        cx.engine.turn_log().withdraw(&mut tx, player, &[]).await?;
        tx.commit().await?;
        let done = phrase!(
            "character-removed",
            name = &character.name,
            place = place(cx, character.channel)
        );
        cx.done_with_copy(done, character.description.clone())
    }
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let line = |character: &Character| {
            let played = character.is_played.then(|| phrase!("character-played"));
            let remarks = played.into_iter().chain([place(cx, character.channel)]);
            let remarks: Vec<_> = remarks.map(|it| cx.say(it)).collect();
            let description =
                text::excerpt(character.description.as_deref().unwrap_or_default(), LISTED_CHARS);
            format!("{} ({}) {description}", character.name, remarks.join(", "))
                .trim_end()
                .to_owned()
        };
        cx.list(
            phrase!("characters-heading"),
            own(cx).iter().map(line),
            phrase!("characters-empty"),
        )
    }
}
