//! The hash table that a routing key spends its time in.
//!
//! The page is compiled for size, which turns each step of a general hash map into a call. This one
//! has one kind of key and one loop.

/// Stands for a link that is not there, so no link may lead to it.
pub const NOWHERE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Slot {
    label: u64,
    from: u32,
    to: u32,
}

/// Labelled links between numbers. Open addressing, at most half full.
pub struct Links {
    /// Indexing a `Vec` would be a call too.
    slots: Box<[Slot]>,
    used: usize,
}

impl Default for Links {
    fn default() -> Links {
        Links { slots: vec![Slot::default(); 2].into(), used: 0 }
    }
}

impl Links {
    #[inline(always)]
    fn home(&self, from: u32, label: u64) -> usize {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        const OTHER_SCATTER: u64 = 0x6a09_e667_f3bc_c909;
        let mixed = (label ^ (label >> 29)).wrapping_mul(SCATTER)
            ^ u64::from(from).wrapping_mul(OTHER_SCATTER);
        // The top bits are the well mixed ones.
        (((mixed >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that has this link, or the free one that would.
    #[inline(always)]
    fn position(&self, from: u32, label: u64) -> usize {
        let mut at = self.home(from, label);
        loop {
            let slot = &self.slots[at];
            if slot.to == NOWHERE || (slot.label == label && slot.from == from) {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn follow(&self, from: u32, label: u64) -> u32 {
        self.slots[self.position(from, label)].to
    }

    pub fn len(&self) -> usize {
        self.used
    }

    /// The link must be new.
    pub fn insert(&mut self, from: u32, label: u64, to: u32) {
        self.used += 1;
        if self.used * 2 > self.slots.len() {
            let larger = vec![Slot::default(); self.slots.len() * 2].into();
            for slot in std::mem::replace(&mut self.slots, larger) {
                self.put(slot);
            }
        }
        self.put(Slot { label, from, to });
    }

    /// The link must be there.
    pub fn remove(&mut self, from: u32, label: u64) {
        let mut at = self.position(from, label);
        self.slots[at].to = NOWHERE;
        self.used -= 1;
        // Those after it may have been pushed past this slot, where a search now stops.
        loop {
            at = (at + 1) & (self.slots.len() - 1);
            match std::mem::take(&mut self.slots[at]) {
                Slot { to: NOWHERE, .. } => return,
                slot => self.put(slot),
            }
        }
    }

    fn put(&mut self, slot: Slot) {
        if slot.to != NOWHERE {
            let at = self.position(slot.from, slot.label);
            self.slots[at] = slot;
        }
    }
}
