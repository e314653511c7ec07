//! What `route --property` does to a message.

use hoplab::topology::{Message, Value};

/// Those that a message keeps in its table of properties.
const KEPT: [&str; 10] = [
    "amqp-message-id",
    "app-id",
    "cluster-id",
    "content-encoding",
    "content-type",
    "correlation-id",
    "reply-to",
    "timestamp",
    "type",
    "user-id",
];

/// The other names that [`set`] takes.
const OTHERS: [&str; 5] = ["delivery-mode", "expiration", "message-id", "persistent", "priority"];

/// Client libraries write `_` for `-`, so both are taken.
pub fn set(message: &mut Message, name: &str, value: &Value) -> Result<(), String> {
    let text = value.as_text().map_or_else(|| value.to_string(), String::from);
    let must_be = |what: &str| format!("--property {name} must be {what}, and is “{text}”");
    match &*name.to_ascii_lowercase().replace('_', "-") {
        "expiration" => message.expiration = Some(text),
        "priority" => {
            message.priority = Some(text.parse().map_err(|_| must_be("a number from 0 to 255"))?);
        }
        "persistent" => message.persistent = text.parse().map_err(|_| must_be("true or false"))?,
        "delivery-mode" if text == "1" || text == "2" => message.persistent = text == "2",
        "delivery-mode" => return Err(must_be("1 or 2")),
        "message-id" => message.properties.insert("amqp-message-id", value.clone()),
        kept if KEPT.contains(&kept) => message.properties.insert(kept, value.clone()),
        _ => {
            let mut names = [&KEPT[..], &OTHERS[..]].concat();
            names.sort_unstable();
            let names = names.join(", ");
            return Err(format!(
                "--property takes {names}, and not “{name}”. For a header, use --header."
            ));
        }
    }
    Ok(())
}
