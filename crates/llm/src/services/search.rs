//! Web search, on SearXNG, Brave or Tavily.

use serde_json::{Value, json};
use tabane_domain::{phrase, text};
use url::Url;
use url::form_urlencoded::Serializer;

use super::{Served, Service, ServiceError, ServiceProvider, ServiceResult, Tariff};
use crate::ModelError;

const MAX_RESULTS: usize = 6;
/// Brave refuses more.
const MAX_QUERY_WORDS: usize = 50;
const MAX_TITLE_CHARS: usize = 150;
const MAX_EXTRACT_CHARS: usize = 600;
const MAX_DATE_CHARS: usize = 40;
const MAX_URL_BYTES: usize = 1_000;

const SEARXNG: &str = "searxng";
const BRAVE: &str = "brave";

pub(super) const PROVIDERS: &[ServiceProvider] = &[
    ServiceProvider {
        name: BRAVE,
        brand: "Brave Search",
        aliases: &["brave-search"],
        default_url: Some("https://api.search.brave.com"),
        routes: &["/res/v1/web/search", "/res/v1/web", "/res/v1"],
        key_url: Some("https://api-dashboard.search.brave.com"),
        key_header: Some("x-subscription-token"),
        price: Some(0.005),
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        name: "tavily",
        brand: "Tavily",
        default_url: Some("https://api.tavily.com"),
        routes: &["/search"],
        key_url: Some("https://app.tavily.com"),
        keyless: Some(("x-tavily-access-mode", "keyless")),
        price: Some(0.008),
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        name: SEARXNG,
        brand: "SearXNG",
        aliases: &["searx"],
        default_url: Some("http://localhost:8888"),
        routes: &["/search"],
        is_local: true,
        ..ServiceProvider::PLAIN
    },
];

pub struct WebSearch(pub(super) Service);

#[derive(Clone, Copy)]
pub struct SearchQuery<'a> {
    pub words: &'a str,
    /// One of [`Self::PERIODS`]. Any other means all time.
    pub period: Option<&'a str>,
    /// Adult results are kept out, where the service can do that.
    pub is_safe: bool,
}

impl SearchQuery<'_> {
    /// Brave refuses more.
    pub const MAX_CHARS: usize = 400;
    pub const PERIODS: &'static [&'static str] = &["day", "week", "month", "year"];
}

/// Each field is one line of bounded length.
#[derive(Debug, PartialEq)]
pub struct SearchResult {
    pub title: String,
    /// Empty for a direct answer that names no source.
    pub url: String,
    pub extract: String,
    pub date: String,
}

impl WebSearch {
    pub fn tariff(&self) -> &Tariff {
        &self.0.tariff
    }

    /// None of them has a cheaper way to try a key.
    pub(super) async fn check(&self) -> Result<(), ServiceError> {
        self.search(SearchQuery { words: "Discord", period: None, is_safe: true }).await.map(drop)
    }

    pub async fn search(&self, query: SearchQuery<'_>) -> ServiceResult<Vec<SearchResult>> {
        let words: Vec<_> = query.words.split_whitespace().take(MAX_QUERY_WORDS).collect();
        let period = query.period.filter(|period| SearchQuery::PERIODS.contains(period));
        let query = SearchQuery { words: &words.join(" "), period, ..query };
        let mut value = match self.0.provider.name {
            SEARXNG => self.searxng(query).await?,
            BRAVE => self.brave(query).await?,
            _ => self.tavily(query).await?,
        };
        value.truncate(MAX_RESULTS);
        Ok(Served { value, cost: None })
    }

