//! The games of a file, one at a time.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::decoding::{Decoded, decode};
use super::grammar::{Tokens, first_nodes, game_start, has_left_overs, last_opening};
use super::parts::Parts;
use super::{MAX_GAME_BYTES, MainLine};

/// A game of a file, or what stands in the place of one.
pub struct Entry {
    /// The game's main line, or why it has none.
    pub line: Result<MainLine, String>,
    /// This stretch of the file in UTF-8, unless it is too large.
    pub text: Option<Vec<u8>>,
    /// Where in that the game is. Empty if there is none.
    pub game: Range<usize>,
    /// The file's encoding there, unless it is Unicode.
    legacy: Option<&'static Encoding>,
}

impl Entry {
    /// The text in the file's own encoding, unless some of it could not be decoded.
    pub fn undecoded(&self) -> Option<Cow<'_, [u8]>> {
        let text = str::from_utf8(self.text.as_ref()?).ok()?;
        let (bytes, _, has_errors) = self.legacy.unwrap_or(UTF_8).encode(text);
        (!has_errors).then_some(bytes)
    }
}

/// It gives at least one entry.
pub struct Collection<R> {
    parts: Parts<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    /// A part has several games where a later one's first node is unusual.
    part: Decoded,
    /// How much of the part has been given, and where its next game is.
    given: usize,
    next_game: Option<usize>,
    /// The text before the first game, until that is found.
    heading: Option<Vec<u8>>,
    is_done: bool,
}

impl<R: Read> Collection<R> {
    pub fn new(input: R) -> Self {
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Collection {
            parts: Parts::new(BufReader::new(input)),
            part: Decoded::default(),
            given: 0,
            next_game: None,
            heading: Some(Vec::new()),
            is_done: false,
        }
    }

    pub fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        let refusal = |why: String, text| Entry { line: Err(why), text, game: 0..0, legacy: None };
        while !self.is_done {
            if let Some(start) = self.next_game {
                return Ok(Some(self.game_at(start)));
            }
            let Some(part) = self.parts.next()? else { break };
            if part.len() > MAX_GAME_BYTES {
                self.is_done = self.heading.take().is_some() && game_start(part).is_none();
                let what = match self.is_done {
                    true => "this is not SGF: no game starts within",
                    false => "the game is larger than",
                };
                let why = format!("{what} the limit of {} MiB", MAX_GAME_BYTES >> 20);
                return Ok(Some(refusal(why, None)));
            }
            (self.part, self.given) = (decode(part), 0);
            self.next_game = game_start(&self.part.text);
            if let (None, Some(heading)) = (self.next_game, &mut self.heading) {
                heading.append(&mut self.part.text);
            }
        }
        Ok(self.heading.take().map(|text| {
            let cause = match text.trim_ascii() {
                [] => "it is empty",
                _ => "no game starts with \"(;\" and a property",
            };
            Entry {
                legacy: self.part.legacy,
                ..refusal(format!("this is not SGF: {cause}"), Some(text))
            }
        }))
    }

    fn game_at(&mut self, start: usize) -> Entry {
        let Decoded { text: part, legacy, doubt } = &self.part;
        let mut tokens = Tokens(&part[start..]);
        let mut line = MainLine::read(&mut tokens, legacy.is_some());
        let (end, rest) = (part.len() - tokens.0.len(), tokens.0);
        let next = match line {
            Ok(_) => game_start(rest).or_else(|| last_opening(rest)),
            Err(_) => first_nodes(rest, true).next(),
        };
        if let Ok(found) = &mut line
            && has_left_overs(&rest[..next.unwrap_or(rest.len())])
        {
            let left_over = "there are moves or settings after the \")\" that ends the game";
            match legacy {
                Some(_) => line = Err(left_over.into()),
                None => found.doubts.push(format!("{left_over}: they are ignored")),
            }
        }
        match (&mut line, legacy) {
            (Ok(line), _) => drop(line.doubts.splice(..0, doubt.clone())),
            (Err(why), Some(encoding)) => {
                *why += &format!(
                    " (read as {}: if that is wrong, save the file as UTF-8)",
                    encoding.name()
                )
            }
            _ => {}
        }

        self.next_game = next.map(|at| end + at);
        let mut text = self.heading.take().unwrap_or_default();
        let first = text.len() + start - self.given;
        let upto = self.next_game.unwrap_or(part.len());
        text.extend_from_slice(&part[std::mem::replace(&mut self.given, upto)..upto]);
        Entry { line, text: Some(text), game: first..first + end - start, legacy: *legacy }
    }
}
