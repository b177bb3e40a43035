//! How a caller tells a model call that nobody waits for it any more.

use std::sync::Arc;

#[derive(Clone)]
pub struct Cancel(Arc<dyn Fn() -> bool + Send + Sync>);

impl Cancel {
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(condition))
    }

    pub fn never() -> Self {
        Self::when(|| false)
    }

    pub fn is_set(&self) -> bool {
        (self.0)()
    }
}
