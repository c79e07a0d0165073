//! Times that come once.

use crate::{Asker, LONDON, NEW_YORK, TOKYO};

#[test]
fn lengths_count_from_now() {
    NEW_YORK.check(&[
        ("in 20 minutes", "03-04 10:20"),
        ("20m", "03-04 10:20"),
        ("1h30m", "03-04 11:30"),
        ("In an hour and a half.", "03-04 11:30"),
        ("half an hour", "03-04 10:30"),
        ("two and a half hours from now", "03-04 12:30"),
        ("in twenty-five mins", "03-04 10:25"),
        ("1.5 hours", "03-04 11:30"),
        ("in 2 days and 3 hours", "03-06 13:00"),
        ("in a week", "03-11 10:00"),
        ("in 168 hours", "03-11 11:00"),
        ("in 2 months", "05-04 10:00"),
        ("in 3 days at 5pm", "03-07 17:00"),
        ("２０分後", "03-04 10:20"),
        ("一時間半後に", "03-04 11:30"),
        ("あと1時間20分", "03-04 11:20"),
        ("3日後の9時", "03-07 09:00"),
        ("半年後", "09-04 10:00"),
    ]);
}

#[test]
fn english_days_and_hours_are_read() {
    NEW_YORK.check(&[
        ("9am", "03-05 09:00"),
        ("9:30  P.M.", "03-04 21:30"),
        ("930pm", "03-04 21:30"),
        ("nine thirty pm", "03-04 21:30"),
        ("quarter to one pm", "03-04 12:45"),
        ("21:00", "03-04 21:00"),
        ("09:00", "03-05 09:00"),
        ("1530", "03-04 15:30"),
        ("tomorrow at 0930", "03-05 09:30"),
        ("a week from friday 9am", "03-13 09:00"),
        ("2 weeks from monday 9am", "03-23 09:00"),
        ("a week from tomorrow 9am", "03-12 09:00"),
        ("the 15th of next month at 9am", "04-15 09:00"),
        ("March 9 next year at 9am", "2027-03-09 09:00"),
        ("Sat 2026-03-07 10:00", "03-07 10:00"),
        ("noon", "03-04 12:00"),
        ("12am", "03-05 00:00"),
        ("Friday at midnight", "03-07 00:00"),
        ("today at 9", "03-04 21:00"),
        ("tonight at nine", "03-04 21:00"),
        ("tonight at 1", "03-05 01:00"),
        ("tomorrow morning at 9", "03-05 09:00"),
        ("the day after tomorrow, 7 in the evening", "03-06 19:00"),
        ("wed 9am", "03-11 09:00"),
        ("wednesday 11am", "03-04 11:00"),
        ("next Monday 9am", "03-09 09:00"),
        ("friday next week 9am", "03-13 09:00"),
        ("Monday, March 9th at 9am", "03-09 09:00"),
        ("March 9 10am", "03-09 10:00"),
        ("9 March 2027 13:00", "2027-03-09 13:00"),
        ("march 1 9am", "2027-03-01 09:00"),
        ("feb 29 9am", "2028-02-29 09:00"),
        ("on the 15th at 3pm", "03-15 15:00"),
        ("25/12 9am", "12-25 09:00"),
        ("2026-03-09T10:00", "03-09 10:00"),
        ("2026-03-09T09:00:30.000Z", "03-09 05:00"),
        ("2026-03-09T09:00+09:00", "03-08 20:00"),
        ("<t:1773046800:F>", "03-09 05:00"),
    ]);
    Asker("Europe/London", "2026-03-04T00:30").check(&[("tonight at 1", "03-04 01:00")]);
}

#[test]
fn japanese_days_and_hours_are_read() {
    TOKYO.check(&[
        ("明日9時", "03-05 09:00"),
        ("明日の 9:30 にお願いします。", "03-05 09:30"),
        ("午後三時半", "03-04 15:30"),
        ("朝7時", "03-05 07:00"),
        ("今夜9時", "03-04 21:00"),
        ("夜12時", "03-05 00:00"),
        ("今日3時", "03-04 15:00"),
        ("25時", "03-05 01:00"),
        ("明後日の正午", "03-06 12:00"),
        ("来週月曜の昼1時", "03-09 13:00"),
        ("３月９日（月）２１：００", "03-09 21:00"),
        ("二〇二七年十二月二十五日 8時5分前", "2027-12-25 07:55"),
        ("15日18時ごろ", "03-15 18:00"),
        ("来月末9時", "04-30 09:00"),
        ("来月15日9時", "04-15 09:00"),
        ("来年3月9日9時", "2027-03-09 09:00"),
        ("元日9時", "2027-01-01 09:00"),
        ("大晦日23時", "12-31 23:00"),
        ("令和9年2月1日9時", "2027-02-01 09:00"),
        ("2026-03-07(土) 03:00", "03-07 03:00"),
        ("4/5 9時", "04-05 09:00"),
    ]);
}

