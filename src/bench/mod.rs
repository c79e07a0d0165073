//! `tabane bench`: how well a model replies, on the product's own path from message to post.
//! `docs/replies.md` gives the method and the figures.

mod score;
mod situation;
mod stage;
mod table;

use tabane_domain::{Failure, Layout, Locale, Named, phrase, refuse, text};
use tabane_llm::Models;
use tabane_store::Spent;
use tabane_terminal::{Screen, Style};

use crate::report::model_failure;
use crate::settings::Settings;
use crate::wiring::{EngineBuilder, open_store};
use score::Fault;
use situation::{Set, Situation};
use stage::{Played, Stage};
use table::{Outcome, Table};

/// After so many turns in a row in which the model wrote nothing, the fault is not in its replies.
const MAX_UNANSWERED: usize = 3;
const SHOWN_CHARS: usize = 300;

#[derive(Debug)]
pub struct Options {
    pub is_full: bool,
    /// `None`: the default model, every layout, every language.
    pub model: Option<String>,
    pub layout: Option<Layout>,
    pub language: Option<Locale>,
}

pub async fn bench(options: &Options, settings: &Settings, screen: &Screen) -> Result<(), Failure> {
    let builder = EngineBuilder::new(settings)?;
    let models = chosen_model(&builder.models, options.model.as_deref()).await?;
    let store = open_store(settings).await?;
    let outcome = run(&Stage { builder: &builder, models, store: &store }, options, screen).await;
    store.close().await;
    outcome
}

async fn chosen_model(all: &Models, name: Option<&str>) -> Result<Models, Failure> {
    let models = all.only(name)?;
    let model = models.get(None);
    match model.check().await {
        // Some providers serve models that they do not list.
        Ok(()) | Err(tabane_llm::ModelError::UnknownModel { .. }) => Ok(models),
        Err(error) => Err(model_failure(all, model, &error).into()),
    }
}

async fn run(stage: &Stage<'_>, options: &Options, screen: &Screen) -> Result<(), Failure> {
    let model = stage.models.get(None);
    let layouts = match options.layout {
        // A turn gives the starter model no other.
        _ if model.is_starter() => vec![Layout::Classic],
        chosen => chosen.map_or(Layout::ALL.to_vec(), |it| vec![it]),
    };
    let (mut table, mut spent, mut unanswered) = (Table::default(), Spent::default(), 0);
    for locale in options.language.map_or(vec![Locale::English, Locale::Japanese], |it| vec![it]) {
        let set = Set::of(locale)?;
        let situations: Vec<_> =
            set.situations.iter().filter(|it| options.is_full || it.quick).collect();
        for &layout in &layouts {
            let column = (locale, layout);
            let (heading, count) = (table::heading(column), situations.len());
            screen.say(
                Style::Plain,
                &phrase!("bench-begins", model = model.name(), column = heading, count = count),
            );
            for situation in &situations {
                let chat = set.chat(situation);
                let played = stage.play(situation, &chat, column).await?;
                let faults = score::faults(&played.reply, &played.persona, situation, &chat)?;
                show(screen, situation, &played, &faults);
                spent += played.spent;
                unanswered = if played.spent.usage.output == 0 && played.reply.is_empty() {
                    unanswered + 1
                } else {
                    0
                };
                if unanswered == MAX_UNANSWERED {
                    refuse!("bench-gave-up", count = MAX_UNANSWERED);
                }
                table.add(column, Outcome { skill: situation.skill, faults });
            }
            screen.blank_line();
        }
    }
    screen.verbatim(&table.text(screen.locale()));
    let Spent { calls, usage, cost, .. } = spent;
    screen.say(
        Style::Plain,
        &phrase!("bench-spent", calls = calls, tokens = usage.tokens(), cost = cost),
    );
    Ok(())
}

fn show(screen: &Screen, situation: &Situation, played: &Played, faults: &[Fault]) {
    let (asker, question) = situation.question();
    let faults: String =
        faults.iter().map(|it| format!(" [{}]", it.phrase().text(screen.locale()))).collect();
    let said = if played.reply.is_empty() {
        played.notices.join(" ")
    } else {
        played.reply.replace('\n', " ⏎ ")
    };
    let (style, mark) = if faults.is_empty() { (Style::Good, "✓") } else { (Style::Bad, "✗") };
    screen.marked(
        style,
        mark,
        &format!("{asker}: {question} → {}{faults}", text::excerpt(&said, SHOWN_CHARS)),
    );
}
