//! Keeping documents in the browser's storage.

pub(super) mod library;
pub(super) mod saving;
pub(super) mod storage;
