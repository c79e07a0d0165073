//! Serving until a signal: the checks at start, a new start when the page changes the settings,
//! and a clean end.

mod control;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod models;

use std::sync::Arc;
use std::time::Duration;

use tabane_discord::Status;
use tabane_domain::{Failure, phrase};
use tabane_engine::Engine;
use tabane_terminal::{Screen, Style};
use tabane_web::Site;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::report::{Report, notes_disclosure};
use crate::settings::{Settings, Sources};
use crate::setup::page::SetupPage;
use crate::wiring::{EngineBuilder, discord_config, open_store};
use crate::{browser, monitor, setup, stop};
use models::check_models;

pub use control::{Bot, Control, Phase};

const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);
const READY_POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub enum Fronts {
    Discord,
    DiscordAndWeb,
    Web,
    /// The page, opened in a browser, and the playground and the bot as soon as they are set up.
    WhatIsSetUp,
}

/// What outlives a change of the settings.
struct Host {
    fronts: Fronts,
    screen: Arc<Screen>,
    control: Arc<Control>,
    site: Option<Arc<Site>>,
    /// The playground's link, until it has been printed.
    link: Option<String>,
    is_monitored: bool,
    /// Whether the current run has got past its checks.
    has_started: bool,
}

/// Of `settings`, only the page's address is used: each run reads its own.
pub async fn run(
    sources: Sources,
    settings: &Settings,
    fronts: Fronts,
    screen: Arc<Screen>,
) -> Result<(), Failure> {
    let stop = stop::on_signal().map_err(Failure::fault)?;
    let mut host = Host {
        fronts,
        screen,
        control: Arc::default(),
        site: None,
        link: None,
        is_monitored: false,
        has_started: false,
    };
    if fronts != Fronts::Discord {
        host.open_site(settings, &stop).await?;
    }
    let mut unread = Some(sources);
    while !stop.is_cancelled() {
        // This comes before the reading, so that no change can fall between the two.
        let (end, report) = (stop.child_token(), Report::on(host.screen.clone()));
        host.control.begin(end.clone());
        let is_first = unread.is_some();
        if !is_first {
            host.screen.say(Style::Plain, &phrase!("run-again"));
        }
        if let Err(failure) = host.serve(unread.take(), &report, &end).await {
            // What went wrong with a change can be mended on the page that made it.
            let is_from_change = !is_first && !host.has_started;
            if fronts != Fronts::WhatIsSetUp && !is_from_change {
                return Err(failure);
            }
            if report.problems().is_empty() {
                report.problem(&failure.into_phrase());
            }
            host.screen.say(Style::Plain, &phrase!("run-mend-on-page"));
            host.wait(Phase::Failed(report.problems()), &end).await;
        }
    }
    host.screen.say(Style::Plain, &phrase!("run-stopped"));
    Ok(())
}

impl Host {
    async fn open_site(
        &mut self,
        settings: &Settings,
        stop: &CancellationToken,
    ) -> Result<(), Failure> {
        let listener = tabane_web::bind(settings.general.web_address).await?;
        let opens_itself = self.fronts == Fronts::WhatIsSetUp;
        if opens_itself {
            let link = listener.setup_link();
            self.screen.say(Style::Plain, &phrase!("run-page", url = &link));
            if !browser::open(&link) {
                self.screen.say(Style::Warning, &phrase!("run-no-browser"));
            }
        } else {
            self.link = Some(listener.link());
        }
        let page = Arc::new(SetupPage::new(self.control.clone(), opens_itself));
        self.site = Some(listener.open(Some(page), self.screen.locale(), stop.clone()));
        Ok(())
    }

    /// One run, with one reading of the settings.
    async fn serve(
        &mut self,
        sources: Option<Sources>,
        report: &Report,
        end: &CancellationToken,
    ) -> Result<(), Failure> {
        self.has_started = false;
        let sources = sources.map_or_else(Sources::of_process, Ok)?;
        let settings = &sources.settings()?;
        self.screen.set_locale(sources.locale());
        sources.warnings().iter().for_each(|warning| report.warning(warning));
        let has_token = settings.general.discord_token.is_some();
        match self.fronts {
            Fronts::Discord | Fronts::DiscordAndWeb => self.bot(settings, report, end).await,
            Fronts::WhatIsSetUp if has_token => self.bot(settings, report, end).await,
            Fronts::WhatIsSetUp if !setup::has_model(settings) => {
                self.wait(Phase::Idle, end).await;
                Ok(())
            }
            Fronts::WhatIsSetUp | Fronts::Web => self.playground(settings, report, end).await,
        }
    }

