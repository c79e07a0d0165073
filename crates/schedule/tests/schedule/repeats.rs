//! Repeats: their times, their words and their stored form.

use tabane_domain::Locale;
use tabane_schedule::Repeat;

use crate::{Asker, LONDON, NEW_YORK, TOKYO};

/// Each case is what is typed, and its first three times.
#[cfg(test)]
#[track_caller]
fn check(asker: &Asker, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(typed, expected)| {
        let timing = asker.read(typed).unwrap_or_else(|it| panic!("{typed}: {it:?}"));
        let times =
            std::iter::successors(Some(timing.first), |it| timing.repeat.as_ref()?.next_after(*it));
        let got = times.take(3).map(|it| asker.show(it)).collect::<Vec<_>>().join(", ");
        (got != *expected).then(|| format!("{typed}: {got}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_repeat_starts_at_the_first_time_that_fits() {
    check(
        &TOKYO,
        &[
            ("every weekday at 8am", "03-05 08:00, 03-06 08:00, 03-09 08:00"),
            ("saturday 8am|mon-fri", "03-09 08:00, 03-10 08:00, 03-11 08:00"),
            ("9am|mon, wed and fri", "03-06 09:00, 03-09 09:00, 03-11 09:00"),
            ("9am|weekends", "03-07 09:00, 03-08 09:00, 03-14 09:00"),
            ("every other monday 9am", "03-09 09:00, 03-23 09:00, 04-06 09:00"),
            ("every 2 weeks on mon and fri 9am", "03-06 09:00, 03-16 09:00, 03-20 09:00"),
            ("at 9|every evening", "03-04 21:00, 03-05 21:00, 03-06 21:00"),
            ("tomorrow|daily at 9am", "03-05 09:00, 03-06 09:00, 03-07 09:00"),
            ("every 1h30m", "03-04 11:30, 03-04 13:00, 03-04 14:30"),
            ("in 5 minutes|hourly", "03-04 10:05, 03-04 11:05, 03-04 12:05"),
            ("2026-03-31T09:00|monthly", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
            ("2027-01-30T09:00|monthly", "2027-01-30 09:00, 2027-02-28 09:00, 2027-03-30 09:00"),
            ("9am|month end", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
            ("feb 29 9am|yearly", "2027-02-28 09:00, 2028-02-29 09:00, 2029-02-28 09:00"),
            ("weekends 10am", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("every weekend 10am", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("weekend 10am|weekly", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("毎週末10時", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("毎週土日10時", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("隔週の土日10時", "03-07 10:00, 03-08 10:00, 03-21 10:00"),
            ("10時|週末", "03-07 10:00, 03-08 10:00, 03-14 10:00"),
            ("mondays and fridays 9am", "03-06 09:00, 03-09 09:00, 03-13 09:00"),
            ("毎週月水金 9時", "03-06 09:00, 03-09 09:00, 03-11 09:00"),
            ("weekdays 9am", "03-05 09:00, 03-06 09:00, 03-09 09:00"),
            ("平日9時", "03-05 09:00, 03-06 09:00, 03-09 09:00"),
            ("毎日9時", "03-05 09:00, 03-06 09:00, 03-07 09:00"),
            ("20|daily", "03-04 20:00, 03-05 20:00, 03-06 20:00"),
            ("March 7 9am EST|daily", "03-07 23:00, 03-08 22:00, 03-09 22:00"),
            ("毎朝7時", "03-05 07:00, 03-06 07:00, 03-07 07:00"),
            ("毎週月曜9時", "03-09 09:00, 03-16 09:00, 03-23 09:00"),
            ("毎週日曜日の25時", "03-09 01:00, 03-16 01:00, 03-23 01:00"),
            ("21時|月水金", "03-04 21:00, 03-06 21:00, 03-09 21:00"),
            ("金曜9時|隔週", "03-06 09:00, 03-20 09:00, 04-03 09:00"),
            ("毎月15日9時", "03-15 09:00, 04-15 09:00, 05-15 09:00"),
            ("15日 毎月 9時", "03-15 09:00, 04-15 09:00, 05-15 09:00"),
            ("毎月末 18時", "03-31 18:00, 04-30 18:00, 05-31 18:00"),
            ("9時|3日ごと", "03-05 09:00, 03-08 09:00, 03-11 09:00"),
            ("9時|1日おき", "03-05 09:00, 03-07 09:00, 03-09 09:00"),
            ("2時間おき", "03-04 12:00, 03-04 14:00, 03-04 16:00"),
            ("毎時15分", "03-04 10:15, 03-04 11:15, 03-04 12:15"),
        ],
    );
}

#[test]
fn clock_times_follow_summer_time_and_intervals_do_not() {
    check(
        &NEW_YORK,
        &[
            ("March 7 9am|daily", "03-07 09:00, 03-08 09:00, 03-09 09:00"),
            ("March 7 9am|every 24 hours", "03-07 09:00, 03-08 10:00, 03-09 10:00"),
            ("March 8 2:30am|daily", "03-08 03:00, 03-09 02:30, 03-10 02:30"),
            ("Oct 31 1:30am|daily", "10-31 01:30, 11-01 01:30, 11-02 01:30"),
        ],
    );
    check(
        &LONDON,
        &[
            ("28 March 1:30am|daily", "03-28 01:30, 03-29 02:00, 03-30 01:30"),
            ("25 Oct 00:30|hourly", "10-25 00:30, 10-25 01:30, 10-25 01:30"),
        ],
    );
    check(
        &Asker("America/Nuuk", "2026-03-20T10:00"),
        &[("saturdays 23:30", "03-21 23:30, 03-29 00:00, 04-04 23:30")],
    );
}

#[test]
fn a_repeat_is_said_in_both_languages() {
    for (typed, english, japanese) in [
        ("45m", "every 45 minutes", "45分ごと"),
        ("hourly", "every hour", "毎時"),
        ("daily", "every day", "毎日"),
        ("weekdays", "every weekday", "平日"),
        ("月水金", "every Monday, Wednesday and Friday", "毎週月曜・水曜・金曜"),
        ("fortnightly", "every 2 weeks on Thursday", "隔週木曜"),
        ("毎月15日", "every month on the 15th", "毎月15日"),
        ("毎月末", "every month on the last day", "毎月末日"),
        ("yearly", "every year on March 5", "毎年3月5日"),
    ] {
        let phrase = TOKYO.read(&format!("9am|{typed}")).unwrap().repeat.unwrap().phrase();
        assert_eq!(
            [Locale::English, Locale::Japanese].map(|it| phrase.text(it)),
            [english, japanese]
        );
    }
}

#[test]
fn the_stored_form_stays_and_is_due_centuries_later() {
    let tokyo = r#""zone":"Asia/Tokyo","anchor":"2026-03-05T09:00:00""#;
    let utc = r#""zone":"UTC","anchor":"2026-03-05T00:00:00""#;
    for (typed, cadence, start, next) in [
        ("hourly", r#"60,"unit":"minutes""#, utc, "2400-01-01 10:00"),
        ("daily", r#"1,"unit":"days""#, tokyo, "2400-01-02 09:00"),
        ("weekly", r#"1,"unit":"weeks","on":{"weekdays":[4]}"#, tokyo, "2400-01-06 09:00"),
        ("quarterly", r#"3,"unit":"months","on":{"day":5}"#, tokyo, "2400-03-05 09:00"),
        (
            "yearly",
            r#"1,"unit":"years","on":{"date":{"month":3,"day":5}}"#,
            tokyo,
            "2400-03-05 09:00",
        ),
    ] {
        let json = format!(r#"{{"every":{cadence},{start}}}"#);
        let repeat = TOKYO.read(&format!("9am|{typed}")).unwrap().repeat.unwrap();
        assert_eq!(serde_json::to_string(&repeat).unwrap(), json);
        let stored: Repeat = serde_json::from_str(&json).unwrap();
        assert_eq!(
            TOKYO.show(stored.next_after("2400-01-01T00:00Z".parse().unwrap()).unwrap()),
            next
        );
        assert_eq!(stored.next_after(jiff::Timestamp::MAX), None);
    }
}
