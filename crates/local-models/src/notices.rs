//! What a download says while it runs. Like the log, where that goes is chosen once for a process.

use std::io;
use std::io::Write;
use std::sync::OnceLock;

use tabane_domain::{Locale, Phrase};

type Listener = Box<dyn Fn(&Phrase) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();

/// The first call holds. Until then, notices are printed in English.
pub fn listen(listener: impl Fn(&Phrase) + Send + Sync + 'static) {
    LISTENER.get_or_init(|| Box::new(listener));
}

pub fn say(notice: &Phrase) {
    match LISTENER.get() {
        Some(listener) => listener(notice),
        None => print(notice, Locale::English),
    }
}

pub fn print(notice: &Phrase, locale: Locale) {
    // A closed standard error is no reason to give up a download.
    let _ = writeln!(io::stderr(), "{}", notice.text(locale));
}