    async fn wait(&self, phase: Phase, end: &CancellationToken) {
        self.control.enter(phase);
        self.site.iter().for_each(|site| site.close());
        end.cancelled().await;
        self.site.iter().for_each(|site| site.hold());
    }

    async fn bot(
        &mut self,
        settings: &Settings,
        report: &Report,
        end: &CancellationToken,
    ) -> Result<(), Failure> {
        let general = &settings.general;
        let token = general.discord_token.clone().ok_or(phrase!("check-no-token"))?;
        let config = discord_config(general, token.0);
        let builder = EngineBuilder::new(settings)?;

        let checks = async {
            let models = check_models(&builder.models, general, report, end);
            tokio::join!(open_store(settings), tabane_discord::check(&config), models)
        };
        let Some((store, application, models)) = end.run_until_cancelled(checks).await else {
            return Ok(());
        };
        let (store, application) = match (store.map_err(Failure::into_phrase), application, models)
        {
            (Ok(store), Ok(application), Ok(())) => (store, application),
            (store, application, models) => {
                let problems = [store.err(), application.err(), models.err()];
                problems.iter().flatten().for_each(|problem| report.problem(problem));
                return Err(phrase!("run-not-started").into());
            }
        };
        let (name, invite_url) = (application.name.clone(), application.invite_url.clone());
        report.fine(&phrase!("check-discord", name = &name));
        self.screen.say(Style::Plain, &phrase!("check-invite", url = &invite_url));

        report.embedding_price(builder.embedder.as_ref());
        crate::services::list(&builder.outside, report);
        report.fine(&notes_disclosure(&builder.models));

        if let Some(address) = general.metrics_address.filter(|_| !self.is_monitored) {
            let control = self.control.clone();
            let bound = monitor::serve(address, move || trouble(control.phase())).await?;
            report.fine(&phrase!("run-monitored", address = bound.to_string()));
            self.is_monitored = true;
        }
        let (engine, status) = (builder.start(store), Status::default());
        let bot = Bot { name, invite_url, status: status.clone() };
        self.show(&engine, Some(bot.clone()), report, end);

        let running = tabane_discord::run(config, application, engine.clone(), status, end.clone());
        let outcome = tokio::select! {
            outcome = running => outcome,
            never = announce_readiness(&bot, report) => match never {},
        };
        self.shut_down(&engine).await;
        Ok(outcome?)
    }

    async fn playground(
        &mut self,
        settings: &Settings,
        report: &Report,
        end: &CancellationToken,
    ) -> Result<(), Failure> {
        let builder = EngineBuilder::new(settings)?;
        let engine = builder.start(open_store(settings).await?);
        let models = &engine.services().models;
        report.fine(&notes_disclosure(models));
        self.show(&engine, None, report, end);
        // Inspecting and editing need no model, so here even a mistake only warns.
        let checking = check_models(models, &settings.general, report, end);
        if let Some(Err(problem)) = end.run_until_cancelled(checking).await {
            report.warning(&problem);
        }
        end.cancelled().await;
        self.shut_down(&engine).await;
        Ok(())
    }

    fn show(
        &mut self,
        engine: &Engine,
        bot: Option<Bot>,
        report: &Report,
        end: &CancellationToken,
    ) {
        self.has_started = true;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        tokio::spawn(
            end.clone().run_until_cancelled_owned(memory::give_back_when_quiet(engine.clone())),
        );
        self.site.iter().for_each(|site| site.show(engine.clone(), end.clone()));
        self.control.enter(Phase::Running(engine.store().clone(), bot));
        if let Some(link) = self.link.take() {
            report.fine(&phrase!("run-playground", url = link));
        }
    }

    async fn shut_down(&self, engine: &Engine) {
        self.site.iter().for_each(|site| site.hold());
        engine.shutdown().await;
    }
}

async fn announce_readiness(bot: &Bot, report: &Report) -> std::convert::Infallible {
    while !bot.status.is_ready() {
        sleep(READY_POLL).await;
    }
    report.fine(&phrase!("run-ready", name = &bot.name));
    std::future::pending().await
}

async fn trouble(phase: Phase) -> Option<&'static str> {
    let Phase::Running(store, Some(bot)) = phase else { return Some("discord") };
    match timeout(DATABASE_TIMEOUT, store.ping()).await {
        Ok(Ok(())) => (!bot.status.is_ready()).then_some("discord"),
        _ => Some("database"),
    }
}
