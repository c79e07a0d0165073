use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabane_domain::Capability;

use super::*;

static SETTINGS: LazyLock<Settings> = LazyLock::new(|| Settings {
    switched_off: [Capability::EmojiUsage, Capability::Personalization].into(),
    ..Settings::default()
});

pub(super) fn context() -> Context<'static> {
    Context {
        bot: "Hina",
        user: "Ren",
        user_term: None,
        tools: &["fetch_url", "time__getTime"],
        settings: &SETTINGS,
        locale: Locale::English,
        seed: 1,
        now: None,
        last_message: "hello {bot}",
        idle: SignedDuration::from_mins(150),
    }
}

fn assert_renders(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(render(template, &context()).text, *expected, "{template}");
    }
}

fn outcomes(template: &str) -> Vec<String> {
    let all = (0..200).map(|seed| render(template, &Context { seed, ..context() }).text);
    all.collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn names_take_any_braces_and_case() {
    assert_renders(&[
        (
            "{bot} {{BOT}} {Char} {{ char }} <BOT> <char> <GROUP>",
            "Hina Hina Hina Hina Hina Hina Hina",
        ),
        ("{user}{{User}}<USER>｛ｕｓｅｒ｝｛｛user｝｝", "RenRenRenRenRen"),
        ("{memory_tool}, {{RECALL_TOOL}}", "create_long_term_memory, search_history"),
        (r#"{"name":{{user}}}"#, r#"{"name":Ren}"#),
        ("{{{user}}}", "{Ren}"),
    ]);
}

#[test]
fn stray_spaces_in_a_macro_change_nothing() {
    assert_renders(&[
        ("{ {user} } {{user} } { {char}} { bot } {{　char　}}", "Ren Ren Hina Hina Hina"),
        ("{{ random :: a :: a }} {{ roll 1d1 }} {{ last message }}", "a 1 hello {bot}"),
        ("{ {{user}} }", "{ Ren }"),
    ]);
}

#[test]
fn the_term_of_address_is_the_personas_or_else_the_name() {
    let own = render("Ahoy, {user_term}.", &Context { user_term: Some("matey"), ..context() });
    assert_eq!((own.text.as_str(), own.names_user), ("Ahoy, matey.", false));
    assert_renders(&[("Ahoy, {user_term}.", "Ahoy, Ren.")]);
}

#[test]
fn macros_without_a_value_are_named_once_each() {
    let text = r#"{{sub}} {{ SUB }} {{user}} {{stat::{{char}}}} {{random:a,{{mood}}}} {{#if x}}y{{/if_}}
        {gif_tool} {web_search_tool} {tide_tool} {memory_tool} {{// {{hidden}} }} {{"json": 1}} {plain} {{open"#;
    let expected = ["{{sub}}", "{{stat}}", "{{mood}}", "{{#if}}", "{gif_tool}", "{tide_tool}"];
    assert_eq!(unfilled(text), expected);
    assert_renders(&[("Use {web_search_tool}.", "Use a tool that is not available here.")]);
}

#[test]
fn other_braces_stay_as_typed() {
    for text in [
        r#"{"a": {"b": 1}}"#,
        "{time} {{unknown}} {{ }} {} {{ }{ {user",
        "{{iffy}} {{elsewhere}} {if tool:x} {{roll:many}} {{rolling}} {{random}}",
        "<user>an XML element</user> <b> 1 < 2",
        "a\n\n\n  \nb {x}\n",
    ] {
        assert_eq!(check(text), Ok(()));
        assert_renders(&[(text, text)]);
    }
}

#[test]
fn what_a_macro_gives_is_never_expanded() {
    let context = Context { user: "{bot}{{/if}}", ..context() };
    let text = render("{user} {{random:{user}}} {{lastMessage}}", &context).text;
    assert_eq!(text, "{bot}{{/if}} {bot}{{/if}} hello {bot}");
}

#[test]
fn conditions_follow_the_request_and_the_settings() {
    for (condition, expected) in [
        ("tool:fetch_url", true),
        ("tool:time__getTime", true),
        ("tool:search_history", false),
        ("!tool:search_history", true),
        ("! TOOL ： fetch_url ", false),
        ("tool_family:url_fetch", true),
        ("tool_family:image", false),
        ("capability:tool_use", true),
        ("capability:self_teaching", true),
        ("capability:sticker_usage", true),
        ("capability:user_blocking", true),
        ("capability:short_term_memory", true),
        ("capability:recall", true),
        ("capability:emoji_usage", false),
        ("capability:emojiusage", false),
        ("capability:personal_memories", false),
        ("capability:video_generation", false),
        ("!capability:video_generation", true),
    ] {
        let template = format!("{{{{if {condition}}}}}true{{{{else}}}}false{{{{/if}}}}");
        assert_renders(&[(&template, &expected.to_string())]);
    }
    let without_tools = Context { tools: &[], ..context() };
    assert_eq!(render("{{if capability:tool_use}}x{{/if}}", &without_tools).text, "");
}

#[test]
fn conditionals_nest_and_leave_no_blank_lines() {
    assert_renders(&[
        ("{{if tool:x}}{{if !tool:x}}a{{else}}b{{/if}}{{else}}c{{/if}}", "c"),
        ("a\n{{if tool:x}}b{{/if}}\nc", "a\nc"),
        ("a\n  {{if tool:x}}\nb\n{{else}}\nc\n{{/if}}\nd", "a\nc\nd"),
        ("a\n\n{{if tool:x}}b{{/if}}\n\nc", "a\n\nc"),
        ("a\n\n{{if !tool:x}}\nb\n{{/if}}\n\nc", "a\n\nb\n\nc"),
        ("{{if tool:x}}a{{/if}}\nb\n{{if tool:x}}c{{/if}}", "b"),
        ("a {{if tool:x}}b{{/if}}\nc", "a \nc"),
    ]);
}

#[test]
fn a_malformed_conditional_is_refused_with_its_position() {
    let nested = |depth| "{{if tool:x}}".repeat(depth) + &"{{/if}}".repeat(depth);
    assert_eq!(check(&nested(32)), Ok(()));
    for (text, position, cause) in [
        ("one\nあい{{if tool:x}} open", "line 2, column 3", "never closed"),
        ("{{/if}}", "line 1, column 1", "{{/if}} has no"),
        ("a {{else}}", "line 1, column 3", "{{else}} has no"),
        ("{{if tool:x}}{{else}}\n{{else}}{{/if}}", "line 2, column 1", "only one"),
        ("{{if}}{{/if}}", "line 1, column 1", "tool:NAME"),
        ("{{if tool:}}{{/if}}", "line 1, column 1", "tool:NAME"),
        ("{{if weather:rain}}{{/if}}", "line 1, column 1", "tool:NAME"),
        ("{{if tool:a and tool:b}}{{/if}}", "line 1, column 1", "tool:NAME"),
        ("{{if tool:x} a {{/if}}", "line 1, column 1", "tool:NAME"),
        ("{{if tool:x}}{{else if tool:y}}{{/if}}", "line 1, column 14", "tool:NAME"),
        (&nested(33), "line 1, column 417", "32"),
    ] {
        let message = check(text).unwrap_err().text(Locale::English);
        assert!(message.contains(position) && message.contains(cause), "{text}: {message}");
        assert_renders(&[(text, text)]);
    }
}

#[test]
fn card_macros_shape_the_text() {
    assert_renders(&[
        ("a{{// on {{char}} }}{{comment: x}}{{hidden_key:y}}{{noop}}b", "ab"),
        ("{{original}}\nBe kind.", "Be kind."),
        ("a{{newline}}b", "a\nb"),
        ("a\n\n{{trim}}\nb", "ab"),
        ("{{reverse:{{user}}が}}", "がneR"),
    ]);
}

#[test]
fn chance_covers_exactly_the_options() {
    assert_eq!(outcomes(r"{{random:a, b\,c,{{user}}}}"), ["Ren", "a", "b,c"]);
    assert_eq!(outcomes("{{Random::a,b::{{random::c::d}}}}"), ["a,b", "c", "d"]);
    assert_eq!(outcomes("{{roll:3}}"), ["1", "2", "3"]);
    assert_eq!(outcomes("{{roll:D2}}"), ["1", "2"]);
    assert_eq!(outcomes("{{roll 2d2+1}}"), ["3", "4", "5"]);
    assert!(matches!(&outcomes("{{pick:a,b}}")[..], [only] if only == "a" || only == "b"));
}

#[test]
fn clock_macros_tell_the_time_only_where_there_is_a_clock() {
    let now: ZonedDateTime = "2026-03-04T15:06[Asia/Tokyo]".parse().unwrap();
    let template = "{{time}}|{{date}}|{{weekday}}|{{isodate}} {{isotime}}|{{idle_duration}}";
    let at = |locale| render(template, &Context { now: Some(&now), locale, ..context() });
    assert_eq!(
        at(Locale::English).text,
        "3:06 PM|March 4, 2026|Wednesday|2026-03-04 15:06|2 hours"
    );
    assert_eq!(at(Locale::Japanese).text, "15:06|2026年3月4日|水曜日|2026-03-04 15:06|2時間");
    assert!(at(Locale::English).is_volatile);
    assert_renders(&[("{{time}}|{{date}}|{{idle_duration}}", "the current time|today|a while")]);
}

#[test]
fn only_what_changes_between_turns_is_volatile() {
    for (template, expected) in [
        ("{{random:a,b}}", true),
        ("{{roll:6}}", true),
        ("{{lastMessage}}", true),
        ("{{pick:a,b}} {user} {{time}}", false),
        ("{{if tool:x}}{{roll:6}}{{/if}}", false),
    ] {
        assert_eq!(render(template, &context()).is_volatile, expected, "{template}");
    }
}

#[test]
fn output_and_nesting_are_bounded() {
    let long = "x".repeat(4000);
    let context = Context { last_message: &long, ..context() };
    assert!(render(&"{{lastMessage}}".repeat(6000), &context).text.len() <= MAX_ADDED_BYTES);
    let deep = "{{random:".repeat(10_000) + &"}}".repeat(10_000);
    assert!(render(&deep, &context).text.len() < deep.len());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_tags_renders_alike_twice_and_leaves_no_sound_conditional(
        text in r"(\{\{if !?tool:x\}\}|\{\{else\}\}|\{\{/if\}\}|\{\{trim\}\}|\{user\}|[{}｛｝<あ:,\n ]){0,30}"
    ) {
        let rendered = render(&text, &context());
        prop_assert_eq!(&rendered, &render(&text, &context()));
        prop_assert!(check(&text).is_err() || !rendered.text.contains("if"));
    }
}
