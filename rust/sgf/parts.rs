//! A file in parts, each from one first node to the next, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::MAX_GAME_BYTES;
use super::grammar::{Token, Tokens, first_nodes};

/// A first node is sure to be seen if it shows itself within this many bytes.
const NODE_BYTES: usize = 4096;

/// Files that were joined into a collection keep their own encodings, so a part is still bytes.
///
/// A first node begins a part even where the game before it was cut off.
pub struct Parts<R> {
    input: R,
    buffer: Vec<u8>,
    has_ended: bool,
    /// The parts since a game that is still open, each with its length and the parentheses that it
    /// leaves open. They are `buffer[start..end]`.
    held: VecDeque<(usize, isize)>,
    start: usize,
    end: usize,
    /// Whether the last part was too large, and goes on.
    is_skipping: bool,
}

impl<R: BufRead> Parts<R> {
    pub fn new(input: R) -> Self {
        let (buffer, held) = Default::default();
        Parts { input, buffer, has_ended: false, held, start: 0, end: 0, is_skipping: false }
    }

    /// The next part. Of one that is too large, only enough to show that.
    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        let is_open = |&(_, depth): &(usize, isize)| depth > 0;
        while self.held.front().is_none_or(is_open) && self.end - self.start <= MAX_GAME_BYTES {
            let (length, goes_on) = self.next_length()?;
            if length == 0 {
                break;
            }
            self.end += length;
            if std::mem::replace(&mut self.is_skipping, goes_on) {
                self.start = self.end;
            } else {
                self.hold(length);
            }
        }
        Ok(self.held.pop_front().map(|(length, _)| {
            self.start += length;
            &self.buffer[self.start - length..self.start]
        }))
    }

    /// Rejoins a game whose variations repeat `SZ`. Unlike a cut-off game, it closes behind them.
    fn hold(&mut self, mut length: usize) {
        let step = |token| isize::from(token == Token::Open) - isize::from(token == Token::Close);
        let mut tokens = Tokens(&self.buffer[self.end - length..self.end]);
        let is_alone = self.held.is_empty() && self.has_ended && self.end == self.buffer.len();
        let mut depth =
            if is_alone || self.is_skipping { 0 } else { (&mut tokens).map(step).sum() };
        if !tokens.0.trim_ascii().is_empty() {
            // No variation can follow a damaged game, or begin inside a value.
            depth = depth.min(0);
        }
        while depth < 0
            && let Some((earlier, opened)) = self.held.pop_back()
        {
            (length, depth) = (length + earlier, depth + opened);
        }
        self.held.push_back((length, depth));
    }

    /// Reads up to the next first node, or to the limit, in which case the part goes on.
    fn next_length(&mut self) -> io::Result<(usize, bool)> {
        let mut searched = 1;
        loop {
            let text = &self.buffer[self.end..];
            if let Some(at) = text.get(searched..).and_then(|new| first_nodes(new, false).next()) {
                return Ok((searched + at, false));
            }
            if text.len() > MAX_GAME_BYTES + 2 * NODE_BYTES {
                // These may be many games whose first nodes all have backslashes.
                let last = first_nodes(&text[..MAX_GAME_BYTES], true).last();
                let last = last.filter(|&at| at > 0 && !self.is_skipping);
                return Ok(last.map_or((text.len() - NODE_BYTES, true), |at| (at, false)));
            }
            if self.has_ended {
                return Ok((text.len(), false));
            }
            searched = text.len().saturating_sub(NODE_BYTES).max(1);
            self.read()?;
        }
    }

    fn read(&mut self) -> io::Result<()> {
        if 2 * self.start > self.buffer.len() {
            self.buffer.drain(..self.start);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let block = self.input.fill_buf()?;
        self.buffer.extend_from_slice(block);
        let length = block.len();
        self.input.consume(length);
        self.has_ended = length == 0;
        Ok(())
    }
}
