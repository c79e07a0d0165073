//! Telling when someone asks for more of the story: what they missed and since when, or what is open.

use std::sync::LazyLock;

use jiff::{SignedDuration, ZonedDateTime};
use regex::Regex;
use tabane_domain::{MessageId, text};

use crate::lexicon;
use crate::period::Period;

static ASKS: LazyLock<Regex> = LazyLock::new(|| {
    lexicon::pattern(
        "§(?:(?:what|anything|much)[a-z' ]{0,24} (?:i|we)(?:'ve| have)? miss(?:ed)?\
         |did (?:i|we) miss (?:anything|much|something)|catch (?:me|us) up|fill (?:me|us) in\
         |while (?:i was|we were) (?:away|gone|out|asleep|off[a-z]*|afk)\
         |what(?:'s| has)? (?:happened|been going on)[a-z ]{0,12} (?:today|since))§\
         |見逃し|聞き逃し|(?:いな(?:い|かった)|居な(?:い|かった)|寝てる|寝ている|離れてる)(?:間|あいだ|うち)\
         |留守(?:中|の間)|(?:今日|きょう).{0,6}(?:何|なに|なん)[がか]?あっ|(?:今北|いまきた)",
    )
});
static PENDING: LazyLock<Regex> = LazyLock::new(|| {
    lexicon::pattern(
        "§(?:owe[sd]?|promise[sd]?|pending|unfinished|outstanding|loose ends?|to-?dos?|left to do\
         |still (?:open|need to|have to)|quests)§|約束|借り[がはて]|やり残|未完了|未解決|残って(?:い?る|た)",
    )
});
static AGO: LazyLock<Regex> = LazyLock::new(|| {
    lexicon::pattern(
        "(?<n>[0-9]{1,4}) ?(?:(?<m>m(?:in(?:ute)?s?)?§|分)|(?<h>h(?:ou)?r?s?§|時間)\
         |(?<d>d(?:ays?)?§|日(?:前|間))|(?<w>w(?:eeks?)?§|週間))",
    )
});
static TODAY: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern("§today§|今日|きょう|本日"));

/// Whether a message asks to be told what happened in its writer's absence.
pub fn asks_what_was_missed(said: &str) -> bool {
    ASKS.is_match(&text::key(said).replace('’', "'"))
}

/// Whether a message speaks of what is still to be done.
pub fn speaks_of_what_is_open(said: &str) -> bool {
    PENDING.is_match(&text::key(said))
}

/// The start of the time that a text names: "today", "3 hours", "yesterday", "2026-03-04", "先週".
pub fn start_named_in(said: &str, now: &ZonedDateTime) -> Option<MessageId> {
    let folded = text::key(said);
    let ago = AGO.captures(&folded).and_then(|found| {
        let units = [("m", 1), ("h", 60), ("d", 24 * 60), ("w", 7 * 24 * 60)];
        let (_, minutes) = units.into_iter().find(|(name, _)| found.name(name).is_some())?;
        let count: i64 = found.name("n")?.as_str().parse().ok()?;
        now.timestamp().checked_sub(SignedDuration::from_mins(count * minutes)).ok()
    });
    let today = || now.start_of_day().ok().filter(|_| TODAY.is_match(&folded));
    // A bare weekday is read as the last one.
    let period = || {
        let forms = [folded.clone(), format!("last {folded}"), format!("この前の{folded}")];
        forms.iter().find_map(|form| Period::named_in(form, now)).map(|it| it.ids.start)
    };
    ago.or_else(|| today().map(|start| start.timestamp())).map(MessageId::first_at).or_else(period)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_what_was_missed_is_told_from_missing_someone() {
        for (said, asks) in [
            ("What did I miss today?", true),
            ("Hina, what’d I miss", true),
            ("did i miss anything?", true),
            ("catch me up please", true),
            ("what happened while I was away?", true),
            ("私がいない間に何かあった？", true),
            ("今日は何があったの？", true),
            ("I miss my cat", false),
            ("we missed the train", false),
            ("今日は何を食べよう", false),
        ] {
            assert_eq!(asks_what_was_missed(said), asks, "{said}");
        }
    }

    #[test]
    fn a_start_is_read_as_people_type_it() {
        let now = "2026-03-11T12:00+09:00[Asia/Tokyo]".parse().unwrap();
        for (said, start) in [
            ("today", Some("2026-03-10T15:00:00Z")),
            ("今日", Some("2026-03-10T15:00:00Z")),
            (" Yesterday ", Some("2026-03-09T15:00:00Z")),
            ("3h", Some("2026-03-11T00:00:00Z")),
            ("３時間前", Some("2026-03-11T00:00:00Z")),
            ("90 minutes ago", Some("2026-03-11T01:30:00Z")),
            ("2 days", Some("2026-03-09T03:00:00Z")),
            ("2026-03-04", Some("2026-03-03T15:00:00Z")),
            ("3月4日", Some("2026-03-03T15:00:00Z")),
            ("4 March", Some("2026-03-03T15:00:00Z")),
            ("monday", Some("2026-03-08T15:00:00Z")),
            ("whenever", None),
        ] {
            let found = start_named_in(said, &now).map(|id| id.sent_at().to_string());
            assert_eq!(found.as_deref(), start, "{said}");
        }
    }
}
