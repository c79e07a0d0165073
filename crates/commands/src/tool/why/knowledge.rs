//! Memories, documents and lore.

use std::collections::BTreeMap;

use tabane_domain::{Capability, Document, LoreEntry, Memory, Reach, text};
use tabane_prompt::lore::Miss;
use tabane_prompt::{BlockId, Source, characters_present};
use tabane_search::matches;
use tabane_store::PrivacyChoices;

use super::{Inquiry, MAX_FINDINGS, Stored};
use crate::Result;
use crate::prelude::*;

const KEYS_CHARS: usize = 200;

impl Inquiry<'_> {
    pub(super) async fn memories(&self) -> Result<Vec<Stored>> {
        let (store, here) = (self.cx.store(), self.here);
        // Of the memories that follow people everywhere, only the participants' are this server's
        // business.
        let present: Vec<_> =
            self.scene.participants.iter().map(|it| it.person.account.id).collect();
        let everywhere = store.everywhere_memories(&present).await?;
        let in_scene = self.scene.memories.iter().map(|it| &it.item);
        let all = here.records.state.memories.iter().chain(in_scene).chain(&everywhere);
        let found: BTreeMap<_, _> =
            all.filter(|it| matches(self.text, &it.text)).map(|it| (it.id, it)).collect();
        let people = found.values().flat_map(|it| it.about.into_iter().chain(it.taught_by));
        let choices = store.privacy_choices(people.collect::<Vec<_>>(), &[]).await?;
        Ok(found.values().filter_map(|it| self.memory(it, &choices)).collect())
    }

    fn memory(&self, memory: &Memory, choices: &PrivacyChoices) -> Option<Stored> {
        let caller = self.cx.caller.account.id;
        let people = || memory.about.into_iter().chain(memory.taught_by);
        if people().any(|it| it != caller && choices.is_hidden(it)) {
            return None;
        }
        if let Some(channel) = memory.reach.channel().filter(|_| !self.here.may_hear_memory(memory))
        {
            let stored = self.found(phrase!("why-unheard-memory"), &memory.text);
            let may_tell = self.may_tell_of(channel) || memory.taught_by == Some(caller);
            return may_tell.then(|| stored.barred(self.unheard(channel)));
        }
        let is_unsourced =
            memory.is_hearsay() && memory.taught_by.is_some_and(|it| choices.is_hidden(it));
        let blocks = &[BlockId::ServerMemories, BlockId::Participants];
        let stored = self.found(phrase!("why-memory", id = memory.id), &memory.text);
        Some(
            (stored.piece_in(blocks, Source::Memory(memory.id)))
                .barred(self.others_persona(memory.persona))
                .barred(self.blocked(people()))
                .barred(is_unsourced.then(|| phrase!("why-hidden-hearsay")))
                .barred(memory.about.and_then(|_| self.gate(Capability::Personalization)))
                .barred(memory.about.and_then(|person| self.absent(person)))
                .barred(self.absent_character(memory)),
        )
    }

    fn absent_character(&self, memory: &Memory) -> Option<Phrase> {
        let name = memory.character.as_ref()?;
        let present = characters_present(self.scene, memory.about?);
        present
            .iter()
            .all(|it| text::key(it.name) != text::key(name))
            .then(|| phrase!("why-character-absent", name = name))
    }

    pub(super) async fn passages(&self) -> Result<Vec<Stored>> {
        let may_tell = |it: &&Document| match it.reach {
            Reach::From(channel) => self.here.may_hear_document(it) || self.may_tell_of(channel),
            Reach::Server | Reach::Everywhere => true,
        };
        let documents: Vec<_> = self.here.records.setup.documents.iter().filter(may_tell).collect();
        let ids: Vec<_> = documents.iter().map(|document| document.id).collect();
        let found = self.cx.engine.retrieval().find(self.here, self.text, &[], &ids, MAX_FINDINGS);
        let passages = found.await?.passages;
        let passages = passages.iter().filter_map(|(id, passage)| {
            let document = documents.iter().find(|document| document.id == *id)?;
            let stored = self.of_document(document, &passage.with_heading());
            let stored = stored.barred(self.blocked(passage.message.map(|(_, author)| author)));
            Some(stored.piece_in(&[BlockId::Documents], Source::Passage(passage.id)))
        });
        // A document's name is sent with a passage of it, or in the list of a large knowledge base.
        let sections = self.next.report.sections.iter().filter(|it| it.block == BlockId::Documents);
        let sent: String = sections.map(|section| section.text()).collect();
        let is_cited = |name: &str| sent.contains(&tabane_prompt::inline(name));
        let named = documents.iter().filter(|it| self.is_in(&it.name) && !is_cited(&it.name));
        Ok(passages.chain(named.map(|it| self.of_document(it, &it.name))).collect())
    }

    fn of_document(&self, document: &Document, text: &str) -> Stored {
        if let Some(channel) =
            document.reach.channel().filter(|_| !self.here.may_hear_document(document))
        {
            let stored = self.found(phrase!("why-unheard-document"), text);
            let unheard = self.unheard(channel).filter(|_| document.is_channel);
            return stored.barred(unheard).barred(Some(self.out_of_reach(channel)));
        }
        let base = &self.scene.knowledge_base;
        if let Some(channel) = document.channel().filter(|_| base.unread.contains(&document.id)) {
            let cause = phrase!("why-document-unread", channel = self.here.channel_name(channel));
            return self.found(phrase!("why-unheard-document"), text).barred(Some(cause));
        }
        let stored = self.found(phrase!("why-passage", name = &document.name), text);
        let stored = stored.barred(self.others_persona(document.persona));
        stored.otherwise(match base.is_whole {
            true => phrase!("why-passage-small-talk"),
            false => phrase!("why-passage-ranked-low"),
        })
    }

    pub(super) fn lore(&self) -> Vec<Stored> {
        let entries = self.here.records.setup.lore.entries().iter();
        entries.filter_map(|entry| self.lore_entry(entry)).collect()
    }

    fn lore_entry(&self, entry: &LoreEntry) -> Option<Stored> {
        let what = || phrase!("why-lore", id = entry.id);
        if !self.is_in(&entry.text) {
            let mut labels = entry.all_keys().chain([&entry.name]);
            if let Some(stored) = labels.find_map(|label| self.if_in(what(), label)) {
                let verdict = self.judge(self.lore_text(entry, self.found(what(), self.text)));
                let fired = self.next.report.find(&Source::Lore(entry.id)).is_some();
                return Some(stored.otherwise(if fired {
                    phrase!("why-lore-label")
                } else {
                    verdict.verdict
                }));
            }
        }
        matches(self.text, &entry.text)
            .then(|| self.lore_text(entry, self.found(what(), &entry.text)))
    }

    fn lore_text(&self, entry: &LoreEntry, stored: Stored) -> Stored {
        let listed = |keys: &[String]| text::excerpt(&keys.join(", "), KEYS_CHARS);
        let firing = &self.scene.lore;
        let otherwise = match firing.missed.get(&entry.id) {
            Some(Miss::LacksKeys { key, missing, needs_all }) => match needs_all {
                true => phrase!("why-lore-lacks-all", key = key, keys = listed(missing)),
                false => phrase!("why-lore-lacks-any", key = key, keys = listed(missing)),
            },
            Some(Miss::BarredByKeys { key, said }) => {
                phrase!("why-lore-barred", key = key, keys = listed(said))
            }
            Some(Miss::Delayed(left)) => {
                phrase!("why-lore-delayed", count = entry.delay, left = *left)
            }
            Some(Miss::CoolingDown(left)) => {
                phrase!("why-lore-cooling", count = entry.cooldown, left = *left)
            }
            Some(Miss::NotWoken) => phrase!("why-lore-not-woken"),
            Some(Miss::LostRoll) => {
                phrase!("why-lore-lost-roll", percent = u32::from(entry.probability))
            }
            Some(Miss::LostGroup) => {
                let group = entry.group.as_ref().map(|group| group.name.as_str());
                phrase!("why-lore-lost-group", group = group.unwrap_or_default())
            }
            None if firing.fired.iter().any(|it| it.id == entry.id) => {
                phrase!("why-condition-false")
            }
            None => {
                phrase!("why-lore-unfired", count = entry.scan_depth, keys = listed(&entry.keys))
            }
        };
        (stored.piece_in(&[BlockId::Lore], Source::Lore(entry.id)))
            .barred(self.others_persona(entry.persona))
            .barred((!entry.is_enabled).then(|| phrase!("why-lore-disabled")))
            .otherwise(otherwise)
    }
}
