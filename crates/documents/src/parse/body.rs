//! The blocks of an office document, gathered as its paragraphs, lists and tables go by.

use super::table::{Cell, Table};
use super::{Block, Unreadable};

#[derive(Default)]
pub struct Body {
    blocks: Vec<Block>,
    /// Each open table, with the text of its open cell.
    tables: Vec<(Table, String)>,
    /// Whether the last block is a list, which the next item continues.
    in_list: bool,
    failure: Option<Unreadable>,
}

impl Body {
    pub fn paragraph(&mut self, level: Option<u8>, text: &str) {
        self.add(Block::new(level, text));
    }

    /// An item of a list, with its margin and its bullet or number.
    pub fn item(&mut self, marker: &str, text: &str) {
        let Some(Block { text, .. }) = Block::new(None, text) else { return };
        match self.blocks.last_mut().filter(|_| self.in_list) {
            Some(list) => list.text.extend(["\n", marker, &text]),
            None => self.paragraph(None, &format!("{marker}{text}")),
        }
        self.in_list = self.tables.is_empty();
    }

    pub fn open_table(&mut self) {
        self.tables.push(Default::default());
        self.in_list = false;
    }

    /// The innermost open table.
    pub fn table(&mut self) -> Option<&mut Table> {
        self.tables.last_mut().map(|(table, _)| table)
    }

    /// What was written since the last cell, as a cell of this size.
    pub fn take_cell(&mut self, across: usize, down: usize) -> Option<(&mut Table, Cell)> {
        let (table, text) = self.tables.last_mut()?;
        Some((table, Cell { text: std::mem::take(text), across, down }))
    }

    pub fn close_table(&mut self) {
        match self.tables.pop().map(|(table, _)| table.blocks()) {
            Some(Ok(blocks)) => self.add(blocks),
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
    }

    pub fn finish(self) -> Result<Vec<Block>, Unreadable> {
        self.failure.map_or(Ok(self.blocks), Err)
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            self.in_list = false;
            match self.tables.last_mut() {
                Some((_, cell)) => cell.extend(block.lines().flat_map(|line| [line, "\n"])),
                None => self.blocks.push(block),
            }
        }
    }
}
