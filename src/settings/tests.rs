use std::fs;

use proptest::prelude::*;
use secrecy::ExposeSecret;
use tabane_domain::{Cap, Layout, Money, Prices};
use tempfile::TempDir;

use super::*;

const SECRET: &str = "sk-Zq81hunter2Zq81";

/// A working folder with its data directory at `data`.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("data")).unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        Self(folder)
    }

    fn sources(&self, variables: &[(&str, &str)]) -> Result<Sources, Phrase> {
        let all = [("TABANE_DATA_DIR", "data")].iter().chain(variables);
        let variables: Vec<_> =
            all.map(|(name, value)| (name.to_string(), value.to_string())).collect();
        Sources::gather(&variables, self.0.path())
    }

    fn load(&self, variables: &[(&str, &str)]) -> Result<Settings, String> {
        let settings = self.sources(variables).and_then(|it| it.settings());
        settings.map_err(|refusal| refusal.text(Locale::English))
    }

    fn warnings(&self, variables: &[(&str, &str)]) -> String {
        let warnings = self.sources(variables).unwrap().warnings();
        warnings.iter().map(|warning| warning.text(Locale::English)).collect()
    }
}

fn of_file(name: &str, text: &str) -> Result<Settings, String> {
    Folder::with(&[(name, text.as_bytes())]).load(&[])
}

#[test]
fn the_environment_beats_the_working_folder_which_beats_the_data_directory() {
    let files: [(&str, &[u8]); 4] = [
        (".env", b"TABANE_MODEL=a"),
        ("tabane.toml", b"model = 'b'"),
        ("data/.env", b"TABANE_MODEL=c"),
        ("data/tabane.toml", b"model = 'd'\nlayout = 'cached'"),
    ];
    let chosen = |files, variable| {
        let settings = Folder::with(files).load(&[("TABANE_MODEL", variable)]).unwrap();
        assert_eq!(settings.general.layout, Some(Layout::Cached));
        settings.model.model.unwrap().0
    };
    assert_eq!(chosen(&files, "z"), "z");
    assert_eq!([0, 1, 2, 3].map(|skipped| chosen(&files[skipped..], "")), ["a", "b", "c", "d"]);
}

#[test]
fn a_saved_key_does_not_follow_a_change_of_provider() {
    let saved = b"provider = 'anthropic'\nmodel = 'm'\napi_key = 'k'\nlayout = 'cached'";
    let folder = Folder::with(&[("data/tabane.toml", saved)]);
    let other = folder.load(&[("TABANE_PROVIDER", "openrouter")]).unwrap();
    assert!(other.model.api_key.is_none() && other.model.model.is_none());
    assert_eq!(other.general.layout, Some(Layout::Cached));
    assert!(folder.load(&[("TABANE_PROVIDER", "Anthropic")]).unwrap().model.api_key.is_some());
}

#[test]
fn a_saved_key_follows_a_change_of_address_with_a_warning() {
    let (other, own) = ("http://other.test/v1", "http://own.test/v1");
    let custom = "url = 'http://own.test/v1'";
    let moved = ("TABANE_MODEL_URL", other);
    for (saved, variable, url, warns) in [
        ("provider = 'openrouter'", moved, other, true),
        (custom, moved, other, true),
        (custom, ("TABANE_PROVIDER", "openai-compatible"), own, false),
        (custom, ("TABANE_PROVIDER", "anthropic"), own, false),
        (custom, ("TABANE_MODEL_URL", "http://OWN.test"), "http://OWN.test", false),
        ("provider = 'vllm'", moved, other, false),
        ("provider = 'openai-compatible'", moved, other, false),
        ("", moved, other, false),
    ] {
        let file = format!("{saved}\napi_key = '{SECRET}'");
        let folder = Folder::with(&[("data/tabane.toml", file.as_bytes())]);
        let (model, warning) =
            (folder.load(&[variable]).unwrap().model, folder.warnings(&[variable]));
        assert_eq!(model.url.as_deref(), Some(url), "{saved}, {variable:?}");
        assert!(model.api_key.is_some() && !warning.contains(SECRET), "{saved}, {variable:?}");
        assert_eq!(warning.contains("`TABANE_API_KEY`"), warns, "{saved}, {variable:?}");
        assert_eq!(folder.warnings(&[moved, ("TABANE_API_KEY", "another")]), "");
    }
}

