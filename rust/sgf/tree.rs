//! A game's text with other moves, properties or comments. All else stays as it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::grammar::{Token, Tokens};
use super::values::{SETUP, capitals, mover, parse_move};
use super::writer::Writer;
use crate::game::{Stones, Turn};

/// Marks a variation that a review added, with its number of moves.
const REVIEWED: &[u8] = b"GONINELINE";

#[derive(Default)]
pub struct Edits<'a> {
    /// The text of the properties that the first node begins with.
    pub root: &'a [u8],
    /// The names of the properties that leave the main line.
    pub dropped: Vec<&'a [u8]>,
    /// By the number of moves played, the text of `C` that replaces the comments there.
    pub comments: BTreeMap<usize, &'a [u8]>,
    /// Replaces `TB` and `TW` in the last node.
    pub territory: Option<Stones>,
    /// By a move's number, a review's line in its place. They replace those of earlier reviews.
    pub lines: Option<BTreeMap<usize, Vec<Turn>>>,
}

/// A game that has been read, or `(;)`, with `turns` as its main line. Those of its own moves that
/// are not among them become a variation, and a variation that they follow joins the main line.
pub fn write(game: &[u8], turns: &[Turn], edits: &Edits) -> Vec<u8> {
    let mut tree = Tree::default();
    tree.append(game);
    while !tree.follow(turns) {}
    if let Some(lines) = &edits.lines {
        tree.replace_reviews(lines);
    }
    let mut writer = Writer::with_capacity(game.len() + edits.root.len() + 7 * turns.len() + 400);
    tree.write(edits, &mut writer);
    writer.break_line();
    writer.text
}

#[derive(Clone, Copy, Default)]
struct Node<'a> {
    /// Its properties. Any move in them but `turn` has been given a node of its own.
    text: &'a [u8],
    turn: Option<Turn>,
}

/// Each value of some properties, with its name in capitals.
fn properties(text: &[u8]) -> impl Iterator<Item = (Cow<'_, [u8]>, Token<'_>)> {
    let mut name = Cow::default();
    Tokens(text).map(move |token| {
        if let Token::Name(written) = token {
            name = capitals(written);
        }
        (name.clone(), token)
    })
}

fn turns_in(text: &[u8]) -> impl Iterator<Item = Turn> {
    properties(text).filter_map(|(name, token)| match token {
        Token::Value(value) => Some(Turn { color: mover(&name)?, mv: parse_move(value)? }),
        _ => None,
    })
}

#[derive(Default)]
struct Tree<'a> {
    /// The main line.
    nodes: Vec<Node<'a>>,
    /// The text of the variations that stand in the place of a node.
    variations: BTreeMap<usize, Vec<Cow<'a, [u8]>>>,
}

impl<'a> Tree<'a> {
    /// Adds a game, or a variation, to the end of the main line.
    fn append(&mut self, game: &'a [u8]) {
        let since = |start: &'a [u8], rest: &[u8]| &start[..start.len() - rest.len()];
        // The first node in each parenthesis that is open on the main line.
        let (mut tokens, mut forks, mut node) = (Tokens(game), Vec::new(), None);
        while let (before, Some(token)) = (tokens.0, tokens.next()) {
            if !matches!(token, Token::Name(_) | Token::Value(_))
                && let Some(start) = node.take()
            {
                self.push(since(start, before));
            }
            match token {
                Token::Open => forks.push(self.nodes.len()),
                Token::Node => node = Some(tokens.0),
                Token::Close => break,
                _ => {}
            }
        }
        let (mut depth, mut start) = (0, tokens.0);
        while let (Some(&fork @ 1..), Some(token)) = (forks.last(), tokens.next()) {
            depth += isize::from(token == Token::Open) - isize::from(token == Token::Close);
            if token == Token::Close && depth <= 0 {
                // What stands between variations is no SGF, and is kept as it is too.
                let text = since(start, tokens.0);
                let text = &text[..text.len() - usize::from(depth < 0)];
                if Tokens(text).next().is_some() {
                    self.variations.entry(fork).or_default().push(text.into());
                }
                forks.truncate(forks.len() - usize::from(depth < 0));
                (depth, start) = (0, tokens.0);
            }
        }
    }

    /// Each move gets a node that is not the first, so that a comment or a variation can follow it.
    fn push(&mut self, text: &'a [u8]) {
        let mut turns = turns_in(text);
        let turn = if self.nodes.is_empty() { None } else { turns.next() };
        self.nodes.push(Node { text, turn });
        self.nodes.extend(turns.map(|turn| Node { text: &[], turn: Some(turn) }));
    }

