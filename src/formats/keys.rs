//! A list of routing keys, one a line.

use super::{Note, ReadError, limits};

/// Every character counts in a key, so none is trimmed, and a blank line is the empty key.
pub fn read(text: &str) -> Result<Vec<&str>, ReadError> {
    let text = super::without_bom(text);
    let separator = if text.contains('\n') { b'\n' } else { b'\r' };
    let (mut keys, mut start) = (Vec::new(), 0);
    while start < text.len() {
        // Several times as fast as `str::lines`, which would take longer than the routing.
        let end = memchr::memchr(separator, &text.as_bytes()[start..])
            .map_or(text.len(), |length| start + length);
        let has_return = end > start && end < text.len() && text.as_bytes()[end - 1] == b'\r';
        let key = &text[start..end - usize::from(has_return)];
        limits::check_name(key).map_err(|cause| ReadError::at(keys.len() + 1, 1, cause))?;
        keys.push(key);
        start = end + 1;
    }
    Ok(keys)
}

/// Points out the first line that may not be meant as it is read.
pub fn doubt(keys: &[&str]) -> Option<Note> {
    let at = keys.iter().position(|key| key.is_empty() || key.trim() != *key)?;
    let line = at + 1;
    Some(if keys[at].is_empty() { Note::BlankKey(line) } else { Note::PaddedKey(line) })
}
