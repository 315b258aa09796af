//! What must hold for any input. The targets in `rust/fuzz/` call these checks with the fuzzer's
//! bytes, and the tests below with seeded ones. Each panics on a fault.

use std::hash::{DefaultHasher, Hasher};

use crate::board::{Bitboard, Board, Color, Illegal, Move, Point, Symmetry};
use crate::game::{History, Ko, Rules, State, Superko, Turn, stones_of};
use crate::judge::{self, Unconditional, dead_stones};
use crate::network::Network;
use crate::search::{Focus, Leaves, Level, Options, Search};
use crate::sgf::{Collection, Edits};
use crate::sim::{CountedGames, Interrupt, Kernel, RandomGames};

/// The moves that `bytes` stand for, each with the position after it. A byte is a move if that is
/// legal, and else a rank among the legal points.
fn moves(bytes: &[u8]) -> impl Iterator<Item = (Move, Board)> {
    let mut board = Board::EMPTY;
    bytes.iter().map(move |&byte| {
        let legal = board.legal_points();
        let named = Move::new(byte.into()).filter(|&mv| board.check(mv).is_ok());
        let ranked = u32::from(byte).checked_rem(legal.len()).map(|rank| legal.nth(rank).into());
        let mv = named.or(ranked).unwrap_or(Move::PASS);
        board.play_legal(mv);
        (mv, board)
    })
}

fn positions(bytes: &[u8]) -> Vec<Board> {
    std::iter::once(Board::EMPTY).chain(moves(bytes).map(|(_, board)| board)).collect()
}