    /// Whether it is done. After a step into a variation, it has to be called again.
    fn follow(&mut self, turns: &[Turn]) -> bool {
        let (mut played, mut kept) = (0, 0);
        for node in &self.nodes {
            match node.turn {
                Some(turn) if turns.get(played) == Some(&turn) => played += 1,
                Some(_) => break,
                // Stones that an editor put on the last position cannot come between moves.
                None if (1..turns.len()).contains(&played) && node.has_setup() => break,
                None => {}
            }
            kept += 1;
        }
        let new = turns[played..].iter().map(|&turn| Node { text: &[], turn: Some(turn) });
        // An empty node ends a main line that is shorter than its variation.
        if new.len() > 0 && kept > 1 && kept == self.nodes.len() && self.nodes[kept - 1].is_empty()
        {
            self.nodes.pop();
        } else if kept < self.nodes.len() {
            let later = self.variations.split_off(&(kept + 1)).into_iter();
            let variations = later.map(|(node, texts)| (node - kept, texts)).collect();
            let mut writer = Writer::with_capacity(0);
            Tree { nodes: self.nodes.split_off(kept), variations }
                .write(&Edits::default(), &mut writer);
            self.variations.entry(kept).or_default().insert(0, writer.text.into());
            self.nodes.extend((new.len() == 0).then(Node::default));
        }
        let variation = turns.get(played).and_then(|&turn| self.take_variation(turn));
        match variation {
            Some(text) => self.append(text),
            None => self.nodes.extend(new),
        }
        variation.is_none()
    }

    /// The record's own variation that goes on from the main line's end with `turn`.
    fn take_variation(&mut self, turn: Turn) -> Option<&'a [u8]> {
        let texts = self.variations.get_mut(&self.nodes.len())?;
        let is_plain = |name: &[u8]| name != REVIEWED && !SETUP.contains(&name);
        let (index, text) = texts.iter().enumerate().find_map(|(index, text)| {
            let &Cow::Borrowed(text) = text else { return None };
            let fits = Tokens(text).next() == Some(Token::Open)
                && turns_in(text).next() == Some(turn)
                && properties(text).all(|(name, _)| is_plain(&name));
            fits.then_some((index, text))
        })?;
        texts.remove(index);
        self.variations.retain(|_, texts| !texts.is_empty());
        Some(text)
    }

    fn replace_reviews(&mut self, lines: &BTreeMap<usize, Vec<Turn>>) {
        self.variations.retain(|_, texts| {
            texts.retain(|text| !is_a_reviews_own(text));
            !texts.is_empty()
        });
        let moves = (0..self.nodes.len()).filter(|&node| self.nodes[node].turn.is_some());
        for (number, node) in (1..).zip(moves) {
            if let Some(line) = lines.get(&number) {
                self.variations.entry(node).or_default().push(review_text(line).into());
            }
        }
    }

    fn write(&self, edits: &Edits, writer: &mut Writer) {
        let (mut moves, mut forks) = (0, self.variations.keys().peekable());
        writer.token(Token::Open);
        for (index, node) in self.nodes.iter().enumerate() {
            if forks.next_if_eq(&&index).is_some() {
                writer.token(Token::Open);
            } else if index == 1 {
                writer.break_line();
            }
            moves += usize::from(node.turn.is_some());
            let comment = edits.comments.get(&moves);
            let territory = edits.territory.filter(|_| index + 1 == self.nodes.len());
            match node.turn {
                Some(turn) if node.text.is_empty() => writer.turn(turn),
                _ => writer.token(Token::Node),
            }
            if index == 0 {
                Tokens(edits.root).for_each(|token| writer.token(token));
            }
            if !node.text.is_empty() {
                let is_kept = |name: &[u8]| match name {
                    b"B" | b"W" => mover(name) == node.turn.map(|turn| turn.color),
                    b"C" => comment.is_none(),
                    b"TB" | b"TW" => territory.is_none(),
                    _ => !edits.dropped.contains(&name),
                };
                let kept = properties(node.text).filter(|(name, _)| is_kept(name));
                kept.for_each(|(_, token)| writer.token(token));
            }
            if let Some(comment) = comment.filter(|_| index == 0 || node.turn.is_some()) {
                Tokens(comment).for_each(|token| writer.token(token));
            }
            if let Some([black, white]) = territory {
                writer.points(b"TB", black);
                writer.points(b"TW", white);
            }
        }
        for texts in self.variations.values().rev() {
            writer.token(Token::Close);
            texts.iter().flat_map(|text| Tokens(text)).for_each(|token| writer.token(token));
        }
        writer.token(Token::Close);
    }
}

impl Node<'_> {
    fn is_empty(&self) -> bool {
        self.turn.is_none() && Tokens(self.text).next().is_none()
    }

    fn has_setup(&self) -> bool {
        properties(self.text).any(|(name, _)| SETUP.contains(&&*name))
    }
}

fn review_text(line: &[Turn]) -> Vec<u8> {
    let mut writer = Writer::with_capacity(0);
    writer.token(Token::Open);
    line.iter().for_each(|&turn| writer.turn(turn));
    writer.token(Token::Name(REVIEWED));
    writer.token(Token::Value(line.len().to_string().as_bytes()));
    writer.token(Token::Close);
    writer.text
}

/// Whether a variation is a review's, and nobody has added to it.
fn is_a_reviews_own(text: &[u8]) -> bool {
    let (mut moves, mut marked) = (0, None);
    for (name, token) in properties(text) {
        match token {
            Token::Value(_) if mover(&name).is_some() => moves += 1,
            Token::Value(value) if name == REVIEWED => marked = Some(value),
            Token::Value(_) => return false,
            _ => {}
        }
    }
    marked == Some(moves.to_string().as_bytes())
}