#[test]
fn saved_headers_follow_a_change_of_address_with_a_warning_but_not_one_of_provider() {
    let saved = format!("provider = 'anthropic'\nheaders.x-key = '{SECRET}'");
    let folder = Folder::with(&[("data/tabane.toml", saved.as_bytes())]);
    let moved = ("TABANE_MODEL_URL", "http://other.test/v1");
    assert!(folder.warnings(&[moved]).contains("`TABANE_HEADERS` to `{}`"));
    assert_eq!(folder.warnings(&[moved, ("TABANE_HEADERS", "{}")]), "");
    assert!(!format!("{:?}", folder.load(&[]).unwrap()).contains(SECRET));
    assert!(folder.load(&[("TABANE_PROVIDER", "ollama")]).unwrap().model.headers.is_none());
}

#[test]
fn a_budget_or_an_allow_list_without_its_prefix_is_ignored_with_a_warning() {
    for (line, meant) in [
        ("monthly_budget=5", Some("`TABANE_MONTHLY_BUDGET`")),
        ("ALLOWED_SERVERS=none", Some("`TABANE_ALLOWED_SERVERS`")),
        ("ALLOWED_SERVERS=", None),
        ("ALLOWED_SERVERS=none\nTABANE_ALLOWED_SERVERS=all", None),
        ("MODEL=m", None),
    ] {
        let folder = Folder::with(&[(".env", line.as_bytes())]);
        assert!(folder.load(&[]).unwrap().general.monthly_budget.is_none());
        let warning = folder.warnings(&[]);
        assert!(meant.map_or(warning.is_empty(), |it| warning.contains(it)), "{line}: {warning}");
    }
    assert_eq!(Folder::with(&[]).warnings(&[("MONTHLY_BUDGET", "5")]), "");
}

#[test]
fn lines_are_read_as_people_write_them_in_either_file() {
    for name in [".env", "tabane.toml"] {
        for line in [
            "DISCORD_TOKEN=abc.d-1_e",
            "discord_token = \"abc.d-1_e\" # mine",
            "export DISCORD_TOKEN='Bot abc.d-1_e'",
            "$env:DISCORD_TOKEN = \" abc.d-1_e \"",
            "\tDISCORD_TOKEN = abc.d-1_e\u{200b}\u{a0} # mine",
            "DISCORD_TOKEN=“abc.d-1_e”",
            "ＤＩＳＣＯＲＤ＿ＴＯＫＥＮ　＝　ａｂｃ．ｄ－１＿ｅ",
            "DISCORD_TOKEN: abc.d-1_e",
            "TABANE_DISCORD_TOKEN=abc.d-1_e",
        ] {
            let settings = of_file(name, &format!("# one\n　\n{line}\n\n")).expect(line);
            let token = settings.general.discord_token.expect(line);
            assert_eq!(token.0.expose_secret(), "abc.d-1_e", "{name}: {line}");
        }
    }
}

#[test]
fn files_are_read_in_any_encoding() {
    let text =
        "# 毎月の予算です。ここを書き換えてください。\r\nTABANE_MONTHLY_BUDGET=\"５ドル\"\r\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shift_jis = encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, shift_jis] {
        for name in [".env", "tabane.toml"] {
            let settings = Folder::with(&[(name, &bytes)]).load(&[]).unwrap();
            assert_eq!(settings.general.monthly_budget, Some(Cap::Money(Money(5_000_000))));
        }
    }
}

