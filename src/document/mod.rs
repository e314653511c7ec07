//! What the user drew. It says what they want; the broker says what exists.
//!
//! A document is a tree of shared, immutable parts, so a snapshot for undo costs little and two
//! versions compare quickly.

mod choosing;
mod clients;
mod edits;
mod history;
mod list;
mod provision;
mod references;
mod vhost;

pub use clients::{Behaviour, Client, Consumer, Producer, Role, Stomp};
pub use history::{History, Version};
pub use list::{Changes, List};
pub use provision::Provisioned;
pub use vhost::Vhost;

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub title: String,
    /// Never empty.
    pub vhosts: Vec<Rc<Vhost>>,
}

impl Default for Document {
    fn default() -> Document {
        Document { title: String::new(), vhosts: vec![Rc::new(Vhost::new(Vhost::DEFAULT))] }
    }
}

impl Document {
    /// The title, or what stands in for it.
    pub fn name(&self) -> &str {
        if self.title.is_empty() { "Untitled" } else { &self.title }
    }
}
