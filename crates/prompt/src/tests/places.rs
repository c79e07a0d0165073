//! Where lore entries stand.

use tabane_domain::{LoreId, LorePlace, PromptRole};

use super::*;
use crate::lore::Fired;

pub(super) fn fired(id: i64, text: &str, place: Option<LorePlace>) -> Fired {
    Fired { id: LoreId(id), text: text.into(), key: None, priority: 0, place, is_steady: true }
}

fn keyed(entry: Fired) -> Fired {
    Fired { key: Some("tide".into()), is_steady: false, ..entry }
}

pub(super) fn at(depth: usize, role: PromptRole) -> Option<LorePlace> {
    Some(LorePlace::AtDepth { depth, role })
}

/// A persona with a prompt, an attribute and a sample, after `m1` to `m9`, of which the even are its own.
pub(super) fn played(layout: Layout) -> Scene {
    let mut scene = Scene { layout, ..scene() };
    let persona = Arc::make_mut(&mut scene.persona);
    persona.prompt = Some("PROMPT".into());
    Numbered::push(&mut persona.attributes, "TRAIT".to_owned());
    Numbered::push(
        &mut persona.samples,
        Sample { user_says: "a".into(), bot_says: "SAMPLE".into() },
    );
    for number in 1..=9 {
        say(&mut scene, &account(number % 2, "Ren"), &format!("m{number}"));
    }
    scene
}

pub(super) fn whole(scene: &Scene) -> String {
    joined(&assemble(scene).unwrap().request.system) + "\n" + &conversation(scene)
}

#[track_caller]
pub(super) fn assert_in_order(text: &str, marks: &str) {
    let mut rest = text;
    for mark in marks.split(' ') {
        rest = rest.split_once(mark).unwrap_or_else(|| panic!("{mark} is amiss in:\n{text}")).1;
    }
}

pub(super) fn random_place(random: &mut fastrand::Rng) -> Option<LorePlace> {
    use LorePlace::*;
    let listed =
        [BeforeCharacter, AfterCharacter, BeforeExamples, AfterExamples, BeforeNote, AfterNote];
    let deep = at(random.usize(..3) * random.usize(..30), PromptRole::ALL[random.usize(..3)]);
    [None, random.choice(listed), deep, deep][random.usize(..4)]
}

/// What every provider and the report are promised, whatever stands where.
#[track_caller]
pub(super) fn assert_sound(scene: &Scene, Prompt { request, report }: &Prompt) {
    let roles: Vec<_> = request.turns.iter().map(|turn| turn.role).collect();
    let alternating = [TurnRole::User, TurnRole::Assistant].into_iter().cycle();
    assert!(roles.len() % 2 == 1 && roles.iter().copied().eq(alternating.take(roles.len())));
    assert!(request.turns.iter().all(|turn| !joined(&turn.parts).trim().is_empty()));
    let room = scene.capacity.context_tokens - scene.capacity.reply_tokens;
    let turns = request.turns.iter().map(|turn| joined(&turn.parts));
    let texts: Vec<_> = [joined(&request.system)].into_iter().chain(turns).collect();
    let afresh = scene.capacity.corrected(texts.iter().map(|it| tokens::estimate(it)).sum());
    assert!(report.tokens() <= room && afresh <= room + room / 20, "{afresh} of {room}");
    let reported: String = report.sections.iter().map(Section::text).collect();
    assert_eq!(texts.concat().replace('\n', ""), reported.replace('\n', ""));
    for source in scene.lore.fired.iter().map(|entry| Source::Lore(entry.id)) {
        let sent = report.pieces().filter(|it| it.0 == BlockId::Lore && it.1.source == source);
        assert_eq!(sent.count() + usize::from(report.find_dropped(&source).is_some()), 1);
    }
}

#[test]
fn constant_entries_stand_where_they_ask_in_every_layout() {
    for &layout in Layout::ALL {
        let mut scene = played(layout);
        scene.note = Some(ContextNote { text: "NOTE".into(), depth: 2 });
        let entries = [
            ("LAST", at(0, PromptRole::System)),
            ("UNDER", Some(LorePlace::AfterNote)),
            ("OVER", Some(LorePlace::BeforeNote)),
            ("SIXTH", at(6, PromptRole::User)),
            ("TOP", at(500, PromptRole::System)),
            ("LATE", Some(LorePlace::AfterExamples)),
            ("EARLY", Some(LorePlace::BeforeExamples)),
            ("BEHIND", Some(LorePlace::AfterCharacter)),
            ("AHEAD", Some(LorePlace::BeforeCharacter)),
        ];
        scene.lore.fired = (1..).zip(entries).map(|(id, it)| fired(id, it.0, it.1)).collect();
        assert_in_order(
            &whole(&scene),
            "AHEAD PROMPT TRAIT BEHIND Where EARLY SAMPLE LATE TOP m1 m3 SIXTH m4 m7 OVER NOTE UNDER m8 m9 LAST",
        );
    }
}

#[test]
fn an_entry_in_the_assistants_voice_neither_opens_nor_ends_the_turns() {
    let mut scene = played(Layout::Classic);
    scene.lore.fired = vec![
        fired(1, "FIRST", at(99, PromptRole::Assistant)),
        fired(2, "LAST", at(0, PromptRole::Assistant)),
    ];
    let turns = assemble(&scene).unwrap().request.turns;
    let texts: Vec<_> = turns.iter().map(|turn| joined(&turn.parts)).collect();
    assert_eq!(texts[..2], ["[The conversation begins]", "FIRST"]);
    let closing = "[You are Hina, and it is your turn in the conversation above.]";
    assert_eq!(texts[texts.len() - 3..], ["Ren: m9", "LAST", closing]);
}

#[test]
fn in_the_cached_layout_a_key_costs_the_prefix_four_messages_at_most() {
    let mut scene = played(Layout::Cached);
    let quiet = assemble(&scene).unwrap().request;
    scene.lore.fired = vec![keyed(fired(1, "AHEAD", Some(LorePlace::BeforeCharacter)))];
    let beside = assemble(&scene).unwrap().request;
    assert_eq!((&beside.system, &beside.turns[..8]), (&quiet.system, &quiet.turns[..8]));

    scene.lore.fired.push(keyed(fired(2, "DEEP", at(50, PromptRole::System))));
    assert_eq!(assemble(&scene).unwrap().request.system, quiet.system);
    assert_in_order(&conversation(&scene), "m5 Background AHEAD End DEEP m6");
}

#[test]
fn a_reply_may_use_a_form_that_an_entry_asks_for() {
    let mut scene = played(Layout::Classic);
    scene.lore.fired = vec![fired(1, "[Tide: low] ends each reply.", at(0, PromptRole::User))];
    let rules = assemble(&scene).unwrap().request.rules.unwrap();
    assert!(!rules.note_openings.iter().any(|it| it.contains("Tide")), "{rules:?}");
}

#[test]
fn entries_anywhere_leave_a_request_sound_and_its_report_true() {
    let (mut random, mut assembled) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..80 {
        let mut scene = random_scene(&mut random);
        for id in 0..random.i64(1..8) {
            let entry = fired(id, &"tide ".repeat(random.usize(1..90)), random_place(&mut random));
            scene.lore.fired.push(if random.bool() { keyed(entry) } else { entry });
        }
        if let Ok(prompt) = assemble(&scene) {
            assert_sound(&scene, &prompt);
            assembled += 1;
        }
    }
    assert!(assembled > 30, "{assembled}");
}
