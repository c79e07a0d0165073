//! The process in which a file is parsed. It takes the file on standard input, and writes one
//! [`Report`] a line to standard output.

use std::io::{Read, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, io, process, thread};

use serde::{Deserialize, Serialize};
use tabane_domain::Passage;

use crate::parse::{MAX_BYTES, Origin, Progress, Unreadable};
use crate::{Limits, parse};

/// The verb under which the program reads one document for its parent, out of harm's way.
pub const READ_DOCUMENT: &str = "read-document";
/// Holds the [`Job`], as JSON.
pub const JOB_VARIABLE: &str = "TABANE_READ_JOB";

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// The stack of the parser's thread. The parsers recurse, and Windows gives a main thread only 1
/// MiB.
const STACK_BYTES: usize = 64 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Job {
    pub limits: Limits,
    /// Set for a download, which is wanted as one text and not as passages.
    pub origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Progress { done: u32, total: u32 },
    Passages(Vec<Passage>),
    Page(String),
    Refused(Unreadable),
}

/// The body of `tabane read-document`.
pub fn read_document_main() -> ExitCode {
    let job = env::var(JOB_VARIABLE).ok().and_then(|json| serde_json::from_str(&json).ok());
    let Job { limits, origin } = job.unwrap_or_default();
    if cfg!(target_os = "linux") {
        // If the machine runs out of memory before our limit does, the kernel ends us, not the bot.
        fs::write("/proc/self/oom_score_adj", "1000").ok();
    }
    // Watching from inside also ends a child whose parent has gone.
    thread::spawn(move || {
        send(&Report::Refused(first_breach(limits)));
        process::exit(1);
    });
    let parser = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| parse_input(origin));
    let outcome = parser.ok().and_then(|parser| parser.join().ok());
    let report = outcome.unwrap_or(Err(Unreadable::Damaged)).unwrap_or_else(Report::Refused);
    send(&report);
    if matches!(report, Report::Refused(_)) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn parse_input(origin: Option<Origin>) -> Result<Report, Unreadable> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|_| Unreadable::Truncated)?;
    parse(&bytes, origin, &|done, total| send(&Report::Progress { done, total }))
}

pub fn parse(
    bytes: &[u8],
    origin: Option<Origin>,
    progress: Progress<'_>,
) -> Result<Report, Unreadable> {
    match origin {
        Some(origin) => parse::page(bytes, &origin).map(Report::Page),
        None => parse::passages(bytes, progress).map(Report::Passages),
    }
}

fn first_breach(limits: Limits) -> Unreadable {
    let started = Instant::now();
    loop {
        if memory_in_use() > limits.memory_bytes {
            return Unreadable::Inflates;
        }
        if started.elapsed() > limits.time {
            return Unreadable::TooSlow;
        }
        thread::sleep(WATCH_INTERVAL);
    }
}

fn memory_in_use() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

fn send(report: &Report) {
    let mut output = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut output, report).map_err(io::Error::from);
    if written.and_then(|()| writeln!(output)).and_then(|()| output.flush()).is_err() {
        process::exit(1);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_heap_that_grows_while_it_is_measured_is_counted_once() {
        let mut most = 0;
        for _ in 0..10 {
            let grow = || (0..100_000).map(|_| vec![1_u8; 1_000]).collect::<Vec<_>>().len();
            let parser = thread::spawn(grow);
            while !parser.is_finished() {
                most = most.max(memory_in_use());
            }
        }
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let peak = status.split("VmHWM:").nth(1).and_then(|it| it.split_whitespace().next());
        let peak = peak.unwrap().parse::<u64>().unwrap() << 10;
        assert!((peak / 2..peak + peak / 10).contains(&most), "{most} with a peak of {peak}");
    }
}
