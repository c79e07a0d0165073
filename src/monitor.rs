//! `/health` and `/metrics`, for an operator who asked for them.

use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;
use tabane_domain::{Failure, phrase};
use tokio::net::TcpListener;

/// The histograms' bounds in seconds: from a stage of a turn, which takes a millisecond, to a slow
/// model's reply.
const BUCKETS: [f64; 14] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0];
/// How often samples are folded into their buckets. Until then they pile up, whether or not anyone
/// reads them.
const UPKEEP: Duration = Duration::from_secs(5);
const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Starts recording and serving, and tells where. `trouble` names what is unwell, if anything.
pub async fn serve<Trouble>(
    address: SocketAddr,
    trouble: impl Fn() -> Trouble + Clone + Send + Sync + 'static,
) -> Result<SocketAddr, Failure>
where
    Trouble: Future<Output = Option<&'static str>> + Send,
{
    let listener = TcpListener::bind(address).await.map_err(|error| {
        phrase!("monitor-unbound", address = address.to_string(), cause = error.to_string())
    })?;
    let bound = listener.local_addr().map_err(Failure::fault)?;
    let builder = PrometheusBuilder::new().set_buckets(&BUCKETS).map_err(Failure::fault)?;
    let recorded = builder.install_recorder().map_err(Failure::fault)?;
    let upkept = recorded.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            upkept.run_upkeep();
        }
    });
    let health = move || async move {
        match trouble().await {
            None => (StatusCode::OK, "ok\n".to_owned()),
            Some(part) => (StatusCode::SERVICE_UNAVAILABLE, format!("{part} is unavailable\n")),
        }
    };
    let metrics = move || async move {
        if let Some(memory) = memory_stats::memory_stats() {
            metrics::gauge!("process_resident_memory_bytes").set(memory.physical_mem as f64);
        }
        ([(header::CONTENT_TYPE, PROMETHEUS_TEXT)], recorded.render())
    };
    let routes = Router::new().route("/health", get(health)).route("/metrics", get(metrics));
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(bound)
}
