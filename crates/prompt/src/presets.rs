//! The texts that tabane ships with: system prompts and the default persona.

use tabane_domain::{Locale, Named, Numbered, Persona, named_enum, phrase};

named_enum! {
    Preset { Default = "default", Companion = "companion", Narrator = "narrator", Helper = "helper" }
}

impl Preset {
    /// A manner of its own, then the sentences about tools that all of them share.
    pub fn text(self, locale: Locale) -> String {
        let texts = [self.name(), "tools"].into_iter().filter_map(|name| locale.prompt(name));
        texts.collect::<String>().trim_end().to_owned()
    }

    /// Whether a prompt begins with this preset's first sentence, in any language.
    pub(crate) fn opens(self, prompt: &str) -> bool {
        let texts = [Locale::English, Locale::Japanese]
            .into_iter()
            .filter_map(|locale| locale.prompt(self.name()));
        texts.filter_map(|text| text.split(['.', '。']).next()).any(|it| prompt.starts_with(it))
    }
}

/// What is left of the default system prompt where a chat-completion preset sets the manner.
pub fn beside_chat_preset(locale: Locale) -> String {
    let format = phrase!("prompt-beside-preset", persona = "{bot}").text(locale);
    format!("{format}\n{}", locale.prompt("tools").unwrap_or_default().trim_end())
}

/// Who answers in a server that nobody has set up.
pub fn default_persona(locale: Locale) -> Persona {
    let mut attributes = Vec::new();
    for line in phrase!("default-persona-attributes").text(locale).lines() {
        Numbered::push(&mut attributes, line.to_owned());
    }
    Persona {
        name: "Tabane".to_owned(),
        triggers: ["Tabane", "たばね", "タバネ"].map(str::to_owned).into(),
        attributes,
        greetings: vec![phrase!("default-persona-greeting").text(locale)],
        ..Persona::default()
    }
}
