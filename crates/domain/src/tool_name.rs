//! The names of our own tools, which prompts and templates speak of as well as the engine.

pub const CREATE_MEMORY: &str = "create_long_term_memory";
pub const UPDATE_MEMORY: &str = "update_long_term_memory";
pub const UPDATE_SUMMARY: &str = "update_short_term_memory";
pub const REVIEW_CAPABILITIES: &str = "review_capabilities";
pub const FETCH_URL: &str = "fetch_url";
pub const SELECT_STICKER: &str = "select_sticker_for_response";
pub const BLOCK_USER: &str = "block_user";
pub const UNBLOCK_USER: &str = "unblock_user";
pub const SEARCH_HISTORY: &str = "search_history";
pub const SEARCH_DOCUMENTS: &str = "search_documents";
pub const HAND_OVER: &str = "hand_over";
pub const ROLL_DICE: &str = "roll_dice";
pub const WEB_SEARCH: &str = "web_search";
pub const GENERATE_IMAGE: &str = "generate_image";
pub const SEND_VOICE_MESSAGE: &str = "send_voice_message";
pub const READ_ATTACHMENT: &str = "read_attachment";
pub const CREATE_REMINDER: &str = "create_reminder";
pub const CANCEL_REMINDER: &str = "cancel_reminder";
pub const REACT: &str = "react";
