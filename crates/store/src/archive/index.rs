//! Keeping the index in step with messages and passages.

use tabane_domain::{DocumentId, Message, Passage, ServerId, Speaker};
use tabane_prompt::tokens;
use tabane_search::Entry;

use super::dialect::{EVERY_TEXT, number, rows};
use super::{Corpus, dialect};
use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Backend, Result, Tx};

/// The terms of some passages, worked out before a transaction begins.
pub(super) fn passage_entries(document: &str, passages: &[Passage]) -> Vec<(i64, String)> {
    passages.iter().map(|it| (it.id.0, tabane_search::passage_terms(document, it))).collect()
}

fn message_keys(server: ServerId, entry: &Entry) -> String {
    let terms = tabane_search::index_terms(&entry.terms).into_iter().chain(entry.labels());
    dialect::keys(server, terms.chain([EVERY_TEXT.to_owned()]))
}

impl Tx {
    /// Indexes messages, which must be stored, have no keys, and be in the order of their ids. One
    /// that already has terms gets new ones, and keeps its vector.
    pub(super) async fn index_messages(
        &mut self,
        server: ServerId,
        messages: &[&Message],
    ) -> Result<()> {
        let speech = messages.iter().filter(|it| it.speaker != Speaker::Notice);
        let entries: Vec<_> = speech.map(|it| Entry::of(it, tokens::estimate)).collect();
        let values = entries.iter().map(|Entry { header, terms }| {
            (
                header.id.0,
                header.channel.0,
                header.author.0,
                header.reply_to.map(i64::from),
                header.to_string(),
                terms,
            )
        });
        let [id, channel, author, reply_to] = [0, 1, 2, 3].map(number);
        let insert = format!(
            "INSERT INTO message_terms (id, channel_id, author_id, reply_to, head, terms)
             SELECT {id}, {channel}, {author}, {reply_to}, value->>4, value->>5 FROM {} WHERE TRUE
             ON CONFLICT (id) DO UPDATE SET head = excluded.head, terms = excluded.terms",
            rows(self.backend(), "$1")
        );
        self.queue(sql!(insert, Json(values.collect::<Vec<_>>()))).await?;
        let keys = entries.iter().map(|entry| (entry.header.id.0, message_keys(server, entry)));
        self.add_keys(Corpus::Messages, keys.collect()).await
    }

    pub(super) async fn index_passages(
        &mut self,
        server: ServerId,
        document: DocumentId,
        entries: &[(i64, String)],
    ) -> Result<()> {
        let insert = format!(
            "INSERT INTO passage_terms (id, document_id, terms) SELECT {}, $2, value->>1 FROM {} WHERE TRUE
             ON CONFLICT (id) DO UPDATE SET terms = excluded.terms",
            number(0),
            rows(self.backend(), "$1")
        );
        self.run(sql!(insert, Json(entries), document)).await?;
        let keys = entries.iter().map(|(id, terms)| {
            let terms =
                tabane_search::index_terms(terms).into_iter().chain([EVERY_TEXT.to_owned()]);
            (*id, dialect::keys(server, terms))
        });
        self.add_keys(Corpus::Passages, keys.collect()).await
    }

    pub(super) async fn add_keys(
        &mut self,
        corpus: Corpus,
        keys: Vec<(i64, String)>,
    ) -> Result<()> {
        let value = match self.backend() {
            Backend::Sqlite => "value->>1",
            Backend::Postgres => "CAST(value->>1 AS TSVECTOR)",
        };
        let (corpus, id, rows) = (corpus.prefix(), number(0), rows(self.backend(), "$1"));
        let insert =
            format!("INSERT INTO {corpus}_index (rowid, keys) SELECT {id}, {value} FROM {rows}");
        self.queue(sql!(insert, Json(keys))).await
    }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};
    use tabane_domain::{Account, MessageId, UserId};
    use tabane_search::INDEX_VERSION;

    use super::*;

    const SAMPLES: [&str; 8] = [
        "Actually, my sisters weren't running the Kyoto marathon in 2019, it's next week!",
        "<@42> did you see https://example.org/a_b?c=1 :blush: <:wave:7>?",
        "lol ok thanks",
        "昨日、妹と京都のｶﾌｪでＰＣを直したんだけど、やっぱり違った。",
        "Crème brûlée costs $4.50; don't e-mail O'Neil",
        "안녕하세요 Привет 你好世界",
        "Wir haben die beiden Häuser gestern besichtigt, aber sie waren leider viel zu teuer",
        "im vegan, I love tofu, I can't cook",
    ];

    #[test]
    fn what_is_stored_for_a_text_changes_only_with_the_version() {
        let mut stored = String::new();
        for (id, text) in (1..).zip(SAMPLES) {
            let (name, handle) = ("Aoi 葵".to_owned(), "aoi_99".to_owned());
            let author = Account { id: UserId(5), name, handle };
            let message =
                Message { id: MessageId(id), author, text: text.into(), ..Default::default() };
            let entry = Entry::of(&message, tokens::estimate);
            let heading = Some("Opening hours".to_owned());
            let passage = Passage { heading, text: text.into(), ..Passage::default() };
            let keys = message_keys(ServerId(9), &entry);
            let of_passage = tabane_search::passage_terms("rules.md", &passage);
            stored += &format!("{};{};{keys};{of_passage}\n", entry.header, entry.terms);
        }
        let digest: String =
            Sha256::digest(&stored)[..8].iter().map(|it| format!("{it:02x}")).collect();
        assert_eq!(
            (INDEX_VERSION, digest.as_str()),
            (7_751_768_560_662_946_167, "9ba1ee3dd5cb456b"),
            "If only the digest differs, raise RULES in the search crate. Then pin both.\n{stored}"
        );
    }
}
