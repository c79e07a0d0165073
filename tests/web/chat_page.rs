//! What only a browser can tell of the conversation.

use serde_json::json;
use tabane_testkit::provider::{Dialect, Gate, MockProvider, Script};

use crate::browser::{installed, link};
use crate::chromium::{Chromium, ENTER};

/// Each text, and the markup that it becomes, without attributes other than classes.
const MARKDOWN: &[(&str, &str)] = &[
    ("***both*** __under__ ~~gone~~", "<em><strong>both</strong></em> <u>under</u> <s>gone</s>"),
    ("**「太字」**と||秘密||", "<strong>「太字」</strong>と<span class=\"spoiler\">秘密</span>"),
    ("```one line```", "<pre>one line</pre>"),
    ("```js\n*a*\n```\n`*b*`", "<pre>*a*</pre><code>*b*</code>"),
    ("a\n> b\n> *c*\nd > e", "a\n<blockquote>b\n<em>c</em></blockquote>d &gt; e"),
    (
        "## Title\n-# small\n#tag",
        "<span class=\"heading level-2\">Title</span><small class=\"subtext\">small</small>#tag",
    ),
    ("- a\n  - b\n- c\nd", "<ul><li>a\n<ul><li>b</li></ul></li><li>c</li></ul>d"),
    ("<t:1699963200:D>", "<time>November 14, 2023</time>"),
    ("\\*a\\* snake_case_name <b>x</b>", "*a* snake_case_name &lt;b&gt;x&lt;/b&gt;"),
    (
        "[a](https://example.com) [b](javascript:x) <file:/c>",
        "<a>a</a> [b](javascript:x) <span>file:/c</span>",
    ),
];

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn markdown_shows_as_in_discord_and_streaming_leaves_the_reader_alone() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&provider);
    let running = tabane.start(&["web"]);
    let (page, link) = (Chromium::start().await, link(&running).await);
    page.open(&link).await;
    for (text, expected) in MARKDOWN {
        let text = json!(text);
        let markup = format!(
            "import(`/assets/dom.js${{location.search}}`).then((dom) => dom.h('p', {{}}, dom.marked({text}))
             .innerHTML.replace(/ (?!class)[a-z-]+=\"[^\"]*\"/g, ''))"
        );
        assert_eq!(page.evaluate(&markup).await, *expected);
    }

    let (first, second) = (Gate::new(), Gate::new());
    let opening = (1..60).map(|number| format!("Wave {number} came in.\n")).collect::<String>();
    let script = Script::say(&opening).pause(&first).and_say("The tide has turned.\nGulls rose.\n");
    provider.will(script.pause(&second));
    page.types("#draft", &format!("Count the waves{ENTER}")).await;
    page.sees(".message.persona", "Wave 58").await;
    let select = "(() => { const text = document.querySelector('.persona .prose').firstChild;
        getSelection().setBaseAndExtent(text, 0, text, 6); log.scrollTop -= 30; return log.scrollTop })()";
    let scrolled = page.evaluate(select).await;
    first.release();
    page.sees(".message.persona", "The tide has turned").await;
    let place = page.evaluate("[String(getSelection()), log.scrollTop]").await;
    assert_eq!(place, json!(["Wave 1", scrolled]));

    page.click("#stop").await;
    page.sees(".message.persona", "stopped before its end").await;
    page.click("#wants-reply").await;
    let scroll = "new Promise((done) => { log.onscroll = () => done(0); log.scrollTop = 200 })";
    page.evaluate(scroll).await;
    page.open(&link).await;
    page.sees(".message.persona", "Wave 1").await;
    page.until("Math.abs(log.scrollTop - 200) < 2").await;
    assert_eq!(page.evaluate("document.querySelector('#wants-reply').checked").await, false);
    page.click("#language").await;
    page.sees("#send", "送信").await;
    assert_eq!(page.evaluate("person.value").await, "Guest");
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn seven_windows_send_and_hear_and_each_keeps_its_own_draft() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&provider);
    let running = tabane.start(&["web"]);
    let (page, link) = (Chromium::start().await, link(&running).await);
    page.open(&link).await;
    page.types("#draft", "unsent").await;
    let first = page.open_window(&link).await;
    for _ in 2..7 {
        page.open_window(&link).await;
    }
    provider.will_say("Heard by all.");
    page.types("#draft", &format!(" and sent{ENTER}")).await;
    page.sees(".message.persona", "Heard by all.").await;

    page.go_to_window(&first).await;
    page.sees(".message.persona", "Heard by all.").await;
    page.open(&link).await;
    page.sees("#draft", "unsent").await;
    running.signal("STOP").await;
    page.sees("#trouble", "may be suspended").await;
    running.signal("CONT").await;
    page.until("trouble.hidden").await;
    page.quit().await;
}
