//! PostgreSQL's connections, and how long an answer may take.

use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgRow};
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Connection, Either, Executor, PgConnection, PgPool, Row,
    TypeInfo,
};
use tabane_domain::{Failure, phrase};

use super::failure::of_postgres;
use super::query::{Outcome, Statement};
use super::value::Value;
use super::{Purpose, TIMEOUT};
use crate::Result;

const CONNECTIONS: u32 = 10;
/// How long an ordinary statement may go unanswered before the link is taken to be dead.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(30);
/// The same for what may go through all the data, as an erase, a restore or an upgrade does.
const WORK_TIMEOUT: Duration = Duration::from_secs(3600);

pub(crate) struct Postgres(PgPool);

pub(crate) struct Session {
    /// `None` only while it is being dropped.
    connection: Option<PoolConnection<sqlx::Postgres>>,
    timeout: Duration,
    /// What begins its transaction, until that is sent with the first lock or before the first
    /// statement.
    beginning: Option<&'static str>,
    /// Writes that have yet to be sent.
    queued: Vec<Statement>,
    is_in_transaction: bool,
    awaits_answer: bool,
}

impl Postgres {
    pub async fn connect(url: &str) -> Result<Self> {
        let options: PgConnectOptions = url.parse().map_err(|_| phrase!("database-url"))?;
        let options = options.disable_statement_logging();
        // One connection is tried first: a pool would retry until it times out, and lose the cause.
        let probe = tokio::time::timeout(TIMEOUT, options.connect()).await;
        probe.map_err(|_| away())?.map_err(of_postgres)?.close().await.map_err(of_postgres)?;
        let pool = PgPoolOptions::new()
            .max_connections(CONNECTIONS)
            .acquire_timeout(TIMEOUT)
            // The planner's guess at a search's cost grows with the archive. Past a point it would
            // compile the statement at each run, which takes far longer than running it.
            .after_connect(|connection, _| {
                Box::pin(async move { connection.execute("SET jit = off").await.map(drop) })
            })
            .test_before_acquire(false)
            .before_acquire(|connection, seen| {
                Box::pin(async move {
                    // An idle connection is pinged, since a server that restarted has closed it.
                    Ok(seen.idle_for < Duration::from_secs(1) || connection.ping().await.is_ok())
                })
            });
        Ok(Self(pool.connect_lazy_with(options)))
    }

    pub async fn read(&self, statement: Statement) -> Result<Outcome> {
        self.session(BRIEF_TIMEOUT).await?.run(statement).await
    }

    pub async fn begin(&self, purpose: Purpose) -> Result<Session> {
        let mut session = self.session(BRIEF_TIMEOUT).await?;
        session.beginning = Some(match purpose {
            Purpose::Snapshot => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Purpose::Brief => "BEGIN; SET LOCAL synchronous_commit = off",
            Purpose::Durable | Purpose::Bulk => "BEGIN",
        });
        if purpose != Purpose::Brief {
            // A dead link must show before the long timeout applies.
            session.send_beginning().await?;
            session.timeout = WORK_TIMEOUT;
        }
        Ok(session)
    }

    pub async fn run_alone(&self, statement: Statement) -> Result<Outcome> {
        self.session(WORK_TIMEOUT).await?.run(statement).await
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    async fn session(&self, timeout: Duration) -> Result<Session> {
        let connection = Some(self.0.acquire().await.map_err(of_postgres)?);
        Ok(Session::of(connection, timeout))
    }
}

impl Session {
    fn of(connection: Option<PoolConnection<sqlx::Postgres>>, timeout: Duration) -> Self {
        let (beginning, queued, is_in_transaction, awaits_answer) = Default::default();
        Self { connection, timeout, beginning, queued, is_in_transaction, awaits_answer }
    }

    pub async fn run(&mut self, statement: Statement) -> Result<Outcome> {
        self.send_queued().await?;
        self.send(statement).await
    }

    pub async fn queue(&mut self, write: Statement) -> Result<()> {
        // The same write again may be to the same row, which one statement cannot change twice.
        if self.queued.iter().any(|it| it.text == write.text) {
            self.send_queued().await?;
        }
        self.queued.push(write);
        Ok(())
    }

