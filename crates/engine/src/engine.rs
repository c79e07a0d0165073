//! The engine: its modules, wired together, and a way to each.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{ChannelRef, Shared};
use tabane_store::Store;

use crate::Result;
use crate::calls::Calls;
use crate::channel::{Addressing, Channels};
use crate::clock::Clock;
use crate::context::{ChannelContext, Directory};
use crate::front::{Event, Front};
use crate::gather::{Attachments, Gatherer, Pictures};
use crate::inspection::Inspector;
use crate::jobs::{FollowUps, Reminders, Runner, Upkeep, Welcomes, keep_indexed};
use crate::notes::NoteTaker;
use crate::notices::Notices;
use crate::retrieval::Retrieval;
use crate::services::Services;
use crate::tasks::Tasks;
use crate::tools::Tools;
use crate::turn::{Planner, Turns};
use crate::turn_log::TurnLog;
use crate::windows::Windows;

/// How long a shutdown waits for posts and writes that are under way.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub struct Engine(Shared<Modules>);

struct Modules {
    services: Shared<Services>,
    tasks: Tasks,
    directory: Arc<Directory>,
    notices: Arc<Notices>,
    calls: Arc<Calls>,
    turn_log: Arc<TurnLog>,
    retrieval: Arc<Retrieval>,
    pictures: Arc<Pictures>,
    channels: Arc<Channels>,
    upkeep: Arc<Upkeep>,
    note_taker: Arc<NoteTaker>,
    jobs: Arc<Runner>,
    follow_ups: Arc<FollowUps>,
    welcomes: Arc<Welcomes>,
    inspector: Inspector,
}

impl Engine {
    pub fn start(services: Services) -> Self {
        let (services, tasks) = (Shared::new(services), Tasks::default());
        let (windows, pictures) = (Arc::new(Windows::default()), Arc::new(Pictures::default()));
        let directory = Arc::new(Directory::new(services.clone()));
        let notices = Arc::new(Notices::new(directory.clone(), tasks.clone()));
        let calls = Arc::new(Calls::new(services.clone(), tasks.clone()));
        let turn_log = Arc::new(TurnLog::new(services.store.clone(), services.clock.clone()));
        let (urgent, wanted) = tokio::sync::mpsc::unbounded_channel();
        let retrieval =
            Arc::new(Retrieval::new(services.clone(), windows.clone(), calls.clone(), urgent));
        let attachments = Arc::new(Attachments::new(&services.reader));
        let gatherer = Gatherer {
            store: services.store.clone(),
            clock: services.clock.clone(),
            windows: windows.clone(),
            retrieval: retrieval.clone(),
            pictures: pictures.clone(),
            attachments: attachments.clone(),
        };
        let tools = Arc::new(Tools {
            attachments,
            services: services.clone(),
            directory: directory.clone(),
            retrieval: retrieval.clone(),
            calls: calls.clone(),
            pictures: pictures.clone(),
            windows: windows.clone(),
        });
        let planner = Arc::new(Planner {
            services: services.clone(),
            gatherer,
            tools: tools.clone(),
            calls: calls.clone(),
        });
        let turns = Arc::new(Turns {
            services: services.clone(),
            directory: directory.clone(),
            windows: windows.clone(),
            planner: planner.clone(),
            tools,
            calls: calls.clone(),
            turn_log: turn_log.clone(),
            notices: notices.clone(),
        });
        let channels = Arc::new(Channels {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            windows,
            notices: notices.clone(),
            turn_log: turn_log.clone(),
            turns,
            inboxes: Default::default(),
            auto_replies: Default::default(),
            awaited: Default::default(),
            changes: Default::default(),
            cooldowns: Default::default(),
            interests: Default::default(),
            last_reposts: Default::default(),
            lately: Default::default(),
            listening: Default::default(),
            unnoted: Default::default(),
        });
        let upkeep = Arc::new(Upkeep {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            turn_log: turn_log.clone(),
            channels: channels.clone(),
            arrivals: Default::default(),
        });
        let note_taker = Arc::new(NoteTaker {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            retrieval: retrieval.clone(),
            channels: channels.clone(),
            calls: calls.clone(),
        });
        let reminders = Reminders {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            channels: channels.clone(),
        };
        let follow_ups = Arc::new(FollowUps {
            services: services.clone(),
            directory: directory.clone(),
            retrieval: retrieval.clone(),
            channels: channels.clone(),
        });
        let welcomes = Arc::new(Welcomes {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            notices: notices.clone(),
            channels: channels.clone(),
            lately: Default::default(),
        });
        let jobs = Arc::new(Runner {
            services: services.clone(),
            tasks: tasks.clone(),
            directory: directory.clone(),
            upkeep: upkeep.clone(),
            note_taker: note_taker.clone(),
            reminders,
            follow_ups: follow_ups.clone(),
        });
        let inspector = Inspector {
            services: services.clone(),
            directory: directory.clone(),
            turn_log: turn_log.clone(),
            channels: channels.clone(),
            planner,
            retrieval: retrieval.clone(),
        };
        services.mcp.start();
        jobs.start();
        tasks.spawn_background(upkeep.clone().run(wanted));
        tasks.spawn_background(keep_indexed(services.store.clone(), retrieval.clone()));
        Self(Shared::new(Modules {
            services,
            tasks,
            directory,
            notices,
            calls,
            turn_log,
            retrieval,
            pictures,
            channels,
            upkeep,
            note_taker,
            jobs,
            follow_ups,
            welcomes,
            inspector,
        }))
    }

