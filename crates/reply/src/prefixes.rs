//! A set of texts that can be asked about one that is still being written.

pub(crate) struct Prefixes<T>(Vec<(String, T)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Found<T> {
    Nothing,
    /// It is the start of one.
    Start,
    Whole(T),
}

impl<T> FromIterator<(String, T)> for Prefixes<T> {
    /// Of equal texts the first counts.
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().filter(|it| !it.0.is_empty()).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Self(entries)
    }
}

impl<T: Copy> Prefixes<T> {
    pub fn find(&self, so_far: &str) -> Found<T> {
        match self.0.get(self.0.partition_point(|it| it.0.as_str() < so_far)) {
            Some((text, value)) if text == so_far => Found::Whole(*value),
            Some((text, _)) if text.starts_with(so_far) => Found::Start,
            _ => Found::Nothing,
        }
    }
}
