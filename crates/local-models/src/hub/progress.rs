//! A download's progress: a bar in a terminal, a notice per tenth elsewhere.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use tabane_domain::phrase;

use crate::notices::say;

const MEGABYTE: u64 = 1_000_000;
const BAR: &str = "{wide_bar} {decimal_bytes}/{decimal_total_bytes} {decimal_bytes_per_sec} {eta}";

pub(crate) struct Progress {
    bar: ProgressBar,
    /// The size of all files, where pins tell it beforehand.
    known_total: Option<u64>,
    finished_files: u64,
    tenths_told: u64,
}

impl Progress {
    pub fn start(model: &str, folder: &Path, known_total: Option<u64>) -> Self {
        say(&phrase!("local-downloading", model = model, folder = folder.display().to_string()));
        let bar = ProgressBar::new(known_total.unwrap_or(0));
        if let Ok(style) = ProgressStyle::with_template(BAR) {
            bar.set_style(style);
        }
        Self { bar, known_total, finished_files: 0, tenths_told: 0 }
    }

    pub fn file_starts(&mut self, held: u64, size: Option<u64>) {
        if self.known_total.is_none() {
            self.bar.set_length(self.finished_files + size.unwrap_or(0));
            self.tenths_told = 0;
        }
        self.file_at(held);
        // Bytes from an earlier run say nothing about this one's speed.
        self.bar.reset_eta();
    }

    pub fn file_at(&mut self, held: u64) {
        let done = self.finished_files + held;
        self.bar.set_position(done);
        let total = self.bar.length().unwrap_or(0);
        if self.bar.is_hidden() && total >= 10 * MEGABYTE && done * 10 / total > self.tenths_told {
            self.tenths_told = done * 10 / total;
            let (done, total) = (done.div_ceil(MEGABYTE), total.div_ceil(MEGABYTE));
            say(&phrase!("local-downloaded", done = done, total = total));
        }
    }

    pub fn file_done(&mut self, size: u64) {
        self.finished_files += size;
    }
}
