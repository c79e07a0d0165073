use std::collections::BTreeSet;

use tabane_domain::{KeyLogic, Locale, LoreGroup, Message, Speaker, split_keys};

use super::*;

fn entry(keys: &str, text: &str) -> LoreEntry {
    LoreEntry { keys: split_keys(keys), text: text.to_owned(), ..LoreEntry::default() }
}

fn constant(text: &str) -> LoreEntry {
    LoreEntry { is_constant: true, ..entry("", text) }
}

/// The context gives lore 100 tokens.
fn fire_with(seed: u64, entries: &[LoreEntry], messages: &[&str]) -> Firing {
    Lorebook::new(entries.to_vec()).fire(&Scan {
        persona: PersonaId(1),
        persona_name: "Hina",
        user_name: "Ren",
        messages: &Vec::from_iter(messages.iter().map(|&message| message.to_owned())),
        seed,
        context_tokens: 400,
        clock: &LoreClock::default(),
    })
}

fn texts(list: &[Fired]) -> Vec<String> {
    list.iter().map(|each| each.text.split(' ').next().unwrap().to_owned()).collect()
}

/// The first word of each entry that fires.
fn fired(entries: &[LoreEntry], messages: &[&str]) -> Vec<String> {
    texts(&fire_with(0, entries, messages).fired)
}

fn fires(entry: &LoreEntry, message: &str) -> bool {
    !fired(std::slice::from_ref(entry), &[message]).is_empty()
}

/// A text that begins with `word` and takes about `count` tokens.
fn sized(word: &str, count: usize) -> String {
    let mut text = word.to_owned();
    while tokens::estimate(&text) < count {
        text.push_str(" sea");
    }
    text
}

#[test]
fn keys_match_anywhere_in_any_case_and_width() {
    for (key, message, expected) in [
        ("Harbour", "Ren: the HARBOURS", true),
        ("harbour", "Ren: ｈａｒｂｏｕｒ", true),
        ("ミケ", "Ren: ﾐｹが来た", true),
        ("ren", "Ren: speakers count too", true),
        ("harbour", "Ren: the port", false),
        ("{{char}}'s cat", "Ren: is that hina's cat?", true),
        ("{{ char }}'s cat", "Ren: is that hina's cat?", true),
        ("{{user}}", "Aoi: hello", false),
    ] {
        assert_eq!(fires(&entry(key, "x"), message), expected, "{key} in {message}");
    }
}

#[test]
fn whole_words_hold_in_latin_script_and_need_no_spaces_in_japanese() {
    let book =
        ["灯台", "ore"].map(|key| LoreEntry { matches_whole_words: true, ..entry(key, key) });
    assert_eq!(fired(&book, &["昨日灯台へ行った", "tell me more"]), ["灯台"]);
    assert_eq!(fired(&book, &["more ore!"]), ["ore"]);
}

#[test]
fn one_key_can_be_exact_in_one_entry_and_loose_in_another() {
    let book =
        [LoreEntry { is_case_sensitive: true, ..entry("Rose", "name") }, entry("Rose", "any")];
    assert_eq!(fired(&book, &["a rose"]), ["any"]);
    assert_eq!(fired(&book, &["Ｒose"]), ["name", "any"]);
}

#[test]
fn an_entry_goes_in_once_and_names_its_key() {
    let firing =
        fire_with(0, &[entry("pier, dock, quay", "a"), constant("b")], &["quay dock dock"]);
    let keys: Vec<_> = firing.fired.iter().map(|each| each.key.as_deref()).collect();
    assert_eq!(keys, [Some("dock"), None]);
}

#[test]
fn disabled_entries_and_those_of_other_personas_stay_out() {
    let book = [
        LoreEntry { is_enabled: false, ..constant("off") },
        LoreEntry { persona: Some(PersonaId(2)), ..entry("sea", "theirs") },
        LoreEntry { persona: Some(PersonaId(1)), ..entry("sea", "own") },
        LoreEntry { keys: vec![" ".to_owned()], ..entry("", "blank") },
    ];
    assert_eq!(fired(&book, &["the sea"]), ["own"]);
}

