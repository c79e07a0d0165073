//! `/server provider`: a server pays for its own calls.

use std::sync::LazyLock;

use tabane_domain::{Cap, Money, OwnKey};
use tabane_engine::Caller;
use tabane_llm::{Provider, ServerKeys};

use crate::prelude::*;
use crate::{Field, Form, Kind, Surface, Value};

const DEFAULT_CAP: Cap = Cap::Money(Money(20_000_000));
const KEY_CHARS: usize = 500;
const MODEL_CHARS: usize = 90;
const CAP_CHARS: usize = 40;
const SAVE: &str = "server provider save";

static HOSTED: LazyLock<Vec<&str>> =
    LazyLock::new(|| ServerKeys::providers().map(|it| it.name).collect());

command! {
    "server provider set", Manager, Home, Set { provider: String = Kind::Choice(&HOSTED) }
    // The key is no option of a slash command, since Discord shows those beside the answer.
    "server provider save", Manager, Home, Save {
        provider: String = Kind::Choice(&HOSTED),
        model: String = text(MODEL_CHARS),
        monthly: String = text(CAP_CHARS),
        key: Option<String> = text(KEY_CHARS),
    }
    "server provider remove", Manager, Home, Remove {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Set::command(), Save::command().on(Surface::Button), Remove::command()]
}

/// The key is the server's managers' to give and to take away, and not the operator's.
fn check_place(cx: &Cx) -> Outcome<()> {
    if cx.server().is_local() || cx.caller.account.id == Caller::OPERATOR {
        refuse!("own-key-not-here");
    }
    Ok(())
}

fn current<'a>(cx: &'a Cx, provider: &Provider) -> Option<&'a OwnKey> {
    cx.here.records.setup.own_key.as_ref().filter(|it| it.provider == provider.name)
}

impl Run for Set {
    const NEEDS: &'static [Need] = &[Need::Discord];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        check_place(cx)?;
        let provider = Provider::find(&self.provider)?;
        let saved = current(cx, provider);
        let field = |option, label, current: &str, required, max_chars| Field {
            option,
            label: cx.say(label),
            current: current.to_owned(),
            required,
            max_chars,
        };
        let key_label =
            if saved.is_some() { phrase!("own-key-field-kept") } else { phrase!("own-key-field") };
        let model =
            saved.map(|it| it.model.as_str()).or(provider.suggested_model).unwrap_or_default();
        let cap = match cx.here.settings().monthly_cap.unwrap_or(DEFAULT_CAP) {
            Cap::Money(Money(millionths)) => (millionths as f64 / 1e6).to_string(),
            Cap::Tokens(tokens) => format!("{tokens} tokens"),
        };
        let fields = vec![
            field("key", key_label, "", saved.is_none(), KEY_CHARS),
            field("model", phrase!("own-key-field-model"), model, true, MODEL_CHARS),
            field("monthly", phrase!("own-key-field-cap"), &cap, true, CAP_CHARS),
        ];
        let chosen = [("provider".to_owned(), Value::Text(self.provider))].into();
        let token = cx.tokens.issue(cx.caller.account.id, SAVE, chosen);
        Ok(Reply::Form(Form { title: cx.say(provider.label()), fields, token }))
    }
}

impl Run for Save {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        check_place(cx)?;
        let (provider, keys) =
            (Provider::find(&self.provider)?, cx.engine.services().models.server_keys()?);
        // What was typed is never repeated, since it may be the key in the wrong field.
        let cap = super::spending::cap(&self.monthly).map_err(|_| phrase!("own-key-bad-cap"))?;
        let own = match (self.key.filter(|key| !key.is_empty()), current(cx, provider)) {
            (Some(key), _) if self.model.contains(&key) => refuse!("own-key-bad-model"),
            (Some(key), _) => keys.seal(cx.server(), provider, &self.model, &key)?,
            (None, Some(saved)) => OwnKey { model: self.model, ..saved.clone() },
            (None, None) => refuse!("option-missing", name = "key"),
        };
        let models = keys.models(cx.server(), &own)?;
        let model = models.get(None);
        if let Err(error) = model.check().await {
            refuse!(
                "own-key-not-saved",
                cause = model.explain(&error),
                url = provider.key_url.unwrap_or_default()
            );
        }
        let mut tx = cx.write().await?;
        tx.change_settings(cx.server(), |settings| settings.monthly_cap = cap).await?;
        tx.set_own_key(cx.server(), Some(&own)).await?;
        tx.commit().await?;

        let info = model.info().await;
        cx.done_lines([
            Some(phrase!("own-key-saved", provider = provider.label(), model = model.id())),
            Some(cap.map_or(phrase!("own-key-no-cap"), |cap| phrase!("own-key-cap", cap = cap))),
            match info.prices {
                None => Some(phrase!("spending-unpriced", model = model.id())),
                Some(_) => info.price_warning(model.id()),
            },
        ])
    }
}

impl Run for Remove {
    const NEEDS: &'static [Need] = &[Need::Discord];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        check_place(cx)?;
        if cx.here.records.setup.own_key.is_none() {
            refuse!("own-key-absent");
        }
        let mut tx = cx.write().await?;
        tx.set_own_key(cx.server(), None).await?;
        tx.commit().await?;
        let next = cx.engine.directory().own_context(cx.here.at()).await?.lack_of_key();
        cx.done_lines([
            Some(phrase!("own-key-removed")),
            next.or(Some(phrase!("own-key-operator-pays"))),
        ])
    }
}
