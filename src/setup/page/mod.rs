//! Set-up in the browser: what the page may ask for, and the saving of its answers.

mod answers;
mod locks;
mod openrouter;
mod steps;
mod view;

use std::sync::Arc;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::{Failure, Locale, Named, Phrase, phrase, refuse};

use crate::doctor;
use crate::report::Report;
use crate::run::{Control, Phase};
use crate::settings::{self, Change, Settings, Sources};
use crate::setup::model::Draft;
use crate::wiring::prepare_data_dir;
use answers::{Answer, Connection, Typed};
use openrouter::SignIn;

/// All that the page can do. None of it names a setting, so it can reach no others.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Request {
    Settings {},
    Status {},
    Models {
        connection: Connection,
    },
    Price {
        connection: Connection,
        model: Typed,
    },
    Budget {
        amount: Option<Typed>,
    },
    /// `insists` keeps an answer that fails its trial.
    Save {
        answer: Answer,
        insists: bool,
    },
    Checks {},
    Restart {},
}

pub struct SetupPage {
    control: Arc<Control>,
    /// Plain `tabane` opened the page, and is to do so again.
    opens_itself: bool,
    sign_in: SignIn,
    /// Held from reading the settings to saving them, so that one answer's key never ends up
    /// beside another's address.
    saving: tokio::sync::Mutex<()>,
}

/// The settings as they are now, without those that are wrong.
fn read() -> Result<(Sources, Settings), Phrase> {
    let sources = Sources::of_process()?;
    let settings = sources.sound_settings()?;
    Ok((sources, settings))
}

/// Whether a value is read back as itself. The file's reader fills in `${NAME}`, which may be any
/// secret, and mends quotes line by line, which could make a setting of a part of a value.
fn is_inert(value: &str) -> bool {
    !value.contains("${") && !value.contains(|c: char| c == '"' || c.is_control())
}

impl SetupPage {
    pub fn new(control: Arc<Control>, opens_itself: bool) -> Self {
        Self { control, opens_itself, sign_in: SignIn::default(), saving: Default::default() }
    }

    async fn save(&self, answer: Answer, insists: bool, locale: Locale) -> Result<Value, Phrase> {
        let _saving = self.saving.lock().await;
        let ((sources, settings), report) = (read()?, Report::default());
        let is_model = matches!(answer, Answer::Model { .. });
        let mut changes = steps::try_out(answer, &settings, &self.sign_in, &report).await?;
        locks::check(&changes, &sources)?;
        let is_saved = insists || report.problems().is_empty();
        if is_saved && !changes.is_empty() {
            changes.extend(self.first_changes(&sources, locale));
            if !changes.iter().filter_map(|(_, value)| value.as_deref()).all(is_inert) {
                refuse!("setup-not-inert");
            }
            prepare_data_dir(&settings.data_dir)?;
            settings::save(&sources.settings_file(), &changes)?;
            self.control.restart();
        }
        if is_saved && is_model {
            self.sign_in.forget_key();
        }
        Ok(json!({"is_saved": is_saved, "notes": view::notes(&report, locale)}))
    }

    /// What comes with a newcomer's first answer.
    fn first_changes(&self, sources: &Sources, locale: Locale) -> Vec<Change> {
        let changes = [("language", locale.name()), ("open_page", "true")].into_iter();
        let wanted = changes.filter(|(key, _)| self.opens_itself && sources.origin(key).is_none());
        wanted.map(|(key, value)| (key, Some(value.to_owned()))).collect()
    }

    async fn checks(&self, report: &Report) -> Result<(), Failure> {
        let sources = Sources::of_process()?;
        sources.warnings().iter().for_each(|warning| report.warning(warning));
        let open = match self.control.phase() {
            Phase::Running(store, _) => Some(store),
            _ => None,
        };
        doctor::check_all(&sources, &sources.settings()?, open, report).await
    }

    fn status(&self, locale: Locale) -> Value {
        view::status(self.control.phase(), self.sign_in.has_key(), locale)
    }
}

#[async_trait]
impl tabane_web::Setup for SetupPage {
    async fn act(&self, request: &[u8], locale: Locale) -> Result<Value, Failure> {
        // The parser's own message would quote what was sent.
        let request = serde_json::from_slice(request).map_err(|_| phrase!("setup-bad-request"))?;
        let report = Report::default();
        let mut answer = match request {
            Request::Status {} => return Ok(self.status(locale)),
            Request::Restart {} => {
                self.control.restart();
                return Ok(self.status(locale));
            }
            Request::Settings {} => {
                let (sources, settings) = read()?;
                return Ok(view::settings(&sources, &settings, locale)?);
            }
            Request::Save { answer, insists } => {
                return Ok(self.save(answer, insists, locale).await?);
            }
            Request::Models { connection } => {
                steps::models(&connection.draft(&read()?.1, &self.sign_in)?, &report).await?
            }
            Request::Price { connection, model } => {
                let (_, settings) = read()?;
                let draft = answers::named(connection.draft(&settings, &self.sign_in)?, &model)?;
                steps::price(&*draft.model()?, &report).await;
                json!({})
            }
            Request::Budget { amount } => {
                steps::budget(amount, &read()?.1, &report, locale).await?
            }
            Request::Checks {} => {
                report.accept(self.checks(&report).await.map_err(Failure::into_phrase));
                json!({})
            }
        };
        answer["notes"] = view::notes(&report, locale);
        Ok(answer)
    }

    fn begin_sign_in(&self, way_back: &str) -> Result<String, Failure> {
        let (_, settings) = read()?;
        let mut draft = Draft::of(&settings)?;
        draft.set_provider(tabane_llm::Provider::find(openrouter::PROVIDER)?);
        self.sign_in.begin(draft.address(), way_back)
    }

    async fn finish_sign_in(&self, state: &str, code: &str) -> Option<Result<(), Phrase>> {
        self.sign_in.finish(state, code).await
    }
}
