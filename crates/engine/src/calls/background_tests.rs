//! Calls for notes beside calls for replies, on a world's database and its mock model. Caps are in
//! tokens, and each call is reported at the size that it claims.

use serde_json::json;
use tabane_documents::{Fetcher, Reader};
use tabane_domain::{
    AnswerSchema, Cap, Locale, Part, Sampler, Sampling, Shared, Turn, TurnRole, Usage,
};
use tabane_llm::{ModelConfig, Models};
use tabane_testkit::provider::{Fault, Gate, Script};
use tabane_testkit::world::World;

use super::*;
use crate::calls::{Completion, Payer};
use crate::clock::Clock;
use crate::context::Directory;
use crate::policy::Policy;
use crate::services::Services;
use crate::tasks::Tasks;

const REPLY_TOKENS: usize = 100;

struct Stage {
    world: World,
    calls: Arc<Calls>,
    here: ChannelContext,
}

impl Stage {
    /// `caps` are the options of `/server spending`.
    async fn new(policy: Policy, caps: &str) -> Self {
        Self::of_provider("openai", policy, caps).await
    }

    async fn of_provider(provider: &str, policy: Policy, caps: &str) -> Self {
        let world = World::new().await;
        let now = "2026-03-04T05:06:07Z".parse().unwrap();
        world.town.set_time(now);
        world.manager().runs(&format!("/server spending {caps}")).await;
        let store = world.database.open().await;

        let (provider, reply_tokens) = (provider.into(), Some(REPLY_TOKENS));
        let config = ModelConfig { provider, reply_tokens, ..world.model().config() };
        let services = Services {
            store,
            models: Models::new(config, Vec::new(), None, "unused".into()).unwrap(),
            embedder: None,
            outside: Default::default(),
            fetcher: Fetcher::new(Reader::in_process(), &[]).unwrap(),
            reader: Reader::in_process(),
            mcp: Default::default(),
            policy,
            clock: Clock::new(move || now),
            manual: &[],
        };
        let services = Shared::new(services);
        let here = Directory::new(services.clone()).context(world.general()).await.unwrap();
        Self { world, calls: Arc::new(Calls::new(services, Tasks::default())), here }
    }

    fn model(&self) -> &Arc<Model> {
        self.calls.services.models.get(None)
    }

    async fn ask(&self, request: &Request, tokens: usize) -> Result<Round, Unanswered> {
        let (permit, prompt) = (self.calls.spare_permit().await, tokens - REPLY_TOKENS);
        self.calls.call_for_notes(&permit, &self.here, self.model(), request, prompt).await
    }

    async fn notes(&self, tokens: usize) -> Result<Round, Unanswered> {
        self.world.model().takes_notes(move |_| costing(tokens));
        self.ask(&for_notes(), tokens).await
    }

    async fn reply(&self, tokens: usize) -> Completion {
        self.world.model().will(costing(tokens));
        let (model, request) = (self.model(), Request { schema: None, ..for_notes() });
        let call = Call::encode(model.clone(), model.info().await, &request, tokens - REPLY_TOKENS);
        let payer = Payer { here: &self.here, user: UserId(77) };
        self.calls.complete(payer, call.await).await.unwrap()
    }

    /// Runs `meanwhile` while the model holds a call that has reserved 2,000 tokens.
    async fn notes_during(&self, meanwhile: impl Future) -> Result<Round, Unanswered> {
        let (gate, request) = (Gate::new(), for_notes());
        let held = costing(2000).held_by(&gate);
        self.world.model().takes_notes(move |_| held.clone());
        let others = async {
            gate.reached().await;
            meanwhile.await;
            gate.release();
        };
        tokio::join!(self.ask(&request, 2000), others).0
    }

    /// A stopped call counts as its prompt, and leaves nothing reserved.
    async fn assert_settled_as_stopped(&self) {
        let number = |query| self.world.database.number(query);
        assert_eq!(number("SELECT prompt FROM spending WHERE user_id < 0").await, 1900);
        assert_eq!(number("SELECT tokens FROM tallies WHERE name = '2026-03 notes'").await, 1900);
        assert_eq!(number("SELECT count(*) FROM tallies WHERE name LIKE '% call %'").await, 0);
    }
}

fn for_notes() -> Request {
    let schema = json!({"type": "object", "properties": {}, "additionalProperties": false});
    Request {
        turns: vec![Turn { role: TurnRole::User, parts: vec![Part::Text("[1] Ren: hi".into())] }],
        reply_tokens: REPLY_TOKENS,
        schema: Some(AnswerSchema { name: "notes", schema: schema.into() }),
        ..Request::default()
    }
}

fn costing(tokens: usize) -> Script {
    let (prompt, output) = ((tokens - REPLY_TOKENS) as u64, REPLY_TOKENS as u64);
    Script::say("{}").usage(Usage { prompt, output, ..Usage::default() })
}

fn budget(tokens: u64) -> Policy {
    let cap = Some(Cap::Tokens(tokens));
    Policy { monthly_budget: cap, person_daily: cap, ..Policy::default() }
}

