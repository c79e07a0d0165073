//! The program's entry: its verbs and settings, and the wiring of everything else.
//!
//! tabane is a program, not a library. What is public here is for its own tests, and may change in
//! any release. `docs/architecture.md` is the map of its crates.
#![doc(hidden)]

mod arguments;
mod bench;
mod browser;
mod doctor;
mod logging;
mod manual;
mod monitor;
mod report;
mod run;
mod services;
pub mod settings;
mod setup;
mod stop;
mod verbs;
mod wiring;

use std::io;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use tabane_domain::{Failure, Locale, Phrase, phrase};
use tabane_locales as _;
use tabane_terminal::{Screen, harmless};

use arguments::Verb;
use settings::Sources;

pub use manual::MANUAL;
pub use wiring::mcp_servers;

/// The most async threads. Each costs memory even when idle, and a turn spends its time waiting.
const MAX_WORKER_THREADS: usize = 4;

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|verb| verb == tabane_documents::READ_DOCUMENT) {
        return tabane_documents::read_document_main();
    }
    let sources = Sources::of_process();
    let locale =
        sources.as_ref().map_or_else(|_| settings::locale_of_environment(), Sources::locale);
    let Some(verb) = Verb::of(&arguments::command(locale).get_matches()) else {
        return ExitCode::FAILURE;
    };
    if let Verb::Completions { shell } = verb {
        return print_completions(shell, locale);
    }
    let screen = Arc::new(Screen::new(locale));
    let work = async { verbs::perform(&verb, sources?, screen.clone()).await };
    let Err(failure) = block_on(work) else { return ExitCode::SUCCESS };
    screen.end_line();
    complain(&failure.into_phrase(), screen.locale());
    // A window that a double click opened closes with the program, and takes the message with it.
    if matches!(verb, Verb::Welcome) && io::stdin().is_terminal() {
        complain(&phrase!("cli-press-enter"), screen.locale());
        let _ = io::stdin().read_line(&mut String::new());
    }
    ExitCode::FAILURE
}

/// The verbs, flags and names of settings on which people's scripts depend.
pub fn surface() -> Vec<String> {
    [arguments::usages(), settings::names()].concat()
}

fn block_on(work: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(cores.min(MAX_WORKER_THREADS)).enable_all();
    let runtime = builder.build().map_err(Failure::fault)?;
    let outcome = runtime.block_on(work);
    // A thread that waits for a line, or that runs a model, must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

fn print_completions(shell: clap_complete::Shell, locale: Locale) -> ExitCode {
    // The generator panics if its output is closed, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(locale), "tabane", &mut script);
    io::stdout().write_all(&script).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn complain(phrase: &Phrase, locale: Locale) {
    // With standard error closed too, the exit code is all that is left to tell.
    let _ = writeln!(io::stderr(), "{}", harmless(&phrase.text(locale)));
}
