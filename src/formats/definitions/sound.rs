//! Tells the files that Hoplab saved and that need no judge, so that they fetch no engine.

use super::{write, write_for_broker};
use crate::document::Document;
use crate::formats::fields::parse_json;
use crate::formats::unusable;
use crate::topology::{Extras, Value};

/// Beyond this, finding out would hold up the opening.
const CHECKED_BYTES: usize = 400_000;

/// Parts of JSON that an import may treat otherwise than a client's declaration.
const DOUBTFUL: [&str; 10] = [
    "null",
    "\\n",
    "\\r",
    "\"exclusive\"",
    "\"name\":\"\"",
    "\"name\":\"amq.",
    "\"source\":\"\"",
    "amq.rabbitmq.",
    "\"ha-",
    "\"parameters\"",
];

/// Whether the judge is sure to have no remark on `json`, which was read as `document`. In doubt,
/// the answer is no.
pub fn is_plainly_sound(json: &str, document: &Document) -> bool {
    let may_be_saved = json.len() <= CHECKED_BYTES && json.contains("\"hoplab\"");
    if !may_be_saved || parse_json(json).ok() != Some(write(document)) {
        return false;
    }
    let is_bare = |extras: &Extras| extras.iter().all(|(name, _)| name == "description");
    let for_broker = Value::from(write_for_broker(document)).to_string();
    !DOUBTFUL.iter().any(|part| for_broker.contains(part))
        && unusable(document).is_empty()
        && document.vhosts.iter().all(|vhost| {
            vhost.extras.iter().next().is_none()
                && vhost.exchanges.iter().all(|it| is_bare(&it.extras))
                && vhost.queues.iter().all(|it| is_bare(&it.extras))
                && vhost.policies.iter().all(|it| is_bare(&it.extras))
                && vhost.bindings.iter().all(|it| is_bare(&it.extras) && !it.lacks_key)
                && vhost.provision().refused.is_empty()
        })
}
