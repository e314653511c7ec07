//! How much input is taken. Past a limit it is refused at once, by name.

use super::{ReadError, ReadErrorKind};
use crate::topology::MAX_NAME_BYTES;

/// The size of the largest file that is read.
pub const FILE_BYTES: usize = 64 << 20;
/// The most exchanges and queues in one document, together.
pub const NODES: usize = 50_000;
/// The most bindings in one document.
pub const BINDINGS: usize = 200_000;

/// Refuses a file of over [`FILE_BYTES`], so that a caller need not decode it first.
pub fn check_file_size(bytes: usize) -> Result<(), ReadError> {
    if bytes > FILE_BYTES {
        return Err(ReadErrorKind::FileTooLarge.into());
    }
    Ok(())
}

pub(super) fn check_counts(nodes: usize, bindings: usize) -> Result<(), ReadError> {
    if nodes > NODES {
        return Err(ReadErrorKind::TooManyNodes(nodes).into());
    }
    if bindings > BINDINGS {
        return Err(ReadErrorKind::TooManyBindings(bindings).into());
    }
    Ok(())
}

/// For a name or a key.
pub(super) fn check_name(text: &str) -> Result<(), ReadError> {
    if text.len() > MAX_NAME_BYTES {
        let start = text[..text.floor_char_boundary(24)].into();
        return Err(ReadErrorKind::NameTooLong { start, bytes: text.len() }.into());
    }
    Ok(())
}
