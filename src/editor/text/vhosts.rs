//! The text has the vhost on show last, so that a line which is added at the end goes to it.

use crate::document::Document;
use crate::formats::text;
use crate::topology::sorted;

/// The document's text, with the vhost at this position moved to the end.
pub(super) fn print(document: &Document, shown: usize) -> String {
    let others = (0..document.vhosts.len()).filter(|position| *position != shown);
    text::write_in_order(document, &others.chain([shown]).collect::<Vec<_>>())
}

/// Puts the vhosts that were read back in the order of `old`, and gives the position of the one to
/// show. If the one on show is gone, the last new one is taken to be that one, renamed.
pub(super) fn restore_order(new: &mut Document, old: &Document, shown: usize) -> usize {
    let old_position = |name: &str| old.vhosts.iter().position(|vhost| *vhost.name == *name);
    let mut positions: Vec<_> = new.vhosts.iter().map(|vhost| old_position(&vhost.name)).collect();
    let has_kept_any = positions.iter().any(Option::is_some);
    if has_kept_any
        && !positions.contains(&Some(shown))
        && let Some(renamed) = positions.iter_mut().rfind(|position| position.is_none())
    {
        *renamed = Some(shown);
    }
    let placed = positions.into_iter().zip(new.vhosts.drain(..));
    let placed: Vec<_> =
        sorted(placed, |(position, _)| position.map_or(f64::INFINITY, |at| at as f64)).collect();
    let shown = placed.iter().position(|(position, _)| *position == Some(shown));
    new.vhosts = placed.into_iter().map(|(_, vhost)| vhost).collect();
    shown.unwrap_or_else(|| new.main_vhost())
}
