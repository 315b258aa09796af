//! What a game's main line says: the first variation at every branch.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::grammar::{Token, Tokens, is_cut_off, swallowing};
use super::values::{SETUP, capitals, excerpt, mover, parse_move, parse_points, quote, text};
use crate::board::{Bitboard, Color};
use crate::game::{Stones, Turn};

/// How a property is read.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Its first value counts, in any node. It describes the file or the rules.
    Term,
    /// The same, and it is part of the info too.
    TermAndInfo,
    /// SGF lets it stand in any node.
    GameInfo,
    /// Part of the info in the first node.
    Other,
    /// It describes a position, and is only kept in the text.
    Markup,
}

fn kind(name: &[u8]) -> Kind {
    match name {
        b"AP" | b"FF" | b"GM" | b"SZ" | b"KM" | b"KO" | b"RU" | b"PL" | b"GONINE" => Kind::Term,
        b"HA" | b"RE" => Kind::TermAndInfo,
        b"AN" | b"BR" | b"BT" | b"CP" | b"DT" | b"EV" | b"GC" | b"GN" | b"ON" | b"OT" | b"PB"
        | b"PC" | b"PW" | b"RO" | b"SO" | b"TM" | b"US" | b"WR" | b"WT" => Kind::GameInfo,
        b"CA" | b"ST" | b"B" | b"W" | b"AB" | b"AW" | b"AE" | b"TB" | b"TW" | b"AR" | b"CR"
        | b"DD" | b"FG" | b"LB" | b"LN" | b"MA" | b"SL" | b"SQ" | b"TR" | b"VW" | b"BL" | b"WL"
        | b"OB" | b"OW" | b"MN" => Kind::Markup,
        _ => Kind::Other,
    }
}

/// Whether reading puts a first node's property into the info.
pub fn is_info(name: &[u8]) -> bool {
    !matches!(kind(name), Kind::Term | Kind::Markup)
}

#[derive(Debug, Default, PartialEq)]
pub struct MainLine {
    /// A property's different values are joined.
    pub info: Vec<(String, String)>,
    /// By the number of moves played. Several at one position are the lines of one.
    pub comments: Vec<(usize, String)>,
    /// The different values of `GM` and `SZ`, which must all be right.
    pub boards: Vec<(String, String)>,
    /// The other properties that describe the file or the rules.
    pub terms: Vec<(String, String)>,
    pub stones: Stones,
    pub turns: Vec<Turn>,
    /// A warning's text for each ambiguity.
    pub doubts: Vec<String>,
    /// Why the setup or the moves are not those of a game of 9×9 Go.
    pub fault: Option<String>,
}

impl MainLine {
    /// Takes a game's tokens. A value that swallows the next is damage if the text `is_recoded`.
    pub fn read(tokens: &mut Tokens, is_recoded: bool) -> Result<MainLine, String> {
        let mut reader = Reader { is_recoded, ..Reader::default() };
        let (mut depth, mut is_main) = (0_usize, true);
        let (mut name, mut last) = (Cow::default(), Token::Close);
        for token in tokens.by_ref() {
            if is_main {
                match (last, token) {
                    (Token::Open, Token::Node) => {}
                    (Token::Open, _) => reader.damage("a variation must begin with a node"),
                    (Token::Node, Token::Value(_)) => reader.damage("unexpected value"),
                    (_, Token::Name(written)) => name = capitals(written),
                    (_, Token::Value(value)) => reader.property(&name, value),
                    _ if depth > 0 => reader.end_node(),
                    _ => {}
                }
                (last, is_main) = (token, token != Token::Close);
            } else if let (true, Token::Value(value)) = (is_recoded, token) {
                reader.check_brackets(value);
            }
            match token {
                Token::Open => depth += 1,
                Token::Close if depth == 1 => return reader.finish(),
                Token::Close => depth -= 1,
                _ => {}
            }
        }
        let (place, rest) = (reader.place(), tokens.0.trim_ascii_start());
        Err(match is_cut_off(rest) {
            true => format!("the game is cut off {place}: its closing \")\" is missing"),
            false => format!("the SGF is damaged {place}: \"{}\" is no property", excerpt(rest)),
        })
    }
}

