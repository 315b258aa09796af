//! Tokens as text, in lines of about 80 columns.

use super::grammar::{Token, openings};
use super::values::{move_letters, with_plain_breaks};
use crate::board::{Bitboard, Color, Move};
use crate::game::Turn;

/// A line that is this long ends at the next chance.
const FULL: usize = 72;

pub struct Writer {
    pub text: Vec<u8>,
    line_start: usize,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Writer {
        Writer { text: Vec::with_capacity(bytes), line_start: 0 }
    }

    pub fn break_line(&mut self) {
        if self.text.len() > self.line_start {
            self.text.push(b'\n');
            self.line_start = self.text.len();
        }
    }

    /// A line may end behind a value, or behind a variation.
    #[inline]
    fn wrap(&mut self) {
        if self.text.len() - self.line_start >= FULL
            && matches!(self.text.last(), Some(b']' | b')'))
        {
            self.break_line();
        }
    }

    pub fn token(&mut self, token: Token) {
        match token {
            Token::Open => self.break_line(),
            Token::Close => {}
            _ => self.wrap(),
        }
        match token {
            Token::Open => self.text.push(b'('),
            Token::Close => self.text.push(b')'),
            Token::Node => self.text.push(b';'),
            Token::Name(name) => self.text.extend_from_slice(name),
            Token::Value(value) => self.value(value),
        }
    }

    /// As it was written, but that a stray `]` is escaped and nothing can steer a terminal.
    fn value(&mut self, value: &[u8]) {
        self.text.push(b'[');
        if value.iter().all(|&byte| byte != b']' && byte != b'[' && (b' '..=b'~').contains(&byte)) {
            self.text.extend_from_slice(value);
        } else {
            let (bytes, mut is_escaped) = (Vec::from_iter(with_plain_breaks(value)), false);
            // Brackets behind a "(;" could look like the first node of another game.
            let is_quoting = openings(value).next().is_some();
            for c in String::from_utf8_lossy(&bytes).chars() {
                if (c == ']' || c == '[' && is_quoting) && !is_escaped {
                    self.text.push(b'\\');
                }
                let shown =
                    if c.is_control() && !('\t'..='\r').contains(&c) { '\u{fffd}' } else { c };
                self.text.extend_from_slice(shown.encode_utf8(&mut [0; 4]).as_bytes());
                is_escaped = c == '\\' && !is_escaped;
            }
        }
        self.text.push(b']');
    }

    /// A node with just a move.
    #[inline]
    pub fn turn(&mut self, Turn { color, mv }: Turn) {
        self.wrap();
        let name = b"BW"[usize::from(color == Color::White)];
        match move_letters(mv) {
            Some([column, row]) => self.text.extend([b';', name, b'[', column, row, b']']),
            None => self.text.extend([b';', name, b'[', b']']),
        }
    }

    /// A property with a value for each point, unless there is none.
    pub fn points(&mut self, name: &[u8], points: Bitboard) {
        if !points.is_empty() {
            self.token(Token::Name(name));
        }
        for [column, row] in points.into_iter().map(Move::from).filter_map(move_letters) {
            self.wrap();
            self.text.extend([b'[', column, row, b']']);
        }
    }
}
