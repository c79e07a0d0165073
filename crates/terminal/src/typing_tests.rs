use proptest::prelude::*;
use tabane_commands::{Access, Kind, OptionSpec, Scope, Spec, Suggestion, Surface, Topic};
use tabane_domain::{Locale, Phrase};

use crate::complete::{Suggest, complete, hint};
use crate::parse;
use crate::parse::{Found, Line, Options};

const TEXT: Kind = Kind::Text { max_chars: 100 };
const PERSONA: (&str, Kind) = ("persona", Kind::Suggested(Topic::Persona));

/// An option whose name ends in `!` is required.
fn spec(path: &'static str, options: &[(&'static str, Kind)]) -> Spec {
    let option = |&(name, kind): &(&'static str, Kind)| OptionSpec {
        name: name.trim_end_matches('!'),
        required: name.ends_with('!'),
        purpose: tabane_commands::Purpose::Plain,
        kind,
    };
    let options = options.iter().map(option).collect();
    Spec { path, access: Access::Anyone, scope: Scope::Local, surface: Surface::Slash, options }
}

fn specs() -> Vec<&'static Spec> {
    let all = Vec::leak(vec![
        spec("memory server add", &[("text", TEXT), PERSONA, ("only_here", Kind::Flag)]),
        spec("memory server edit", &[("id!", TEXT), ("text", TEXT)]),
        spec("persona import", &[("file!", Kind::File { max_bytes: 9 }), ("name", TEXT)]),
        spec("tool prompt snapshot", &[PERSONA, ("format", Kind::Choice(&["text", "json"]))]),
        spec("tool refresh", &[]),
        spec("Edit reply", &[("message", TEXT)]),
    ]);
    all.iter().collect()
}

/// The path and the options, as `path|name=value|…`.
fn read(line: &str) -> Result<String, Phrase> {
    let Line::Command(typed) = parse::classify(line) else { return Ok("speech".into()) };
    Ok(match parse::find(typed, &specs())? {
        Found::Group(group) => format!("group of {}", group.len()),
        Found::Command(spec, rest) => {
            let options = parse::options(rest, spec)?.into_iter();
            options.fold(spec.path.into(), |all, (name, value)| format!("{all}|{name}={value}"))
        }
    })
}