    pub fn attach(&self, front: Arc<dyn Front>) {
        self.0.directory.attach(front);
    }

    /// Takes in a front's event. It never blocks: the work happens in the channel's own worker.
    pub fn notify(&self, event: Event) {
        let Modules { channels, upkeep, welcomes, .. } = &*self.0;
        match event {
            Event::Created(server, message) => {
                channels.on_message(server, message, Addressing::AsWritten)
            }
            Event::Edited(server, message) => channels.on_edit(server, message),
            Event::Deleted(at, ids) => channels.on_deletion(at, ids),
            Event::Reacted(at, id, change) => channels.on_reaction(at, id, change),
            Event::Joined(server, member) => welcomes.on_join(server, member),
            Event::Invited(at) => {
                upkeep.on_arrival(at.server);
                welcomes.on_invitation(at);
            }
            Event::Moved(at, id) => channels.on_move(at, id),
            Event::ChannelDeleted(at) => channels.on_channel_deletion(at),
            Event::Available(server) => upkeep.on_arrival(server),
            Event::Removed(server) => upkeep.on_removal(server),
        }
    }

    /// Cancels the running turns, and waits until what has been said is stored.
    pub async fn shutdown(&self) {
        let finish = async {
            tokio::join!(self.0.tasks.stop(), self.services().mcp.shutdown());
            self.store().close().await;
        };
        if tokio::time::timeout(SHUTDOWN_GRACE, finish).await.is_err() {
            tracing::warn!("stopped without waiting for the last of the work");
        }
        self.0.directory.detach_all();
    }

    /// Has a shutdown wait for `work`.
    pub fn track<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        self.0.tasks.track(work)
    }

    pub async fn context(&self, at: ChannelRef) -> Result<ChannelContext> {
        self.0.directory.context(at).await
    }

    pub fn store(&self) -> &Store {
        &self.0.services.store
    }

    pub fn clock(&self) -> &Clock {
        &self.0.services.clock
    }

    pub fn services(&self) -> &Services {
        &self.0.services
    }

    pub fn directory(&self) -> &Directory {
        &self.0.directory
    }

    pub fn notices(&self) -> &Arc<Notices> {
        &self.0.notices
    }

    pub fn calls(&self) -> &Calls {
        &self.0.calls
    }

    pub fn turn_log(&self) -> &TurnLog {
        &self.0.turn_log
    }

    pub fn retrieval(&self) -> &Retrieval {
        &self.0.retrieval
    }

    pub fn pictures(&self) -> &Pictures {
        &self.0.pictures
    }

    pub fn channels(&self) -> &Arc<Channels> {
        &self.0.channels
    }

    pub fn upkeep(&self) -> &Arc<Upkeep> {
        &self.0.upkeep
    }

    pub fn note_taker(&self) -> &NoteTaker {
        &self.0.note_taker
    }

    pub fn jobs(&self) -> &Runner {
        &self.0.jobs
    }

    pub fn follow_ups(&self) -> &FollowUps {
        &self.0.follow_ups
    }

    pub fn inspector(&self) -> &Inspector {
        &self.0.inspector
    }
}
