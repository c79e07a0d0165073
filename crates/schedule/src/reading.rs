//! The moments that a request can mean, and the answer or the question that follows from them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};
use tabane_domain::{Phrase, Zone, phrase, refuse};

use crate::bare::Bare;
use crate::cadence::{Cadence, Unit};
use crate::clock::{Clock, PartOfDay, Style, usual_times};
use crate::day::{self, Day, add_days, too_far, weekday};
use crate::length::{DAY_SECONDS, Length};
use crate::parts::Parts;
use crate::repeat::{Repeat, once};
use crate::request::Request;
use crate::words::JAPANESE_DAYS;
use crate::{MAX_YEARS_AHEAD, Timing, Unclear, zone};

const MAX_CHOICES: usize = 4;

struct Reading {
    timing: Timing,
    /// The date and time that give this reading and no other.
    label: String,
    /// The day that was named, if one was.
    date: Option<Date>,
    change: Option<ClockChange>,
}

#[derive(Clone, Copy, PartialEq)]
enum ClockChange {
    Skipped,
    Twice,
}

pub struct Reader<'a> {
    request: &'a Request,
    parts: &'a Parts,
    now: Timestamp,
    today: Date,
    zone: &'a Zone,
    time_zone: TimeZone,
}

impl<'a> Reader<'a> {
    pub fn new(request: &'a Request, now: Timestamp, zone: &'a Zone) -> Self {
        let zone = request.parts.zone.as_ref().unwrap_or(zone);
        let time_zone = zone.time_zone();
        let today = time_zone.to_datetime(now).date();
        Self { request, parts: &request.parts, now, today, zone, time_zone }
    }

    pub fn decide(&self) -> Result<Timing, Unclear> {
        if let Some(bare) = self.request.bare {
            return Err(self.ask_for_unit(bare));
        }
        let mut timing = self.only_reading()?;
        timing.depends_on_zone &= self.parts.zone.is_none();
        Ok(timing)
    }

    fn only_reading(&self) -> Result<Timing, Unclear> {
        if let Some((moment, depends_on_zone)) = self.moment()? {
            return Ok(self.at_moment(moment, depends_on_zone)?);
        }
        let parts = self.parts;
        let dates = day::dates(parts, self.today)?;
        let dates =
            if dates.is_empty() { vec![None] } else { dates.into_iter().map(Some).collect() };
        let Some(clock) = parts.clock else { return Err(self.ask_for_hour(&dates)) };
        let mut readings = self.readings(&dates, &self.times(clock, &dates)?)?;
        let has = |change| readings.iter().any(|it| it.change == Some(change));
        let phrase = if has(ClockChange::Skipped) {
            phrase!("when-skipped")
        } else if readings.len() == 1 {
            return Ok(readings.remove(0).timing);
        } else if readings.windows(2).any(|pair| pair[0].date != pair[1].date) {
            match parts.weekdays.as_deref() {
                None | Some([6, 7]) => phrase!("when-which-day"),
                Some(_) => phrase!("when-which-weekday"),
            }
        } else if has(ClockChange::Twice) {
            phrase!("when-twice")
        } else {
            phrase!("when-which-half")
        };
        Err(Unclear { phrase, choices: self.choices(readings) })
    }

    /// `8時` is in the morning, unless it could be today's and that has passed.
    fn times(&self, clock: Clock, dates: &[Option<Date>]) -> Result<Vec<i64>, Phrase> {
        let parts = self.parts;
        let mut times = clock.times(parts.half, parts.part_of_day)?;
        let is_open = clock.style != Style::Exact
            && parts.half.is_none()
            && parts.part_of_day.is_none()
            && self.calendar().is_none();
        let (&[early], true) = (&times[..], is_open) else { return Ok(times) };
        let now = seconds_of(self.time_zone.to_datetime(self.now));
        let late = early + DAY_SECONDS / 2;
        let may_be_late = match (clock.hour, dates, parts.weekday) {
            (7..=12, [None], None) => true,
            (7..=11, [None], Some(day)) => day == weekday(self.today) && now < late,
            (7..=11, [Some(date)], _) => *date == self.today,
            _ => false,
        };
        if may_be_late && early <= now {
            times.push(late);
        }
        Ok(times)
    }

    fn ask_for_unit(&self, bare: Bare) -> Unclear {
        let clock = self.parts.clock.filter(|_| self.calendar().is_none());
        let hours = clock.map(|clock| self.readings(&[None], &self.times(clock, &[None])?));
        let lengths = bare.lengths().into_iter().filter_map(|(seconds, label)| {
            let moment = self.now.checked_add(SignedDuration::from_secs(seconds)).ok()?;
            let timing = self.at_moment(moment, false).ok()?;
            Some(Reading { timing, label, date: None, change: None })
        });
        let readings: Vec<_> = lengths.chain(hours.into_iter().flatten().flatten()).collect();
        if readings.is_empty() || self.parts.minute.is_some() {
            return phrase!("when-conflict").into();
        }
        Unclear { phrase: phrase!("when-no-unit"), choices: self.choices(readings) }
    }

