//! MQTT's spelling of topics, which people carry over to keys where it means nothing.

/// Whether a routing key has slashes where it needs dots.
pub(super) fn is_topic(key: &str) -> bool {
    key.contains('/') && !key.contains('.')
}

/// Whether a binding key has an MQTT wildcard between slashes.
pub(super) fn is_filter(key: &str) -> bool {
    key.contains('/') && key.split('/').any(|level| level == "+" || level == "#")
}

/// As the broker's MQTT plugin spells it.
pub(super) fn translate(topic: &str) -> String {
    let levels: Vec<&str> =
        topic.split('/').map(|level| if level == "+" { "*" } else { level }).collect();
    levels.join(".")
}
