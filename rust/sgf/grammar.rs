//! The tokens of SGF, as real files have them, in any encoding that keeps ASCII as it is.

use memchr::{memchr, memchr_iter, memchr2};
use winnow::combinator::{
    alt, delimited, dispatch, eof, fail, not, opt, peek, preceded, repeat, repeat_till, terminated,
};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_till, take_while};

type Parsed<T = ()> = winnow::Result<T, EmptyError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Open,
    Close,
    Node,
    /// As written. Old SGF has lower-case letters, which mean nothing. A value follows.
    Name(&'a [u8]),
    /// As written, without its brackets.
    Value(&'a [u8]),
}

/// The tokens of a text, up to where it is no SGF. It holds what is left.
#[derive(Clone)]
pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let token;
        (self.0, token) = preceded(space, self::token).parse_peek(self.0).ok()?;
        Some(token)
    }
}

#[inline]
fn token<'a>(input: &mut &'a [u8]) -> Parsed<Token<'a>> {
    dispatch! {peek(any);
        b'(' => any.value(Token::Open),
        b')' => any.value(Token::Close),
        b';' => any.value(Token::Node),
        b'[' => value.map(Token::Value),
        _ => terminated(name, peek(b'[')).map(Token::Name),
    }
    .parse_next(input)
}

/// Web pages and word processors add no-break and zero-width spaces, and DOS ends a file with ^Z.
#[inline]
fn space(input: &mut &[u8]) -> Parsed {
    loop {
        take_while(0.., (b' ', b'\t'..=b'\r', 0x1a)).parse_next(input)?;
        let odd = alt(("\u{a0}", "\u{200b}", "\u{3000}", "\u{feff}"));
        if input.first().is_none_or(u8::is_ascii) || opt(odd).parse_next(input)?.is_none() {
            return Ok(());
        }
    }
}

#[inline]
fn name<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    terminated(take_while(1..=64, (b'A'..=b'Z', b'a'..=b'z')), space).parse_next(input)
}

/// What stands before the next `]` that has no backslash.
#[inline]
fn text<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let mut end = 0;
    while let Some(found) = input.get(end..).and_then(|rest| memchr2(b'\\', b']', rest)) {
        if input[end + found] == b']' {
            return Ok(input.split_off(..end + found).expect("it was found there"));
        }
        end += found + 2;
    }
    fail(input)
}

/// In `C[ann [3k]: hi]`, the first `]` is a stray: it closes a `[` in the text, and more follows.
#[inline]
fn value<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let more = (b']', peek((alt((not(game_goes_on), peek(unopened_end))), more_text)));
    let mut more = opt(more);
    let texts = |input: &mut &'a [u8]| {
        while text(input)?.contains(&b'[') && more.parse_next(input)?.is_some() {}
        Ok(())
    };
    delimited(b'[', texts.take(), b']').parse_next(input)
}

fn game_goes_on(input: &mut &[u8]) -> Parsed {
    let capitals = name.verify(|name: &[u8]| name.iter().any(u8::is_ascii_uppercase));
    let next = alt((one_of(b";)[").void(), opening, (capitals, b'[').void(), eof.void()));
    preceded(space, next).parse_next(input)
}

/// Text that comes to a `]` which no property has opened. It may have brackets in pairs.
fn unopened_end(input: &mut &[u8]) -> Parsed {
    let words = || take_till(0.., b"[]");
    let no_name = |words: &[u8]| words.last().is_some_and(|last| !last.is_ascii_uppercase());
    let pair = (words().verify(no_name), b'[', take_till(0.., b"[]\\"), b']');
    (repeat::<_, _, (), _, _>(0..=16, pair), words(), b']').void().parse_next(input)
}

/// The rest of a value, with no move in it.
fn more_text(input: &mut &[u8]) -> Parsed {
    let first = memchr(b']', input).map_or(*input, |end| &input[..=end]);
    text.verify(|_: &[u8]| !has_a_move(first)).void().parse_next(input)
}

fn opening(input: &mut &[u8]) -> Parsed {
    (b'(', space, b';').void().parse_next(input)
}

