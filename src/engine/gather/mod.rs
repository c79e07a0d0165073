//! All the reading that a turn needs, and all its filtering: what comes out may be heard here.

mod knowledge;
mod people;
mod pictures;
mod short_term;

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use jiff::Timestamp;

pub(super) use knowledge::recall_scope;
pub(super) use pictures::PictureCache;

use super::rooms::{Ask, Window};
use super::{Engine, Result, Site, retrieval, tools};
use crate::domain::{
    BlockKind, Capability, Conditioning, Layout, Message, MessageId, Persona, Speaker, UserBlock,
    UserId,
};
use crate::llm::Facts;
use crate::prompt::{self, Scene};
use crate::store::Withheld;

#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub engine: &'a Engine,
    pub site: &'a Site,
    pub ask: &'a Ask,
    pub facts: &'a Facts,
    pub layout: Layout,
}

/// Whose words this turn must do without.
struct Veil<'a> {
    site: &'a Site,
    asker: UserId,
    blocked: Vec<UserId>,
    withheld: Withheld,
}

impl Veil<'_> {
    fn hides(&self, user: UserId) -> bool {
        user != self.asker && self.withheld.is_hidden(user) || self.blocked.contains(&user)
    }

    fn shows(&self, message: &Message) -> bool {
        message.id > self.site.records.state.cut(message.channel)
            && !self.hides(message.author.id)
            && !self.withheld.is_removed(message)
            && message.texts().any(|text| !text.trim().is_empty())
    }
}

pub(super) fn blocked(site: &Site, persona: &Persona, now: Timestamp) -> Vec<UserId> {
    let blocks = site.blocks(persona.id, now).filter(|block| block.kind == BlockKind::Block);
    blocks.map(|block| block.user).collect()
}

/// Also gives whether the asker is hidden.
pub(super) async fn scene(question: &Question<'_>, mut window: Window) -> Result<(Scene, bool)> {
    let Question { engine, site, ask, facts, layout } = *question;
    let (now, setup) = (Timestamp::now(), &site.records.setup);
    let persona = site.persona(ask.persona)?;
    let audible = knowledge::audible_channels(site);
    let (glimpses, mut answered) =
        tokio::try_join!(short_term::read(question, &audible, now), answered(engine, &window))?;

    let named = people::named_in(site, &window);
    let veil = {
        let all = window.iter().chain(answered.values()).chain(glimpses.messages());
        let messages: Vec<&Message> = all.map(AsRef::as_ref).collect();
        let withheld =
            engine.store().withheld(people::of_interest(question, &named), &messages).await?;
        Veil { site, asker: ask.asker.id, blocked: blocked(site, persona, now), withheld }
    };
    window.retain(|message| veil.shows(message));
    answered.retain(|_, message| veil.shows(message));
    let history = history(question, &window, glimpses.window_start());

    // With no new message, the persona takes up the last thing that anyone said.
    let latest =
        history.iter().rfind(|message| message.person().is_some()).map(|message| message.id);
    let asked =
        |id| if ask.triggers.is_empty() { Some(id) == latest } else { ask.triggers.contains(&id) };
    let first_asked = history.iter().position(|message| asked(message.id)).unwrap_or(history.len());
    let said =
        history.iter().filter(|message| asked(message.id)).flat_map(|message| message.texts());
    let said = said.collect::<Vec<_>>().join("\n");
    let context = &history[..first_asked];
    let query = retrieval::Query { site, text: &said, context, asker: &ask.asker, persona, now };
    let before = history.get(first_asked).map_or(MessageId(i64::MAX), |message| message.id);
    let seed = seed(site, context.last().map(|message| message.id), &said);

    let participants = people::participants(question, &veil, &history, &named);
    let (recalled, passages, memories, days_away, pictures, tools) = tokio::join!(
        knowledge::recalled(engine, &query, &audible, before),
        knowledge::passages(engine, &query),
        knowledge::memories(question, &veil, &participants, &said),
        people::days_away(question, &window, now),
        pictures::recent(question, &history),
        tools::offered(engine, site, facts),
    );
    let recalled = recalled?;
    let is_private = veil.withheld.is_hidden(ask.asker.id);
    let short_term = glimpses.show(&veil, &window);
    let channels = recalled
        .iter()
        .map(|it| it.item.channel)
        .chain(short_term.elsewhere.iter().map(|it| it.channel));
    let channel_names = channels
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|id| (id, site.channel_name(id)))
        .collect();
    let note = site
        .setting(|it| it.note.as_ref())
        .or(persona.note.as_ref())
        .or(setup.settings.note.as_ref());

    let scene = Scene {
        now,
        seed,
        layout,
        server: site.server.clone(),
        place: site.place.clone(),
        settings: setup.settings.clone(),
        persona: persona.clone(),
        personas: setup.personas.clone(),
        bot: site.front()?.own_account().id,
        roster: site.records.people.clone(),
        asker: ask.asker.clone(),
        trigger: history
            .iter()
            .rev()
            .map(|message| message.id)
            .find(|id| ask.triggers.contains(id)),
        channel_prompt: site.setting(|it| it.prompt.as_ref()).cloned(),
        note: note.cloned(),
        days_away: days_away?,
        hint: ask.hint.clone(),
        blocks: blocks(site, persona, now),
        memories: memories?,
        descriptions: setup.descriptions.clone(),
        participants,
        summary: short_term.summary,
        wants_summary: short_term.is_summary_due && !is_private,
        elsewhere: short_term.elsewhere,
        recalled,
        passages: passages?,
        lore: knowledge::lore(question, persona, &history, seed),
        conditioning: conditioning(&veil, persona),
        window_start: glimpses.window_start(),
        history,
        answered,
        channel_names,
        sees_pictures: facts.vision,
        pictures,
        tools,
        ..Scene::default()
    };
    Ok((scene, is_private))
}

