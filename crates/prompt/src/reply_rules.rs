//! The names and labels of a prompt, by which the cleaner knows them in a reply.

use std::collections::BTreeSet;

use tabane_domain::{Named, Phrase, ReplyRules, phrase};

use crate::blocks::cues::{self, Lapse};
use crate::blocks::participants::footer;
use crate::names::plain_name;
use crate::writer::Writer;
use crate::{BlockId, Section, Source, characters_present};

/// So much of a note's start tells it from anything that a persona would write.
const OPENING_CHARS: usize = 24;

pub(crate) fn of(writer: &Writer, sections: &[Section]) -> ReplyRules {
    let (scene, persona) = (writer.scene, &writer.scene.persona);
    let heading_lines =
        || sections.iter().filter_map(|it| it.heading.as_ref()).flat_map(|it| it.lines());
    let history =
        sections.iter().filter(|it| it.block == BlockId::History).flat_map(|it| &it.pieces);
    let cues =
        history.filter(|it| !matches!(it.source, Source::Message(_))).map(|it| it.text.as_str());
    let lapses = Lapse::ALL.iter().map(|&lapse| format!("[{}", writer.say(lapse.phrase(persona))));
    let notes = cues
        .chain(heading_lines())
        .map(str::to_owned)
        .chain(lapses)
        .filter(|it| it.starts_with('['));
    let notes =
        notes.map(|note| note.chars().take_while(|&c| c != ']').take(OPENING_CHARS).collect());
    let headings = heading_lines().filter(|line| line.starts_with('#')).map(str::to_owned);
    let (reply_to, noted) = (phrase!("prompt-reply-to", quote = ""), phrase!("prompt-noted"));
    let remarks = [format!("({}", opening(writer, reply_to)), opening(writer, noted)];
    // Other trigger words may be anything, but one in kana is the name as Japanese writes it.
    let in_kana =
        persona.triggers.iter().filter(|word| word.chars().all(|c| ('ぁ'..='ー').contains(&c)));
    let background =
        sections.iter().filter(|it| it.block != BlockId::History).map(|it| it.text() + "\n");
    let said_before = cues::broken_off(writer).unwrap_or_default();
    ReplyRules {
        own_names: [&persona.name]
            .into_iter()
            .chain(&persona.nickname)
            .chain(in_kana)
            .cloned()
            .collect(),
        sprites: persona.sprites.iter().map(|sprite| sprite.name.clone()).collect(),
        other_names: other_names(writer),
        note_openings: standing_notes(writer).chain(notes).collect(),
        remark_openings: remarks.into_iter().filter(|it| it.len() > 1).collect(),
        headings: headings.chain([footer(writer)]).collect(),
        tools: writer.tools.iter().map(|tool| tool.name.clone()).collect(),
        question: scene.trigger().map(|it| crate::transcript::body(writer, it)).unwrap_or_default(),
        open_fence: last_fence(&said_before).filter(|_| scene.was_cut_off),
        said_before,
        background: background.collect(),
        silence: scene.may_stay_silent.then(|| cues::SILENCE.to_owned()),
        mends_opening: false,
        max_chars: scene.max_reply_chars,
    }
}

/// The line that opens the code block with which a reply ends.
fn last_fence(reply: &str) -> Option<String> {
    let (_, block) = reply.strip_suffix("```")?.rsplit_once("```")?;
    Some(format!("```{}\n", block.split_once('\n')?.0))
}

/// What a model may copy from an earlier prompt, or make up after one like it.
fn standing_notes(writer: &Writer) -> impl Iterator<Item = String> {
    let phrases = [
        phrase!("prompt-note"),
        phrase!("prompt-forwarded"),
        phrase!("prompt-embed"),
        phrase!("prompt-file"),
        phrase!("prompt-picture"),
        phrase!("prompt-unseen-picture"),
        phrase!("prompt-sticker"),
        phrase!("prompt-roll"),
        phrase!("prompt-reactions"),
    ];
    let saved = writer.say(phrase!("prompt-written-on", day = "20"));
    let notes = phrases.into_iter().map(|phrase| format!("[{}", opening(writer, phrase)));
    notes.chain([format!("({saved}"), cues::SILENCE.to_owned()])
}

/// A phrase up to its first name or text.
fn opening(writer: &Writer, phrase: Phrase) -> String {
    let said = writer.say(phrase.with("name", "\0").with("text", "\0"));
    said.split('\0').next().unwrap_or_default().trim_end().to_owned()
}

fn other_names(writer: &Writer) -> Vec<String> {
    let scene = writer.scene;
    let people = || scene.participants.iter().map(|it| &it.person);
    let authors =
        scene.messages().filter(|it| it.persona() != Some(scene.persona.id)).map(|it| &it.author);
    let accounts = authors.chain(people().map(|it| &it.account));
    let names: BTreeSet<_> = accounts
        .flat_map(|it| [&it.name, &it.handle])
        .chain(people().filter_map(|it| it.nickname.as_ref()))
        .collect();
    let personas =
        scene.personas.iter().filter(|it| it.id != scene.persona.id).map(|it| it.name.clone());
    let in_samples =
        (!scene.persona.samples.is_empty()).then(|| writer.say(phrase!("prompt-someone")));
    let characters = people().flat_map(|it| characters_present(scene, it.account.id));
    let names = names.into_iter().map(String::as_str).chain(characters.map(|it| it.name));
    names.map(plain_name).chain(personas).chain(in_samples).collect()
}
