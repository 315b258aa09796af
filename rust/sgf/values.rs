//! Names, texts and points, as SGF writes them.

use std::borrow::Cow;

use crate::board::{Bitboard, Color, Move, Point, SIZE};

/// A property's name without the lower-case letters of old SGF.
#[inline]
pub fn capitals(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().all(u8::is_ascii_uppercase) {
        return name.into();
    }
    name.iter().copied().filter(u8::is_ascii_uppercase).collect()
}

/// The colour whose move a property is.
pub fn mover(name: &[u8]) -> Option<Color> {
    match name {
        b"B" => Some(Color::Black),
        b"W" => Some(Color::White),
        _ => None,
    }
}

/// The properties that remove and add stones, in the order in which they apply.
pub const SETUP: [&[u8]; 3] = [b"AE", b"AB", b"AW"];

/// The bytes of a value, with each kind of line break as `\n`.
pub fn with_plain_breaks(value: &[u8]) -> impl Iterator<Item = u8> {
    let mut bytes = value.iter().copied().peekable();
    std::iter::from_fn(move || match bytes.next()? {
        first @ (b'\n' | b'\r') => {
            bytes.next_if_eq(&(b'\n' + b'\r' - first));
            Some(b'\n')
        }
        byte => Some(byte),
    })
}

/// What a value says. Only comments keep their line breaks.
pub fn text(name: &[u8], value: &[u8]) -> String {
    if !value.iter().any(|&byte| byte == b'\\' || byte < b' ') {
        return String::from_utf8_lossy(value).into();
    }
    let line_break = if matches!(name, b"C" | b"GC") { b'\n' } else { b' ' };
    let (mut bytes, mut text) = (with_plain_breaks(value), Vec::with_capacity(value.len()));
    while let Some(first) = bytes.next() {
        match if first == b'\\' { bytes.next().unwrap_or(first) } else { first } {
            b'\n' if first == b'\\' => {}
            b'\n' => text.push(line_break),
            b'\t' | 0x0b | 0x0c => text.push(b' '),
            byte => text.push(byte),
        }
    }
    String::from_utf8_lossy(&text).into()
}

/// The beginning of a text, for a message.
pub fn excerpt(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(100)]);
    let mut chars = text.chars();
    chars.by_ref().take(24).collect::<String>() + chars.next().map_or("", |_| "...")
}

pub fn quote(name: &[u8], value: &[u8]) -> String {
    format!("{}[{}]", excerpt(name), excerpt(value))
}

/// A pass is empty, or `tt`. Some programs break a line inside a value.
#[inline]
pub fn parse_move(value: &[u8]) -> Option<Move> {
    let mut letters = value.iter().filter(|byte| !byte.is_ascii_whitespace());
    match (letters.next(), letters.next(), letters.next()) {
        (None, ..) | (Some(b't'), Some(b't'), None) => Some(Move::PASS),
        (Some(column @ b'a'..=b'i'), Some(row @ b'a'..=b'i'), None) => {
            Some(Point::at(usize::from(row - b'a'), usize::from(column - b'a')).into())
        }
        _ => None,
    }
}

/// A point, or a rectangle such as `aa:cc`, or nothing.
pub fn parse_points(value: &[u8]) -> Option<Bitboard> {
    if value.trim_ascii().is_empty() {
        return Some(Bitboard::EMPTY);
    }
    let mut corners = value.splitn(2, |&byte| byte == b':').map(|one| parse_move(one)?.point());
    let first = corners.next()??;
    let last = corners.next().unwrap_or(Some(first))?;
    let span = |of: fn(Point) -> usize| of(first).min(of(last))..=of(first).max(of(last));
    let row = |row| span(Point::column).map(move |column| Point::at(row, column));
    Some(span(Point::row).flat_map(row).collect())
}

/// The column and the row, or nothing for a pass.
#[inline]
pub fn move_letters(mv: Move) -> Option<[u8; 2]> {
    mv.point().map(|point| [point.index() % SIZE, point.index() / SIZE].map(|n| b'a' + n as u8))
}
