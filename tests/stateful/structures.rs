//! The code under test. Each structure has one fault that `has_bug` switches on.

use std::sync::Mutex;
use std::thread;

pub struct Ring {
    slots: Vec<u8>,
    head: usize,
    pub len: usize,
    has_bug: bool,
}

impl Ring {
    pub fn new(capacity: usize, has_bug: bool) -> Self {
        Self { slots: vec![0; capacity], head: 0, len: 0, has_bug }
    }

    pub fn is_full(&self) -> bool {
        self.len == self.slots.len()
    }

    pub fn push(&mut self, item: u8) {
        let (end, capacity) = (self.head + self.len, self.slots.len());
        // The fault: past the last slot it stays there, where it should wrap round.
        self.slots[if self.has_bug { end.min(capacity - 1) } else { end % capacity }] = item;
        self.len += 1;
    }

    pub fn pop(&mut self) -> u8 {
        let item = self.slots[self.head];
        (self.head, self.len) = ((self.head + 1) % self.slots.len(), self.len - 1);
        item
    }
}

pub struct Cache {
    /// Each key with the time of its last use.
    entries: Vec<(char, u32)>,
    capacity: usize,
    clock: u32,
    has_bug: bool,
}

impl Cache {
    pub fn new(capacity: usize, has_bug: bool) -> Self {
        Self { entries: Vec::new(), capacity, clock: 0, has_bug }
    }

    pub fn store(&mut self, key: char) {
        self.clock += 1;
        self.entries.retain(|(stored, _)| *stored != key);
        self.entries.push((key, self.clock));
        self.entries.sort_by_key(|(_, used)| std::cmp::Reverse(*used));
        self.entries.truncate(self.capacity);
    }

    pub fn look_up(&mut self, key: char) -> bool {
        self.clock += 1;
        let entry = self.entries.iter_mut().find(|(stored, _)| *stored == key);
        // The fault: a read does not count as a use.
        entry.map(|(_, used)| *used = if self.has_bug { *used } else { self.clock }).is_some()
    }
}

pub struct Counter {
    value: Mutex<u32>,
    has_bug: bool,
}

impl Counter {
    pub fn new(has_bug: bool) -> Self {
        Self { value: Mutex::new(0), has_bug }
    }

    pub fn read(&self) -> u32 {
        *self.value.lock().unwrap()
    }

    /// Gives the new value.
    pub fn add(&self, amount: u32) -> u32 {
        let mut value = self.value.lock().unwrap();
        let sum = *value + amount;
        // The fault: the lock is let go between the read and the write.
        if self.has_bug {
            drop(value);
            thread::yield_now();
            value = self.value.lock().unwrap();
        }
        *value = sum;
        sum
    }
}
