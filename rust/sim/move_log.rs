/// A game's moves. The newest are held in place: in a large batch, each write to the heap would
/// wait for memory.
#[derive(Clone, Default)]
pub struct MoveLog {
    older: Vec<u8>,
    newest: [u8; 15],
    held: u8,
}

impl MoveLog {
    #[inline]
    pub fn len(&self) -> usize {
        self.older.len() + usize::from(self.held)
    }

    #[inline]
    pub fn push(&mut self, byte: u8) {
        if usize::from(self.held) == self.newest.len() {
            self.older.extend_from_slice(&self.newest);
            self.held = 0;
        }
        self.newest[usize::from(self.held)] = byte;
        self.held += 1;
    }

    pub fn clear(&mut self) {
        self.older.clear();
        self.held = 0;
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.older.iter().chain(&self.newest[..self.held.into()]).copied()
    }

    pub fn to_vec(&self) -> Vec<u8> {
        [&self.older, &self.newest[..self.held.into()]].concat()
    }
}
