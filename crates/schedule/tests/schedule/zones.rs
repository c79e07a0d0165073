//! Times that name their zone.

use crate::{LONDON, TOKYO};

#[test]
fn a_named_zone_takes_the_place_of_ones_own() {
    let cases = [
        ("明日9時 日本時間", "03-05 00:00"),
        ("日本時間の明日9時", "03-05 00:00"),
        ("金曜 日本時間 9時", "03-06 00:00"),
        ("明日9時（ハワイ時間）", "03-05 19:00"),
        ("5pm EST", "03-04 22:00"),
        ("5pm (PT) tomorrow", "03-06 01:00"),
        ("5pm New York time", "03-04 22:00"),
        ("5pm America/New_York", "03-04 22:00"),
        ("9am UTC+9", "03-05 00:00"),
        ("2026-03-09 09:00 GMT-3:30", "03-09 12:30"),
        ("2026-03-09 09:00 UTC", "03-09 09:00"),
        ("tomorrow|daily at 9am JST", "03-05 00:00"),
    ];
    LONDON.check(&cases);
    for (typed, _) in cases {
        assert!(!LONDON.read(typed).unwrap().depends_on_zone, "{typed}");
    }
}

#[test]
fn a_doubtful_zone_is_not_guessed() {
    TOKYO.check(&[
        ("5pm my time", "03-04 17:00"),
        ("9am turkey", "when-zone"),
        ("9am Narnia time", "when-zone"),
        ("9am UTC+25", "when-zone"),
        ("9時 現地時間", "when-zone"),
        ("9am EST PST", "when-conflict"),
        ("friday at 9 UTC", "when-which-half; Fri 03-06 09:00 UTC; Fri 03-06 21:00 UTC"),
    ]);
}