#[test]
fn a_doubtful_time_is_asked_about() {
    NEW_YORK.check(&[
        ("monday at 9", "when-which-half; Mon 03-09 09:00; Mon 03-09 21:00"),
        ("10:30", "when-which-half; Wed 03-04 10:30; Wed 03-04 22:30"),
        ("明日3時", "when-which-half; 03-05(木) 03:00; 03-05(木) 15:00"),
        (
            "tomorrow",
            "when-no-hour; Thu 03-05 09:00; Thu 03-05 12:00; Thu 03-05 18:00; Thu 03-05 21:00",
        ),
        ("今日", "when-no-hour; 03-04(水) 12:00; 03-04(水) 18:00; 03-04(水) 21:00"),
        ("4/5 9am", "when-which-day; Sun 04-05 09:00; Mon 05-04 09:00"),
        ("next friday 9am", "when-which-day; Fri 03-06 09:00; Fri 03-13 09:00"),
        ("a week from wednesday 9am", "when-which-day; Wed 03-11 09:00; Wed 03-18 09:00"),
        ("March 8 2:30am", "when-skipped; Sun 03-08 01:30; Sun 03-08 03:30"),
        ("2026-11-01T01:30", "when-twice; Sun 11-01 01:30-04:00; Sun 11-01 01:30-05:00"),
        (
            "every weekday at 8",
            "when-which-half; Wed 03-04 20:00 every weekday; Thu 03-05 08:00 every weekday",
        ),
        ("毎日3時", "when-which-half; 03-04(水) 15:00 毎日; 03-05(木) 03:00 毎日"),
        ("tomorrow at 8|daily", "when-which-half; Thu 03-05 08:00; Thu 03-05 20:00"),
    ]);
    LONDON.check(&[
        ("29 March 1:30am", "when-skipped; Sun 03-29 00:30; Sun 03-29 02:30"),
        ("25 October 1:30am", "when-twice; Sun 10-25 01:30+01:00; Sun 10-25 01:30+00:00"),
    ]);
    Asker("Asia/Tokyo", "2026-03-04T23:30").check(&[("today", "when-no-hour")]);
}

#[test]
fn what_cannot_be_is_refused() {
    NEW_YORK.check(&[
        ("", "when-missing"),
        ("after lunch", "when-unknown"),
        ("tomorrow 9am feed the cat", "when-unknown"),
        ("-5 minutes", "when-unknown"),
        ("today 9am", "when-past"),
        ("yesterday", "when-past"),
        ("in 0 minutes", "when-past"),
        ("in 6 years", "when-too-far"),
        ("in 99999999999999999999999 days", "when-too-far"),
        ("<t:99999999999999999999>", "when-too-far"),
        ("February 30 9am", "when-no-such-date"),
        ("2027-02-29T09:00", "when-no-such-date"),
        ("32日9時", "when-no-such-date"),
        ("9:75", "when-no-such-time"),
        ("13am", "when-no-such-time"),
        ("Tuesday March 9 9am", "when-conflict"),
        ("tomorrow morning at 9pm", "when-conflict"),
        ("9am 10am", "when-conflict"),
        ("next week", "when-no-day"),
        ("next month", "when-no-day-of-month"),
        ("来年", "when-no-day-of-year"),
        ("Fri 2026-03-07 10:00", "when-conflict"),
        ("2026-03-07(金) 10:00", "when-conflict"),
        ("3/9 2027", "when-no-such-time"),
        ("1575", "when-no-such-time"),
        ("every 2nd tuesday 9am", "when-conflict"),
        ("every monday 9am|monthly", "when-conflict"),
        ("10am|daily at 9am", "when-conflict"),
        ("every 29 minutes", "repeat-too-often"),
        ("9am|毎分", "repeat-too-often"),
        ("9am|every 6 years", "repeat-too-rare"),
        ("9am|3日おき", "repeat-unknown"),
        ("9am|daily until friday", "repeat-unknown"),
    ]);
    NEW_YORK.check(&[(&"9am ".repeat(30), "when-too-long")]);
}

#[test]
fn only_clock_times_depend_on_the_zone() {
    for (typed, expected) in [
        ("in 20 minutes", false),
        ("in 2 days|none", false),
        ("2026-03-09T09:00Z|hourly", false),
        ("<t:1773046800>|なし", false),
        ("in 20 minutes|daily", true),
        ("9am", true),
    ] {
        assert_eq!(NEW_YORK.read(typed).unwrap().depends_on_zone, expected, "{typed}");
    }
}
