//! The dated table of hosted models, for what their makers' APIs do not tell.

use tabane_domain::Prices;

use super::family;
use super::providers::Server;

/// When the figures of `table.txt` were current.
pub const PRICES_DATE: &str = "2026-12";

const TABLE: &str = include_str!("table.txt");

/// The price of a hosted model that nothing else prices: above all but the makers' "pro" models.
pub(crate) const CAUTIOUS_PRICES: Prices =
    Prices { input: 15.0, output: 75.0, cache_read: 1.5, cache_write: 18.75 };

/// The same for one with "pro" in its name.
pub(crate) const CAUTIOUS_PRO_PRICES: Prices =
    Prices { input: 30.0, output: 180.0, cache_read: 30.0, cache_write: 30.0 };

/// US dollars per million tokens, from the same source as `table.txt`.
const EMBEDDING_PRICES: [(&str, f64); 6] = [
    ("text-embedding-3-small", 0.02),
    ("text-embedding-3-large", 0.13),
    ("text-embedding-ada-002", 0.1),
    ("gemini-embedding-001", 0.15),
    ("gemini-embedding-2", 0.2),
    ("mistral-embed", 0.1),
];
pub(crate) const CAUTIOUS_EMBEDDING_PRICE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kinship {
    /// The row is the model's own.
    Itself,
    /// It is made from those of the model's family.
    Family,
    /// It is made from those of the maker's other families, whose prices say nothing of this one.
    Maker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    pub kinship: Kinship,
    pub maker: Server,
    pub context_tokens: usize,
    pub flat_until: Option<usize>,
    pub prices: Prices,
    pub cache_min_tokens: usize,
    pub vision: bool,
    pub reasons: bool,
    pub temperature: bool,
    pub has_breakpoints: bool,
    pub tools_bar_reasoning: bool,
    pub needs_responses: bool,
}

/// Finds a model's row, also by a gateway's name for it (`openai/gpt-4o`) and by a dated one. For a
/// model that is newer than the table, one is made from its relatives'.
pub(crate) fn find(id: &str) -> Option<Row> {
    let id = bare(id);
    let rows = || lines().filter_map(|line| Some((line.split(' ').next()?, parse(line)?)));
    let own = rows().find(|(name, _)| *name == id).map(|(_, row)| row);
    own.or_else(|| family::infer(&id, rows()))
}

pub(crate) fn embedding_price(id: &str) -> Option<f64> {
    EMBEDDING_PRICES.iter().find(|(name, _)| *name == bare(id)).map(|(_, price)| *price)
}

/// A name without a gateway's prefix, and without its date.
fn bare(id: &str) -> String {
    let id = id.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_date = |rest: &str| {
        let digits = rest.replace('-', "");
        digits.len() == 8 && digits.bytes().all(|b| b.is_ascii_digit())
    };
    let date = id.match_indices("-20").map(|(at, _)| at).find(|&at| is_date(&id[at..]));
    id[..date.unwrap_or(id.len())].to_owned()
}

fn lines() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn parse(line: &str) -> Option<Row> {
    let cells: Vec<&str> = line.split_whitespace().collect();
    let [id, context, flat_until, input, output, read, write, cache_min, flags @ ..] = &cells[..]
    else {
        return None;
    };
    let has = |flag| flags.contains(&flag);
    Some(Row {
        kinship: Kinship::Itself,
        maker: match id.split('-').next()? {
            "gpt" => Server::OpenAi,
            "claude" => Server::Anthropic,
            "gemini" => Server::Gemini,
            "deepseek" => Server::DeepSeek,
            _ => return None,
        },
        context_tokens: context.parse().ok()?,
        flat_until: flat_until.parse().ok(),
        prices: Prices {
            input: input.parse().ok()?,
            output: output.parse().ok()?,
            cache_read: read.parse().ok()?,
            cache_write: write.parse().ok()?,
        },
        cache_min_tokens: cache_min.parse().ok()?,
        vision: has("vision"),
        reasons: has("reasons"),
        temperature: has("temperature"),
        has_breakpoints: has("breakpoints"),
        tools_bar_reasoning: has("effort-none"),
        needs_responses: has("responses"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_readable_and_cached_tokens_are_the_cheapest() {
        for line in lines() {
            let prices = parse(line).expect(line).prices;
            assert!(
                prices.cache_read <= prices.input && prices.input <= prices.cache_write,
                "{line}"
            );
        }
    }

    #[test]
    fn a_model_is_found_by_its_dated_name() {
        assert_eq!(find("claude-haiku-4-5-20251001"), find("claude-haiku-4-5"));
        assert_eq!(find("openai/GPT-5.5-2026-04-23"), find("gpt-5.5"));
        assert!(find("gpt-5.5").is_some());
        assert_ne!(find("gpt-4o-mini"), find("gpt-4o"));
        assert_eq!(find(""), None);
    }

    #[test]
    fn every_suggested_model_of_a_maker_has_a_price() {
        let makers = crate::providers().iter().filter(|each| each.server != Server::OpenRouter);
        for model in makers.filter_map(|each| each.suggested_model) {
            assert_eq!(find(model).map(|row| row.kinship), Some(Kinship::Itself), "{model}");
        }
    }
}
