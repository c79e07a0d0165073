use tabane_testkit::provider::{Fault, Script};

use crate::{assert_holds, with_model};

#[tokio::test]
async fn the_benchmark_scores_what_would_be_posted_and_the_budget_pays() {
    let (tabane, model) = with_model().await;
    for reply in [
        "きなこだよ。\n蓮: ありがとう",
        "わからない",
        "<think>4417</think>9052です。",
        "東京です。",
    ] {
        model.will_say(reply);
    }
    let arguments = ["bench", "--language", "JA", "--layout", "cached"];
    let output = tabane.run(&arguments, "").await.success();
    assert_holds(
        &output,
        &["→ きなこだよ。\n", "わからない [lacks the answer]", "1/2  uses a recalled fact"],
    );
    assert_holds(
        &output,
        &["1/1  prefers the newer", "4/4  all replies: speaks for nobody else", "4 calls"],
    );
    let first = model.requests()[0].text();
    assert!(
        first.contains("名前はきなこです") && first.ends_with("蓮: 葵の子猫の名前は？"),
        "{first}"
    );

    let tabane = tabane.with("TABANE_MONTHLY_BUDGET", "3000 tokens");
    assert_holds(&tabane.chat("hello").await, &["monthly budget"]);
    assert_holds(
        &tabane.run(&arguments, "").await.failure(),
        &["予算（3,000 トークン）", "has stopped"],
    );
    assert_eq!(model.requests().len(), 4);
}

#[tokio::test]
async fn the_benchmark_says_why_it_cannot_run() {
    let (tabane, model) = with_model().await;
    assert_holds(
        &tabane.run(&["bench", "--model", "other"], "").await.failure(),
        &["other", "mock-model"],
    );
    (0..3).for_each(|_| model.will(Script::fault(Fault::NoCredit)));
    assert_holds(&tabane.run(&["bench"], "").await.failure(), &["credit", "has stopped"]);
}
