//! Words that seem to have one meaning, and have more.

use crate::{Asker, TOKYO};

/// On a Wednesday.
const AT_LUNCH: Asker = Asker("Asia/Tokyo", "2026-03-04T12:16");

#[test]
fn days_without_every_mean_one_of_them() {
    TOKYO.check(&[
        ("今週末10時", "when-which-day; 03-07(土) 10:00; 03-08(日) 10:00"),
        ("週末の10時", "when-which-day; 03-07(土) 10:00; 03-08(日) 10:00"),
        ("土日10時", "when-which-day; 03-07(土) 10:00; 03-08(日) 10:00"),
        ("今度の土日の10時", "when-which-day; 03-07(土) 10:00; 03-08(日) 10:00"),
        ("weekend 10am", "when-which-day; Sat 03-07 10:00; Sun 03-08 10:00"),
        ("sat and sun 10am|none", "when-which-day; Sat 03-07 10:00; Sun 03-08 10:00"),
        ("来週の土日10時", "when-which-day; 03-14(土) 10:00; 03-15(日) 10:00"),
        ("週末", "when-no-hour; 03-07(土) 09:00; 03-07(土) 18:00; 03-08(日) 09:00; 03-08(日) 18:00"),
        ("月水金9時", "when-which-weekday; 03-06(金) 09:00; 03-09(月) 09:00; 03-11(水) 09:00"),
        ("weekday 9am", "when-which-weekday; Thu 03-05 09:00; Fri 03-06 09:00; Mon 03-09 09:00; Tue 03-10 09:00"),
    ]);
    Asker("Asia/Tokyo", "2026-03-08T22:00")
        .check(&[("weekend 10am", "when-which-day; Sat 03-14 10:00; Sun 03-15 10:00")]);
    assert_eq!(TOKYO.read("週末の土曜10時").unwrap().repeat, None);
}

#[test]
fn a_morning_hour_that_has_passed_may_be_tonight() {
    AT_LUNCH.check(&[
        ("8時", "when-which-half; 03-04(水) 20:00; 03-05(木) 08:00"),
        ("9時半", "when-which-half; 03-04(水) 21:30; 03-05(木) 09:30"),
        ("12時", "when-which-half; 03-05(木) 00:00; 03-05(木) 12:00"),
        ("水曜8時", "when-which-half; 03-04(水) 20:00; 03-11(水) 08:00"),
        ("今日8時", "03-04 20:00"),
        ("3月4日8時", "03-04 20:00"),
        ("明日9時", "03-05 09:00"),
        ("木曜9時", "03-05 09:00"),
        ("朝8時", "03-05 08:00"),
        ("午前8時", "03-05 08:00"),
        ("08時", "03-05 08:00"),
        ("今日の午前8時", "when-past"),
        ("2026-03-04(水) 10:00", "when-past"),
    ]);
    TOKYO.check(&[("11時", "03-04 11:00"), ("今日11時", "03-04 11:00")]);
    Asker("Asia/Tokyo", "2026-03-04T21:00")
        .check(&[("今日8時", "when-past"), ("水曜8時", "03-11 08:00")]);
}

#[test]
fn a_bare_number_may_be_minutes() {
    AT_LUNCH.check(&[
        ("20", "when-no-unit; in 20 minutes; Wed 03-04 20:00"),
        ("１５", "when-no-unit; in 15 minutes; Wed 03-04 15:00"),
        ("5", "when-no-unit; in 5 minutes; Wed 03-04 17:00; Thu 03-05 05:00"),
        ("30", "when-no-unit; in 30 minutes"),
        ("in 20", "when-no-unit; in 20 minutes"),
        ("in one", "when-no-unit; in 1 minute; in 1 hour"),
        ("あと20", "when-no-unit; 20分後"),
        ("30|daily at 9am", "when-conflict"),
        ("at 20", "03-04 20:00"),
        ("09", "03-05 09:00"),
    ]);
}

#[test]
fn a_range_is_refused() {
    let ranges =
        ["2、3日後", "2,3週間後", "2〜3日後の9時", "1時間〜2時間後", "in 2-3 days", "2 or 3 hours"];
    AT_LUNCH.check(&ranges.map(|it| (it, "when-vague")));
}

#[test]
fn lunchtime_is_not_the_whole_afternoon() {
    AT_LUNCH.check(&[
        ("お昼", "when-no-hour; 03-04(水) 13:00; 03-05(木) 12:00"),
        ("昼の3時", "03-04 15:00"),
    ]);
}
