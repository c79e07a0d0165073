//! The verbs and their flags, with help in the user's language.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use clap_complete::Shell;
use tabane_domain::{Layout, Locale, Named, Phrase, phrase};

use crate::bench;

#[derive(Debug)]
pub enum Verb {
    /// No verb: someone double-clicked the program.
    Welcome,
    Chat,
    Setup,
    Run {
        web: bool,
    },
    Doctor,
    Bench(bench::Options),
    Web,
    Backup {
        file: PathBuf,
    },
    Restore {
        file: PathBuf,
        overwrite: bool,
    },
    Completions {
        shell: Shell,
    },
}

pub fn command(locale: Locale) -> Command {
    let verb = |name, about: Phrase| Command::new(name).about(about.text(locale));
    let flag = |name, help: Phrase| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(help.text(locale))
    };
    let option = |name, help: Phrase| Arg::new(name).long(name).help(help.text(locale));
    let choice = |name, help: Phrase, names: &[&'static str]| {
        option(name, help).value_parser(names.to_vec()).ignore_case(true)
    };
    let file = |help: Phrase| {
        let file = Arg::new("FILE").required(true).value_parser(value_parser!(PathBuf));
        file.value_hint(ValueHint::FilePath).help(help.text(locale))
    };
    let shell = Arg::new("SHELL").required(true).ignore_case(true);
    verb("tabane", phrase!("cli-about"))
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(phrase!("cli-after-help").text(locale))
        .subcommands([
            verb("chat", phrase!("cli-chat")),
            verb("setup", phrase!("cli-setup")),
            verb("run", phrase!("cli-run")).arg(flag("web", phrase!("cli-run-web"))),
            verb("doctor", phrase!("cli-doctor")),
            verb("bench", phrase!("cli-bench")).args([
                flag("full", phrase!("cli-bench-full")),
                option("model", phrase!("cli-bench-model")).value_name("NAME"),
                choice("layout", phrase!("cli-bench-layout"), Layout::NAMES),
                choice("language", phrase!("cli-bench-language"), Locale::NAMES),
            ]),
            verb("web", phrase!("cli-web")),
            verb("backup", phrase!("cli-backup")).arg(file(phrase!("cli-backup-file"))),
            verb("restore", phrase!("cli-restore"))
                .arg(file(phrase!("cli-restore-file")))
                .arg(flag("overwrite", phrase!("cli-restore-overwrite"))),
            verb("completions", phrase!("cli-completions"))
                .arg(shell.value_parser(value_parser!(Shell))),
        ])
}

impl Verb {
    pub fn of(matches: &ArgMatches) -> Option<Self> {
        let Some((name, given)) = matches.subcommand() else { return Some(Self::Welcome) };
        let file = || given.get_one::<PathBuf>("FILE").cloned();
        Some(match name {
            "chat" => Self::Chat,
            "setup" => Self::Setup,
            "run" => Self::Run { web: given.get_flag("web") },
            "doctor" => Self::Doctor,
            "bench" => Self::Bench(bench::Options {
                is_full: given.get_flag("full"),
                model: given.get_one("model").cloned(),
                layout: chosen(given, "layout"),
                language: chosen(given, "language"),
            }),
            "web" => Self::Web,
            "backup" => Self::Backup { file: file()? },
            "restore" => Self::Restore { file: file()?, overwrite: given.get_flag("overwrite") },
            "completions" => Self::Completions { shell: *given.get_one("SHELL")? },
            _ => return None,
        })
    }
}

fn chosen<T: Named>(given: &ArgMatches, option: &str) -> Option<T> {
    T::from_name(&given.get_one::<String>(option)?.to_lowercase())
}

/// Each verb with its arguments and flags, such as `tabane restore FILE --overwrite`.
pub fn usages() -> Vec<String> {
    let usage = |verb: &Command| {
        let arguments = verb.get_arguments().map(|argument| match argument.get_long() {
            Some(flag) => format!(" --{flag}"),
            None => format!(" {}", argument.get_id()),
        });
        format!("tabane {}{}", verb.get_name(), arguments.collect::<String>())
    };
    command(Locale::English).get_subcommands().map(usage).collect()
}
