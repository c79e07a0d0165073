//! Search by meaning: none, the provider's embedding model, or one that runs here.

use tabane_domain::{Money, Phrase, phrase, refuse};
use tabane_llm::Embedder;

use crate::settings::{Change, Settings};
use crate::wiring::{default_model, embedder};

const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
const ENGLISH: &str = "all-MiniLM-L6-v2";

#[derive(Clone, Copy)]
pub enum Offer<'a> {
    Current(&'a str),
    WordsAlone,
    Model(&'a str),
    /// A model of the provider's, whose name only the operator knows.
    Unnamed,
}

impl Offer<'_> {
    /// The model to try, if any, and what to save. `typed` names an [`Offer::Unnamed`].
    pub fn take(
        self,
        typed: &str,
        settings: &Settings,
    ) -> Result<(Option<Embedder>, Vec<Change>), Phrase> {
        let name = match self {
            Self::WordsAlone => {
                let removal = settings.general.embedding_model.iter();
                return Ok((None, removal.map(|_| ("embedding_model", None)).collect()));
            }
            Self::Current(name) => {
                return Ok((Some(embedder(name, settings, &default_model(settings))?), Vec::new()));
            }
            Self::Model(name) => name.to_owned(),
            Self::Unnamed => read_name(typed)?,
        };
        Ok((Some(named(&name, settings)?), replacing(settings, &name)))
    }
}

pub fn read_name(typed: &str) -> Result<String, Phrase> {
    if typed.is_empty() {
        refuse!("setup-meaning-model-needed");
    }
    Ok(typed.to_owned())
}

fn named(name: &str, settings: &Settings) -> Result<Embedder, Phrase> {
    Embedder::new(name, None, None, &default_model(settings), settings.model_cache())
}

/// What can be had with this provider and this build. The first changes nothing.
pub fn offers(settings: &Settings) -> Vec<(Offer<'_>, Phrase)> {
    let (chat, named) = (default_model(settings), |name: &str| named(name, settings));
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

/// Says that it works, and what it costs.
pub async fn try_out(model: &Embedder) -> Result<Vec<Phrase>, Phrase> {
    model.embed(vec!["hello".to_owned()], &mut Vec::new()).await?;
    Ok(vec![phrase!("setup-model-works", model = model.name()), cost(model)])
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
