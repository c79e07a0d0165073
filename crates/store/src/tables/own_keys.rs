//! Servers' own API keys, sealed.

use tabane_domain::{OwnKey, ServerId};

use crate::db::query::sql;
use crate::{Part, Result, Store, Tx};

impl Store {
    pub(crate) async fn own_key(&self, server: ServerId) -> Result<Option<OwnKey>> {
        let find =
            sql!("SELECT provider, model, sealed_key FROM own_keys WHERE server_id = $1", server);
        Ok(self.first(find).await?.map(|(provider, model, sealed)| OwnKey {
            provider,
            model,
            sealed,
        }))
    }
}

impl Tx {
    /// With `None`, the operator pays again.
    pub async fn set_own_key(&mut self, server: ServerId, key: Option<&OwnKey>) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        self.run(sql!("DELETE FROM own_keys WHERE server_id = $1", server)).await?;
        if let Some(OwnKey { provider, model, sealed }) = key {
            let save = "INSERT INTO own_keys (server_id, provider, model, sealed_key) VALUES ($1, $2, $3, $4)";
            self.run(sql!(save, server, provider, model, &sealed[..])).await?;
        }
        // Notes that the former key had brought to a halt need not wait out their rest.
        self.resume_notes(server).await
    }
}