/// The order of a node's properties means nothing, so these wait for its end.
#[derive(Default)]
struct Node<'a> {
    has_moved: [bool; 2],
    /// The points of each of [`SETUP`].
    placed: [Bitboard; 3],
    comments: Vec<&'a [u8]>,
    player: Option<&'a [u8]>,
}

#[derive(Default)]
struct Reader<'a> {
    line: MainLine,
    is_recoded: bool,
    damage: Option<String>,
    node: Node<'a>,
    is_past_the_root: bool,
    /// The moves before this node, and before the first that changed the board between moves.
    moves: usize,
    edited: Option<usize>,
    player: Option<&'a [u8]>,
    /// Where in the info each property is, and all the values of those that have several.
    places: HashMap<Cow<'a, [u8]>, usize>,
    seen: HashSet<(usize, String)>,
}

impl<'a> Reader<'a> {
    fn place(&self) -> String {
        match self.line.turns.len() {
            0 => "before the first move".into(),
            moves => format!("after move {moves}"),
        }
    }

    fn damage(&mut self, what: &str) {
        if self.damage.is_none() {
            self.damage = Some(format!("the SGF is damaged {}: {what}", self.place()));
        }
    }

    fn fault(&mut self, what: impl FnOnce() -> String) {
        self.line.fault.get_or_insert_with(what);
    }

    /// Each kind of doubt is told once, by how it ends.
    fn doubt(&mut self, subject: impl FnOnce() -> String, ending: &str) {
        if !self.line.doubts.iter().any(|doubt| doubt.ends_with(ending)) {
            self.line.doubts.push(subject() + ending);
        }
    }

    #[inline]
    #[allow(clippy::ptr_arg)] // A borrowed name outlives the call without a copy.
    fn property(&mut self, name: &Cow<'a, [u8]>, value: &'a [u8]) {
        if let Some(color) = mover(name) {
            return self.turn(color, name, value);
        }
        if value.contains(&b'[') {
            self.check_brackets(value);
        }
        if let Some(which) = SETUP.iter().position(|&setup| setup == &**name) {
            return self.setup(which, value);
        }
        match (&**name, kind(name)) {
            ([], _) => self.damage("a property must be in capitals"),
            (b"C", _) => self.node.comments.push(value),
            (b"PL", _) => self.node.player = self.node.player.or(Some(value)),
            (b"AP" | b"FF" | b"KO" | b"GONINE", _) if self.is_past_the_root => {}
            (_, Kind::Term | Kind::TermAndInfo) => self.term(name, text(name, value)),
            (_, Kind::GameInfo) => self.info(name.clone(), text(name, value)),
            (_, Kind::Other) if !self.is_past_the_root => {
                self.info(name.clone(), text(name, value))
            }
            _ => {}
        }
    }

