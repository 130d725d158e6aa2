//! Allows for Caps Lock in a terminal that doesn't report it.

use crate::config::{Bindings, Key, KeyAction};

/// Most terminals send the same capital for Shift and for Caps Lock. A capital that has no function of
/// its own shows that Caps Lock is on, and capitals then count as small letters until one of those comes.
#[derive(Default)]
pub struct CapsLock {
    is_on: bool,
}

impl CapsLock {
    /// What `key` is bound to.
    pub fn action(&mut self, key: Key, bindings: &Bindings) -> Option<KeyAction> {
        if key.code.as_char().is_some_and(char::is_alphabetic) {
            let is_capital = key != key.to_lowercase();
            self.is_on = is_capital && (self.is_on || bindings.action(key).is_none());
        }
        bindings.action(if self.is_on { key.to_lowercase() } else { key })
    }
}
