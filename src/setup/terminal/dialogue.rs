//! The wizard's kinds of question. Enter always takes what is shown in brackets.

use std::sync::Arc;

use secrecy::SecretString;
use tabane_domain::{Locale, Phrase, phrase, refuse};
use tabane_terminal::{Entry, Input, Question, Screen, Style};

use crate::settings::values::{flag, plain, secret};

pub struct Dialogue {
    pub screen: Arc<Screen>,
    input: Input,
}

impl Dialogue {
    pub fn new(screen: Arc<Screen>) -> Self {
        Self { input: Input::new(screen.clone()), screen }
    }

    pub fn is_keyboard(&self) -> bool {
        self.input.is_keyboard()
    }

    pub fn heading(&self, heading: &Phrase) {
        self.screen.blank_line();
        self.screen.say(Style::Persona, heading);
    }

    pub fn tell(&self, phrase: &Phrase) {
        self.screen.say(Style::Plain, phrase);
    }

    pub fn trying(&self) {
        self.screen.status(&phrase!("setup-trying").text(self.screen.locale()));
    }

    pub fn list(&self, items: impl IntoIterator<Item = String>) {
        for (number, item) in (1..).zip(items) {
            self.screen.write(Style::Code, &format!("{number:>4}  "));
            self.screen.write(Style::Plain, &item);
            self.screen.end_line();
        }
    }

    async fn line(
        &self,
        label: &Phrase,
        shown: &str,
        question: Question,
    ) -> Result<String, Phrase> {
        let label = label.text(self.screen.locale());
        let prompt =
            if shown.is_empty() { format!("{label}: ") } else { format!("{label} [{shown}]: ") };
        if !self.input.is_keyboard() {
            self.screen.write(Style::Plain, prompt.trim_end());
        }
        match self.input.ask(Question { prompt, ..question }).await? {
            Entry::Line(line) => Ok(plain(&line)),
            Entry::Interrupted | Entry::End => refuse!("setup-stopped"),
        }
    }

    /// Asks until `read` accepts the answer.
    pub async fn ask<T>(
        &self,
        label: &Phrase,
        default: &str,
        read: impl Fn(&str) -> Result<T, Phrase>,
    ) -> Result<T, Phrase> {
        loop {
            let typed = self.line(label, default, Question::default()).await?;
            match read(if typed.is_empty() { default } else { &typed }) {
                Ok(answer) => return Ok(answer),
                Err(remedy) => self.screen.say(Style::Bad, &remedy),
            }
        }
    }

    /// `None` for Enter, whose meaning `otherwise` shows.
    pub async fn secret(
        &self,
        label: &Phrase,
        otherwise: Option<Phrase>,
    ) -> Result<Option<SecretString>, Phrase> {
        let shown = otherwise.map(|phrase| phrase.text(self.screen.locale())).unwrap_or_default();
        loop {
            let typed = self
                .line(label, &shown, Question { is_secret: true, ..Question::default() })
                .await?;
            match secret(&typed) {
                _ if typed.is_empty() => return Ok(None),
                Ok(secret) => return Ok(Some(secret)),
                Err(remedy) => self.screen.say(Style::Bad, &remedy),
            }
        }
    }

    pub async fn confirm(&self, label: &Phrase, default: bool) -> Result<bool, Phrase> {
        let default = if default { "yes" } else { "no" };
        self.ask(label, default, |typed| flag(typed).ok_or(phrase!("setup-yes-or-no"))).await
    }

    /// The first choice is the default.
    pub async fn choose<T: Copy>(&self, choices: &[(T, Phrase)]) -> Result<T, Phrase> {
        self.list(choices.iter().map(|(_, label)| label.text(self.screen.locale())));
        let unlisted = || phrase!("setup-pick-a-number", last = choices.len());
        let read = |typed: &str| numbered(typed, choices).map(|it| it.0).ok_or_else(unlisted);
        self.ask(&phrase!("setup-choice"), "1", read).await
    }

    /// [`Self::choose`], or `None` if a script has no answer left.
    pub async fn choose_unless_ended<T: Copy>(
        &self,
        choices: &[(T, Phrase)],
    ) -> Result<Option<T>, Phrase> {
        match self.choose(choices).await {
            Err(stop) if stop == phrase!("setup-stopped") && !self.is_keyboard() => Ok(None),
            chosen => chosen.map(Some),
        }
    }

    /// Tries an answer, and gives whether it is to be kept.
    pub async fn is_kept<Trial>(&self, trial: impl Fn() -> Trial) -> Result<bool, Phrase>
    where
        Trial: Future<Output = Result<Vec<Phrase>, Phrase>>,
    {
        loop {
            self.trying();
            match trial().await {
                Ok(findings) => {
                    findings.iter().for_each(|finding| self.screen.say(Style::Good, finding));
                    return Ok(true);
                }
                Err(problem) => self.screen.say(Style::Bad, &problem),
            }
            let choices = [
                (Some(false), phrase!("setup-change-answers")),
                (None, phrase!("setup-try-again")),
                (Some(true), phrase!("setup-keep-anyway")),
            ];
            if let Some(is_kept) = self.choose(&choices).await? {
                return Ok(is_kept);
            }
        }
    }

    pub async fn language(&self) -> Result<Locale, Phrase> {
        let languages = [(Locale::English, "English"), (Locale::Japanese, "日本語")];
        self.list(languages.map(|(_, name)| name.to_owned()));
        let default = if self.screen.locale() == Locale::Japanese { "2" } else { "1" };
        let read = |typed: &str| match numbered(typed, &languages) {
            Some((locale, _)) => Ok(*locale),
            None => crate::settings::values::language(&typed.to_lowercase()),
        };
        self.ask(&phrase!("setup-language"), default, read).await
    }
}

/// The item of a list whose number was typed.
pub fn numbered<'a, T>(typed: &str, items: &'a [T]) -> Option<&'a T> {
    items.get(typed.trim_end_matches(['.', ')']).parse::<usize>().ok()?.checked_sub(1)?)
}
