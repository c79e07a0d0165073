//! People's names, and the reasons given for rewards, punishments and blocks.

use tabane_domain::{Capability, ChannelId, Conditioning, Person, UserBlock};
use tabane_prompt::{BlockId, Source};

use super::{Inquiry, Stored};
use crate::Result;
use crate::prelude::*;

impl Inquiry<'_> {
    pub(super) async fn people(&self) -> Result<Vec<Stored>> {
        let records = &self.here.records;
        let mut people: Vec<_> = records.people.all().collect();
        people.sort_by_key(|person| person.account.id);
        let names = people.into_iter().filter_map(|it| Some((it.account.id, self.name(it)?)));
        let deeds = records.state.conditioning.iter().rev();
        let deeds = deeds.filter_map(|it| Some((it.by, self.deed(it)?)));
        let found: Vec<_> = names.chain(deeds).collect();
        let whose: Vec<_> = found.iter().map(|(person, _)| *person).collect();
        let choices = self.cx.store().privacy_choices(whose, &[]).await?;
        let may_tell = |person| person == self.cx.caller.account.id || !choices.is_hidden(person);
        let found = found.into_iter().filter(|it| may_tell(it.0)).map(|(_, stored)| stored);
        Ok(found.chain(records.state.blocks.iter().filter_map(|it| self.block(it))).collect())
    }

    fn name(&self, Person { account, nickname, aliases }: &Person) -> Option<Stored> {
        let find = |name: &String| self.if_in(phrase!("why-name", handle = &account.handle), name);
        let saved = || {
            let stored = nickname.iter().chain(aliases).find_map(find)?;
            Some(stored.barred(self.gate(Capability::Personalization)))
        };
        let stored = [&account.name, &account.handle].into_iter().find_map(find).or_else(saved)?;
        let stored = stored.piece_in(&[BlockId::Participants], Source::Person(account.id));
        let is_asker = account.id == self.scene.asker.id;
        let blocked = self.blocked([account.id]).filter(|_| !is_asker);
        Some(stored.barred(blocked).barred(self.absent(account.id)))
    }

    /// A reason that was given in a channel.
    fn reason(&self, what: Phrase, reason: &str, channel: ChannelId) -> Option<Stored> {
        let Some(cause) = self.unheard(channel) else { return self.if_in(what, reason) };
        let stored = self.if_in(phrase!("why-unheard-reason"), reason)?.barred(Some(cause));
        self.may_tell_of(channel).then_some(stored)
    }

    fn deed(&self, entry: &Conditioning) -> Option<Stored> {
        let action = Phrase::new(format!("action.{}", entry.action.name()));
        let reason = entry.reason.as_deref()?;
        let stored = self.reason(phrase!("why-deed", action = action), reason, entry.channel)?;
        let is_outranked = !tabane_prompt::shown_reasons(&self.scene.conditioning, entry.action)
            .any(|(_, shown)| tabane_search::quotes(reason, shown));
        Some(
            (stored.piece_in(&[BlockId::Conditioning], Source::Conditioning(entry.action)))
                .barred(self.others_persona(Some(entry.persona)))
                .barred(self.gate(Capability::Conditioning))
                .barred(self.blocked([entry.by]))
                .barred(is_outranked.then(|| phrase!("why-reason-not-recent"))),
        )
    }

    fn block(&self, block: &UserBlock) -> Option<Stored> {
        let stored = self.reason(phrase!("why-block"), block.reason.as_deref()?, block.origin?)?;
        let has_ended = block.until.is_some_and(|end| end <= self.scene.now);
        Some(
            (stored.piece_in(&[BlockId::UserBlocks], Source::Person(block.user)))
                .barred(self.others_persona(block.persona))
                .barred(self.gate(Capability::UserBlocking))
                .barred(has_ended.then(|| phrase!("why-block-ended"))),
        )
    }
}
