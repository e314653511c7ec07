//! Sorting that adds little to the wasm.

use std::cmp::Ordering;

/// A stable sort. Each other use of `sort_by` would add its own copy of the algorithm to the wasm.
fn order_indexes(indexes: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indexes.sort_by(|&a, &b| compare(a, b));
}

/// A stable sort of indexes, by a number for each.
pub(crate) fn sort_indexes(indexes: &mut [usize], key: &dyn Fn(usize) -> f64) {
    order_indexes(indexes, &|a, b| key(a).total_cmp(&key(b)));
}

/// Brings items into an order, which says for each place where its item is now.
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for place in 0..order.len() {
        // An item that stood before this place has been swapped away since.
        let mut from = order[place];
        while from < place {
            from = order[from];
        }
        order[place] = from;
        swap(place, from);
    }
}

/// As `sort_by`, by way of [`order_indexes`].
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order_indexes(&mut order, &|a, b| compare(&items[a], &items[b]));
    permute(order, &mut |a, b| items.swap(a, b));
}

/// A stable sort of anything, by a number that is worked out once for each.
pub(crate) fn sorted<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> f64,
) -> impl Iterator<Item = T> {
    let mut items: Vec<T> = items.into_iter().collect();
    let order = order_by_key(items.len(), &|at| key(&items[at]));
    permute(order, &mut |a, b| items.swap(a, b));
    items.into_iter()
}

fn order_by_key(count: usize, key: &dyn Fn(usize) -> f64) -> Vec<usize> {
    let keys: Vec<f64> = (0..count).map(key).collect();
    let mut order: Vec<usize> = (0..count).collect();
    sort_indexes(&mut order, &|at| keys[at]);
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_sorts_agree_with_the_standard_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..60 {
            let items: Vec<(u8, usize)> = (0..count).map(|at| (rng.u8(..9), at)).collect();
            let (mut expected, mut ours) = (items.clone(), items.clone());
            expected.sort_by_key(|item| item.0);
            super::sort_by(&mut ours, |a, b| a.0.cmp(&b.0));
            assert_eq!(ours, expected);
            assert!(super::sorted(items, |item| f64::from(item.0)).eq(expected));
        }
    }
}
