//! Passes on the lines that are the persona's own speech, and ends the reply at someone else's.

use tabane_domain::{ReplyRules, text};

use super::lists::{announces, is_field, may_be_value};
use super::openings::{Opening, OpeningReader, Who};
use crate::code::CodeWatch;
use crate::speakers::{Label, MAX_LABEL_BYTES, name_key};

/// The most that is read of a reply that opens as someone else's.
const MAX_FOREIGN_BYTES: usize = 4_000;

pub(super) struct LineFilter<'r> {
    rules: &'r ReplyRules,
    reader: OpeningReader<'r>,
    /// The last line was the prompt's, so the next may be too.
    is_copying: bool,
    /// The start of a line, until it is clear what it is. `None` from then on.
    held: Option<String>,
    /// What has been passed of this line.
    line: String,
    has_lost_opening: bool,
    code: CodeWatch,
    has_spoken: bool,
    /// The line before announced a list or a quotation, in which names may open lines.
    is_in_list: bool,
    /// The line before was of the form `Host: db`, so `User: admin` is another of those.
    follows_field: bool,
    has_sprite: bool,
    /// The words with which the reply opened under someone else's name.
    pub foreign: Option<String>,
    has_echoed: bool,
    /// Its whole line, if those words are a value and nothing has followed.
    first_value: Option<String>,
    pub has_ended: bool,
}

impl<'r> LineFilter<'r> {
    pub fn new(rules: &'r ReplyRules) -> Self {
        Self {
            rules,
            reader: OpeningReader::new(rules),
            is_copying: false,
            held: Some(String::new()),
            line: String::new(),
            has_lost_opening: false,
            code: CodeWatch::default(),
            has_spoken: false,
            is_in_list: false,
            follows_field: false,
            has_sprite: false,
            foreign: None,
            has_echoed: false,
            first_value: None,
            has_ended: false,
        }
    }

    pub fn push(&mut self, c: char, out: &mut String) {
        match &mut self.held {
            _ if self.has_ended || c == '\r' => {}
            _ if c == '\n' => self.end_line(out),
            Some(held) => {
                held.push(c);
                self.settle(false, out);
            }
            None => self.pass(c.encode_utf8(&mut [0; 4]), out),
        }
    }

    pub fn finish(&mut self, out: &mut String) {
        self.settle(true, out);
        self.forgive_echo_of_question();
    }

    /// Whether all that the model has written was someone else's.
    pub fn has_only_others_words(&self) -> bool {
        self.foreign.is_some() || self.has_echoed && !self.has_spoken
    }

    fn end_line(&mut self, out: &mut String) {
        self.finish(out);
        let is_blank = self.line.trim().is_empty();
        if !is_blank {
            self.follows_field = is_field(&self.line);
            self.is_in_list = self.is_in_list && self.follows_field || announces(&self.line);
        }
        if !(std::mem::take(&mut self.has_lost_opening) && is_blank || self.has_ended) {
            self.pass("\n", out);
        }
        self.line.clear();
        self.held = (!self.code.is_in_block).then(String::new);
    }

    /// A model may write the question out again, and then answer it.
    fn forgive_echo_of_question(&mut self) {
        // Only a first line is compared, which keeps the time linear.
        if self.foreign.as_ref().is_none_or(|words| words.contains('\n')) {
            return;
        }
        // The mention in front is often left out.
        let question = name_key(&self.rules.question);
        let is_echo =
            |words: String| words.len() * 2 > question.len() && question.ends_with(&words);
        self.has_echoed |= self.foreign.take_if(|words| is_echo(name_key(words))).is_some();
    }

    fn settle(&mut self, is_whole: bool, out: &mut String) {
        while let Some(held) = self.held.take().filter(|_| !self.has_ended) {
            let opening = self.reader.copied(&held, is_whole, self.is_copying);
            let rest = match opening.unwrap_or_else(|| {
                self.reader.read(&held, is_whole || held.len() >= MAX_LABEL_BYTES, self.has_spoken)
            }) {
                Opening::Undecided => return self.held = Some(held),
                Opening::Speech => return self.pass(&held, out),
                // "Ren: 12 points" and "User: admin" are values, which only their end shows.
                Opening::Label(label) if may_be_value(&label) && held.len() < MAX_LABEL_BYTES => {
                    return if is_whole {
                        self.take_value(held, label, out)
                    } else {
                        self.held = Some(held)
                    };
                }
                Opening::Label(label) if self.is_listed(&label) => return self.pass(&held, out),
                Opening::Label(label) => self.change_speaker(label, out),
                Opening::Echo(rest) => rest,
                Opening::Heading => {
                    self.is_copying = true;
                    String::new()
                }
            };
            (self.held, self.has_lost_opening) = (Some(rest), true);
        }
    }

    /// A reply that opens on a value is a list only if another follows. Alone, it is someone's answer.
    fn take_value(&mut self, line: String, label: Label<Who>, out: &mut String) {
        if let Some(first) = self.first_value.take() {
            self.foreign = None;
            self.pass(&(first + "\n"), out);
        } else if !self.has_spoken {
            self.first_value = self.foreign.is_none().then_some(line);
            let words = self.change_speaker(label, out);
            return self
                .foreign
                .iter_mut()
                .filter(|_| !self.has_ended)
                .for_each(|it| it.push_str(&words));
        }
        self.pass(&line, out);
    }

    fn is_listed(&self, label: &Label<Who>) -> bool {
        let is_sprite = label.speaker == Who::Persona && label.remark.is_some();
        let is_field = label.speaker == Who::Role && self.follows_field;
        (self.is_in_list && !is_sprite || is_field) && self.foreign.is_none()
    }

    /// Gives the label's words.
    fn change_speaker(&mut self, label: Label<Who>, out: &mut String) -> String {
        match label.speaker {
            Who::Other | Who::Role if self.has_spoken || self.foreign.is_some() => {
                self.has_ended = true
            }
            Who::Other | Who::Role => self.foreign = Some(String::new()),
            Who::Persona => {
                self.foreign = None;
                let asked = label.remark.as_deref().map(text::key);
                let sprite = self.rules.sprites.iter().find(|it| Some(text::key(it)) == asked);
                // The label stays where it changes the face, for whoever posts the reply.
                if std::mem::replace(&mut self.has_sprite, sprite.is_some()) || sprite.is_some() {
                    let name = self.rules.own_names.first().map_or("", String::as_str);
                    let remark = sprite.map(|it| format!(" ({it})")).unwrap_or_default();
                    out.extend([name, &remark, ": "]);
                }
            }
        }
        label.words
    }

    fn pass(&mut self, words: &str, out: &mut String) {
        self.line.push_str(words);
        self.first_value.take_if(|_| !words.trim().is_empty());
        if let Some(foreign) = &mut self.foreign {
            foreign.push_str(words);
            self.has_ended |= foreign.len() > MAX_FOREIGN_BYTES;
            return;
        }
        words.chars().for_each(|c| self.code.pass(c));
        if !words.trim().is_empty() {
            (self.has_spoken, self.is_copying) = (true, false);
        }
        out.push_str(words);
    }
}
