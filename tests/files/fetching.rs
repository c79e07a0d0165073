//! `fetch_url`, against a site of the test's own on loopback.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::RawQuery;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, Redirect};
use axum::routing::get;
use futures_util::stream;
use tabane_documents::{Fetcher, PAGE_CHARACTERS};
use tabane_domain::Locale;
use tabane_testkit::files::{lines, pdf};

use crate::{reader, rerun_with, serve};

struct Website {
    port: u16,
    /// Requests for `/secret`, or for anything that the site does not have.
    visits: Arc<AtomicUsize>,
}

async fn website() -> Website {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let endless = |media_type: &'static str, piece: &'static str| {
        let body =
            move || Body::from_stream(stream::repeat(Ok::<_, Infallible>(piece.repeat(9_999))));
        get(async move || ([(CONTENT_TYPE, media_type)], body()))
    };
    let article = format!(
        "<title>Harbour</title><nav>Menu</nav><div class=sidebar>Buy now</div><article>
        <h2>Hours</h2><p>{}See the <a href=/map>map</a>.</p></article><footer>Legal</footer>",
        "The office opens at nine, and closes at five. ".repeat(20)
    );
    let in_euc = encoding_rs::EUC_JP.encode("東京").0.into_owned();
    let stalled = async || Body::from_stream(stream::pending::<Result<String, Infallible>>());
    let routes = Router::new()
        .route("/article", get(Html(article)))
        .route("/index", get(Html("<ul><li><a href=a/b>Tides</a></ul>")))
        .route("/app", get(Html("<div id=root></div><script>start()</script>")))
        .route("/euc", get(([(CONTENT_TYPE, "text/plain; Charset=\"EUC-JP\"")], in_euc)))
        .route("/pdf", get(pdf(&[lines(700, "High tide."), lines(700, "Low tide.")])))
        .route("/picture", get(b"\x89PNG\r\n\x1a\n".to_vec()))
        .route("/endless-text", endless("text/plain", "港の地図 "))
        .route("/endless-file", endless("application/pdf", "%PDF-1.4"))
        .route("/stalled", get(stalled))
        .route("/gone", get(axum::http::StatusCode::NOT_FOUND))
        .route("/loop", get(Redirect::to("/loop")))
        .route("/to", get(async |RawQuery(to): RawQuery| Redirect::to(&to.unwrap())))
        .fallback(async move || counter.fetch_add(1, Ordering::SeqCst).to_string());
    Website { port: serve(routes).await.port(), visits }
}

fn allowing(allowed: &[&str]) -> Fetcher {
    let allowed: Vec<_> = allowed.iter().map(ToString::to_string).collect();
    Fetcher::new(reader(), &allowed).unwrap().with_time_limit(Duration::from_secs(300))
}

impl Website {
    fn url(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    async fn page(&self, path: &str) -> Result<String, String> {
        let page = allowing(&["127.0.0.1"]).page(&self.url("127.0.0.1", path)).await;
        page.map_err(|refusal| refusal.key().to_owned())
    }
}

#[tokio::test]
async fn a_page_comes_without_its_menus_and_margins() {
    let page = website().await.page("/to?/article").await.unwrap();
    assert!(page.starts_with("# Harbour\n\n## Hours\n\nThe office opens at nine"), "{page}");
    assert!(page.ends_with("See the map."), "{page}");
}

#[tokio::test]
async fn indexes_pdfs_and_older_encodings_are_readable() {
    let website = website().await;
    let index = format!("- Tides <{}>", website.url("127.0.0.1", "/a/b"));
    assert_eq!(website.page("/index").await.unwrap(), index);
    assert_eq!(
        website.page("/pdf").await.unwrap(),
        "[page 1]\n\nHigh tide.\n\n[page 2]\n\nLow tide."
    );
    assert_eq!(website.page("/euc").await.unwrap(), "東京");
}

#[tokio::test]
async fn an_endless_text_gives_its_start_and_says_so() {
    let page = website().await.page("/endless-text").await.unwrap();
    assert!(page.starts_with("港の地図 港の地図") && page.ends_with("too long.]"));
    assert!(page.chars().count() < PAGE_CHARACTERS + 100);
}

#[tokio::test]
async fn each_failure_names_its_cause() {
    let website = website().await;
    for (path, cause) in [
        ("/loop", "fetch-redirects"),
        ("/to?tabane://docs/llms.txt", "fetch-bad-address"),
        ("/endless-file", "fetch-too-large"),
        ("/app", "fetch-empty"),
        ("/picture", "document-picture"),
    ] {
        assert_eq!(website.page(path).await.unwrap_err(), cause);
    }
    let fetcher = allowing(&["127.0.0.0/8"]);
    let gone = fetcher.page(&website.url("127.0.0.1", "/gone")).await.unwrap_err();
    assert!(gone.text(Locale::English).contains("404 Not Found"));
    let without_tls = fetcher.page(&format!("127.0.0.1:{}", website.port)).await.unwrap_err();
    assert_eq!(without_tls.key(), "fetch-unreachable");
    let hurried = fetcher.with_time_limit(Duration::from_millis(200));
    let stalled = hurried.page(&website.url("127.0.0.1", "/stalled")).await.unwrap_err();
    assert_eq!(stalled.key(), "fetch-too-slow");
}

#[tokio::test]
async fn a_private_address_is_never_visited_directly_by_name_or_by_redirect() {
    let website = website().await;
    let secret = |host| website.url(host, "/secret");
    let redirect = |from, to| website.url(from, &format!("/to?{}", secret(to)));
    for (allowed, url) in [
        (&[][..], secret("127.0.0.1")),
        (&[], secret("2130706433")),
        (&[], secret("[::ffff:127.0.0.1]")),
        (&[], secret("LocalHost")),
        (&["localhost"], redirect("localhost", "127.0.0.1")),
    ] {
        assert_eq!(allowing(allowed).page(&url).await.unwrap_err().key(), "fetch-private", "{url}");
    }
    assert_eq!(website.visits.load(Ordering::SeqCst), 0);
    assert_eq!(allowing(&["localhost"]).page(&secret("localhost")).await.unwrap(), "0");
}

#[tokio::test]
async fn a_proxy_setting_is_no_way_round_the_guard() {
    if let Ok(url) = std::env::var("PRIVATE_PAGE") {
        return assert_eq!(allowing(&[]).page(&url).await.unwrap_err().key(), "fetch-private");
    }
    let website = website().await;
    let (proxy, page) = (website.url("127.0.0.1", ""), website.url("localhost", "/secret"));
    let variables = [("http_proxy", &*proxy), ("HTTP_PROXY", &*proxy), ("PRIVATE_PAGE", &*page)];
    rerun_with("fetching::a_proxy_setting_is_no_way_round_the_guard", &variables).await;
    assert_eq!(website.visits.load(Ordering::SeqCst), 0);
}
