//! One turn, step by step: admit, gather, assemble, encode, call, tools, post, record.
//!
//! The model writes into a shared text while the poster shows it. Cancelling ends the model's call
//! and any wait, but never a post or a write that is under way, so nothing is left half done.

mod admit;
mod caused;
mod conversation;
mod format;
mod hand_over;
mod identity;
mod lapse;
mod markup;
mod outcome;
mod plan;
mod post;
mod record;
mod roll;
mod state;
mod versions;

use std::sync::Arc;

use tabane_llm::ModelError;
use tabane_prompt::assemble;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::Result;
use crate::calls::CallPermit;
use crate::gather::Gathered;
use crate::heavy;
use conversation::Conversation;
use state::Turn;
use tabane_domain::tool_name;

pub use identity::{persona_identity, post_identity};
pub use plan::Plan;
pub(crate) use plan::{PlanInput, Planner};
pub(crate) use post::ReplyPoster;
pub(crate) use state::{Commitment, Ending, Start, Turns, WorkerLink};

pub use versions::{ReplyButton, buttons_at, reply_buttons};

impl Turns {
    pub async fn run(self: Arc<Self>, start: Start) -> Ending {
        // Admit: wait for a permit to call a model, then see the channel as it is by then.
        let Some((turn, permit)) = self.admit(&start).await else { return Ending::Done };
        let outcome = turn.take(&permit).await;
        turn.conclude(outcome).await
    }
}

impl Turn<'_> {
    async fn take(&self, permit: &CallPermit<'_>) -> Result<Ending> {
        self.take_over_versions().await?;
        let Some(plan) = self.first_plan().await? else { return Ok(Ending::Done) };
        self.introduce_starter(&plan).await?;
        let mut poster = ReplyPoster::for_turn(self, &plan.scene)?;
        let mut conversation = Conversation::begin(self, plan, permit);

        // Post: the reply shows while it is written. What cannot be posted is not worth paying for.
        let (text, mut written) = watch::channel(String::new());
        let silenced = self.cancel.child_token();
        let (called, posted) = tokio::join!(converse(&mut conversation, text, &silenced), async {
            match self.request.cause {
                // Nobody is waiting, and it may yet come to nothing.
                Some(_) => Ok(()),
                None => poster.follow(&mut written).await.inspect_err(|_| silenced.cancel()),
            }
        });
        let reply = written.borrow().clone();
        poster.is_cut_off = conversation.is_cut_off;
        let posted = match &self.request.cause {
            Some(_) if called.is_err() => Ok(()),
            Some(_) => {
                poster
                    .finish_caused(self.request, &self.window, &reply, conversation.extras())
                    .await
            }
            None => poster.finish_turn(posted, &reply, conversation.extras()).await,
        };
        let ending = posted.and(called).and_then(|()| self.ending(&conversation, &poster, &reply));

        // Record: how it ended, what it cost, that the persona spoke, and the request.
        let ending =
            self.log_ending(ending, poster.last_post().is_some() || conversation.has_reacted());
        let warnings = self.record(&mut conversation, &poster.posts()).await;
        if self.cancel.is_cancelled() || !self.commitment.commit() {
            return Ok(Ending::Done);
        }
        conversation.is_cut_off = poster.is_cut_off;
        self.post_notices(&mut conversation, warnings).await;
        ending
    }

    fn ending(
        &self,
        conversation: &Conversation,
        poster: &ReplyPoster,
        reply: &str,
    ) -> Result<Ending> {
        let next = conversation.next_persona().or_else(|| self.persona_called_in(reply));
        if let Some(to) = next.filter(|_| !poster.is_cut_off) {
            return Ok(Ending::HandedOver { to, has_spoken: poster.last_post().is_some() });
        }
        match poster.last_post() {
            None if conversation.has_reacted() => Ok(Ending::Done),
            // Its job sees to whatever is still to be done.
            None if self.request.delivery.is_some() => Ok(Ending::Done),
            None if self.request.is_automatic => Ok(Ending::Silent),
            None => Err(ModelError::Empty.phrase().into()),
            Some(last) if poster.is_cut_off => Ok(Ending::CutOff(last)),
            Some(_) => Ok(Ending::Done),
        }
    }
}

impl Planner {
    /// The one way to a request: for a reply, a snapshot, an estimate, a "why" and the inspector.
    pub async fn plan(&self, input: PlanInput<'_>) -> Result<Plan> {
        let target = self.target(&input).await;

        // Gather: all that may be heard here, and where it came from.
        let Gathered { scene, provenance, is_private } = self.gather(input, &target).await?;

        // Assemble: a pure function, from the scene to the prompt and the report of its pieces.
        let prompt = heavy::run(heavy::scene_bytes(&scene), || assemble(&scene))
            .map_err(|too_large| too_large.phrase(&scene.persona.name))?;

        // Encode: the very bytes that the model's API gets.
        let call = target.encode(&scene, &prompt).await;

        let (report, is_calibrated) = (Arc::new(prompt.report), target.scale.is_some());
        Ok(Plan { call, scene, report, provenance, is_calibrated, is_private })
    }
}

async fn converse(
    conversation: &mut Conversation<'_>,
    text: watch::Sender<String>,
    cancel: &CancellationToken,
) -> Result<()> {
    // Call: cleaned as it streams, metered against the caps, and mended or handed to the fallback model if it fails.
    while let Some(round) = conversation.call(&text, cancel).await? {
        if round.calls.is_empty() || !conversation.may_use_tools() {
            // A round that leaves no answer of the persona's own is asked for once more.
            match conversation.ask_again(&round) {
                true => continue,
                false => break,
            }
        }
        // Tools: their results are appended to the request, for the next call.
        let only_hands_over = hand_over::is_all_of(&round);
        let only_reacts = round.calls.iter().all(|call| call.name == tool_name::REACT);
        if !conversation.run_tools(round, cancel).await
            || only_hands_over && conversation.next_persona().is_some()
            || only_reacts && conversation.is_finished()
        {
            break;
        }
    }
    Ok(())
}
