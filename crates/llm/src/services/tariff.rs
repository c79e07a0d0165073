//! What a service costs, and how many calls to it run at once.

use std::time::Duration;

use tabane_domain::{Money, Phrase, phrase};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::ServiceKind;

/// How long a call waits for one of the others to end.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub struct Tariff {
    pub kind: ServiceKind,
    /// What its spending is listed under.
    pub name: String,
    /// In US dollars for each unit.
    price: f64,
    /// The price stands in for an unknown one.
    pub is_assumed: bool,
    places: Semaphore,
}

impl Tariff {
    /// With no price, a cautious one is assumed.
    pub(super) fn new(kind: ServiceKind, name: String, price: Option<f64>) -> Self {
        let terms = kind.terms();
        Self {
            kind,
            name,
            price: price.unwrap_or(terms.cautious_price),
            is_assumed: price.is_none(),
            places: Semaphore::new(terms.at_once),
        }
    }

    pub fn free(kind: ServiceKind, name: String) -> Self {
        Self::new(kind, name, Some(0.0))
    }

    pub fn price_of(&self, units: f64) -> Money {
        Money::from_dollars(self.price * units)
    }

    /// How it is counted, for the operator.
    pub fn phrase(&self) -> Phrase {
        let (price, unit, settings) = (self.price_of(1.0), self.kind.unit(), self.kind.settings());
        match self.price > 0.0 {
            false => phrase!("service-free"),
            true if self.is_assumed => {
                phrase!("service-price-assumed", price = price, unit = unit, settings = settings)
            }
            true => phrase!("service-price", price = price, unit = unit),
        }
    }

    /// A place among the calls that may run at once.
    pub async fn permit(&self) -> Result<SemaphorePermit<'_>, Phrase> {
        let place = tokio::time::timeout(MAX_WAIT, self.places.acquire()).await;
        let busy = || phrase!("service-busy", service = self.kind.label());
        place.ok().and_then(Result::ok).ok_or_else(busy)
    }
}