#[test]
fn secondary_keys_follow_their_logic() {
    for (logic, expected) in [
        (KeyLogic::Any, [false, true, true]),
        (KeyLogic::All, [false, false, true]),
        (KeyLogic::None, [true, false, false]),
        (KeyLogic::NotAll, [true, true, false]),
    ] {
        let entry =
            LoreEntry { secondary_keys: split_keys("fog,night"), logic, ..entry("sea", "x") };
        assert_eq!(["sea", "sea fog", "sea fog night"].map(|it| fires(&entry, it)), expected);
        assert!(!fires(&entry, "fog night"));
    }
}

#[test]
fn each_entry_searches_as_deep_as_it_asks() {
    let book = [
        entry("sea", "default"),
        LoreEntry { scan_depth: 3, ..entry("/sea/", "deep") },
        LoreEntry { scan_depth: 0, ..entry("sea", "never") },
    ];
    assert_eq!(fired(&book, &["sea", "."]), ["default", "deep"]);
    assert_eq!(fired(&book, &["sea", ".", "."]), ["deep"]);
    assert!(fired(&book, &["sea", ".", ".", "."]).is_empty());
}

#[test]
fn patterns_are_read_as_javascript_reads_them() {
    for (key, message, expected) in [
        ("/drag(on|oon)s?/i", "DRAGOONS", true),
        ("/dragon/", "Dragon", false),
        ("drag.n", "dragon", false),
        (r"/\bMia\b/", "今日Miaと", true),
        (r"/^\w+$/", "猫", false),
        (r"/[\d[]{2}\/x/", "1[/x", true),
        (r"/\p{Hiragana}\u732b/u", "こ猫", true),
        ("/{a}[^]b/", "{a}\nb", true),
        ("/(a+)+$/", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", false),
    ] {
        assert_eq!(Patterns::default().check(key), Ok(()), "{key}");
        assert_eq!(fires(&entry(key, "x"), message), expected, "{key} in {message}");
    }
}

#[test]
fn an_invalid_or_enormous_pattern_is_named_and_never_matches() {
    let long = format!("/{}/", "a".repeat(2000));
    for (key, cause) in [
        ("/(/", "invalid"),
        ("/(?<!x)a/", "look-around"),
        ("/(a{999}){999}/", "large"),
        (&long, "large"),
    ] {
        let message = Patterns::default().check(key).unwrap_err().text(Locale::English);
        assert!(message.contains(cause), "{message}");
        assert!(!fires(&entry(key, "x"), key));
    }
}

#[test]
fn recursion_is_asked_for_bounded_and_safe_from_cycles() {
    let link = |n: usize| entry(&format!("k{n}"), &format!("e{n} k{} k0", n + 1));
    let waking = |n| LoreEntry { wakes_others: true, ..link(n) };
    assert_eq!(fired(&[link(0), link(1)], &["k0"]), ["e0"]);
    let chain: Vec<_> = (0..9).map(waking).collect();
    assert_eq!(fired(&chain, &["k0"]), ["e0", "e1", "e2", "e3", "e4", "e5"]);
    assert_eq!(fired(&[waking(0), LoreEntry { can_be_woken: false, ..link(1) }], &["k0"]), ["e0"]);

    let late = [waking(0), LoreEntry { must_be_woken: true, ..link(1) }];
    assert!(fired(&late, &["k1"]).is_empty());
    assert_eq!(fired(&late, &["k0"]), ["e0", "e1"]);
}

#[test]
fn entries_go_by_position_and_then_by_order() {
    let at = |order, text| LoreEntry { order, ..constant(text) };
    let book = [at(5, "c"), at(1, "b"), LoreEntry { is_early: true, ..at(9, "a") }, at(5, "d")];
    assert_eq!(fired(&book, &[]), ["a", "b", "c", "d"]);
}

#[test]
fn over_budget_the_lowest_priority_goes_first_and_then_the_lowest_order() {
    let at = |order, word, size| LoreEntry { order, ..constant(&sized(word, size)) };
    let book = [
        LoreEntry { priority: Some(50), ..at(1, "vital", 40) },
        at(2, "least", 5),
        at(3, "less", 40),
        at(4, "more", 40),
        at(99, "giant", 200),
    ];
    let firing = fire_with(0, &book, &[]);
    assert_eq!(texts(&firing.fired), ["vital", "more"]);
    assert_eq!(texts(&firing.over_budget), ["least", "less", "giant"]);
}

#[test]
fn a_books_own_budget_binds_only_its_entries() {
    let own = |order, word| LoreEntry {
        order,
        book: "small".to_owned(),
        book_budget: Some(10),
        ..constant(&sized(word, 20))
    };
    assert_eq!(fired(&[own(1, "low"), own(2, "top"), constant("other")], &[]), ["top", "other"]);
}

#[test]
fn probability_is_rolled_from_the_seed() {
    let book = [LoreEntry { probability: 30, ..constant("x") }];
    let hits = (0..1000).filter(|&seed| !fire_with(seed, &book, &[]).fired.is_empty()).count();
    assert!((240..360).contains(&hits), "{hits}");
}

#[test]
fn one_entry_of_a_group_is_chosen() {
    let member = |text, weight, is_preferred| LoreEntry {
        group: Some(LoreGroup { name: "weather".to_owned(), weight, is_preferred }),
        ..constant(text)
    };
    let outcomes = |book: &[LoreEntry]| {
        let all = (0..50).map(|seed| texts(&fire_with(seed, book, &[]).fired).join("+"));
        Vec::from_iter(all.collect::<BTreeSet<_>>())
    };
    let [rain, sun, hail] =
        [("rain", 1), ("sun", 1), ("hail", 0)].map(|it| member(it.0, it.1, false));
    assert_eq!(outcomes(&[hail, rain.clone(), sun]), ["rain", "sun"]);
    assert_eq!(outcomes(&[rain, member("snow", 0, true)]), ["snow"]);
}

#[test]
fn the_last_of_five_thousand_patterns_still_fires() {
    let numbered = |n| entry(&format!(r"/\bisle {n}\b/i"), &format!("e{n}"));
    assert_eq!(fired(&Vec::from_iter((0..5000).map(numbered)), &["to Isle 4999!"]), ["e4999"]);
}

/// Has each line said and answered in two posts, with only the last few messages held. Gives what
/// fired in each turn.
fn play(entries: &[LoreEntry], lines: &[&str]) -> Vec<String> {
    let numbered = (1..).zip(entries).map(|(id, it)| LoreEntry { id: LoreId(id), ..it.clone() });
    let (book, mut window) = (Lorebook::new(numbered.collect()), Vec::new());
    let turn = |(seed, line): (u64, &&str)| {
        window.push(Arc::new(Message::default()));
        let Firing { fired, clock, .. } = book.fire(&Scan {
            persona: PersonaId(1),
            persona_name: "Hina",
            user_name: "Ren",
            messages: &[(*line).to_owned()],
            clock: &clock_after(&window[window.len().saturating_sub(4)..]),
            seed,
            context_tokens: 400,
        });
        let speaker = Speaker::Persona(PersonaId(1));
        let post = Arc::new(Message { speaker, lore_clock: clock, ..Message::default() });
        window.extend([post.clone(), post]);
        texts(&fired).join("+")
    };
    (0..).zip(lines).map(turn).collect()
}

#[test]
fn a_sticky_entry_stays_with_what_it_wakes_and_is_not_prolonged() {
    let book =
        [LoreEntry { sticky: 4, wakes_others: true, ..entry("sea", "a gull") }, entry("gull", "b")];
    assert_eq!(play(&book, &["sea", ".", "sea", ".", "sea"]), ["a+b", "a+b", "a+b", "", "a+b"]);
}

#[test]
fn a_cooldown_begins_when_stickiness_ends_and_outlasts_the_window() {
    let book = [LoreEntry { sticky: 2, cooldown: 6, ..constant("x") }];
    assert_eq!(play(&book, &["."; 8]), ["x", "x", "", "", "", "x", "x", ""]);
}

#[test]
fn a_delay_counts_the_whole_conversation() {
    let book = [LoreEntry { delay: 7, ..entry("sea", "x") }];
    assert_eq!(play(&book, &["sea"; 5]), ["", "", "", "x", "x"]);
}

#[test]
fn a_sticky_entry_needs_no_luck_and_keeps_its_group() {
    let group = Some(LoreGroup { name: "sky".to_owned(), weight: 1, is_preferred: false });
    let weather =
        |text| LoreEntry { sticky: 100, probability: 50, group: group.clone(), ..constant(text) };
    let mut turns = play(&[weather("rain"), weather("sun")], &["."; 30]);
    turns.dedup();
    turns.drain(..usize::from(turns[0].is_empty()));
    assert!(turns == ["rain"] || turns == ["sun"], "{turns:?}");
}
