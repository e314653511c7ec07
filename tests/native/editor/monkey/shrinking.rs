//! Cuts a list of steps that fails down to those that it needs.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Takes out runs of steps, then single ones, until no step can go.
pub fn shrink<T: Clone>(mut steps: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut run = steps.len().div_ceil(2).max(1);
    loop {
        let before = steps.len();
        let mut start = 0;
        while start < steps.len() {
            let end = steps.len().min(start + run);
            let shorter = [&steps[..start], &steps[end..]].concat();
            if fails(&shorter) {
                steps = shorter;
            } else {
                start += if run <= 2 { 1 } else { run };
            }
        }
        if run == 1 && steps.len() == before {
            return steps;
        }
        // After a single step has gone, a press and its release may be able to go together.
        run = if run == 1 { 2 } else { run.div_ceil(2) };
    }
}

/// Whether it panics. Nothing is printed, and the panics of other tests are printed as usual.
pub fn panics(work: impl FnOnce()) -> bool {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                print(info);
            }
        }));
    });
    IS_QUIET.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    result.is_err()
}

#[test]
fn only_the_steps_that_a_failure_needs_are_left() {
    let fails = |steps: &[u32]| {
        panics(|| assert!(![7, 90, 199].iter().all(|needed| steps.contains(needed))))
    };
    assert_eq!(shrink((0..200).collect(), fails), [7, 90, 199]);
}
