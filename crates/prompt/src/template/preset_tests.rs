use super::tests::context;
use super::*;

const SAID: &str = "Ren: {{setvar::a::mine}}{{char}}";

fn values(texts: &[&str]) -> Vec<Value> {
    render_preset(texts, &context(), &|field| match field {
        Field::Description => Value { text: "A keeper.".into(), ..Value::default() },
        Field::LastMessage => Value { text: SAID.into(), is_volatile: true, quotes_message: true },
        _ => Value::default(),
    })
}

fn filled(texts: &[&str]) -> String {
    values(texts).into_iter().map(|value| value.text).collect::<Vec<_>>().join("|")
}

#[test]
fn variables_pass_from_prompt_to_prompt() {
    for (texts, expected) in [
        (&["{{setvar::a::<USER>'s guide}}{{trim}}", "Be {{getvar::a}}."][..], "|Be Ren's guide."),
        (&["{{ SetVar :: a :: x::y }}", "{{ getvar a }}{{getvar::b}}"], "|x::y"),
        (&["{{setvar::a::1}}{{addvar::a::2.5}}{{incvar::a}} {{decvar::b}}"], "4.5 -1"),
        (&["{{addvar::a::x}}{{addvar::a:: y}}{{getvar::a}}"], "x y"),
        (&["{{setglobalvar::a::g}}{{setvar::a::l}}{{getglobalvar::a}}{{$a}}{{.a}}"], "ggl"),
        (&["{{setvar::Hina_mood::calm}}{{getvar::{{char}}_mood}}"], "calm"),
        (&["{{setvar::a::x}}{{deletevar::a}}{{hasvar::a}}"], "false"),
        (&["{{setvar a}}\n  two\nlines\n{{/setvar}}", "{{.a}}"], "|two\nlines"),
        (&["{{.a-b = 5}}{{.a-b -= 2}}{{.a-b--}} {{.c ?? none}} {{.a-b >= 2}}"], "2 none true"),
        (&["{{setvar::a::smile :} }}{{getvar::a}}"], "smile :} "),
        (&["{{random::{{setvar::a::x}}}}", "{{pick::{{getvar::a}}}}"], "|x"),
    ] {
        assert_eq!(filled(texts), expected, "{texts:?}");
    }
}

#[test]
fn a_variable_may_be_read_above_the_prompt_that_sets_it() {
    assert_eq!(filled(&["{{getvar::a}}", "{{addvar::a::x}}{{getvar::a}}"]), "x|x");
}

#[test]
fn conditions_follow_values_and_leave_the_other_branch_undone() {
    for (text, expected) in [
        ("{{if description}}{{description}}{{/if}}{{if !scenario}}!{{/if}}", "A keeper.!"),
        ("{{.a = off}}{{if .a}}{{.b = 1}}{{else}}no{{/if}}{{.b}}", "no"),
        ("{{.a = x}}{{#if {{.a == x}} }}yes{{/if}}{{if::{{getvar::a}}::!}}", "yes!"),
        ("{{if tool:fetch_url}}a{{/if}}{{if tool:other}}b{{/if}}{{if false}}c{{/if}}", "a"),
        ("{{// one { }}a{{ // }}b {{user}}{{ /// }}c", "ac"),
    ] {
        assert_eq!(filled(&[text]), expected, "{text}");
    }
}

#[test]
fn a_quoted_message_is_no_template_and_is_known_wherever_it_ends_up() {
    let values = values(&["{{setvar::q::{{lastMessage}}}}Rule.", "{{getvar::q}}{{getvar::a}}"]);
    assert_eq!(values[0], Value { text: "Rule.".into(), ..Value::default() });
    assert_eq!(values[1], Value { text: SAID.into(), is_volatile: true, quotes_message: true });
}

#[test]
fn variables_cannot_grow_without_bound() {
    let doubling = "{{addvar::a::{{getvar::a}}x}}".repeat(200) + &"{{getvar::a}}".repeat(200);
    assert!(filled(&[&doubling]).len() <= 8 * MAX_ADDED_BYTES);
}

#[test]
fn outside_a_preset_its_macros_stay_as_typed() {
    let text = "{{setvar::a::{{model}}}} {{.a}} {{description}}";
    assert_eq!(render(text, &context()).text, text);
    assert_eq!(unfilled_in_preset(&format!("{text} {{{{if .a}}}}")), ["{{model}}", "{{if}}"]);
}

#[test]
fn any_jumble_of_tags_is_filled_in_alike_each_time() {
    let pieces: Vec<_> = "{{ {{ }} }} { } :: // / setvar getvar addvar if else /if /setvar . $ a 灯 = ++ ! # lastMessage"
        .split(' ')
        .chain([" ", "\n"])
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3_000 {
        let text: String =
            (0..random.usize(..24)).filter_map(|_| random.choice(&pieces).copied()).collect();
        let first = values(&[&text, &text]);
        assert_eq!(first, values(&[&text, &text]));
        assert!(first.iter().all(|it| it.quotes_message || !it.text.contains(SAID)), "{text}");
        unfilled_in_preset(&text);
    }
}
