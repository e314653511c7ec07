//! A list of routing keys, one a line.

use super::{ReadError, limits};

/// Every character counts in a key, so none is trimmed, and a blank line is the empty key.
pub fn read(text: &str) -> Result<Vec<&str>, ReadError> {
    let text = super::without_bom(text);
    let keys: Vec<&str> = match text.contains('\n') {
        true => text.lines().collect(),
        false => text.split_terminator('\r').collect(),
    };
    for (key, line) in keys.iter().zip(1..) {
        limits::check_name(key).map_err(|cause| ReadError::at(line, 1, cause))?;
    }
    Ok(keys)
}

/// Points out the first line that may not be meant as it is read.
pub fn doubt(keys: &[&str]) -> Option<String> {
    let at = keys.iter().position(|key| key.is_empty() || key.trim() != *key)?;
    let what = if keys[at].is_empty() {
        "is blank, and is routed as the empty key"
    } else {
        "starts or ends with white space, which is part of the key"
    };
    Some(format!("Line {} {what}.", at + 1))
}