#[test]
fn commands_are_read_as_people_type_them() {
    for (options, expected) in [
        ("text:Movie night is Friday", "text=Movie night is Friday"),
        ("text: Doors open: 19:30  sharp ", "text=Doors open: 19:30  sharp"),
        ("text:a b persona:Big Sis only-here:yes", "only_here=yes|persona=Big Sis|text=a b"),
        ("TEXT:the text: stays", "text=the text: stays"),
        (r#"text:"her persona: shy" persona:Mia"#, "persona=Mia|text=her persona: shy"),
        (r#"text:"Hi" means "hello""#, r#"text="Hi" means "hello""#),
        (r#"text:"one\ntwo \"2\"""#, "text=one\ntwo \"2\""),
        ("text:“curly quotes”", "text=curly quotes"),
        ("text:'tis the season", "text='tis the season"),
        ("ｔｅｘｔ：「金曜」は１９時　persona：ひな", "persona=ひな|text=「金曜」は１９時"),
        ("Movie night is Friday persona:Mia", "persona=Mia|text=Movie night is Friday"),
        ("Rule: be kind", "text=Rule: be kind"),
        ("https://example.com/a:b", "text=https://example.com/a:b"),
        ("text:line one\nline two", "text=line one\nline two"),
    ] {
        let line = format!("/memory server add {options}");
        assert_eq!(read(&line).unwrap(), format!("memory server add|{expected}"), "{line}");
    }
    for (line, expected) in [
        ("　／Ｍｅｍｏｒｙ　server  ADD", "memory server add"),
        ("/memory server add text:", "memory server add"),
        ("/memory server edit 3 text:new", "memory server edit|id=3|text=new"),
        ("/tool prompt snapshot JSON", "tool prompt snapshot|format=JSON"),
        ("/tool prompt snapshot Mia", "tool prompt snapshot|persona=Mia"),
        (r#"/persona import "C:\new\mia.png""#, r"persona import|file=C:\new\mia.png"),
        (
            r"/persona import c:\my cards\a.png name:A",
            r"persona import|file=c:\my cards\a.png|name=A",
        ),
        ("/edit reply", "Edit reply"),
        ("/memory", "group of 2"),
        ("/", "group of 6"),
        ("either/or", "speech"),
    ] {
        assert_eq!(read(line).unwrap(), expected, "{line}");
    }
    assert_eq!(parse::classify("//shrug"), Line::Speech("/shrug"));
}

#[test]
fn a_slip_is_refused_with_what_was_probably_meant() {
    for (line, remedy) in [
        ("/memroy server add text:x", "`/memory server add`"),
        ("/memory server ad", "`/memory server add`"),
        ("/shrug", "`//`"),
        ("/memory server add txet:x", "`text:`"),
        ("/memory server add text:secret only_her:true", "`only_here:`"),
        ("/memory server add fact:x", "[text:…] [persona:…] [only_here:…]"),
        ("/tool refresh now", "`/tool refresh`"),
    ] {
        let refusal = read(line).unwrap_err().text(Locale::English);
        assert!(refusal.contains(remedy), "{line}: {refusal}");
    }
}

struct Personas;

impl Suggest for Personas {
    fn suggest(&self, _: &Spec, option: &OptionSpec, given: &Options) -> Vec<Suggestion> {
        let fits = |name: &&str| option.name == "persona" && name.starts_with(&given["persona"]);
        let suggestion = |name: &str| Suggestion { label: name.into(), value: name.into() };
        ["Big Sis", "Mia"].into_iter().filter(fits).map(suggestion).collect()
    }
}

#[test]
fn tab_completes_commands_then_options_then_values() {
    for (line, kept, offered) in [
        ("/", "/", "edit ,memory ,persona ,tool "),
        ("／ｍｅ", "／", "memory "),
        ("/memory server ", "/memory server ", "add ,edit "),
        ("/tool refresh", "/tool ", "refresh "),
        ("/memory server add ", "/memory server add ", "text:,persona:,only_here:"),
        ("/memory server add text:a b on", "/memory server add text:a b ", "only_here:"),
        ("/memory server add text:on", "/memory server add text:", ""),
        ("/memory server add only_here:t", "/memory server add only_here:", "true "),
        ("/memory server add persona:Big S", "/memory server add persona:", "Big Sis"),
        ("/tool prompt snapshot format:", "/tool prompt snapshot format:", "text ,json "),
        ("/tool prompt snapshot M", "/tool prompt snapshot ", "Mia"),
        ("hello", "hello", ""),
    ] {
        let found = complete(line, &specs(), &Personas);
        let values: Vec<_> = found.suggestions.into_iter().map(|each| each.value).collect();
        assert_eq!((&line[..line.len() - found.replaces], &*values.join(",")), (kept, offered));
    }
}

#[test]
fn the_hint_shows_what_can_come_next() {
    assert_eq!(hint("/memory server ", &specs()).unwrap(), "add | edit");
    assert_eq!(hint("/memory server edit ", &specs()).unwrap(), "id:… [text:…]");
    assert_eq!(hint("/memory server edit 3 ", &specs()), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_survives_quoting(text in r#"(persona:|text:|[ a"'\\n\n：　“あ]){1,20}"#) {
        let quoted = text.replace('\\', r"\\").replace('"', "\\\"");
        let line = format!("/memory server add text:\"{quoted}\" persona:Mia");
        prop_assert_eq!(read(&line).unwrap(), format!("memory server add|persona=Mia|text={text}"));
    }

    #[test]
    fn completion_replaces_only_whole_characters_of_any_line(
        line in r#"[/／](memory |server |add |text|persona|[ :："'\\　“”あ]|\PC){0,12}"#
    ) {
        let _ = (read(&line), hint(&line, &specs()));
        prop_assert!(line.is_char_boundary(line.len() - complete(&line, &specs(), &Personas).replaces));
    }
}
