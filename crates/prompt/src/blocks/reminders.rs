//! The asker's pending reminders, and their own time of day.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tabane_domain::{Capability, Zone, phrase, text, tool_name};

use crate::draft::{Block, Item, Tier};
use crate::transcript::{inline, weekday};
use crate::writer::Writer;
use crate::{BlockId, Source};

const SHARE: usize = 600;
const TEXT_CHARS: usize = 120;
/// Signs that someone wants to be reminded.
const ASKING: [&str; 4] = ["remind", "リマイン", "思い出させて", "起こして"];

pub fn reminders(writer: &Writer) -> Block {
    let scene = writer.scene;
    let (name, zone) = (writer.names.person(&scene.asker), asker_zone(writer));
    let own_time = scene.asker_zone.as_ref().filter(|&it| *it != scene.settings.zone).map(|own| {
        phrase!(
            "prompt-own-time",
            name = &name,
            time = moment(writer, &zone, scene.now),
            zone = own.name()
        )
    });
    // Without the tool, a model would promise all the same.
    let is_asked = || {
        let said = scene.trigger().map(|it| text::fold(&it.text)).unwrap_or_default();
        ASKING.iter().any(|sign| said.contains(sign))
    };
    let unable = (!writer.has_tool(tool_name::CREATE_REMINDER) && is_asked()).then(|| match scene
        .settings
        .allows(Capability::Reminders)
    {
        true => phrase!("prompt-reminders-by-command"),
        false => phrase!("prompt-reminders-off"),
    });
    let has_no_zone = scene.asker_zone.is_none() && scene.settings.zone == Zone::default();
    let unknown_zone = (has_no_zone && writer.has_tool(tool_name::CREATE_REMINDER) && is_asked())
        .then(|| phrase!("prompt-zone-unknown", name = &name));
    let remarks = own_time
        .into_iter()
        .chain(unable)
        .chain(unknown_zone)
        .map(|it| Item::new(Source::Text, Tier::People, writer.say(it)));
    let label = writer.say(phrase!("prompt-reminders", name = &name));
    let pending = scene.reminders.iter().zip(0..).map(|(it, place)| {
        let repeat = it
            .repeat
            .as_ref()
            .map(|it| format!(", {}", writer.say(it.phrase())))
            .unwrap_or_default();
        let line = format!(
            "[{}] {}{repeat}: {}",
            it.id,
            moment(writer, &zone, it.due),
            text::shorten(&inline(&it.text), TEXT_CHARS)
        );
        Item::new(Source::Reminder(it.id), Tier::LearnedMemories, line)
            .worth(-f64::from(place))
            .under(&label)
    });
    let items = remarks.chain(pending).map(Item::volatile);
    let mut block =
        Block::new(BlockId::Reminders, Some(writer.say(phrase!("heading-reminders"))), items);
    block.hold_to_share(Tier::LearnedMemories, writer.share(SHARE));
    block
}

pub(super) fn asker_zone(writer: &Writer) -> TimeZone {
    writer.scene.asker_zone.as_ref().map_or(writer.zone.clone(), |zone| zone.time_zone())
}

pub(super) fn moment(writer: &Writer, zone: &TimeZone, moment: Timestamp) -> String {
    let time = zone.to_datetime(moment);
    format!("{} ({}) {}", time.date(), weekday(writer, time.date()), time.strftime("%H:%M"))
}