/// A stage for each kind of monthly cap, at 10,000 tokens.
async fn capped_stages() -> [(Stage, &'static str); 2] {
    [
        (Stage::new(budget(10_000), "").await, "operator"),
        (Stage::new(budget(1_000_000), "monthly:10000 tokens").await, "server"),
    ]
}

#[track_caller]
fn assert_capped(outcome: Result<Round, Unanswered>, key: &str) {
    let Err(Unanswered::Capped(phrase)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(phrase.key(), key);
    assert!(phrase.text(Locale::Japanese).contains("10,000"), "{phrase:?}");
}

#[track_caller]
fn assert_yielded(outcome: Result<Round, Unanswered>) {
    assert!(matches!(outcome, Err(Unanswered::Yielded)), "{outcome:?}");
}

#[tokio::test]
async fn notes_take_a_quarter_of_a_cap_and_leave_replies_the_rest() {
    for (stage, whose) in capped_stages().await {
        stage.notes(2000).await.unwrap();
        assert_capped(stage.notes(501).await, &format!("cap-notes-share-{whose}"));
        stage.notes(500).await.unwrap();
        assert_eq!(stage.world.model().background().len(), 2);
        assert!(stage.reply(7501).await.text.is_err());
        stage.reply(7500).await.text.unwrap();
    }
}

#[tokio::test]
async fn notes_stop_at_nine_tenths_and_leave_the_warning_to_a_reply() {
    for (stage, whose) in capped_stages().await {
        assert_eq!(stage.reply(7500).await.warnings, []);
        assert_capped(stage.notes(1501).await, &format!("cap-notes-headroom-{whose}"));
        stage.notes(1500).await.unwrap();
        let warnings = stage.reply(200).await.warnings;
        assert!(warnings.iter().any(|it| it.key() == format!("cap-near-{whose}")), "{warnings:?}");
    }
}

#[tokio::test]
async fn notes_count_against_no_daily_cap_and_show_as_no_member() {
    let policy = Policy { person_daily: Some(Cap::Tokens(500)), ..budget(10_000) };
    let stage = Stage::new(policy, "member_daily:500 tokens").await;
    stage.notes(2000).await.unwrap();
    let shown = stage.world.manager().runs("/server spending").await.text;
    assert!(!shown.contains("By member"), "{shown}");

    stage.reply(300).await.text.unwrap();
    let shown = stage.world.manager().runs("/server spending").await.text;
    let line = |name| shown.lines().find(|line| line.contains(name)).unwrap();
    assert!(line("taking notes").contains("1 call, 2,000 tokens"), "{shown}");
    assert!(line("others").contains("1 call, 300 tokens"), "{shown}");
    let ledger = stage.world.engine().inspector().ledger(Locale::English).await.unwrap();
    let tokens = [&ledger.total, &ledger.notes].map(|line| line.month.usage.tokens());
    assert_eq!(tokens, [2300, 2000]);
    assert_eq!(ledger.notes.monthly_cap, Cap::parse("5"));
}

#[tokio::test]
async fn notes_go_on_beside_a_reply_that_has_room() {
    let stage = Stage::new(budget(10_000), "").await;
    stage.notes_during(async { stage.reply(8000).await.text.unwrap() }).await.unwrap();
}

#[tokio::test]
async fn notes_yield_the_only_place_to_a_reply() {
    let stage = Stage::new(Policy { concurrent_calls: 1, ..budget(10_000) }, "").await;
    assert_yielded(stage.notes_during(async { stage.reply(200).await.text.unwrap() }).await);
    stage.assert_settled_as_stopped().await;
}

#[tokio::test]
async fn notes_yield_their_room_under_a_cap_to_a_reply() {
    for (stage, _) in capped_stages().await {
        assert_yielded(stage.notes_during(async { stage.reply(8050).await.text.unwrap() }).await);
        stage.assert_settled_as_stopped().await;
    }
}

#[tokio::test]
async fn notes_yield_a_local_server_to_a_reply() {
    let stage = Stage::of_provider("lmstudio", budget(10_000), "").await;
    assert_yielded(stage.notes_during(async { stage.reply(200).await.text.unwrap() }).await);
}

#[tokio::test]
async fn notes_do_not_wait_for_room_that_others_have_reserved() {
    let stage = Stage::new(budget(10_000), "").await;
    stage.notes_during(async { assert_yielded(stage.notes(1000).await) }).await.unwrap();
}

#[tokio::test]
async fn a_shutdown_ends_the_call_and_waits_for_its_settling() {
    let stage = Stage::new(budget(10_000), "").await;
    let stop = async {
        stage.calls.tasks.stop().await;
        stage.assert_settled_as_stopped().await;
    };
    assert_yielded(stage.notes_during(stop).await);
}

#[tokio::test]
async fn a_call_whose_caller_is_dropped_ends_and_is_settled() {
    let (stage, gate, request) = (Stage::new(budget(10_000), "").await, Gate::new(), for_notes());
    let held = Script::empty().held_by(&gate);
    stage.world.model().takes_notes(move |_| held.clone());
    tokio::select! {
        outcome = stage.ask(&request, 2000) => panic!("{outcome:?}"),
        () = gate.reached() => {}
    }
    let rows = || stage.world.database.number("SELECT count(*) FROM spending");
    stage.world.until(async || rows().await == 1).await;
    stage.assert_settled_as_stopped().await;
}

#[tokio::test]
async fn a_failure_is_tried_again_only_with_a_request_that_has_changed() {
    let stage = Stage::new(budget(10_000), "").await;
    stage.world.model().takes_notes(|request| match request.temperature() {
        Some(_) => Script::raw(400, json!({"error": "temperature is not supported"})),
        None => Script::fault(Fault::NoCredit),
    });
    let outcome = stage
        .ask(&Request { sampling: Sampling::of(Sampler::Temperature, 0.2), ..for_notes() }, 2000)
        .await;
    assert!(matches!(outcome, Err(Unanswered::Model(ModelError::NoCredit))), "{outcome:?}");
    assert_eq!(stage.world.model().background().len(), 2);
    assert_eq!(stage.world.database.number("SELECT max(tokens) FROM tallies").await, 0);
}
