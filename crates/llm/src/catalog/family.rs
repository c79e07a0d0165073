//! Cautious values for a model that the table lacks, from the rows of its relatives.

use tabane_domain::Prices;

use super::table::{Kinship, Row};

/// Words that mark a stage of a model, and not another family.
const STAGES: [&str; 4] = ["preview", "latest", "exp", "beta"];

/// `claude-sonnet-5-6` is version 5.6 of the family `claude sonnet`, whose maker is `claude`.
struct Name<'a> {
    family: Vec<&'a str>,
    version: Vec<u8>,
}

impl<'a> Name<'a> {
    fn of(id: &'a str) -> Self {
        let mut name = Self { family: Vec::new(), version: Vec::new() };
        for word in id.split(['-', '.']).filter(|word| !STAGES.contains(word)) {
            match word.trim_start_matches('v').parse() {
                Ok(number) => name.version.push(number),
                Err(_) => name.family.push(word),
            }
        }
        name
    }
}

/// The highest prices and the smallest context of the model's family, or else of its maker's. What
/// a request must look like changes by generation, so that comes from the nearest earlier model.
pub(super) fn infer<'a>(id: &str, rows: impl Iterator<Item = (&'a str, Row)>) -> Option<Row> {
    let new = Name::of(id);
    let rows = rows.map(|(id, row)| (Name::of(id), row));
    let of_maker: Vec<_> = rows
        .filter(|(it, _)| it.family.first() == new.family.first() && !it.version.is_empty())
        .collect();
    let earlier = || of_maker.iter().filter(|(it, _)| it.version <= new.version);
    let (nearest, row) = earlier().max_by_key(|(it, _)| (&it.version, it.family == new.family))?;
    // A model that opens a generation older than the table's newest is unlike the one before it.
    if nearest.version.first() != new.version.first() && earlier().count() < of_maker.len() {
        return None;
    }
    let has_family = earlier().any(|(it, _)| it.family == new.family);
    let kin = of_maker.iter().filter(|(it, _)| !has_family || it.family == new.family);
    let kinship = if has_family { Kinship::Family } else { Kinship::Maker };
    let start = Row {
        kinship,
        context_tokens: usize::MAX,
        flat_until: None,
        prices: Prices::default(),
        cache_min_tokens: 0,
        vision: true,
        ..*row
    };
    Some(kin.fold(start, |sum, (_, it)| Row {
        context_tokens: sum.context_tokens.min(it.context_tokens),
        flat_until: sum.flat_until.into_iter().chain(it.flat_until).min(),
        prices: Prices {
            input: sum.prices.input.max(it.prices.input),
            output: sum.prices.output.max(it.prices.output),
            cache_read: sum.prices.cache_read.max(it.prices.cache_read),
            cache_write: sum.prices.cache_write.max(it.prices.cache_write),
        },
        cache_min_tokens: sum.cache_min_tokens.max(it.cache_min_tokens),
        vision: sum.vision && it.vision,
        ..sum
    }))
}

#[cfg(test)]
mod tests {
    use super::super::table::find;
    use super::*;

    #[test]
    fn a_newer_model_gets_the_highest_price_and_smallest_context_of_its_family() {
        for (id, input, output, context) in [
            ("claude-sonnet-5-6", 3.0, 15.0, 1_000_000),
            ("anthropic/claude-opus-5.6", 5.0, 25.0, 200_000),
            ("claude-haiku-7-20280101", 1.0, 5.0, 200_000),
            ("gpt-6.3-astra", 10.0, 50.0, 922_000),
            ("gpt-6.10-luna", 0.2, 1.2, 922_000),
            ("gpt-7-pro", 30.0, 180.0, 1_050_000),
            ("gemini-4.5-flash-preview", 1.5, 9.0, 1_048_576),
            ("gemini-5-flash-lite", 0.3, 2.5, 1_048_576),
            ("deepseek-v5-pro", 1.32, 3.96, 1_000_000),
        ] {
            let Row { kinship, prices, context_tokens, .. } = find(id).expect(id);
            let found = (kinship, prices.input, prices.output, context_tokens);
            assert_eq!(found, (Kinship::Family, input, output, context), "{id}");
        }
    }

    #[test]
    fn requests_are_shaped_as_for_the_generation_and_not_for_the_family() {
        let luna = find("gpt-6.2-luna").unwrap();
        assert!(luna.needs_responses && luna.has_breakpoints && luna.vision);
        assert!(!find("claude-sonnet-5-6").unwrap().temperature);
        assert!(!find("gpt-5.3").unwrap().has_breakpoints);
    }

    #[test]
    fn a_new_family_has_only_its_maker_and_an_older_or_open_model_nobody() {
        for id in ["claude-mythos-5-2", "gpt-6.3-nova", "gemini-4-argon"] {
            assert_eq!(find(id).map(|row| row.kinship), Some(Kinship::Maker), "{id}");
        }
        for id in ["claude-opus-4-1", "gpt-5-mini", "gpt-oss-120b", "deepseek-r1", "qwen-9", "9"] {
            assert_eq!(find(id), None, "{id}");
        }
    }
}
