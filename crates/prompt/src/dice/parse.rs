//! From what a player types to a [`Throw`]. What is not understood is refused, since a roll that
//! leaves out a part looks just like a right one.

use tabane_domain::{Phrase, markup, phrase, refuse, text};

use super::{
    Comparison, Dice, End, Expression, MAX_DICE, MAX_NUMBER, MAX_REPEATS, Operator, TYPED_CHARS,
    Throw,
};

type Parsed<T> = Result<T, Phrase>;

const COMPARISONS: [(&str, Comparison); 10] = [
    ("<=", Comparison::AtMost),
    ("≤", Comparison::AtMost),
    ("≦", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("≥", Comparison::AtLeast),
    ("≧", Comparison::AtLeast),
    ("<", Comparison::Below),
    (">", Comparison::Above),
    ("==", Comparison::Equal),
    ("=", Comparison::Equal),
];
const SUMS: [(&str, Operator); 2] = [("+", Operator::Plus), ("-", Operator::Minus)];
const PRODUCTS: [(&str, Operator); 3] =
    [("*", Operator::Times), ("x", Operator::Times), ("/", Operator::Over)];
/// Each with the end that is kept, and whether its number counts the dice that are dropped.
const KEEPS: [(&str, (End, bool)); 6] = [
    ("kh", (End::Highest, false)),
    ("kl", (End::Lowest, false)),
    ("dl", (End::Highest, true)),
    ("dh", (End::Lowest, true)),
    ("k", (End::Highest, false)),
    ("d", (End::Highest, true)),
];

pub(super) fn throw(typed: &str) -> Parsed<Throw> {
    let length = typed.chars().count();
    if length > TYPED_CHARS {
        refuse!("dice-too-long", length = length, limit = TYPED_CHARS);
    }
    let visible = typed.chars().filter(|&c| !text::is_invisible(c));
    let typed: Vec<_> = visible.map(|c| if c.is_control() { ' ' } else { c }).collect();
    let folded: Vec<_> = typed.iter().map(|&c| folded(c)).collect();
    let mut reader = Reader { typed: &typed, folded: &folded, at: 0, dice: 0 };

    let repeats = reader.repeats()?;
    let mut expression = reader.sum()?.ok_or_else(|| reader.unreadable())?;
    let target = match reader.symbol(&COMPARISONS) {
        Some(comparison) => Some((comparison, reader.sum()?.ok_or_else(|| reader.unreadable())?)),
        None => None,
    };
    if reader.dice == 0 {
        return Err(reader.unreadable());
    }
    let mut label = reader.label()?;
    if let Some((end, rest)) = advantage(&label)
        && roll_twice(&mut expression, end)
    {
        (label, reader.dice) = (rest.to_owned(), reader.dice + 1);
    }
    if reader.dice * repeats > MAX_DICE {
        refuse!("dice-too-many", limit = MAX_DICE);
    }
    Ok(Throw { repeats, expression, target, label })
}

/// One character for each, so that the label can be cut from what was typed.
fn folded(c: char) -> char {
    match c {
        '−' | '–' | 'ー' | '‐' => '-',
        '×' => '*',
        '÷' => '/',
        c => text::fold(c.encode_utf8(&mut [0; 4])).parse().unwrap_or(c),
    }
}

fn advantage(label: &str) -> Option<(End, &str)> {
    let (word, rest) = label.split_once(' ').unwrap_or((label, ""));
    match text::key(word).as_str() {
        "adv" | "advantage" | "有利" => Some((End::Highest, rest)),
        "dis" | "disadv" | "disadvantage" | "不利" => Some((End::Lowest, rest)),
        _ => None,
    }
}

/// Makes an opening `1d20` the better or the worse of two. False if there is none.
fn roll_twice(expression: &mut Expression, end: End) -> bool {
    match expression {
        Expression::Dice(dice @ Dice { count: 1, sides: Some(20), keep: None, .. }) => {
            (dice.count, dice.keep) = (2, Some((end, 1)));
            true
        }
        Expression::Joined(first, ..) => roll_twice(first, end),
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    typed: &'a [char],
    folded: &'a [char],
    at: usize,
    /// How many dice have been read.
    dice: i64,
}

impl Reader<'_> {
    fn unreadable(&self) -> Phrase {
        let typed = text::excerpt(&String::from_iter(self.typed), 60);
        phrase!("dice-unreadable", typed = markup::literal(&typed))
    }

    fn next_is(&self, test: impl Fn(char) -> bool) -> bool {
        self.folded.get(self.at).is_some_and(|&c| test(c))
    }

    fn skip_spaces(&mut self) {
        while self.next_is(char::is_whitespace) {
            self.at += 1;
        }
    }

    fn take(&mut self, word: &str) -> bool {
        let length = word.chars().count();
        let is_next = self.folded[self.at..].iter().copied().take(length).eq(word.chars());
        self.at += if is_next { length } else { 0 };
        is_next
    }

    /// Keeps what `read` has taken only if it found something.
    fn attempt<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Parsed<Option<T>>,
    ) -> Parsed<Option<T>> {
        let mut ahead = *self;
        ahead.skip_spaces();
        Ok(read(&mut ahead)?.inspect(|_| *self = ahead))
    }

    fn symbol<T: Copy>(&mut self, among: &[(&str, T)]) -> Option<T> {
        let mut ahead = *self;
        ahead.skip_spaces();
        among.iter().find(|(word, _)| ahead.take(word)).map(|it| it.1).inspect(|_| *self = ahead)
    }

    fn number(&mut self) -> Parsed<Option<i64>> {
        let mut number = None;
        while let Some(digit) = self.folded.get(self.at).and_then(|c| c.to_digit(10)) {
            (number, self.at) = (Some(number.unwrap_or(0) * 10 + i64::from(digit)), self.at + 1);
            if number > Some(MAX_NUMBER) {
                refuse!("dice-number-too-large", limit = MAX_NUMBER);
            }
        }
        Ok(number)
    }

    /// `6#`, `6x` or `x6` in front.
    fn repeats(&mut self) -> Parsed<i64> {
        let count = self.attempt(|it| {
            let is_marked = it.take("x");
            Ok(it.number()?.filter(|_| is_marked || it.symbol(&[("#", ()), ("x", ())]).is_some()))
        })?;
        match count.unwrap_or(1) {
            count @ 1..=MAX_REPEATS => Ok(count),
            _ => refuse!("dice-repeats", limit = MAX_REPEATS),
        }
    }

    fn sum(&mut self) -> Parsed<Option<Expression>> {
        self.chain(&SUMS, |it| it.chain(&PRODUCTS, Self::operand))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Option<Expression>>,
    ) -> Parsed<Option<Expression>> {
        let Some(mut all) = operand(self)? else { return Ok(None) };
        let link = |it: &mut Self| match it.symbol(operators) {
            Some(operator) => Ok(operand(it)?.map(|next| (operator, next))),
            None => Ok(None),
        };
        while let Some((operator, next)) = self.attempt(link)? {
            all = Expression::Joined(all.into(), operator, next.into());
        }
        Ok(Some(all))
    }

    fn operand(&mut self) -> Parsed<Option<Expression>> {
        self.attempt(|it| {
            if it.take("-") {
                return Ok(it.operand()?.map(|inner| Expression::Negated(inner.into())));
            }
            if it.take("(") {
                let inner = it.sum()?.filter(|_| it.symbol(&[(")", ())]).is_some());
                return Ok(inner.map(|inner| Expression::Grouped(inner.into())));
            }
            Ok(match it.attempt(Self::dice)? {
                Some(dice) => Some(Expression::Dice(dice)),
                None => it.number()?.map(Expression::Number),
            })
        })
    }

    fn dice(&mut self) -> Parsed<Option<Dice>> {
        let count = self.number()?;
        if self.symbol(&[("d", ())]).is_none() {
            return Ok(None);
        }
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let sides = match self.number()? {
            Some(sides) => Some(sides),
            None if self.take("%") => Some(100),
            None if self.take("f") && !self.next_is(is_letter) => None,
            // Japanese rule books write `2D` for `2D6`.
            None if count.is_some()
                && self.folded[self.at - 1] == 'd'
                && !self.next_is(is_letter) =>
            {
                Some(6)
            }
            None => return Ok(None),
        };
        let (count, mut explodes) = (count.unwrap_or(1), self.take("!"));
        let keep = self.attempt(Self::keep)?;
        explodes = explodes || self.take("!");
        let keep = keep.map(|(end, drops, some)| (end, if drops { count - some } else { some }));
        self.dice += count;
        match (count, sides, keep) {
            (0, ..) | (_, Some(0), _) => refuse!("dice-none"),
            (_, _, Some((_, kept))) if !(1..=count).contains(&kept) => {
                refuse!("dice-keeps", count = count)
            }
            (_, None | Some(1), _) if explodes => refuse!("dice-cannot-explode"),
            _ => Ok(Some(Dice { count, sides, explodes, keep })),
        }
    }

    fn keep(&mut self) -> Parsed<Option<(End, bool, i64)>> {
        let (start, is_apart) = (self.at, self.folded[self.at - 1].is_whitespace());
        let Some((end, drops)) = self.symbol(&KEEPS) else { return Ok(None) };
        // After a space, `d8` is more dice, and `klaxon` a label.
        let is_something_else = is_apart && self.at - start == 1;
        let some = self.number()?.unwrap_or(1);
        let is_whole = !self.next_is(|c| c.is_ascii_alphabetic() && c != 'x');
        Ok((is_whole && !is_something_else).then_some((end, drops, some)))
    }

    /// The rest, unless that looks like more of the expression. After `#` it can be anything.
    fn label(mut self) -> Parsed<String> {
        let is_attached = self.next_is(|c| c.is_ascii_graphic() && !"#[\"(:,".contains(c));
        if self.symbol(&[("#", ())]).is_none() {
            self.skip_spaces();
            if is_attached || self.next_is(|c| "+*)<>=!".contains(c)) {
                return Err(self.unreadable());
            }
            if self.has_more_dice() {
                refuse!("dice-in-label");
            }
        }
        let label = String::from_iter(&self.typed[self.at..]);
        Ok(text::one_line(label.trim_start_matches([' ', '-', ':', '：', ',', '、'])))
    }

    fn has_more_dice(&self) -> bool {
        let opens_dice = |at: usize| {
            let before = self.folded[at - 1];
            let sides = self.folded.get(at + 1).filter(|&&c| c.is_ascii_digit() || c == '%');
            self.folded[at] == 'd' && !before.is_ascii_alphabetic() && sides.is_some()
        };
        (self.at..self.folded.len()).any(opens_dice)
    }
}
