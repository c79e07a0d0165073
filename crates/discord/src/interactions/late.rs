//! Answers that were ready only after their interaction's token had run out, as it does in 15
//! minutes.
//!
//! Nothing private can be sent without a token. So the channel gets a notice that holds none of the
//! answer, with a button whose press gives the caller a new token.

use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_commands::{Answer, Reply};
use tabane_domain::{UserId, markup, phrase};
use tabane_engine::{Button, Caller, ComponentToken, Post};

use super::failure;
use crate::cache::bounded;

const KEPT_ANSWERS: usize = 20;
const KEPT_FOR: Duration = Duration::from_hours(24);
/// The prefix that sets these buttons' component tokens apart from the engine's.
const TOKEN_PREFIX: &str = "~late ";

pub struct LateAnswers(Arc<Mutex<LruCache<String, (UserId, Answer)>>>);

impl Default for LateAnswers {
    fn default() -> Self {
        Self(Arc::new(bounded(KEPT_ANSWERS)))
    }
}

impl LateAnswers {
    /// Keeps the answer, and gives the notice that offers it.
    pub fn offer(&self, answer: Answer, caller: &Caller) -> Post {
        let (user, key) = (caller.account.id, format!("{TOKEN_PREFIX}{:x}", fastrand::u128(..)));
        self.0.lock().put(key.clone(), (user, answer));
        let label = phrase!("discord-late-show").text(caller.locale);
        let button = Button { label, is_dangerous: false, token: ComponentToken(key.clone()) };
        let kept = Arc::clone(&self.0);
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            kept.lock().pop(&key);
        });
        Post {
            text: phrase!("discord-late-answer", user = markup::mention(user)).text(caller.locale),
            is_notice: true,
            pings: vec![user],
            buttons: vec![button],
            ..Post::default()
        }
    }

    /// The answer that one of these buttons shows. `None` if the token is of another kind.
    pub fn reopen(&self, token: &ComponentToken, caller: &Caller) -> Option<Reply> {
        token.0.starts_with(TOKEN_PREFIX).then(|| match self.0.lock().peek(&token.0) {
            Some((user, answer)) if *user == caller.account.id => Reply::Answer(answer.clone()),
            Some(_) => failure(&phrase!("discord-late-not-yours"), caller.locale),
            None => failure(&phrase!("discord-late-expired"), caller.locale),
        })
    }
}
