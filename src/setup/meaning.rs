//! Search by meaning: none, the provider's embedding model, or one that runs here.

use tabane_domain::{Money, Phrase, phrase, refuse};
use tabane_llm::{Embedder, ModelConfig};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::settings::{Change, Settings};
use crate::wiring::{default_model, embedder};

const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
const ENGLISH: &str = "all-MiniLM-L6-v2";

#[derive(Clone, Copy)]
enum Offer<'a> {
    Current(&'a str),
    WordsAlone,
    Model(&'a str),
    /// A model of the provider's, whose name only the operator knows.
    Unnamed,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Change,
    Retry,
    Keep,
}

pub async fn choose(dialogue: &Dialogue, settings: &Settings) -> Result<Vec<Change>, Phrase> {
    let chat = default_model(settings);
    let named = |name: &str| Embedder::new(name, None, None, &chat, settings.model_cache());
    let offers = offers(settings, &chat, named);
    dialogue.tell(&phrase!("setup-meaning-help"));
    let Some(mut offer) = dialogue.choose_unless_ended(&offers).await? else {
        return Ok(Vec::new());
    };
    loop {
        let (model, changes) = match offer {
            Offer::WordsAlone if settings.general.embedding_model.is_none() => return Ok(vec![]),
            Offer::WordsAlone => return Ok(vec![("embedding_model", None)]),
            Offer::Current(name) => (embedder(name, settings, &chat), Vec::new()),
            Offer::Model(name) => (named(name), replacing(settings, name)),
            Offer::Unnamed => {
                let read = |typed: &str| match typed {
                    "" => refuse!("setup-meaning-model-needed"),
                    name => Ok(name.to_owned()),
                };
                let name = dialogue.ask(&phrase!("setup-meaning-model"), "", read).await?;
                (named(&name), replacing(settings, &name))
            }
        };
        match model {
            Ok(model) if is_kept(dialogue, &model).await? => return Ok(changes),
            Ok(_) => {}
            Err(problem) => dialogue.screen.say(Style::Bad, &problem),
        }
        offer = dialogue.choose(&offers).await?;
    }
}

/// What can be had with this provider and this build. The first, which Enter takes, changes nothing.
fn offers<'a>(
    settings: &'a Settings,
    chat: &ModelConfig,
    named: impl Fn(&str) -> Result<Embedder, Phrase>,
) -> Vec<(Offer<'a>, Phrase)> {
    let current = settings.general.embedding_model.iter().map(|model| {
        (Offer::Current(&model.0), phrase!("setup-meaning-current", model = &model.0))
    });
    let mut offers: Vec<_> = current.collect();
    offers.push((Offer::WordsAlone, phrase!("setup-meaning-none")));
    if let Some(name) = suggested(&chat.provider)
        && let Some(prices) = named(name).ok().and_then(|it| it.prices())
    {
        let price = Money::from_dollars(prices.input);
        let label = phrase!("setup-meaning-provider", model = name, price = price);
        offers.push((Offer::Model(name), label));
    } else if named("any").is_ok() {
        offers.push((Offer::Unnamed, phrase!("setup-meaning-unnamed")));
    }
    let local = [
        (MULTILINGUAL, phrase!("setup-meaning-multilingual", model = MULTILINGUAL)),
        (ENGLISH, phrase!("setup-meaning-english", model = ENGLISH)),
    ];
    let built_in = local.into_iter().filter(|(name, _)| named(name).is_ok());
    offers.extend(built_in.map(|(name, label)| (Offer::Model(name), label)));
    offers
}

fn suggested(provider: &str) -> Option<&'static str> {
    match provider {
        "openai" | "openai-responses" => Some("text-embedding-3-small"),
        "openrouter" => Some("openai/text-embedding-3-small"),
        "gemini" => Some("gemini-embedding-001"),
        _ => None,
    }
}

/// Sets the model, and removes the address, key and price that were meant for an earlier one.
fn replacing(settings: &Settings, name: &str) -> Vec<Change> {
    let general = &settings.general;
    let leftovers = [
        general.embedding_url.as_ref().map(|_| "embedding_url"),
        general.embedding_api_key.as_ref().map(|_| "embedding_api_key"),
        general.embedding_price.as_ref().map(|_| "embedding_price"),
    ];
    let removals = leftovers.into_iter().flatten().map(|key| (key, None));
    removals.chain([("embedding_model", Some(name.to_owned()))]).collect()
}

/// Tries the model, and gives whether it is to be kept.
async fn is_kept(dialogue: &Dialogue, model: &Embedder) -> Result<bool, Phrase> {
    let (screen, name) = (&dialogue.screen, model.name());
    loop {
        screen.status(&phrase!("setup-trying").text(screen.locale()));
        let Err(problem) = model.embed(vec!["hello".to_owned()], &mut Vec::new()).await else {
            screen.say(Style::Good, &phrase!("setup-model-works", model = name));
            dialogue.tell(&cost(model));
            return Ok(true);
        };
        screen.say(Style::Bad, &problem);
        let choices = [
            (Next::Change, phrase!("setup-change-answers")),
            (Next::Retry, phrase!("setup-try-again")),
            (Next::Keep, phrase!("setup-keep-anyway")),
        ];
        let next = dialogue.choose(&choices).await?;
        if next != Next::Retry {
            return Ok(next == Next::Keep);
        }
    }
}

fn cost(model: &Embedder) -> Phrase {
    match model.prices().map(|prices| Money::from_dollars(prices.input)) {
        Some(price) if model.assumed_price().is_some() => {
            phrase!("check-embedding-price-assumed", model = model.name(), price = price)
        }
        Some(price) => phrase!("setup-meaning-price", price = price),
        None if model.is_self_hosted() => phrase!("setup-meaning-free"),
        None => phrase!("setup-meaning-unpriced"),
    }
}
