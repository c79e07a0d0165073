//! The dated table of hosted models, for what their makers' APIs do not tell.

use tabane_domain::Prices;

use super::providers::Server;

/// When the figures of `table.txt` were current.
pub const PRICES_DATE: &str = "2026-12";

const TABLE: &str = include_str!("table.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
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

/// Finds a model's row, also by a gateway's name for it (`openai/gpt-4o`) and by a dated one.
pub(crate) fn find(id: &str) -> Option<Row> {
    let id = id.rsplit('/').next()?.to_ascii_lowercase();
    let is_date = |rest: &str| {
        let digits = rest.replace('-', "");
        rest.starts_with("-20") && digits.len() == 8 && digits.bytes().all(|b| b.is_ascii_digit())
    };
    let is_it = |name| id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_date(rest));
    lines().find(|line| line.split(' ').next().is_some_and(is_it)).and_then(parse)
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
                prices.cache_read < prices.input && prices.input <= prices.cache_write,
                "{line}"
            );
        }
    }

    #[test]
    fn a_model_is_found_by_its_dated_name_but_not_by_a_relative() {
        assert_eq!(find("claude-haiku-4-5-20251001"), find("claude-haiku-4-5"));
        assert_eq!(find("openai/GPT-5.5-2026-04-23"), find("gpt-5.5"));
        assert!(find("gpt-5.5").is_some());
        assert_ne!(find("gpt-4o-mini"), find("gpt-4o"));
        assert_eq!(find("gpt-5.5-turbo"), None);
        assert_eq!(find(""), None);
    }

    #[test]
    fn every_suggested_model_of_a_maker_has_a_price() {
        let makers = crate::providers().iter().filter(|each| each.server != Server::OpenRouter);
        for model in makers.filter_map(|each| each.suggested_model) {
            assert!(find(model).is_some(), "{model}");
        }
    }
}