/// Bits that choose the options, and that any change to the input changes.
fn options(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn rules(bits: u64) -> Rules {
    Rules {
        komi: f32::from((bits >> 8) as i8) / 4.0,
        area: bits & 1 != 0,
        remove_dead: bits & 2 != 0,
        seki_territory: bits & 4 != 0,
    }
}

/// The rules as they are written, with no incremental state: the stones after a move, unless it is
/// a suicide.
fn plain_move(board: &Board, point: Point) -> Option<[Bitboard; 2]> {
    let (us, mut stones) = (board.to_play(), stones_of(board));
    stones[us] |= point.alone();
    let breathes =
        |group: Bitboard, all: [Bitboard; 2]| group.neighbors().meets(!(all[0] | all[1]));
    stones[!us] = stones[!us].parts().filter(|&group| breathes(group, stones)).collect();
    breathes(stones[us].connected_to(point.alone()), stones).then_some(stones)
}

/// Each move from `board` does what the plain rules say, and its state equals a recount.
pub fn position(before: &Board, board: &Board) {
    for point in Point::all() {
        let plain = board.empty().contains(point).then(|| plain_move(board, point));
        let expected = match plain {
            None => Err(Illegal::Occupied),
            Some(None) => Err(Illegal::Suicide),
            Some(Some(stones)) if stones == stones_of(before) => Err(Illegal::Ko),
            Some(Some(stones)) => Ok(stones),
        };
        let mut after = *board;
        let found = after.play(point.into()).map(|_| stones_of(&after));
        assert_eq!(found, expected, "{point}\n{board:?}");
        assert_eq!(board.legal_points().contains(point), expected.is_ok());
        assert!(expected.is_ok() || after == *board, "a refused move changed the board");
    }
    let fresh = Board::from_stones(stones_of(board), board.to_play()).unwrap();
    let fresh = board.ko().map_or(fresh, |ko| fresh.with_ko(ko).unwrap());
    assert_eq!(fresh.with_prisoners(Color::BOTH.map(|color| board.prisoners(color))), *board);
}

/// The last moves of a game follow the rules, and no stone is lost on the way.
pub fn board(bytes: &[u8]) {
    let boards = positions(bytes);
    boards.windows(2).rev().take(4).for_each(|pair| position(&pair[0], &pair[1]));
    for pair in boards.windows(2) {
        let (before, after, us) = (pair[0], pair[1], pair[0].to_play());
        let captured = before.stones(!us) - after.stones(!us);
        assert_eq!(after.prisoners(us) - before.prisoners(us), captured.len());
        assert!(before.stones(us).is_within(after.stones(us)));
    }
}

/// The judge keeps its guarantees on a game's last position.
pub fn judge(bytes: &[u8]) {
    let (board, bits) = (*positions(bytes).last().unwrap(), options(bytes));
    let dead = dead_stones(&board);
    assert_eq!(board.groups(dead), dead, "a group is dead in part\n{board:?}");
    for color in Color::BOTH {
        assert!(!Unconditional::of(&board, color).stones.meets(dead), "{board:?}");
    }
    let symmetry = Symmetry::new(bits as usize >> 3 & 7).unwrap();
    let swapped = Color::BOTH.map(|color| symmetry.set(board.stones(!color)));
    let other = Board::from_stones(swapped, Color::White).unwrap();
    assert_eq!(dead_stones(&other), symmetry.set(dead), "{board:?}");
    let [black, white] = judge::count_with(&board, &rules(bits), dead).areas();
    assert!(!black.meets(white) && (board.occupied() - dead).is_within(black | white));
}

/// Every kernel plays the plain twin's games from a game's last positions.
pub fn kernels(bytes: &[u8]) {
    let (boards, bits) = (positions(bytes), options(bytes));
    let start = |(i, &board): (u64, _)| {
        let bits = bits.rotate_right(13 * i as u32);
        (State { board, passes: (bits >> 3 & 1) as u8 }, rules(bits))
    };
    let count = 1 + (bits >> 16) as usize % 3;
    let starts: Vec<_> = (0..).zip(boards.iter().rev()).take(count).map(start).collect();
    let max_moves = if bits >> 20 & 7 == 0 { 1 + (bits >> 24 & 127) as usize } else { 400 };
    let ko = [Ko::Simple, Ko::Simple, Ko::Positional, Ko::Situational][(bits >> 50 & 3) as usize];
    let superkos: Vec<_> = starts.iter().map(|(game, _)| Superko::new(ko, [&game.board])).collect();
    let run = RandomGames { seed: bits, starts: &starts, superkos: &superkos, max_moves };
    // Capped games need the judge, and are few. Of the others, most calls have too many to leave
    // them all to the twin, and some have more than there are lanes.
    let games = match (max_moves, bits >> 32 & 63) {
        (400, 0) => 700,
        (400, _) => 1 + (bits >> 40 & 127),
        _ => 1 + (bits >> 40 & 15),
    };
    let numbers = bits >> 1..(bits >> 1) + games;
    let mut expected = CountedGames::default();
    numbers.clone().for_each(|number| run.play_plainly(number, &mut expected));
    for kernel in Kernel::available() {
        let mut found = CountedGames::default();
        kernel.play(&run, numbers.clone(), &mut found, &mut Interrupt::never()).unwrap();
        assert!(found == expected, "{} differs from the twin", kernel.name());
    }
}

/// A short search gives a line of legal moves that begins with no needless repetition.
pub fn search(bytes: &[u8]) {
    let (mut history, bits) = (History::new(Board::EMPTY), options(bytes));
    moves(bytes).for_each(|(mv, _)| history.play_legal(mv));
    if bits & 8 != 0 {
        history.play_legal(Move::PASS);
    }
    let mut game = history.game();
    let mut options = Options::new(1 + (bits >> 16) % 60, bits);
    options.leaves = Leaves::wanted(1 + (bits >> 7 & 3) as usize, options.budget);
    options.budget.effort = (bits & 4096 != 0).then_some(8.0);
    if bits & 8192 != 0 {
        options.leaves = Leaves::for_threads(2);
    }
    (options.explore, options.is_learning) = (bits & 16 != 0, bits & 64 != 0);
    options.random_openings = Some((bits >> 5 & 1) as f32);
    options.temperature = (bits & 512 != 0).then_some(1.0);
    options.level = (bits >> 10 & 3 == 0 && !options.is_learning).then_some(Level { insight: 0.2 });
    let network = &Network::from_bytes(Network::BUILT_IN, Kernel::chosen().unwrap()).unwrap();
    let mut search = Search::new(&history, rules(bits), options, Focus::default(), None);
    search.run(network, 0, &mut Interrupt::never()).unwrap();
    let found = search.analysis(network);
    assert!((0.0..=1.0).contains(&found.win_rate) && found.margin.is_finite());
    assert!((found.policy.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    assert_eq!(found.candidates[0].line[0], found.candidates[0].mv);
    assert!(found.candidates[0].mv.point().is_none_or(|at| !history.repeating().contains(at)));
    for &mv in &found.candidates[0].line {
        assert!(!game.is_over() && game.board.check(mv).is_ok(), "{mv}\n{:?}", game.board);
        game.play_legal(mv);
    }
}

/// Text is a move or a diagram that reads back, or else gives an error of one harmless line.
pub fn notation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let is_harmless = |message: String| message.len() < 400 && !message.contains(char::is_control);
    match text.parse::<Move>() {
        Ok(mv) => assert_eq!(mv.to_string().parse(), Ok(mv)),
        Err(error) => assert!(is_harmless(error.to_string())),
    }
    match Board::from_diagram(&text, Color::Black) {
        Ok(board) => {
            assert_eq!(Board::from_diagram(&board.to_string(), Color::Black), Ok(board));
            let stones = text.matches(['X', 'x', '#', 'O', 'o']).count();
            assert!(stones >= board.occupied().len() as usize || text.contains("$$"));
        }
        Err(error) => assert!(is_harmless(error.to_string())),
    }
}

/// Any bytes give entries. A game among them is written again with the same main line, also with
/// some of its moves taken back and another played.
pub fn sgf(bytes: &[u8]) {
    let lines = |bytes: &[u8]| {
        let mut games = Collection::new(bytes);
        Vec::from_iter(std::iter::from_fn(move || games.next_entry().unwrap()))
    };
    let entries = lines(bytes);
    assert!(!entries.is_empty());
    for entry in entries {
        let Some(line) = entry.line.ok().filter(|line| line.fault.is_none()) else { continue };
        let (text, mut turns) = (&entry.text.unwrap()[entry.game], line.turns);
        for _ in 0..2 {
            let edits = Edits { root: b"SZ[9]", ..Edits::default() };
            let again =
                lines(&crate::sgf::write(text, &turns, &edits)).swap_remove(0).line.unwrap();
            assert_eq!((&again.turns, again.fault), (&turns, None));
            turns.truncate(bytes.len() % (turns.len() + 1));
            turns.extend(
                (turns.len() % 2 == 1).then_some(Turn { color: Color::White, mv: Move::PASS }),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::random::Rng;

    fn seeded(inputs: u64) -> impl Iterator<Item = Vec<u8>> {
        (0..inputs).map(|number| {
            let mut rng = Rng::new(9, number);
            (0..rng.below(300)).map(|_| rng.next_u64() as u8).collect()
        })
    }

    #[test]
    fn board() {
        seeded(1000).for_each(|bytes| super::board(&bytes));
    }

    #[test]
    fn judge() {
        seeded(100).for_each(|bytes| super::judge(&bytes));
    }

    #[test]
    fn kernels() {
        seeded(100).for_each(|bytes| super::kernels(&bytes));
    }

    #[test]
    fn search() {
        seeded(60).for_each(|bytes| super::search(&bytes));
    }

    #[test]
    fn sgf() {
        let words: Vec<_> =
            "(;|(;|)|)|;|;B[ee]|;W[]|SZ[9]|AB[aa]|C[|]|[|\\|a| |é".split('|').collect();
        for bytes in seeded(3000) {
            let picked = bytes.iter().take(bytes.len() / 10);
            let text: String = picked.map(|&byte| words[usize::from(byte) % words.len()]).collect();
            super::sgf(format!("(;SZ[9]{text}))").as_bytes());
            super::sgf(&bytes);
        }
    }

    #[test]
    fn notation() {
        for bytes in seeded(500) {
            let mut text = super::positions(&bytes).last().unwrap().to_string().into_bytes();
            super::notation(&text);
            for &[place, byte] in bytes.as_chunks().0.iter().take(3) {
                let place = usize::from(place) % text.len();
                text[place] = byte;
                super::notation(&text);
            }
            super::notation(&bytes[..bytes.len() % 4]);
        }
    }
}
