//! Maps, sets and sorting whose results repeat exactly, and that add little to the wasm.

use std::cmp::Ordering;

/// A hash map whose order depends only on what was done to it, so runs repeat exactly.
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// A hash set whose order depends only on what was done to it.
pub type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// A stable sort. Each other use of `sort_by` would add its own copy of the algorithm to the wasm.
fn order_indexes(indexes: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indexes.sort_by(|&a, &b| compare(a, b));
}

/// A stable sort of indexes, by a number for each.
pub(crate) fn sort_indexes(indexes: &mut [usize], key: &dyn Fn(usize) -> f64) {
    order_indexes(indexes, &|a, b| key(a).total_cmp(&key(b)));
}

/// As `sort_by`, by way of [`order_indexes`].
pub(crate) fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order_indexes(&mut order, &|a, b| compare(&items[a], &items[b]));
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|at| unsorted[at].take()));
}

/// A stable sort of anything, by way of [`sort_indexes`].
pub(crate) fn sorted<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> f64,
) -> impl Iterator<Item = T> {
    let (keys, mut items): (Vec<f64>, Vec<Option<T>>) =
        items.into_iter().map(|item| (key(&item), Some(item))).unzip();
    let mut order: Vec<usize> = (0..items.len()).collect();
    sort_indexes(&mut order, &|at| keys[at]);
    order.into_iter().filter_map(move |at| items[at].take())
}
