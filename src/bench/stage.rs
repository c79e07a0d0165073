//! Plays one situation through the whole engine, in a database of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use tabane_domain::{
    Account, Capability, ChannelRef, Failure, Layout, Locale, Message, MessageId, Numbered,
    Persona, ServerId, Speaker,
};
use tabane_engine::{Addressing, Clock, Engine, LocalEvent, LocalServer, Policy, Services, ledger};
use tabane_llm::Models;
use tabane_store::{Location, Store};
use tokio::sync::mpsc::UnboundedReceiver;

use super::situation::{Line, Situation};
use crate::MANUAL;
use crate::wiring::EngineBuilder;

const SERVER: ServerId = ServerId::TERMINAL;
/// Every situation takes place at this time, so that two runs send the same prompts.
const NOW: Timestamp = Timestamp::constant(1_772_650_800, 0);
/// The smallest window, which keeps a run short on a slow model.
const WINDOW_MESSAGES: usize = 20;

pub struct Stage<'a> {
    pub builder: &'a EngineBuilder,
    pub models: Models,
    /// The operator's own database, whose budget pays.
    pub store: &'a Store,
}

/// What the channel saw.
#[derive(Default)]
pub struct Played {
    pub persona: String,
    pub reply: String,
    pub notices: Vec<String>,
    pub spent: tabane_store::Spent,
}

impl Stage<'_> {
    pub async fn play(
        &self,
        situation: &Situation,
        chat: &[Line<'_>],
        (locale, layout): (Locale, Layout),
    ) -> Result<Played, Failure> {
        let folder = tempfile::tempdir().map_err(Failure::fault)?;
        let scratch = Store::open(&Location::File(folder.path().join("bench.db"))).await?;
        let engine = self.engine(scratch, (locale, layout)).await?;
        let (server, events) = LocalServer::open(&engine, SERVER, "Harbour", locale).await?;
        let at = server.channel("general");
        let persona = set_up(&engine, at, situation).await?;
        store_chat(&engine, &server, at, &persona, chat).await?;

        let (asker, question) = situation.question();
        server.say(at, &server.person(asker), question, &[], Addressing::Always);
        engine.channels().idle(at).await;
        let spent = ledger::take_over(self.store, &Clock::system(), engine.store()).await?;
        engine.shutdown().await;
        let (reply, notices) = posted(events);
        Ok(Played { persona: persona.name.clone(), reply, notices, spent })
    }

    async fn engine(
        &self,
        store: Store,
        (locale, layout): (Locale, Layout),
    ) -> Result<Engine, Failure> {
        let (clock, monthly_budget) = (Clock::new(|| NOW), self.builder.policy.monthly_budget);
        ledger::hand_over(self.store, &Clock::system(), &store, &clock).await?;
        Ok(Engine::start(Services {
            store,
            models: self.models.clone(),
            embedder: None,
            outside: Default::default(),
            fetcher: tabane_documents::Fetcher::new(self.builder.reader.clone(), &[])?,
            reader: self.builder.reader.clone(),
            mcp: tabane_mcp::Servers::default(),
            policy: Policy { monthly_budget, layout, language: Some(locale), ..Policy::default() },
            clock,
            manual: MANUAL,
        }))
    }
}

async fn set_up(
    engine: &Engine,
    at: ChannelRef,
    situation: &Situation,
) -> Result<Arc<Persona>, Failure> {
    let here = engine.context(at).await?;
    let persona = here.records.setup.main_persona().clone();
    let mut tx = engine.store().write_quickly().await?;
    tx.change_settings(SERVER, |settings| {
        (settings.fetch_limit, settings.note) = (WINDOW_MESSAGES, situation.note.clone());
        // Notes would be paid for, and play no part in the reply.
        settings.switched_off.insert(Capability::Notes);
    })
    .await?;
    tx.change_channel(SERVER, &here.channel, |record| record.is_stored = true).await?;
    if let Some(attribute) = &situation.attribute {
        tx.change_persona(SERVER, persona.id, |it, _| {
            Ok(Numbered::push(&mut it.attributes, attribute.clone()))
        })
        .await?;
    }
    tx.commit().await?;
    Ok(persona)
}

async fn store_chat(
    engine: &Engine,
    server: &LocalServer,
    at: ChannelRef,
    persona: &Persona,
    chat: &[Line<'_>],
) -> Result<(), Failure> {
    let message = |line: &Line<'_>| Message {
        id: MessageId::first_at(NOW - line.age),
        channel: at.channel,
        author: server.person(line.name),
        speaker: if line.name == persona.name {
            Speaker::Persona(persona.id)
        } else {
            Speaker::Member
        },
        text: line.text.clone(),
        ..Message::default()
    };
    let messages: Vec<_> = chat.iter().map(message).collect();
    let people: BTreeMap<_, &Account> =
        messages.iter().filter_map(|it| Some((it.person()?, &it.author))).collect();
    let mut tx = engine.store().write_quickly().await?;
    tx.upsert_people(SERVER, &Vec::from_iter(people.into_values())).await?;
    tx.save_messages(SERVER, &Vec::from_iter(&messages)).await?;
    tx.commit().await
}

/// The reply and the notices, as they stand after every edit.
fn posted(mut events: UnboundedReceiver<LocalEvent>) -> (String, Vec<String>) {
    let mut posts = BTreeMap::new();
    while let Ok(event) = events.try_recv() {
        match event {
            LocalEvent::Posted(_, id, post) | LocalEvent::Edited(_, id, post) => {
                posts.insert(id, post)
            }
            LocalEvent::Deleted(_, id) => posts.remove(&id),
            LocalEvent::Typing(_) | LocalEvent::Reacted(..) => None,
        };
    }
    let texts = |is_notice: bool| -> Vec<String> {
        posts.values().filter(|it| it.is_notice == is_notice).map(|it| it.text.clone()).collect()
    };
    (texts(false).join("\n"), texts(true))
}