    fn ask_for_hour(&self, dates: &[Option<Date>]) -> Unclear {
        let mut times = usual_times(self.parts.half, self.parts.part_of_day);
        if dates.len() > 1 {
            times = times.into_iter().step_by(2).collect();
        }
        // Late in the evening no usual hour is left, though the day is not yet past.
        let readings = self.readings(dates, &times);
        match readings.or_else(|_| self.readings(dates, &[DAY_SECONDS - 1]).map(|_| Vec::new())) {
            Ok(readings) => {
                Unclear { phrase: phrase!("when-no-hour"), choices: self.choices(readings) }
            }
            Err(phrase) => phrase.into(),
        }
    }

    fn choices(&self, mut readings: Vec<Reading>) -> Vec<String> {
        let cadence = self.parts.cadence.as_ref().filter(|_| self.request.when_holds_repeat);
        let repeat = cadence.map(|it| it.typed(self.parts.is_japanese));
        let words = self.parts.zone.iter().map(zone::typed).chain(repeat);
        let ending = words.fold(String::new(), |ending, it| ending + " " + &it);
        readings.sort_by_key(|it| it.timing.first);
        readings.dedup_by_key(|it| it.timing.first);
        let labels = readings.into_iter().take(MAX_CHOICES).map(|it| it.label);
        labels.map(|label| label + &ending).collect()
    }

    /// The moment that is named without a clock time, if one is, and whether the zone decided it.
    fn moment(&self) -> Result<Option<(Timestamp, bool)>, Phrase> {
        let parts = self.parts;
        let is_alone = !parts.names_day() && !parts.names_time();
        let after = |delay: Length, zone: &TimeZone| {
            let now = self.now.to_zoned_datetime(zone.clone());
            Some(now.checked_add(delay.span()?).ok()?.timestamp())
        };
        let delay = match (parts.instant, parts.delay, parts.minute, self.interval()) {
            (Some(instant), None, None, _) if is_alone => return Ok(Some((instant, false))),
            (None, None, Some(minute), _) if is_alone => {
                let local =
                    self.now.as_second() + i64::from(self.time_zone.to_offset(self.now).seconds());
                let wait = 3600 - (local - minute * 60).rem_euclid(3600);
                let first = Timestamp::from_second(self.now.as_second() + wait);
                return Ok(Some((first.map_err(|_| too_far())?, true)));
            }
            (None, Some(delay), None, _) if is_alone => delay,
            (None, None, None, Some(it)) if is_alone => {
                Length { seconds: it.every * 60, ..Length::default() }
            }
            (None, None, None, _) if is_alone && parts.cadence.is_none() => refuse!("when-missing"),
            (None, delay, None, _) if delay.is_none_or(|it| it.seconds == 0) => return Ok(None),
            _ => refuse!("when-conflict"),
        };
        let moment = after(delay, &self.time_zone).ok_or_else(too_far)?;
        Ok(Some((moment, after(delay, &TimeZone::UTC) != Some(moment))))
    }

    fn interval(&self) -> Option<&Cadence> {
        self.parts.cadence.as_ref().filter(|it| it.unit == Unit::Minutes)
    }

    fn calendar(&self) -> Option<&Cadence> {
        self.parts.cadence.as_ref().filter(|it| it.unit != Unit::Minutes)
    }

    fn at_moment(&self, moment: Timestamp, depends_on_zone: bool) -> Result<Timing, Phrase> {
        let Some(cadence) = self.calendar() else {
            let repeat = self.interval().map(|it| Repeat::by_interval(it.clone(), moment));
            return self.in_range(Timing { first: moment, repeat, depends_on_zone });
        };
        let start = self.time_zone.to_datetime(moment).with().subsec_nanosecond(0).build();
        let start = start.map_err(|_| too_far())?;
        let (mut timing, anchor) = self.by_calendar(cadence.clone(), start)?;
        // The moment may be the second of two that the clocks show alike.
        if anchor == start {
            timing.first = moment;
        }
        self.in_range(timing)
    }

    fn by_calendar(&self, cadence: Cadence, start: DateTime) -> Result<(Timing, DateTime), Phrase> {
        let time = seconds_of(start);
        if self.request.allowed_times.as_ref().is_some_and(|times| !times.contains(&time)) {
            refuse!("when-conflict");
        }
        let repeat = Repeat::by_calendar(cadence, self.zone, start).ok_or_else(too_far)?;
        let anchor = repeat.anchor();
        let first = once(&self.time_zone, anchor).ok_or_else(too_far)?;
        Ok((Timing { first, repeat: Some(repeat), depends_on_zone: true }, anchor))
    }

