//! The macros that tell the time.

use tabane_domain::{Phrase, phrase};

use super::Context;

#[derive(Clone, Copy, Debug)]
pub(super) enum Clock {
    Time,
    Date,
    Weekday,
    IsoTime,
    IsoDate,
    Idle,
}

impl Clock {
    pub(super) fn read(self, context: &Context) -> String {
        let say = |phrase: Phrase| phrase.text(context.locale);
        let Some(now) = context.now else {
            return say(match self {
                Self::Time | Self::IsoTime => phrase!("template-any-time"),
                Self::Date | Self::IsoDate | Self::Weekday => phrase!("template-any-day"),
                Self::Idle => phrase!("template-any-while"),
            });
        };
        let format = |pattern: &str| now.strftime(pattern).to_string();
        match self {
            Self::Time => format(&say(phrase!("template-time-format"))),
            Self::Date => format(&say(phrase!("template-date-format"))),
            Self::Weekday => say(phrase!("template-weekday", day = format("%A"))),
            Self::IsoTime => format("%H:%M"),
            Self::IsoDate => format("%Y-%m-%d"),
            Self::Idle => say(match context.idle.as_mins() {
                ..1 => phrase!("template-idle-moment"),
                minutes @ 1..60 => phrase!("template-idle-minutes", count = minutes),
                minutes @ 60..1440 => phrase!("template-idle-hours", count = minutes / 60),
                minutes => phrase!("template-idle-days", count = minutes / 1440),
            }),
        }
    }
}