    fn check_brackets(&mut self, value: &[u8]) {
        match swallowing(value) {
            Some((before, _))
                if self.is_recoded
                    && (before.ends_with(b"\\]") || !before[before.len() - 1].is_ascii()) =>
            {
                self.damage("a wrong encoding seems to swallow a \"]\"");
            }
            Some((before, true)) if before.ends_with(b"\\]") => {
                self.doubt(
                    String::new,
                    "a value may end with a backslash that hides the next property",
                );
            }
            _ => {}
        }
        let mut bytes = value.iter();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b']' => self.doubt(
                    String::new,
                    "a \"]\" inside a value has no backslash: it is read as text",
                ),
                _ => {}
            }
        }
    }

    #[inline]
    fn turn(&mut self, color: Color, name: &[u8], value: &[u8]) {
        let is_another = std::mem::replace(&mut self.node.has_moved[color], true);
        match parse_move(value) {
            Some(mv) if !is_another => self.line.turns.push(Turn { color, mv }),
            _ => {
                let number = self.line.turns.len() + usize::from(!is_another);
                let fault = if is_another { "has several values" } else { OFF_THE_BOARD };
                self.fault(|| format!("move {number} ({color}): {} {fault}", quote(name, value)));
            }
        }
    }

    fn setup(&mut self, which: usize, value: &[u8]) {
        if self.moves > 0 {
            self.edited = self.edited.or((!value.is_empty()).then_some(self.moves));
        } else if let Some(points) = parse_points(value) {
            self.node.placed[which] |= points;
        } else {
            self.fault(|| format!("{} {OFF_THE_BOARD}", quote(SETUP[which], value)));
        }
    }

    fn term(&mut self, name: &[u8], value: String) {
        let line = &mut self.line;
        let pair = (String::from_utf8_lossy(name).into_owned(), value);
        if matches!(name, b"GM" | b"SZ") {
            // There are only so many ways to spell a right one.
            if line.boards.len() < 16 && !line.boards.contains(&pair) {
                line.boards.push(pair);
            }
            return;
        }
        match line.terms.iter_mut().find(|(known, _)| *known == pair.0) {
            None => line.terms.push(pair),
            Some((_, first)) if first.is_empty() => *first = pair.1,
            Some((_, first)) if name == b"AP" => first.extend([" ", &pair.1]),
            Some((_, first)) if pair.1.is_empty() || *first == pair.1 => {}
            Some(_) if matches!(name, b"FF" | b"KO" | b"GONINE") => {}
            Some((_, first)) => {
                let [first, other] = [&*first, &pair.1].map(|one| quote(name, one.as_bytes()));
                let ending = format!(" differ: the first {} counts", pair.0);
                self.doubt(|| format!("{first} and {other}"), &ending);
            }
        }
    }

    fn info(&mut self, name: Cow<'a, [u8]>, value: String) {
        let info = &mut self.line.info;
        let Some(&place) = self.places.get(&name) else {
            info.push((String::from_utf8_lossy(&name).into(), value));
            self.places.insert(name, info.len() - 1);
            return;
        };
        let joined = &mut info[place].1;
        if self.seen.insert((place, String::new())) {
            self.seen.insert((place, joined.clone()));
        }
        if self.seen.insert((place, value.clone())) {
            join(joined, if *name == *b"GC" { "\n" } else { ", " }, &value);
        }
    }

    #[inline]
    fn end_node(&mut self) {
        let moves = self.line.turns.len();
        if self.node.has_moved == [true; 2] {
            let doubt = "a node has moves of both colours: they are played in the order written";
            self.doubt(String::new, doubt);
        }
        if let Some(after) = self.edited.filter(|_| moves > self.moves) {
            let rule = "go9 takes setup stones only before the first move";
            self.fault(|| format!("{EDITED} {after}: {rule}"));
        }
        if self.moves == 0 {
            self.set_up();
        }
        let position = if self.is_past_the_root { moves } else { 0 };
        for value in self.node.comments.drain(..) {
            match self.line.comments.last_mut() {
                Some((last, lines)) if *last == position => join(lines, "\n", &text(b"C", value)),
                _ => self.line.comments.push((position, text(b"C", value))),
            }
        }
        (self.node.has_moved, self.moves, self.is_past_the_root) = ([false; 2], moves, true);
    }

    fn set_up(&mut self) {
        let [empty, black, white] = std::mem::take(&mut self.node.placed);
        if let Some(point) = (black & white).first() {
            self.fault(|| format!("the setup puts a black and a white stone on {point}"));
        }
        let [old_black, old_white] = self.line.stones.map(|old| old - empty - black - white);
        self.line.stones = [old_black | black, old_white | (white - black)];
        self.player = self.node.player.take().or(self.player);
    }

    fn finish(mut self) -> Result<MainLine, String> {
        if let Some(after) = self.edited {
            self.doubt(|| format!("{EDITED} {after}"), ", the last one: that is ignored");
        }
        let mut line = self.line;
        line.terms.extend(self.player.map(|value| ("PL".into(), text(b"PL", value))));
        let shared = line.terms.iter().filter(|(name, _)| is_info(name.as_bytes()));
        line.info.extend(shared.cloned());
        if let Some((0, comment)) = line.comments.first() {
            line.info.push(("C".into(), comment.clone()));
        }
        self.damage.map_or(Ok(line), Err)
    }
}

const OFF_THE_BOARD: &str = "is not a point of a 9×9 board";
const EDITED: &str = "stones are added or removed after move";

/// Empty texts are left out.
fn join(text: &mut String, separator: &str, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        *text += separator;
    }
    *text += more;
}
