//! Voice messages, in and out, against a mock of their services.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod hearing;
mod real_voice;
mod speaking;

use tabane_domain::{Attachment, Message, Money};
use tabane_llm::{ServiceConfig, ServiceKind};
use tabane_testkit::voice::MockVoice;
use tabane_testkit::world::World;

/// A service at a dollar for each unit.
async fn with_service(
    kind: ServiceKind,
    provider: &str,
    timeout_seconds: Option<f64>,
) -> (World, MockVoice) {
    let service = MockVoice::start().await;
    let config = ServiceConfig { price: Some(1.0), timeout_seconds, ..service.config(provider) };
    (World::with(move |operator| operator.set_up(kind, &config)).await, service)
}

/// Gives a message this recording.
fn with_recording(world: &World, file: Vec<u8>) -> impl FnOnce(&mut Message) {
    move |message| {
        let (name, url) = ("voice-message.ogg".into(), format!("cdn/{}", message.id));
        let size = file.len() as u64;
        world.town.host(&url, file);
        message.attachments.push(Attachment { name, url, size, ..Attachment::default() });
    }
}

/// The calls to the service, and their cost.
async fn spent(world: &World) -> (u64, Money) {
    let rows = world.engine().store().spending(None, jiff::civil::Date::ZERO).await.unwrap();
    let rows = rows.iter().filter(|row| row.model == "voice-model");
    rows.fold((0, Money(0)), |(calls, cost), row| (calls + row.spent.calls, cost + row.spent.cost))
}