    pub async fn run_script(&mut self, script: String) -> Result<()> {
        self.send_queued().await?;
        self.send_script(script).await
    }

    async fn send_beginning(&mut self) -> Result<()> {
        match self.beginning {
            Some(_) => self.send_script(String::new()).await,
            None => Ok(()),
        }
    }

    async fn send_queued(&mut self) -> Result<()> {
        match std::mem::take(&mut self.queued) {
            writes if writes.is_empty() => Ok(()),
            writes => self.send(Statement::joined(writes)).await.map(drop),
        }
    }

    async fn send(&mut self, Statement { text, values }: Statement) -> Result<Outcome> {
        self.send_beginning().await?;
        let query = sqlx::query(AssertSqlSafe(text.into_owned()));
        let query = values.into_iter().fold(query, |query, value| match value {
            Value::Integer(number) => query.bind(number),
            Value::Text(text) => query.bind(text.map(without_nul)),
            Value::Bytes(bytes) => query.bind(bytes),
        });
        let timeout = self.timeout;
        let answer = self.ask()?.fetch_many(query).try_collect::<Vec<_>>();
        let answer = tokio::time::timeout(timeout, answer).await;
        let mut outcome = Outcome::default();
        for part in self.receive(answer.ok())? {
            match part {
                Either::Left(done) => outcome.changed += done.rows_affected(),
                Either::Right(row) => outcome.rows.push(values_of(&row).map_err(of_postgres)?),
            }
        }
        Ok(outcome)
    }

    async fn send_script(&mut self, mut script: String) -> Result<()> {
        let timeout = self.timeout;
        if let Some(beginning) = self.beginning.take() {
            script = format!("{beginning}; {script}");
            self.is_in_transaction = true;
        }
        let answer =
            tokio::time::timeout(timeout, self.ask()?.execute(AssertSqlSafe(script))).await;
        self.receive(answer.ok()).map(drop)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.run_script("COMMIT".to_owned()).await?;
        self.is_in_transaction = false;
        Ok(())
    }

    async fn roll_back(&mut self) {
        self.awaits_answer = false;
        self.awaits_answer = self.send_script("ROLLBACK".to_owned()).await.is_err();
        self.is_in_transaction = false;
    }

    fn ask(&mut self) -> Result<&mut PgConnection> {
        let is_out_of_step = std::mem::replace(&mut self.awaits_answer, true);
        self.connection.as_deref_mut().filter(|_| !is_out_of_step).ok_or_else(away)
    }

    fn receive<T>(&mut self, answer: Option<sqlx::Result<T>>) -> Result<T> {
        let answer = answer.ok_or_else(away)?;
        self.awaits_answer = false;
        answer.map_err(of_postgres)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.awaits_answer && !self.is_in_transaction {
            return;
        }
        let connection = self.connection.take();
        match tokio::runtime::Handle::try_current() {
            Ok(runtime) if !self.awaits_answer => {
                // Until the rollback is confirmed, dropping this closes the connection.
                let mut rest = Self::of(connection, BRIEF_TIMEOUT);
                (rest.is_in_transaction, rest.awaits_answer) = (true, true);
                runtime.spawn(async move { rest.roll_back().await });
            }
            // The connection is closed, since the pool would wait for its answer without end.
            _ => drop(connection.map(PoolConnection::detach)),
        }
    }
}

fn away() -> Failure {
    phrase!("database-away").into()
}

/// A text without NULs, which SQLite holds and PostgreSQL refuses.
fn without_nul(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "") } else { text }
}

fn values_of(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    let value = |column: &<sqlx::Postgres as sqlx::Database>::Column| {
        let at = column.ordinal();
        Ok(match column.type_info().name() {
            "INT8" => Value::Integer(row.try_get(at)?),
            "INT4" => Value::Integer(row.try_get::<Option<i32>, _>(at)?.map(i64::from)),
            "BYTEA" => Value::Bytes(row.try_get(at)?),
            _ => Value::Text(row.try_get(at)?),
        })
    };
    row.columns().iter().map(value).collect()
}
