use serde::Deserialize;

use crate::domain::UserId;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct User {
    pub id: UserId,
    pub username: String,
}
