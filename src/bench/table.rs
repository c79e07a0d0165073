//! The scores: a column for each language and layout.

use tabane_domain::{Layout, Locale, Named, Phrase};

use super::score::Fault;
use super::situation::Skill;

pub type Column = (Locale, Layout);

pub struct Outcome {
    pub skill: Skill,
    pub faults: Vec<Fault>,
}

#[derive(Default)]
pub struct Table(Vec<(Column, Vec<Outcome>)>);

pub fn heading((locale, layout): Column) -> String {
    format!("{} {}", locale.name(), layout.name())
}

impl Table {
    pub fn add(&mut self, column: Column, outcome: Outcome) {
        match self.0.last_mut() {
            Some((last, outcomes)) if *last == column => outcomes.push(outcome),
            _ => self.0.push((column, vec![outcome])),
        }
    }

    /// The names of the rows come last, since Japanese ones would upset the columns.
    pub fn text(&self, locale: Locale) -> String {
        let row = |name: &str, passes: &dyn Fn(&Outcome) -> Option<bool>| {
            let cell = |(_, outcomes): &(Column, Vec<Outcome>)| {
                let tried: Vec<_> = outcomes.iter().filter_map(passes).collect();
                let passed = tried.iter().filter(|&&passed| passed).count();
                if tried.is_empty() { "-".to_owned() } else { format!("{passed}/{}", tried.len()) }
            };
            line(self.0.iter().map(cell)) + &Phrase::new(format!("bench-row.{name}")).text(locale)
        };
        let of_skill = |skill: &Skill| {
            row(skill.name(), &|it| (it.skill == *skill).then_some(it.faults.is_empty()))
        };
        let without = |fault: &Fault| row(fault.name(), &|it| Some(!it.faults.contains(fault)));
        let mut rows = vec![line(self.0.iter().map(|(column, _)| heading(*column)))];
        rows.extend(Skill::ALL.iter().map(of_skill));
        rows.extend([Fault::SpeaksForAnother, Fault::EchoesLabel].iter().map(without));
        rows.join("\n")
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.map(|cell| format!("{cell:>10}  ")).collect()
}
