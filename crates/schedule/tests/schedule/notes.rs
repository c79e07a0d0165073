//! Dates in notes.

use tabane_schedule::last_date_in;

#[test]
fn a_note_gives_the_latest_date_that_it_names() {
    let wednesday = jiff::civil::date(2026, 3, 4);
    let cases = [
        ("Ren has an exam on 2026-03-12.", "2026-03-12"),
        ("Ren has an exam on Friday", "2026-03-06"),
        ("Ren flies tomorrow and is back on March 20th", "2026-03-20"),
        ("Ren's interview is on Thursday, 12 March", "2026-03-12"),
        ("Ren resigned on Monday (2026-03-02)", "2026-03-02"),
        ("Ren moved on March 1", "2026-03-01"),
        ("Ren was ill last Friday", "2026-02-27"),
        ("Ren starts in two weeks", "2026-03-18"),
        ("Ren travels next week", "2026-03-15"),
        ("Ren's party is this weekend", "2026-03-08"),
        ("The essay is due on 3/10", "2026-03-10"),
        ("Rent is due on the 15th", "2026-03-15"),
        ("Ren sat in the sun and may read 3/4 of his 2nd book", "none"),
        ("Ren swims on Mondays", "none"),
        ("レンは3月12日に試験がある", "2026-03-12"),
        ("レンは来週月曜に面接", "2026-03-09"),
        ("レンは明日出発し、20日に帰る", "2026-03-20"),
        ("レンは4/3に引っ越す", "2026-04-03"),
        ("レンは一日中寝て、1日に3回薬を飲む", "none"),
    ];
    for (note, expected) in cases {
        let date = last_date_in(note, wednesday).map_or("none".to_owned(), |it| it.to_string());
        assert_eq!(date, expected, "{note}");
    }
}
