//! Rolling a [`Throw`], and writing down each die.

use std::fmt;

use fastrand::Rng;
use tabane_domain::{Locale, Phrase, phrase, refuse};

use super::{Comparison, Dice, End, Expression, Operator, Throw};

/// How often one die can explode.
const MAX_EXPLOSIONS: usize = 20;
/// Past this many characters only totals are given, so that a roll fits one message.
const WORKING_CHARS: usize = 600;
/// The largest total. It leaves room for every repeat's in one message.
const MAX_TOTAL: u64 = 1_000_000_000_000;

/// The expression, and for each repeat its dice, its total and its verdict.
pub(super) fn written(throw: &Throw, locale: Locale, rng: &mut Rng) -> Result<String, Phrase> {
    let mut roller = Roller { locale, rng };
    let mut results = Vec::new();
    for _ in 0..throw.repeats {
        let (total, working) = roller.evaluate(&throw.expression)?;
        let mut outcome = format!("**{total}**");
        if let Some((comparison, target)) = &throw.target {
            let (against, _) = roller.evaluate(target)?;
            let verdict = match comparison.holds(total, against) {
                true => phrase!("dice-success"),
                false => phrase!("dice-failure"),
            };
            let verdict = match target {
                Expression::Number(_) => verdict,
                _ => phrase!("dice-against", verdict = verdict, target = against.to_string()),
            };
            outcome += &format!(" → {}", verdict.text(locale));
        }
        results.push((working, outcome));
    }
    let is_short = results.iter().map(|it| it.0.chars().count()).sum::<usize>() <= WORKING_CHARS;
    let lines = results.iter().map(|(working, outcome)| match is_short {
        true => format!("{working} = {outcome}"),
        false => outcome.clone(),
    });
    let lines: Vec<_> = lines.collect();
    let target = throw.target.iter().map(|(comparison, target)| format!("{comparison}{target}"));
    let asked = format!("`{}{}`", throw.expression, target.collect::<String>());
    Ok(match throw.repeats {
        1 => format!("{asked} → {}", lines.concat()),
        repeats => format!("{asked} ×{repeats}\n{}", lines.join("\n")),
    })
}

struct Roller<'a> {
    locale: Locale,
    rng: &'a mut Rng,
}

impl Roller<'_> {
    /// The value, and the expression with each die's face in it.
    fn evaluate(&mut self, expression: &Expression) -> Result<(i64, String), Phrase> {
        Ok(match expression {
            Expression::Number(number) => (*number, number.to_string()),
            Expression::Dice(dice) => self.roll(*dice),
            Expression::Negated(inner) => {
                self.evaluate(inner).map(|(value, working)| (-value, format!("-{working}")))?
            }
            Expression::Grouped(inner) => {
                self.evaluate(inner).map(|(value, working)| (value, format!("({working})")))?
            }
            Expression::Joined(left, operator, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                (operator.apply(left.0, right.0)?, format!("{} {operator} {}", left.1, right.1))
            }
        })
    }

    fn roll(&mut self, dice: Dice) -> (i64, String) {
        let faces: Vec<_> = (0..dice.count).map(|_| self.roll_one(dice)).collect();
        let mut order: Vec<_> = (0..faces.len()).collect();
        let (end, count) = dice.keep.unwrap_or((End::Highest, dice.count));
        order.sort_by_key(|&at| if end == End::Highest { -faces[at].0 } else { faces[at].0 });
        let (kept, dropped) = order.split_at_mut(count as usize);
        kept.sort_unstable();
        let list = |places: &[usize]| {
            places.iter().map(|&at| faces[at].1.as_str()).collect::<Vec<_>>().join(", ")
        };
        let shown = match dropped.is_empty() {
            true => list(kept),
            false => phrase!("dice-dropped", kept = list(kept), dropped = list(dropped))
                .text(self.locale),
        };
        (kept.iter().map(|&at| faces[at].0).sum(), format!("({shown})"))
    }

    fn roll_one(&mut self, dice: Dice) -> (i64, String) {
        let mut roll = || self.rng.i64(dice.sides.map_or(-1..=1, |sides| 1..=sides));
        let mut faces = vec![roll()];
        while dice.explodes && faces.last() == dice.sides.as_ref() && faces.len() <= MAX_EXPLOSIONS
        {
            faces.push(roll());
        }
        (faces.iter().sum(), faces.iter().map(i64::to_string).collect::<Vec<_>>().join("!+"))
    }
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Result<i64, Phrase> {
        let value = match self {
            Self::Plus => left.checked_add(right),
            Self::Minus => left.checked_sub(right),
            Self::Times => left.checked_mul(right),
            Self::Over if right == 0 => refuse!("dice-divides-by-zero"),
            // Rule books round down.
            Self::Over => Some((left * right.signum()).div_euclid(right.abs())),
        };
        value.filter(|it| it.unsigned_abs() <= MAX_TOTAL).ok_or(phrase!("dice-total-too-large"))
    }
}

impl Comparison {
    fn holds(self, total: i64, target: i64) -> bool {
        match self {
            Self::AtMost => total <= target,
            Self::AtLeast => total >= target,
            Self::Below => total < target,
            Self::Above => total > target,
            Self::Equal => total == target,
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Negated(inner) => write!(out, "-{inner}"),
            Self::Grouped(inner) => write!(out, "({inner})"),
            Self::Joined(left, operator, right) => write!(out, "{left}{operator}{right}"),
            Self::Dice(Dice { count, sides, explodes, keep }) => {
                let sides = sides.map_or("F".to_owned(), |sides| sides.to_string());
                write!(out, "{count}d{sides}{}", if *explodes { "!" } else { "" })?;
                match keep {
                    Some((End::Highest, kept)) => write!(out, "kh{kept}"),
                    Some((End::Lowest, kept)) => write!(out, "kl{kept}"),
                    None => Ok(()),
                }
            }
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "×",
            Self::Over => "÷",
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::AtMost => "<=",
            Self::AtLeast => ">=",
            Self::Below => "<",
            Self::Above => ">",
            Self::Equal => "=",
        })
    }
}
