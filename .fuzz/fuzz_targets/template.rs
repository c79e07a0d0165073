//! No text makes a template panic, grow without bound, or change between turns without saying so.
#![no_main]

use jiff::SignedDuration;
use libfuzzer_sys::fuzz_target;
use tabane_domain::{Locale, Settings};
use tabane_locales as _;
use tabane_prompt::template;
use tabane_prompt::template::{Context, MAX_ADDED_BYTES};

fuzz_target!(|text: &str| {
    let context = Context {
        bot: "澪",
        user: "{{char}}",
        user_term: None,
        tools: &["fetch_url"],
        settings: &Settings::default(),
        locale: Locale::Japanese,
        seed: 0,
        now: None,
        last_message: "first",
        idle: SignedDuration::ZERO,
    };
    let _ = template::check(text);
    let _ = template::unfilled(text);
    let first = template::render(text, &context);
    assert!(first.text.len() <= text.len() + MAX_ADDED_BYTES);
    let second = template::render(text, &Context { seed: 1, last_message: "second", ..context });
    assert!(first.is_volatile || first == second);
});