    async fn searxng(&self, query: SearchQuery<'_>) -> Result<Vec<SearchResult>, ServiceError> {
        // A word that begins with one of these marks is a command, such as to redirect.
        let words = query.words.split(' ').map(|word| word.trim_start_matches(['!', ':', '<']));
        let words = words.collect::<Vec<_>>().join(" ");
        let safety = if query.is_safe { "2" } else { "0" };
        let fixed = [("q", words.trim()), ("format", "json"), ("safesearch", safety)];
        let route = route("search", &fixed, query.period.map(|period| ("time_range", period)));
        let answer = self.0.get(&route).await.map_err(|error| match error.cause.as_deref() {
            Some(ModelError::Forbidden { .. }) => ServiceError::unbilled(phrase!("search-no-json")),
            _ => error,
        })?;
        let answer = self.0.json(&answer)?;
        let listed = answer["results"].as_array().ok_or_else(|| self.0.nonsense())?;
        let direct = each(&answer["answers"]).take(1).filter_map(|it| {
            let extract = line(it.get("answer").unwrap_or(it), MAX_EXTRACT_CHARS);
            let url = web_address(&it["url"]).unwrap_or_default();
            let result = SearchResult { title: String::new(), url, extract, date: String::new() };
            (!result.extract.is_empty()).then_some(result)
        });
        let found: Vec<_> = direct.chain(results(listed, "content", "publishedDate")).collect();
        if found.is_empty() && each(&answer["unresponsive_engines"]).next().is_some() {
            return Err(ServiceError::billed(phrase!("search-engines-silent")));
        }
        Ok(found)
    }

    async fn brave(&self, query: SearchQuery<'_>) -> Result<Vec<SearchResult>, ServiceError> {
        let count = MAX_RESULTS.to_string();
        let fixed = [
            ("q", query.words),
            ("count", &count),
            ("safesearch", if query.is_safe { "strict" } else { "off" }),
            ("text_decorations", "false"),
        ];
        let freshness = query.period.and_then(|period| Some(format!("p{}", period.get(..1)?)));
        let freshness = freshness.as_deref().map(|it| ("freshness", it));
        // Left alone, it looks for English pages only.
        let has_kana = text::has_kana(query.words);
        let japanese = [("search_lang", "jp"), ("country", "JP")].into_iter().filter(|_| has_kana);
        let route = route("res/v1/web/search", &fixed, japanese.chain(freshness));
        let answer = self.0.json(&self.0.get(&route).await?)?;
        if answer.get("web").or(answer.get("type")).is_none() {
            return Err(self.0.nonsense());
        }
        Ok(results(each(&answer["web"]["results"]), "description", "age").collect())
    }

    async fn tavily(&self, query: SearchQuery<'_>) -> Result<Vec<SearchResult>, ServiceError> {
        let mut body =
            json!({"query": query.words, "max_results": MAX_RESULTS, "search_depth": "basic"});
        if let Some(period) = query.period {
            body["time_range"] = period.into();
        }
        let answer = self.0.json(&self.0.post_json("search", &body).await?)?;
        let listed = answer["results"].as_array().ok_or_else(|| self.0.nonsense())?;
        Ok(results(listed, "content", "published_date").collect())
    }
}

fn route<'a>(
    path: &str,
    fixed: &[(&str, &str)],
    more: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let query = Serializer::new(String::new()).extend_pairs(fixed).extend_pairs(more).finish();
    format!("{path}?{query}")
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Those that can be cited. The services differ in their names for the last two fields.
fn results<'a>(
    listed: impl IntoIterator<Item = &'a Value>,
    extract: &'a str,
    date: &'a str,
) -> impl Iterator<Item = SearchResult> {
    let result = move |it: &Value| {
        Some(SearchResult {
            url: web_address(&it["url"])?,
            title: line(&it["title"], MAX_TITLE_CHARS),
            extract: line(&it[extract], MAX_EXTRACT_CHARS),
            date: line(&it[date], MAX_DATE_CHARS),
        })
    };
    listed.into_iter().filter_map(result).take(MAX_RESULTS)
}

fn line(value: &Value, max_chars: usize) -> String {
    text::excerpt(value.as_str().unwrap_or_default(), max_chars)
}

fn web_address(value: &Value) -> Option<String> {
    let url = Url::parse(value.as_str()?).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    url.map(String::from).filter(|url| url.len() <= MAX_URL_BYTES)
}