#[test]
fn windows_paths_keep_their_backslashes() {
    for (name, line, path) in [
        (".env", r#"TABANE_MODEL_CACHE="C:\temp\new""#, r"C:\temp\new"),
        (".env", r"TABANE_MODEL_CACHE=C:\My Models\", r"C:\My Models\"),
        ("tabane.toml", r#"model_cache = "C:\temp\new""#, r"C:\temp\new"),
        ("tabane.toml", r#"model_cache = "C:\\temp\\new""#, r"C:\temp\new"),
        ("tabane.toml", r#"model_cache = "C:\Users\ユーザー１\""#, r"C:\Users\ユーザー１\"),
        ("tabane.toml", r#"model_cache = "\\nas\files""#, r"\\nas\files"),
        ("tabane.toml", r#"model_cache = "models\new""#, r"models\new"),
        ("tabane.toml", r"model_cache = 'C:\temp'", r"C:\temp"),
    ] {
        let read = shown(&of_file(name, line).expect(line).model_cache());
        assert!(read.ends_with(path), "{line}: {read}");
    }
}

#[test]
fn escapes_that_are_no_paths_keep_their_meaning() {
    for extra in [
        r#"extra = { stop = [".\n", "Q:\n"] }"#,
        "extra.stop = [\n  \".\\n\",\n  \"Q:\\n\",\n]",
        "[extra]\nstop = [\".\\n\", \"Q:\\n\"]",
    ] {
        let file = format!("{extra}\n[mcp.it]\n{}", r#"args = ["\\d+", "C:\new"]"#);
        let settings = of_file("tabane.toml", &file).expect(extra);
        assert_eq!(settings.model.extra.unwrap()["stop"], serde_json::json!([".\n", "Q:\n"]));
        assert_eq!(settings.mcp[0].1.args.as_ref().unwrap().0, [r"\d+", r"C:\new"]);
    }
}

#[test]
fn a_table_that_is_named_extra_keeps_its_paths() {
    let file = format!("[mcp.extra]\n{}", r#"args = ["C:\tools\node.exe"]"#);
    let settings = of_file("tabane.toml", &file).unwrap();
    assert_eq!(settings.mcp[0].1.args.as_ref().unwrap().0, [r"C:\tools\node.exe"]);
}

#[test]
fn values_are_read_as_people_write_them() {
    let file = "context_tokens = '32,768'\nvision = Yes\nmodel = 3.10\nmodel_url = 'localhost:8080/v1'
        allowed_servers = [12, \"34\"]\nallowed_dm_users = []\nmetrics_address = 9090\nshards = 0-3/8
        language = 'ja_JP.UTF-8'";
    let Settings { general, model, .. } = of_file("tabane.toml", file).unwrap();
    assert_eq!((model.context_tokens.unwrap().0, model.vision), (32_768, Some(true)));
    assert_eq!(model.model.unwrap().0, "3.10");
    assert_eq!(model.url.unwrap(), "localhost:8080/v1");
    assert_eq!(general.allowed_servers.0, Some(vec![12, 34]));
    assert_eq!(general.allowed_dm_users.0, Some(vec![]));
    assert_eq!(general.metrics_address.unwrap().to_string(), "127.0.0.1:9090");
    assert_eq!(general.shards.unwrap().numbers(), 0..=3);
    assert_eq!(general.language, Some(Locale::Japanese));
}

#[test]
fn cached_tokens_cost_the_input_price_unless_told_otherwise() {
    let read =
        |rest| of_file("tabane.toml", &format!("prices = {{ input = 1, output = 2.5, {rest} }}"));
    let expected = Prices { input: 1.0, output: 2.5, cache_read: 0.25, cache_write: 1.0 };
    assert_eq!(read("cache_read = 0.25").unwrap().model.prices, Some(expected));
    assert!(read("cached = 0").is_err());
}

#[test]
fn a_table_can_take_its_key_from_a_variable() {
    let folder = Folder::with(&[("tabane.toml", b"[models.big]\napi_key = '${BIG_KEY}'")]);
    let settings = folder.load(&[("BIG_KEY", SECRET)]).unwrap();
    assert_eq!(settings.models[0].1.api_key.as_ref().unwrap().expose_secret(), SECRET);
    assert!(!format!("{settings:?}").contains(SECRET));
    assert!(folder.load(&[]).unwrap_err().contains("`BIG_KEY`"));
}

#[test]
fn a_mistake_is_named_with_its_line_and_remedy_and_no_secret() {
    for (name, line, remedy) in [
        (".env", "TABANE_MODLE=S", "`TABANE_MODEL`"),
        (".env", "TABANE_MODEL_ULR=S", "`TABANE_MODEL_URL`"),
        (".env", "TABANE_TOKEN=S", "`DISCORD_TOKEN`"),
        (".env", "DISCORD_TOKN=S", "`DISCORD_TOKEN`"),
        (".env", "TABNE_API_KEY=S", "`TABANE_API_KEY`"),
        (".env", "S", "NAME=value"),
        (".env", "TABANE_API_KEY=\"S", "NAME=value"),
        (".env", "TABANE_API_KEY=S and more", "Copy it again"),
        (".env", "TABANE_VISION=S", "`true` or `false`"),
        (".env", "TABANE_PROVIDER=S", "anthropic"),
        (".env", "TABANE_SHARDS=S", "`0-3/8`"),
        (".env", "TABANE_CONTEXT_TOKENS=-1", "whole number"),
        (".env", "TABANE_DISCORD_API=ftp://S", "https://"),
        (".env", "TABANE_DATABASE_URL=mysql://me:S@db", "postgres://"),
        (".env", "TABANE_ALLOWED_SERVERS=My Server", "Developer Mode"),
        ("tabane.toml", "api_key = \"S", "name = \"value\""),
        ("tabane.toml", "S = 1", "no setting"),
        ("tabane.toml", "budget = 20", "`monthly_budget`"),
        ("tabane.toml", "api_key = [\"S\"]", "single value"),
        ("tabane.toml", "models = \"S\"", "[models.NAME]"),
        ("tabane.toml", "mcp.notes.comand = \"S\"", "`command`"),
        ("tabane.toml", "mcp.notes.url = \"S\"", "https://"),
        ("tabane.toml", "mcp.notes.timeout_seconds = 0", "whole number"),
        ("tabane.toml", "models.big.discord_token = \"S\"", "above"),
    ] {
        let line = line.replace("=S", &format!("={SECRET}")).replace("\"S", &format!("\"{SECRET}"));
        let line = line.strip_prefix('S').map_or(line.clone(), |rest| format!("{SECRET}{rest}"));
        let line = line.replace(":S@", &format!(":{SECRET}@")).replace("/S", &format!("/{SECRET}"));
        let refusal = of_file(name, &format!("# settings\n{line}")).expect_err(&line);
        assert!(refusal.contains(remedy) && refusal.contains("line 2"), "{line}: {refusal}");
        assert!(!refusal.contains("hunter2"), "{refusal}");
    }
    assert!(of_file("tabane.toml", "model = 'a'\nmodel = 'b'").unwrap_err().contains("twice"));
    assert!(
        of_file("tabane.toml", "model = 'a'\nTABANE_MODEL = 'b'").unwrap_err().contains("twice")
    );
    assert!(of_file(".env.txt", "TABANE_MODEL=a").unwrap_err().contains("Rename"));
}

#[test]
fn variables_of_tests_and_of_other_programs_are_left_alone() {
    let file = b"API_KEY=theirs\nMODEL=theirs\nCERTIFICATE=\"one\ntwo\"\nDISCORD_CLIENT_ID=1";
    let settings = Folder::with(&[(".env", file)])
        .load(&[("TABANE_TEST_POSTGRES", "x"), ("OPENAI_API_KEY", "theirs")])
        .unwrap();
    assert!(settings.model.api_key.is_none() && settings.model.model.is_none());
}

#[test]
fn an_unknown_variable_in_the_environment_is_ignored_with_a_warning() {
    let folder = Folder::with(&[]);
    for (name, remark) in [
        ("TABANE_PORT", "Kubernetes"),
        ("TABANE_SERVICE_HOST", "Kubernetes"),
        ("TABANE_SERVICE_PORT_METRICS", "Kubernetes"),
        ("TABANE_PORT_9464_TCP_ADDR", "Kubernetes"),
        ("TABANE_MODEL_PORT", "Kubernetes"),
        ("TABANE_MONTHLY_BUDGT", "`TABANE_MONTHLY_BUDGET`"),
        ("TABANE_IMAGE_TAG", "no setting"),
    ] {
        assert!(folder.load(&[(name, SECRET)]).is_ok(), "{name}");
        let warning = folder.warnings(&[(name, SECRET)]);
        assert!(warning.contains(name) && warning.contains(remark), "{warning}");
        assert!(!warning.contains(SECRET), "{warning}");
    }
}

#[test]
fn no_setting_has_a_name_that_kubernetes_could_add() {
    let taken: Vec<_> =
        top_level_keys().into_iter().filter(|it| warnings::is_service_link(it)).collect();
    assert_eq!(taken, [""; 0]);
}

#[test]
fn saving_keeps_comments_names_and_tables() {
    let before =
        "# Mine\nTABANE_MODEL = \"old\" # why\n\n# Tools\n[mcp.notes]\ncommand = \"notes\"\n";
    let after = "# Mine\nTABANE_MODEL = \"new\" # why\nlayout = \"cached\"\n\n# Tools\n[mcp.notes]\ncommand = \"notes\"\n";
    let changes =
        [("model", Some("new".into())), ("layout", Some("cached".into())), ("vision", None)];
    for (before, after) in
        [(before, after), ("# Mine\n", "# Mine\nmodel = \"new\"\nlayout = \"cached\"\n")]
    {
        let folder = Folder::with(&[("tabane.toml", before.as_bytes())]);
        let path = folder.0.path().join("tabane.toml");
        save(&path, &changes).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), after);
    }
}

fn table(declared: &[Declaration], name: fn(&str) -> String) -> String {
    let row = |each: &Declaration| {
        let default = (each.default)().map_or(String::new(), |default| format!("`{default}`"));
        format!("| `{}` | {} | {default} |{} |\n", name(each.key), (each.kind)(), each.help)
    };
    let rows: String = declared.iter().map(row).collect();
    format!("| Name | Value | Default | Meaning |\n|---|---|---|---|\n{rows}")
}

#[test]
fn the_manual_lists_every_setting_as_declared() {
    let page = include_str!("../../docs/settings.md").replace("\r\n", "\n");
    let tables = [
        table(General::DECLARED, variable),
        table(ModelSettings::DECLARED, variable),
        table(McpSettings::DECLARED, str::to_owned),
    ];
    let stale: Vec<_> =
        tables.into_iter().filter(|it| !page.contains(&format!("{it}\n"))).collect();
    assert!(stale.is_empty(), "docs/settings.md should hold:\n\n{}", stale.join("\n"));
}

#[test]
fn the_example_file_works_with_every_line_switched_on() {
    let example = include_str!("../../tabane.example.toml");
    assert!(of_file("tabane.toml", example).unwrap().model.provider.is_none());
    let lines =
        example.lines().map(|line| line.strip_prefix('#').filter(|it| !it.starts_with(' ')));
    let switched_on = lines.flatten().collect::<Vec<_>>().join("\n");
    let folder = Folder::with(&[("tabane.toml", switched_on.as_bytes())]);
    let settings = folder.load(&[("OPENROUTER_KEY", "k"), ("WIKI_TOKEN", "t")]).unwrap();
    assert_eq!((settings.models.len(), settings.mcp.len()), (2, 2));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_file_is_read_or_refused_at_one_of_its_lines(
        file in r#"(model|export |C:|[=＝:"'“”#\\\[\]\n 　あ]|\PC){0,25}"#
    ) {
        let lines = 1..=file.split('\n').count();
        prop_assert!(dotenv::parse(&file).err().is_none_or(|line| lines.contains(&line)));
        if let Err(toml::Fault::Unreadable(line) | toml::Fault::Repeated(line)) = toml::parse(&file) {
            prop_assert!(lines.contains(&line));
        }
    }
}
