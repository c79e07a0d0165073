//! A webhook cannot reply, so proxy bots copy the words that a member answered into their repost,
//! with a link to them. We keep the link alone: a copy would outlive its source, and escape its
//! author's privacy choices.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tabane_domain::MessageId;

use crate::wire;

/// A Markdown link to a message.
#[expect(clippy::expect_used, reason = "the pattern is constant, and tests use it")]
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\[[^\]]*\]\(<?https://[a-z.]*discord(?:app)?\.com/channels/[^/]+/[0-9]+/([0-9]+)>?\)",
    )
    .expect("a constant pattern is valid")
});

/// Takes a proxy's quotation out of its repost, and gives the message that it quoted.
pub fn take(repost: &mut wire::Message) -> Option<MessageId> {
    let in_embed = repost.embeds.as_mut().and_then(take_embed);
    in_embed.or(repost.content.as_mut().and_then(take_lines))
}

/// PluralKit's way: an embed whose text opens with the link.
fn take_embed(embeds: &mut Vec<Value>) -> Option<MessageId> {
    let quoted = |embed: &Value| {
        let text = embed["description"].as_str()?.trim_start_matches(['*', '_', ' ']);
        linked(text).filter(|&(start, _)| start == 0).map(|(_, id)| id)
    };
    let (index, id) = embeds.iter().enumerate().find_map(|(at, it)| Some((at, quoted(it)?)))?;
    embeds.remove(index);
    Some(id)
}

/// Tupperbox's way: a block quote in front, with the link in it or on a line below it that
/// credits the author.
fn take_lines(text: &mut String) -> Option<MessageId> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let block = lines.iter().take_while(|it| it.starts_with('>') || it.starts_with("-# ")).count();
    let with_link = |count: usize| {
        let quotation = lines.get(..count).filter(|_| block > 0)?.concat();
        Some((quotation.len(), linked(&quotation)?.1))
    };
    let is_credit =
        lines.get(block).is_some_and(|it| it.contains('@') && it.trim_end().ends_with(')'));
    let (length, id) = with_link(block).or_else(|| with_link(block + 1).filter(|_| is_credit))?;
    text.drain(..length);
    Some(id)
}

/// Where the first link to a message begins, and that message.
fn linked(text: &str) -> Option<(usize, MessageId)> {
    let found = LINK.captures(text)?;
    Some((found.get(0)?.start(), MessageId(found.get(1)?.as_str().parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const URL: &str = "https://discord.com/channels/1/2/33";

    fn taken(content: &str, description: &str) -> (Option<i64>, String, usize) {
        let embeds = Some(vec![json!({"description": description})]);
        let mut repost = wire::Message { content: Some(content.into()), embeds, ..<_>::default() };
        let quoted = take(&mut repost).map(|id| id.0);
        (quoted, repost.content.unwrap(), repost.embeds.unwrap().len())
    }

    #[test]
    fn a_quotation_becomes_a_reference_in_each_form_that_proxies_write() {
        for embed in [
            format!("**[Reply to:]({URL})** secret"),
            format!("*[(click to see attachment)](<{URL}>)*"),
            "**[返信先:](https://ptb.discordapp.com/channels/@me/2/33)** 秘密".to_owned(),
        ] {
            assert_eq!(taken("oh no", &embed), (Some(33), "oh no".into(), 0), "{embed}");
        }
        for content in [
            format!("> [Reply to]({URL}): <@5>\n> secret\noh no"),
            format!("> secret\n> more\n@Omar - [jump](<{URL}>)\noh no"),
            format!("-# [↪ Omar](<{URL}>) secret\noh no"),
        ] {
            assert_eq!(taken(&content, "a preview"), (Some(33), "oh no".into(), 1), "{content}");
        }
    }

    #[test]
    fn a_webhooks_own_words_stay() {
        for content in
            ["> a proverb\nso true".to_owned(), format!("> a proverb\nsee [the rules]({URL})")]
        {
            let embed = format!("Read [the rules]({URL}) first");
            assert_eq!(taken(&content, &embed), (None, content.clone(), 1));
        }
    }
}
