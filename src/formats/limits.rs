//! How much input is taken. Past a limit it is refused at once, by name.

use crate::topology::MAX_NAME_BYTES;

pub const FILE_BYTES: usize = 64 << 20;
pub const NODES: usize = 50_000;
pub const BINDINGS: usize = 200_000;

pub fn check_file_size(bytes: usize) -> Result<(), String> {
    if bytes > FILE_BYTES {
        return Err(format!("the file is larger than the limit of {} MB", FILE_BYTES >> 20));
    }
    Ok(())
}

pub(super) fn check_counts(nodes: usize, bindings: usize) -> Result<(), String> {
    let counts = [(nodes, NODES, "exchanges and queues"), (bindings, BINDINGS, "bindings")];
    match counts.into_iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, what)) => Err(format!("{count} {what} are over the limit of {limit}")),
        None => Ok(()),
    }
}

/// For a name or a key.
pub(super) fn check_name(text: &str) -> Result<(), String> {
    if text.len() > MAX_NAME_BYTES {
        let (start, bytes) = (&text[..text.floor_char_boundary(24)], text.len());
        return Err(format!(
            "“{start}…” is {bytes} bytes long, over the limit of {MAX_NAME_BYTES} for a name or a key"
        ));
    }
    Ok(())
}
