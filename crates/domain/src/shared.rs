//! An `Arc` for what holds database pools, HTTP clients or models.
//!
//! To know that a future is `Send`, the compiler walks every type that it can reach, and does so
//! again for each future. Through such fields that took more than half of the time of the engine
//! and the fronts. Behind a trait object, the walk is made once, where the value is wrapped.

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

pub struct Shared<T: 'static>(Arc<dyn Borrow<T> + Send + Sync>);

impl<T: Send + Sync> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        (*self.0).borrow()
    }
}
