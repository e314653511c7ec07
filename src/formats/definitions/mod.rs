//! The JSON form of a document: a RabbitMQ `definitions.json` with one more key, `hoplab`.

mod annotations;
mod comments;
pub(super) mod json;
mod judge;
mod lesson;
mod links;
mod omissions;
mod operator_policies;
mod origin;
mod priorities;
mod queue_types;
mod read;
mod sound;
mod verdict;
mod write;

#[cfg(feature = "cli")]
pub(super) use judge::home;
pub use links::note as note_on_links;
pub use read::{read, read_before_judging, read_diagram, read_unjudged};
pub(super) use sound::is_plainly_sound;
pub use verdict::{cautions, cautions_on_export, judge_unopened};
pub use write::{write, write_diagram, write_for_broker};

/// The version of what is under the `hoplab` key. A new key does not raise it: an earlier reader
/// lists that as left out, and opens the rest.
pub(super) const FORMAT: i64 = 1;

/// `isLesson` in `www/services.js` looks for this key.
const STEPS: &str = "lesson_steps";

const TOPIC_SETTING: &str = "stomp.default_topic_exchange";