fn begins<'a, T>(text: &'a [u8], mut parser: impl Parser<&'a [u8], T, EmptyError>) -> bool {
    parser.parse_peek(text).is_ok()
}

fn has_a_move(text: &[u8]) -> bool {
    let point = || (b'[', take_while(0..=2, b'a'..=b'z'), alt((b']'.void(), eof.void())));
    memchr_iter(b';', text).any(|at| begins(&text[at + 1..], (space, one_of(b"BW"), point())))
}

/// The properties without which a game is another game.
fn is_essential(name: &[u8]) -> bool {
    matches!(name, b"B" | b"W" | b"AB" | b"AW" | b"KM" | b"RU" | b"HA" | b"RE")
}

/// Whether the text behind a game has what belongs into it.
pub fn has_left_overs(text: &[u8]) -> bool {
    let setting = || (name.verify(is_essential), b'[');
    has_a_move(text) || memchr_iter(b']', text).any(|at| begins(&text[at + 1..], setting()))
}

/// If a value ends with another property, such as `;B[ee`: the text before that, which has
/// swallowed a `]`, and whether the game depends on that property.
pub fn swallowing(value: &[u8]) -> Option<(&[u8], bool)> {
    let last = value.iter().rposition(|byte| b"[]\\".contains(byte))?;
    let before = value[..=last].strip_suffix(b"[")?.trim_ascii_end();
    let (before, name) = before.split_at(before.iter().rposition(|b| !b.is_ascii_uppercase())? + 1);
    let end = before.iter().rposition(|byte| !b" \t\r\n;()".contains(byte))?;
    (!name.is_empty()).then_some((&before[..=end], is_essential(name)))
}

/// Where each `(;` is.
pub fn openings(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr_iter(b'(', text).filter(|&at| begins(&text[at..], opening))
}

/// Where the first `(;` is that a property follows.
pub fn game_start(text: &[u8]) -> Option<usize> {
    openings(text).find(|&at| {
        let first = Tokens(&text[at + 1..]).find(|&token| token != Token::Node);
        matches!(first, Some(Token::Name(_)))
    })
}

/// Where each `(;` is whose node has `GM`, `FF` or `SZ`, as a game's first node does.
///
/// A game that is quoted in a comment has backslashes, so inside a game no `escapes` count.
pub fn first_nodes(all: &[u8], escapes: bool) -> impl Iterator<Item = usize> {
    let mut openings = openings(all).peekable();
    std::iter::from_fn(move || {
        loop {
            let at = openings.next()?;
            let node = &all[at..openings.peek().copied().unwrap_or(all.len())];
            let number = (b'[', take_while(1.., b'0'..=b':'), b']');
            let mark = (alt(("GM", "FF", "SZ")), space, number);
            let plain = text.verify(|text: &[u8]| escapes || !text.contains(&b'\\'));
            let other = (opt(name), b'[', plain, b']', space);
            let properties = repeat_till::<_, _, (), _, _, _, _>(0.., other, mark);
            if begins(node, (opening, space, properties)) {
                return Some(at);
            }
        }
    })
}

/// Whether the tokens stopped because the text ends inside a property, or before the next.
pub fn is_cut_off(rest: &[u8]) -> bool {
    begins(rest, (space, opt(name), alt((b'['.void(), eof.void()))))
}

/// Where a game is that has not come to its first value when the text ends.
pub fn last_opening(text: &[u8]) -> Option<usize> {
    let begun = || (opening, space, take_while(0..=2, b'A'..=b'Z'), space, eof);
    openings(text).last().filter(|&at| begins(&text[at..], begun()))
}

/// The first value of `CA`. It is sought before the text can be parsed.
pub fn charset(text: &[u8]) -> Option<&[u8]> {
    memchr::memchr2_iter(b';', b']', text).find_map(|at| {
        let label = take_while(1..=40, (b' '..=b'Z', b'^'..=b'~'));
        let mut property = delimited((space, "CA", space, b'['), label, b']');
        Some(property.parse_peek(&text[at + 1..]).ok()?.1)
    })
}
