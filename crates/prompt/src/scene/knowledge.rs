//! What a scene knows of the knowledge base, and of the messages that are linked to.

use std::sync::Arc;

use tabane_domain::{DocumentId, Message, MessageId, Provenance, Traced};

/// The documents that a turn may use, taken together.
#[derive(Clone, Debug, Default)]
pub struct KnowledgeBase {
    /// It is small, so the scene has all of its passages, or for small talk none.
    pub is_whole: bool,
    /// Those of its documents, unless it is small.
    pub names: Vec<String>,
    /// The documents that are left out because their channels could not be read.
    pub unread: Vec<DocumentId>,
}

#[derive(Clone, Debug)]
pub struct Link {
    /// As the link has it.
    pub id: MessageId,
    /// `None` alike for one that does not exist and one that may not be heard.
    pub message: Option<Arc<Message>>,
}

impl Traced for Link {
    fn trace(&self, provenance: &mut Provenance) {
        self.message.trace(provenance);
    }
}
