//! The log, on standard error. It holds tabane's own events only: what libraries log can hold
//! message text, SQL arguments or a token.

use std::io;
use std::io::IsTerminal;

use tabane_terminal::has_colours;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::settings::{LogFormat, LogLevel};

pub fn start(level: LogLevel, format: LogFormat) {
    let level = match level {
        LogLevel::Error => LevelFilter::ERROR,
        LogLevel::Warn => LevelFilter::WARN,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Debug => LevelFilter::DEBUG,
        LogLevel::Trace => LevelFilter::TRACE,
    };
    // A target is matched by its beginning, so this covers every crate of the workspace.
    let only_ours = Targets::new().with_target("tabane", level);
    let log = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_max_level(level)
        // Reporting a closed standard error on standard error would panic.
        .log_internal_errors(false);
    // This fails only if there is a log already, which then serves.
    let _ = match format {
        LogFormat::Json => log.json().flatten_event(true).finish().with(only_ours).try_init(),
        LogFormat::Text => {
            let log = log.with_target(false).with_ansi(io::stderr().is_terminal() && has_colours());
            log.finish().with(only_ours).try_init()
        }
    };
}
