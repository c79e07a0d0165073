//! `/server expressions initialize`: has the model describe the server's emojis and stickers.

use std::sync::Arc;

use futures_util::future::join_all;
use tabane_domain::{Expression, Part, Request, Turn, TurnRole, text};
use tabane_engine::{Call, Payer};
use tabane_llm::{Model, ModelInfo};
use tabane_prompt::{inline, tokens};

use crate::Result;
use crate::prelude::*;

const NAMES_PER_CALL: usize = 25;
const PICTURES_PER_CALL: usize = 8;
const PICTURE_SIDE: u32 = 160;
const PICTURE_TOKENS: usize = 260;
const DESCRIPTION_CHARS: usize = 80;

command! {
    "server expressions initialize", Manager, Home, Initialize {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Initialize::command()]
}

impl Run for Initialize {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (server, setup) = (&cx.here.server, &cx.here.records.setup);
        let all = || server.emojis.iter().chain(&server.stickers);
        let wanted: Vec<_> = all().filter(|it| !setup.descriptions.contains_key(&it.id)).collect();
        if wanted.is_empty() {
            return cx.done(phrase!("expressions-nothing-new", total = all().count()));
        }
        let model = cx.main_model();
        let info = model.info().await;
        let mut described = 0;
        for batch in wanted.chunks(if info.vision { PICTURES_PER_CALL } else { NAMES_PER_CALL }) {
            cx.responder
                .progress(cx.say(phrase!(
                    "expressions-progress",
                    done = described,
                    total = wanted.len()
                )))
                .await;
            let answer = match ask(cx, model, &info, batch).await {
                Ok(answer) => answer,
                Err(failure) => refuse!(
                    "expressions-interrupted",
                    done = described,
                    cause = failure.into_phrase()
                ),
            };
            let mut tx = cx.write().await?;
            for (expression, number) in batch.iter().zip(1..) {
                if let Some(description) = description_in(&answer, number, &expression.name) {
                    tx.describe_expression(cx.server(), expression.id, &description).await?;
                    described += 1;
                }
            }
            tx.commit().await?;
        }
        let done = match info.vision {
            true => phrase!("expressions-from-pictures", done = described),
            false => phrase!("expressions-from-names", done = described),
        };
        let missed = wanted.len() - described;
        cx.done_lines([
            Some(done),
            (missed > 0).then(|| phrase!("expressions-missed", count = missed)),
        ])
    }
}

async fn ask(
    cx: &Cx<'_>,
    model: &Arc<Model>,
    info: &ModelInfo,
    batch: &[&Expression],
) -> Result<String> {
    let pictures = batch.iter().map(|expression| async {
        cx.engine
            .pictures()
            .load(&cx.here, None, expression.url.as_deref().filter(|_| info.vision)?, PICTURE_SIDE)
            .await
    });
    let instruction = phrase!("expressions-instruction").text(cx.here.locale);
    let mut size = tokens::estimate(&instruction);
    let mut parts = Vec::new();
    for ((expression, picture), number) in batch.iter().zip(join_all(pictures).await).zip(1..) {
        let line = format!("{number}. {}\n", inline(&expression.name));
        size += tokens::estimate(&line) + picture.as_ref().map_or(0, |_| PICTURE_TOKENS);
        parts.extend([Part::Text(line)].into_iter().chain(picture.map(Part::Picture)));
    }
    let request = Request {
        system: vec![Part::Text(instruction)],
        turns: vec![Turn { role: TurnRole::User, parts }],
        reply_tokens: info.reply_tokens,
        cache_key: "expressions".to_owned(),
        ..Request::default()
    };

    let call = Call::encode(model.clone(), *info, &request, size).await;
    let payer = Payer { here: &cx.here, user: cx.caller.account.id };
    let completion = cx.engine.calls().complete(payer, call).await?;
    for warning in completion.warnings {
        cx.engine.notices().post_soon(cx.here.at(), cx.caller.locale, warning);
    }
    completion.text
}

/// One expression's description in the model's answer. Models put the number, the name or both in
/// front, in all manner of punctuation.
fn description_in(answer: &str, number: usize, name: &str) -> Option<String> {
    fn trim(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_whitespace() || "-*`:：.．)—–=\"".contains(c))
    }
    let is_edge = |rest: &&str| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    answer.lines().find_map(|line| {
        let after_number = trim(line).strip_prefix(&number.to_string()).filter(is_edge).map(trim);
        let after_name =
            after_number.unwrap_or(trim(line)).strip_prefix(name).filter(is_edge).map(trim);
        Some(text::excerpt(after_name.or(after_number)?, DESCRIPTION_CHARS))
            .filter(|it| !it.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_found_by_number_or_by_name() {
        let answer =
            "Sure!\n10. other: no\n1. blob: happy blob\n- **:cat_x:** — sleepy\n3) 驚いた顔";
        assert_eq!(description_in(answer, 1, "blob").as_deref(), Some("happy blob"));
        assert_eq!(description_in(answer, 2, "cat_x").as_deref(), Some("sleepy"));
        assert_eq!(description_in(answer, 3, "wow").as_deref(), Some("驚いた顔"));
        assert_eq!(description_in(answer, 4, "cat"), None);
    }
}
