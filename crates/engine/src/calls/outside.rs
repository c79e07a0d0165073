//! Calls to outside services, which cost a flat price for each unit of their work.

use tabane_domain::{Money, Phrase, Prices, Usage, phrase};
use tabane_llm::{Served, ServiceResult, Tariff};
use tabane_store::Spent;
use tokio_util::sync::CancellationToken;

use super::reservation::Claim;
use super::{Calls, Payer};
use crate::Result;
use crate::util::log_failure;

/// What a token stands for, in millionths of a dollar, so that a cap in tokens binds these too.
const TOKEN_WORTH: u64 = 10;

/// The result of a call outside a turn's own.
pub struct Metered<T> {
    pub value: Result<T>,
    /// A warning for each cap that the call brought near.
    pub warnings: Vec<Phrase>,
}

impl Calls {
    /// Runs `call` once, in its turn and within the caps, and settles it.
    pub async fn use_service<T>(
        &self,
        payer: Payer<'_>,
        tariff: &Tariff,
        units: f64,
        cancel: &CancellationToken,
        call: impl Future<Output = ServiceResult<T>>,
    ) -> Result<Metered<T>> {
        let stopped = || phrase!("service-stopped");
        let _place = cancel.run_until_cancelled(tariff.permit()).await.ok_or_else(stopped)??;
        let price = tariff.price_of(units);
        let claim = Claim {
            billing: payer.into(),
            model: &tariff.name,
            prices: Some(Prices { input: TOKEN_WORTH as f64, ..Prices::default() }),
            most: in_tokens(price),
        };
        let reservation = self.reserve(claim, cancel).await?.ok_or_else(stopped)?;
        let (value, cost) = match cancel.run_until_cancelled(call).await {
            Some(Ok(Served { value, cost })) => (Ok(value), Some(cost.unwrap_or(price))),
            Some(Err(error)) => (Err(error.problem), error.may_be_billed.then_some(price)),
            None => (Err(stopped()), Some(price)),
        };
        let spent =
            cost.map(|cost| Spent { calls: 1, usage: in_tokens(cost), cost, ..Spent::default() });
        let settling = async {
            let mut tx = self.services.store.write_quickly().await?;
            let totals = self.settle(&reservation, spent.unwrap_or_default(), &mut tx).await?;
            let warnings =
                reservation.warnings(&totals, &mut tx, self.services.clock.now()).await?;
            tx.commit().await.map(|()| warnings)
        };
        // What has been paid for is not thrown away. Its reservation then counts as spent.
        let warnings = log_failure("settling a call", settling.await).unwrap_or_default();
        Ok(Metered { value: value.map_err(Into::into), warnings })
    }
}

fn in_tokens(cost: Money) -> Usage {
    Usage { prompt: cost.0.unsigned_abs().div_ceil(TOKEN_WORTH), ..Usage::default() }
}
