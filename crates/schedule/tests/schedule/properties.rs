//! What holds for any text.

use fastrand::Rng;
use jiff::Timestamp;
use tabane_domain::{Locale, Zone};
use tabane_schedule::{last_date_in, read};

const DAYS: &str = "|||today|tonight|sunday|next friday|this weekend|3/4|March 8|Nov 1|25 October|\
    feb 29|the 31st|in 3 days|明日|来月末|15日|2026-03-29|<t:1793514600>|\
    週末|weekday|mon and fri|a week from friday";
const TIMES: &str = "||9|2:30|1:30am|midnight|evening|quarter to 12|3時|25時|夜|21:00:05|20m|\
    8時|12時|20|in 5|1530|9 EST|3時 日本時間|1:30am London time";
const REPEATS: &str = "||||||daily|every night|daily at 9|weekdays|weekly|every 3 weeks|mon and sun|\
    monthly|month end|yearly|hourly|every 45m|毎朝|隔週|毎月30日|毎年|月水金|3日ごと|毎時5分";
const NOISE: &str = "0|9|31|99999999999999999999|9999-12-31|0000-01-01|T23:59|+25:00|:|/|.|-| |千|十|\
    年|月|日|時|半|後|毎|おき|every |in |years|d|h|<t:|>|é|\u{0}|🙂|ß|İ";
const ZONES: [&str; 5] = ["New York", "London", "Tokyo", "Australia/Lord_Howe", "America/Nuuk"];

fn pick(rng: &mut Rng, list: &'static str) -> &'static str {
    rng.choice(list.split('|').collect::<Vec<_>>()).unwrap_or_default()
}

#[test]
fn no_text_causes_a_panic() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1500 {
        let [when, repeat] = [6, 3].map(|most| {
            let words = (0..rng.usize(..most)).map(|_| {
                let list = [DAYS, TIMES, REPEATS, NOISE, NOISE][rng.usize(..5)];
                pick(&mut rng, list)
            });
            words.collect::<String>()
        });
        let zone = Zone::parse(ZONES[rng.usize(..5)]).unwrap();
        let now = [Timestamp::MIN, Timestamp::MAX, Timestamp::UNIX_EPOCH][rng.usize(..9).min(2)];
        let _ = read(&when, Some(&repeat), now, &zone);
        last_date_in(&when, zone.time_zone().to_datetime(now).date());
    }
}

#[test]
fn every_choice_reads_back_and_every_repeat_moves_forward() {
    let (mut rng, zones) = (Rng::with_seed(2), ZONES.map(|it| Zone::parse(it).unwrap()));
    let mut choices = 0;
    for _ in 0..2500 {
        let when = [DAYS, TIMES, REPEATS].map(|list| pick(&mut rng, list)).join(" ");
        let (repeat, zone) = (Some(pick(&mut rng, REPEATS)), &zones[rng.usize(..5)]);
        let now = Timestamp::from_second(rng.i64(1_767_000_000..1_799_000_000)).unwrap();
        let case = format!("{when} | {repeat:?} at {now} in {}", zone.name());
        let timings = match read(&when, repeat, now, zone) {
            Ok(timing) => vec![timing],
            Err(unclear) => {
                assert!(Locale::Japanese.has(unclear.phrase.key()) && unclear.choices.len() <= 4);
                choices += unclear.choices.len();
                let read_back = |choice: &String| {
                    assert!(choice.chars().count() <= 80, "{choice}");
                    read(choice, repeat, now, zone)
                        .unwrap_or_else(|it| panic!("{case}: {choice}: {it:?}"))
                };
                unclear.choices.iter().map(read_back).collect()
            }
        };
        assert!(timings.windows(2).all(|pair| pair[0].first < pair[1].first), "{case}");
        for timing in timings {
            assert!(timing.first > now, "{case}");
            let Some(repeat) = timing.repeat else { continue };
            let mut last = timing.first;
            for _ in 0..4 {
                let next = repeat.next_after(last).unwrap();
                assert!(next > last, "{case}");
                last = next;
            }
        }
    }
    assert!(choices > 500, "{choices}");
}