/// The window within the fetch limit. The trigger is in it, however much has been said since.
fn history(question: &Question, window: &Window, start: MessageId) -> Window {
    let limit = question.site.settings().fetch_limit;
    let mut history = prompt::window(window, question.layout, limit, start).to_vec();
    let outside = &window[..window.len() - history.len()];
    if let Some(trigger) = outside.iter().find(|it| Some(&it.id) == question.ask.triggers.last()) {
        history[0] = trigger.clone();
    }
    history
}

/// The messages that those of the window reply to.
async fn answered(engine: &Engine, window: &Window) -> Result<HashMap<MessageId, Arc<Message>>> {
    let mut found = HashMap::new();
    let mut missing = Vec::new();
    for reply in window.iter().filter(|message| message.persona().is_none()) {
        let Some(id) = reply.reply_to else { continue };
        let held =
            window.binary_search_by_key(&id, |message| message.id).ok().map(|place| &window[place]);
        match held.or(reply.answered.as_ref()) {
            Some(message) => drop(found.insert(id, message.clone())),
            None => missing.push(id),
        }
    }
    if !missing.is_empty() {
        found.extend(
            engine.store().messages(&missing).await?.into_iter().map(|it| (it.id, Arc::new(it))),
        );
    }
    let channel = window.first().map(|message| message.channel);
    found.retain(|_, message| {
        Some(message.channel) == channel && message.speaker != Speaker::Notice
    });
    Ok(found)
}

/// Made from what a snapshot can know as well, so that it rolls the same dice as the real turn.
fn seed(site: &Site, previous: Option<MessageId>, said: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (site.place.id, previous, said).hash(&mut hasher);
    hasher.finish()
}

fn blocks(site: &Site, persona: &Persona, now: Timestamp) -> Vec<UserBlock> {
    let shown = site.blocks(persona.id, now).filter(|_| site.allows(Capability::UserBlocking));
    let heard = |block: &UserBlock| UserBlock {
        reason: block.reason.clone().filter(|_| block.origin.is_none_or(|it| site.may_hear(it))),
        ..block.clone()
    };
    shown.map(heard).collect()
}

/// Counts are for the whole server. Reasons were said aloud, and follow their channel.
fn conditioning(veil: &Veil, persona: &Persona) -> Vec<Conditioning> {
    let site = veil.site;
    let entries = site.records.state.conditioning.iter();
    let own =
        entries.filter(|it| it.persona == persona.id && site.allows(Capability::Conditioning));
    let heard = |entry: &Conditioning| Conditioning {
        reason: entry
            .reason
            .clone()
            .filter(|_| !veil.hides(entry.by) && site.may_hear(entry.channel)),
        ..entry.clone()
    };
    own.map(heard).collect()
}