    fn in_range(&self, timing: Timing) -> Result<Timing, Phrase> {
        let now = self.now.to_zoned_datetime(self.time_zone.clone());
        let limit = now.checked_add(Span::new().years(MAX_YEARS_AHEAD));
        if timing.first <= self.now {
            refuse!("when-past");
        }
        if limit.is_ok_and(|limit| timing.first > limit.timestamp()) {
            return Err(too_far());
        }
        Ok(timing)
    }

    /// Those that are possible, or else why the last is not.
    fn readings(&self, dates: &[Option<Date>], times: &[i64]) -> Result<Vec<Reading>, Phrase> {
        let pairs = dates.iter().flat_map(|date| times.iter().map(move |time| (*date, *time)));
        let (mut readings, mut refusal) = (Vec::new(), phrase!("when-missing"));
        for reading in pairs.flat_map(|(date, time)| self.readings_of(date, time)) {
            match reading {
                Ok(reading) => readings.push(reading),
                Err(phrase) => refusal = phrase,
            }
        }
        if readings.is_empty() { Err(refusal) } else { Ok(readings) }
    }

    fn readings_of(&self, date: Option<Date>, time: i64) -> Vec<Result<Reading, Phrase>> {
        let Some(start) = self.start(date, time) else { return vec![Err(too_far())] };
        if let Some(cadence) = self.calendar() {
            return vec![self.repeating(cadence, date, start, time)];
        }
        let ambiguous = self.time_zone.to_ambiguous_timestamp(start);
        let change = match ambiguous.offset() {
            AmbiguousOffset::Unambiguous { .. } => None,
            AmbiguousOffset::Gap { .. } => Some(ClockChange::Skipped),
            AmbiguousOffset::Fold { .. } => Some(ClockChange::Twice),
        };
        let moments = [ambiguous.earlier(), ambiguous.later()];
        let readings =
            moments.into_iter().take(if change.is_some() { 2 } else { 1 }).map(|moment| {
                let moment = moment.map_err(|_| too_far())?;
                let local = self.time_zone.to_datetime(moment);
                let mut label = self.label(local.date(), seconds_of(local));
                if change == Some(ClockChange::Twice) {
                    label += &moment
                        .to_zoned_datetime(self.time_zone.clone())
                        .strftime("%:z")
                        .to_string();
                }
                Ok(Reading { timing: self.at_moment(moment, true)?, label, date, change })
            });
        readings.collect()
    }

    /// A change of the clocks is not asked about here: the answer would move every later time too.
    fn repeating(
        &self,
        cadence: &Cadence,
        date: Option<Date>,
        start: DateTime,
        time: i64,
    ) -> Result<Reading, Phrase> {
        let days_late = time / DAY_SECONDS;
        let cadence = if days_late > 0 { cadence.a_day_later() } else { Some(cadence.clone()) };
        let (timing, anchor) = self.by_calendar(cadence.ok_or(phrase!("when-conflict"))?, start)?;
        let label = self.label(add_days(anchor.date(), -days_late).ok_or_else(too_far)?, time);
        Ok(Reading { timing: self.in_range(timing)?, label, date, change: None })
    }

    /// `time` on `date`, or without a date its next occurrence.
    fn start(&self, date: Option<Date>, time: i64) -> Option<DateTime> {
        let on = |date: Date| {
            date.to_datetime(Time::midnight()).checked_add(SignedDuration::from_secs(time)).ok()
        };
        // Said at half past midnight, "tonight at 1" is the night that began yesterday.
        let is_tonight = self.parts.day == Some(Day::Ahead(0))
            && self.parts.part_of_day == Some(PartOfDay::Night)
            && time >= DAY_SECONDS;
        let due = |start: DateTime| match self.calendar() {
            Some(_) => once(&self.time_zone, start),
            None => self.time_zone.to_ambiguous_timestamp(start).later().ok(),
        };
        if let Some(date) = date.filter(|_| !is_tonight) {
            // Said on a Sunday night, "weekend" is the next one.
            let is_next_week = self.parts.weekdays.is_some()
                && !self.parts.names_date()
                && due(on(date)?)? <= self.now;
            return on(if is_next_week { add_days(date, 7)? } else { date });
        }
        let dates = (-1..=7).filter_map(|ahead| add_days(self.today, ahead));
        let dates = dates.filter(|date| self.parts.weekday.is_none_or(|day| day == weekday(*date)));
        dates.filter_map(on).find(|start| due(*start).is_some_and(|due| due > self.now))
    }

    fn label(&self, date: Date, time: i64) -> String {
        let day = if self.parts.is_japanese {
            format!("{date}({})", JAPANESE_DAYS[weekday(date) as usize - 1])
        } else {
            format!("{} {date}", date.strftime("%a"))
        };
        let label = format!("{day} {:02}:{:02}", time / 3600, time / 60 % 60);
        if time % 60 == 0 { label } else { format!("{label}:{:02}", time % 60) }
    }
}

/// Since midnight, by the clock.
fn seconds_of(time: DateTime) -> i64 {
    time.time().duration_since(Time::midnight()).as_secs()
}
