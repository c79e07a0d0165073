//! What an `{{if …}}` can ask.

use tabane_domain::{Capability, Named, tool_name};

use super::Context;

#[derive(Debug)]
pub(super) struct Condition {
    subject: Subject,
    is_negated: bool,
}

#[derive(Debug)]
enum Subject {
    Tool(String),
    AnyTool,
    Capability(Capability),
    Unknown,
}

impl Condition {
    /// From the folded text after `if`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (kind, name) = text.strip_prefix('!').unwrap_or(text).split_once(':')?;
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
            return None;
        }
        let subject = match (kind.trim(), name) {
            ("tool", _) => Subject::Tool(name.to_owned()),
            ("tool_family", "url_fetch") => Subject::Tool(tool_name::FETCH_URL.to_owned()),
            // A service's gate is open also while nothing is set up behind it.
            ("tool_family" | "capability", "web_search" | "websearch") => {
                Subject::Tool(tool_name::WEB_SEARCH.to_owned())
            }
            ("tool_family" | "capability", "image_generation" | "imagegen") => {
                Subject::Tool(tool_name::GENERATE_IMAGE.to_owned())
            }
            ("capability", "voice_message" | "voicemessage") => {
                Subject::Tool(tool_name::SEND_VOICE_MESSAGE.to_owned())
            }
            ("tool_family", _) => Subject::Unknown,
            ("capability", "tool_use") => Subject::AnyTool,
            ("capability", "personal_memories") => Subject::Capability(Capability::Personalization),
            // TomoriBot's other names are ours with underscores.
            ("capability", _) => Capability::from_name(&name.replace('_', ""))
                .map_or(Subject::Unknown, Subject::Capability),
            _ => return None,
        };
        Some(Self { subject, is_negated: text.starts_with('!') })
    }

    pub(super) fn holds(&self, context: &Context) -> bool {
        let is_true = match &self.subject {
            Subject::Tool(name) => context.tools.iter().any(|tool| tool.eq_ignore_ascii_case(name)),
            Subject::AnyTool => !context.tools.is_empty(),
            Subject::Capability(capability) => context.settings.allows(*capability),
            Subject::Unknown => false,
        };
        is_true != self.is_negated
    }
}
