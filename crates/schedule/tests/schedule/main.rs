//! The crate as its callers use it.

mod doubts;
mod notes;
mod properties;
mod repeats;
mod times;
mod zones;

use jiff::Timestamp;
use tabane_domain::Zone;
use tabane_locales as _;
use tabane_schedule::{Timing, Unclear, read};

/// Someone in a zone, at a time on their own clock.
struct Asker(&'static str, &'static str);

/// On a Wednesday. New York's clocks go forward on the Sunday after, and London's on 29 March.
const NEW_YORK: Asker = Asker("America/New_York", "2026-03-04T10:00");
const LONDON: Asker = Asker("Europe/London", "2026-03-04T10:00");
const TOKYO: Asker = Asker("Asia/Tokyo", "2026-03-04T10:00");

#[cfg(test)]
impl Asker {
    fn zone(&self) -> Zone {
        Zone::parse(self.0).unwrap()
    }

    fn now(&self) -> Timestamp {
        self.zone().time_zone().to_timestamp(self.1.parse().unwrap()).unwrap()
    }

    /// `typed` is a time, and after a `|` a repeat.
    fn read(&self, typed: &str) -> Result<Timing, Unclear> {
        let (when, repeat) = typed.split_once('|').map_or((typed, None), |it| (it.0, Some(it.1)));
        read(when, repeat, self.now(), &self.zone())
    }

    fn show(&self, time: Timestamp) -> String {
        let time = self.zone().time_zone().to_datetime(time).strftime("%F %R").to_string();
        time.trim_start_matches("2026-").to_owned()
    }

    /// Each case is what is typed, and the first time or the refusal's key with its choices.
    #[track_caller]
    fn check(&self, cases: &[(&str, &str)]) {
        let wrong = cases.iter().filter_map(|(typed, expected)| {
            let got = match self.read(typed) {
                Ok(timing) => self.show(timing.first),
                Err(it) => [vec![it.phrase.key().to_owned()], it.choices].concat().join("; "),
            };
            (got.replace("2026-", "") != *expected).then(|| format!("{typed}: {got}"))
        });
        assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    }
}
