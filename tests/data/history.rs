//! A browser's history, kept as two stacks around the current page.

pub const HOME: u8 = 0;

pub struct History {
    behind: Vec<u8>,
    current: u8,
    ahead: Vec<u8>,
    has_bug: bool,
}

impl History {
    pub fn new(has_bug: bool) -> Self {
        Self { behind: Vec::new(), current: HOME, ahead: Vec::new(), has_bug }
    }

    pub fn current(&self) -> u8 {
        self.current
    }

    pub fn visit(&mut self, page: u8) {
        self.behind.push(std::mem::replace(&mut self.current, page));
        // The fault: a visit leaves the pages ahead where they are.
        if !self.has_bug {
            self.ahead.clear();
        }
    }

    pub fn back(&mut self) {
        if let Some(page) = self.behind.pop() {
            self.ahead.push(std::mem::replace(&mut self.current, page));
        }
    }

    pub fn forward(&mut self) {
        if let Some(page) = self.ahead.pop() {
            self.behind.push(std::mem::replace(&mut self.current, page));
        }
    }
}
