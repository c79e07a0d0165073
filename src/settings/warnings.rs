//! Settings that tabane runs with, but that may not do what was meant.

use regex::regex;
use tabane_domain::{Phrase, phrase, text};
use tabane_llm::{Provider, is_same_server};

use super::declare::Written;
use super::sources::{Entry, Origin};
use super::{Sources, top_level_keys, variable};

/// The settings that would cost money or let strangers in if they were overlooked.
const GUARDS: [&str; 4] =
    ["monthly_budget", "person_daily_budget", "allowed_servers", "allowed_dm_users"];

impl Sources {
    pub(crate) fn warnings(&self) -> Vec<Phrase> {
        let variables = self.variables();
        let written = self.written(&variables);
        let unset = GUARDS.into_iter().filter(|key| written.entry(key).is_none());
        let unprefixed = unset.filter_map(|key| self.without_prefix(key));
        self.unknown_variables()
            .into_iter()
            .chain(unprefixed)
            .chain(self.moved_secrets(&written))
            .collect()
    }

    /// Warns of `TABANE_` variables in the environment that are no settings.
    pub(crate) fn unknown_variables(&self) -> Vec<Phrase> {
        let known = top_level_keys();
        let entries = self.layers.iter().flat_map(|layer| &layer.entries);
        let (linked, others): (Vec<_>, Vec<_>) = entries
            .filter(|it| it.origin == Origin::Environment && !known.contains(&&*it.key))
            .partition(|it| is_service_link(&it.key));
        let mut names: Vec<_> = linked.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        let links = (!names.is_empty())
            .then(|| phrase!("settings-service-links", names = names.join(", ")));
        let ignored = |it: &Entry| phrase!("settings-ignored", problem = it.unknown(&known));
        others.into_iter().map(ignored).chain(links).collect()
    }

    /// Warns of a setting written without `TABANE_`. It is no error, as the file may be another
    /// program's too.
    fn without_prefix(&self, key: &str) -> Option<Phrase> {
        let is_meant = |entry: &&Entry| {
            entry.origin != Origin::Environment
                && !entry.is_empty()
                && text::key(&entry.name) == key
        };
        let entry = self.layers.iter().flat_map(|layer| &layer.foreign).find(is_meant)?;
        let (place, meant) = (entry.origin.phrase(), variable(key));
        Some(phrase!("settings-without-prefix", name = &entry.name, place = place, meant = meant))
    }

    /// Warns of a key or headers that go to another address than they were saved with. It is no
    /// error, as the new address may be a gateway or the same server by another name.
    fn moved_secrets(&self, written: &Written) -> impl Iterator<Item = Phrase> {
        let key = self
            .moved("api_key", written)
            .map(|(key, url)| phrase!("settings-key-moved", key = key, url = url));
        let headers = self
            .moved("headers", written)
            .map(|(place, url)| phrase!("settings-headers-moved", place = place, url = url));
        key.into_iter().chain(headers)
    }

    /// The places of a setting and of the address in use, if it was saved with another address.
    fn moved(&self, setting: &str, written: &Written) -> Option<(Phrase, Phrase)> {
        let (key, url) = (written.entry(setting)?, written.entry("url")?);
        let is_the_key = |entry: &Entry| std::ptr::eq(entry, key);
        let layer = self.layers.iter().find(|layer| layer.entries.iter().any(is_the_key))?;
        let saved = Written { entries: layer.entries.iter().collect(), ..*written };
        let usual = || {
            let provider = saved.get::<&Provider>("provider").ok()??;
            provider.default_url.filter(|_| !provider.is_local).map(str::to_owned)
        };
        let saved_for = saved.get::<String>("url").ok()?.or_else(usual)?;
        let has_moved = !is_same_server(&saved_for, &written.get::<String>("url").ok()??);
        has_moved.then(|| (key.origin.phrase(), url.origin.phrase()))
    }
}

/// Whether Kubernetes gives a variable with this key to every pod beside a Service whose name is
/// `tabane`, or begins with `tabane-`.
pub(super) fn is_service_link(key: &str) -> bool {
    regex!(r"(^|_)(service_host|service_port(_.+)?|port(_[0-9]+_(tcp|udp|sctp)(_.+)?)?)$")
        .is_match(key)
}
