//! Which personas a message addresses.

use jiff::Timestamp;

use crate::domain::{Account, Message, MessageId, PersonaId, text};
use crate::engine::{Engine, Result, Site};

const MOST_PERSONAS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    /// By mention, reply, trigger word, DM or auto-reply.
    AsWritten,
    /// Like a DM: the main persona answers whatever names no other.
    Always,
    Persona(PersonaId),
    Nobody,
}

/// A turn that is wanted.
#[derive(Clone, Debug)]
pub struct Ask {
    pub persona: PersonaId,
    /// Whoever wrote the newest trigger, or gave the command.
    pub asker: Account,
    /// Oldest first. Empty where a command asked.
    pub triggers: Vec<MessageId>,
    pub hint: Option<String>,
    /// Nobody addressed the persona, so nobody is waiting for a notice either.
    pub is_automatic: bool,
}

impl Ask {
    pub fn unprompted(persona: PersonaId, asker: &Account) -> Self {
        Self {
            persona,
            asker: asker.clone(),
            triggers: Vec::new(),
            hint: None,
            is_automatic: false,
        }
    }
}

impl Engine {
    /// In the order in which they answer.
    pub(super) async fn asks(
        &self,
        site: &Site,
        message: &Message,
        address: Address,
    ) -> Result<Vec<Ask>> {
        let Some(author) = message.person() else { return Ok(Vec::new()) };
        let main = site.records.setup.main_persona().id;
        let mut personas = match address {
            Address::Nobody => return Ok(Vec::new()),
            Address::Persona(persona) => vec![persona],
            Address::AsWritten | Address::Always => self.addressed(site, message, main).await?,
        };
        if personas.is_empty() && (site.server.is_dm || address == Address::Always) {
            personas.push(main);
        }
        let is_automatic = personas.is_empty();
        personas.extend(self.auto_reply(site, main, is_automatic));

        let now = Timestamp::now();
        let mut seen = std::collections::HashSet::new();
        personas.retain(|&id| {
            seen.insert(id) && !site.blocks(id, now).any(|block| block.user == author)
        });
        let ask = |persona| Ask {
            triggers: vec![message.id],
            is_automatic,
            ..Ask::unprompted(persona, &message.author)
        };
        Ok(personas.into_iter().take(MOST_PERSONAS).map(ask).collect())
    }

    async fn addressed(
        &self,
        site: &Site,
        message: &Message,
        main: PersonaId,
    ) -> Result<Vec<PersonaId>> {
        let bot = site.front()?.own_account().id;
        let replied_to = self.persona_replied_to(site, message).await?;
        let typed_at =
            [format!("<@{bot}>"), format!("<@!{bot}>")].iter().find_map(|it| message.text.find(it));
        // A reply lists its target's account among the mentions, whichever persona used it.
        let is_mentioned = message.mentions.iter().any(|it| it.id == bot)
            && (replied_to.is_none() || typed_at.is_some());

        let said = without_links_and_tags(&message.text);
        let personas = site.records.setup.personas.iter();
        let mut named: Vec<_> = personas
            .filter_map(|it| {
                let places =
                    it.triggers.iter().filter_map(|word| text::find_name(&said, &text::key(word)));
                Some((places.min()?, it.id))
            })
            .collect();
        named.sort_unstable();
        let direct = replied_to.into_iter().chain(is_mentioned.then_some(main));
        Ok(direct.chain(named.into_iter().map(|(_, id)| id)).collect())
    }

    async fn persona_replied_to(
        &self,
        site: &Site,
        message: &Message,
    ) -> Result<Option<PersonaId>> {
        let Some(target) = message.reply_to else { return Ok(None) };
        let persona = match (self.0.rooms.windows.find(site.place.id, target), &message.answered) {
            (Some(held), _) => held.persona(),
            (None, Some(answered)) => answered.persona(),
            (None, None) => {
                let record = self.store().posts(site.place.id, &[target]).await?.pop();
                record.and_then(|record| record.speaker.persona())
            }
        };
        Ok(persona.filter(|&id| site.records.setup.persona(id).is_some()))
    }

    /// Counts the messages that nobody answers, and gives a persona when its number is up.
    fn auto_reply(&self, site: &Site, main: PersonaId, is_unanswered: bool) -> Option<PersonaId> {
        let rule = site.setting(|it| it.auto_reply.as_ref()).filter(|rule| rule.every > 0)?;
        let mut counts = self.0.rooms.unanswered.lock();
        let count = counts.get_or_insert_mut(site.place.id, || 0);
        *count = if is_unanswered { (*count + 1) % rule.every } else { 0 };
        let persona = rule.persona.filter(|&id| site.records.setup.persona(id).is_some());
        (is_unanswered && *count == 0).then_some(persona.unwrap_or(main))
    }
}

/// Folded. A persona's name inside a link or an emoji's name calls nobody.
fn without_links_and_tags(said: &str) -> String {
    let said = text::key(said);
    let (mut kept, mut rest) = (String::new(), said.as_str());
    while let Some(start) =
        ["http://", "https://", "<:", "<a:"].iter().filter_map(|it| rest.find(it)).min()
    {
        let (before, skipped) = rest.split_at(start);
        kept.extend([before, " "]);
        rest = skipped.trim_start_matches(|c: char| c.is_ascii_graphic() && c != '>');
    }
    kept + rest
}
