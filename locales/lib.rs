//! Every text that users read, in English and Japanese.
//!
//! A program or a test gets them by linking this crate: `use tabane_locales as _;`.

use tabane_domain::Locale;
use tabane_domain::locale::Texts;

macro_rules! texts {
    ($locale:ident in $folder:literal) => {
        texts!($locale in $folder,
            messages: "attachments" "backup" "cards" "cast" "cli" "commands" "common" "company" "discord" "documents" "help"
                "knowledge" "local-models" "models" "notes" "own-key" "personas" "presets" "prompt" "recall" "reminders" "schedule" "services"
                "setup" "table" "turn" "voice" "web",
            prompts: "default" "companion" "narrator" "helper" "tools" "notes" "chapter" "digest"
                "draft");
    };
    ($locale:ident in $folder:literal, messages: $($area:literal)+, prompts: $($prompt:literal)+) => {
        inventory::submit!(Texts {
            locale: Locale::$locale,
            messages: &[$(include_str!(concat!($folder, "/", $area, ".ftl"))),+],
            prompts: &[$(($prompt, include_str!(concat!($folder, "/prompts/", $prompt, ".txt")))),+],
        });
    };
}

texts!(English in "en");
texts!(Japanese in "ja");
