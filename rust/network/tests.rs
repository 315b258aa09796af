use super::layers::{LANES, QUAD};
use super::scalar::Scalar;
use super::*;
use crate::board::tests::{point, positions};
use crate::board::{Bitboard, Board, Color, Move, Point, mix};
use crate::game::Rules;
use crate::random::Rng;
use crate::tactics::after;

/// Every prediction that the built-in weights make for [`for_each_input`]. New weights change it.
const SIGNATURE: u64 = 8550394963961791293;
/// The magic, the version and the hash.
const HEADER_BYTES: usize = 20;
const VERSION_1: &[u8] = include_bytes!("../../tests/stored/network-1.bin");

/// What VNNI's instructions are documented to do, for processors that lack them.
#[derive(Clone, Copy)]
struct PlainVnni([i32; 16]);

impl Sums for PlainVnni {
    type Weights = [[i8; QUAD]; 16];
    type Quad = [u8; QUAD];
    const ZERO: Self = PlainVnni([0; 16]);

    fn weights(tap: &Tap) -> Self::Weights {
        tap.0
    }

    fn broadcast(activations: [u8; QUAD]) -> [u8; QUAD] {
        activations
    }

    fn add_products(&mut self, activations: [u8; QUAD], weights: &Self::Weights) {
        for lane in 0..16 {
            for i in 0..QUAD {
                self.0[lane] += i32::from(activations[i]) * i32::from(weights[lane][i]);
            }
        }
    }

    fn add(&mut self, terms: &[i16; LANES]) {
        (0..LANES).for_each(|lane| self.0[lane] += i32::from(terms[lane] as u16));
    }

    fn activate<const ADDS: bool>(self, multipliers: &[i16; LANES], output: &mut [u8; LANES]) {
        let mut narrow = sums::Portable::ZERO;
        narrow.add(&self.0.map(|sum| sum as i16));
        narrow.activate::<ADDS>(multipliers, output);
    }
}

fn read(bytes: &[u8]) -> Result<Network, WeightsError> {
    Network::from_bytes(bytes, Kernel::available().next().unwrap())
}

fn built_in() -> Network {
    read(Network::BUILT_IN).unwrap()
}

/// A file after `change`, with a hash that matches.
fn resealed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = wild_weights(&shape(32), 0)[HEADER_BYTES..].to_vec();
    change(&mut body);
    sealed(&body)
}

/// The start of a file's body, with every kind of layer.
fn shape(width: u32) -> Vec<u32> {
    let forms = [
        [width, 2 + 4 + 16],
        [16, 8],
        [width, 1],
        [width, 1 + 2],
        [32, 1 + 8],
        [width, 2],
        [width, 8],
    ];
    [[0, 32, width, 48, 2, forms.len() as u32].as_slice(), forms.as_flattened()].concat()
}

/// A file of this `shape` with random numbers, whose sums overflow all the time.
fn wild_weights(shape: &[u32], seed: u64) -> Vec<u8> {
    let mut rng = Rng::new(seed, 0);
    let floats = std::iter::repeat_with(|| f32::from_bits(rng.next_u64() as u32));
    let words = floats.filter(|x| (1e-6..=1e6).contains(&x.abs())).map(f32::to_bits);
    let body: Vec<u8> =
        shape.iter().copied().chain(words).take(60_000).flat_map(u32::to_le_bytes).collect();
    let lengths: Vec<usize> = (4 * shape.len()..body.len()).collect();
    let is_short =
        |&length: &usize| read(&sealed(&body[..length])).err() == Some(WeightsError::TooShort);
    sealed(&body[..lengths[lengths.partition_point(is_short)]])
}

/// Positions from two random games, under all kinds of rules and symmetries.
fn for_each_input(step: usize, mut check: impl FnMut(&Input, Symmetry)) {
    let mut rng = Rng::new(1, 0);
    for (board, symmetry) in positions(2, 120).step_by(step).zip((0..8).cycle()) {
        let komi = rng.below(240) as f32 / 2.0 - 60.0;
        let [area, remove_dead, passed] = [(); 3].map(|()| rng.below(2) == 0);
        let rules = &Rules { komi, area, remove_dead, ..Rules::DEFAULT };
        let recent = [(); 2].map(|()| rng.choose(board.occupied()).map_or(Move::PASS, Move::from));
        check(&Input { board: &board, recent, passed, rules }, Symmetry::new(symmetry).unwrap());
    }
}

fn plain<'a>(board: &'a Board, rules: &'a Rules) -> Input<'a> {
    Input { board, recent: [Move::PASS; 2], passed: false, rules }
}

fn predict(network: &Network, board: &Board, rules: &Rules) -> Prediction {
    network.predict(&plain(board, rules), Symmetry::new(0).unwrap())
}

fn bits(prediction: Prediction) -> Vec<u32> {
    let Prediction { logits, value, margin, ownership } = prediction;
    logits.into_iter().chain([value, margin]).chain(ownership).map(f32::to_bits).collect()
}

fn points(names: &str) -> Bitboard {
    names.split_whitespace().map(point).collect()
}

#[test]
fn every_kernel_gives_the_bits_of_the_scalar_twin() {
    for bytes in
        [Network::BUILT_IN, VERSION_1, &wild_weights(&shape(32), 0), &wild_weights(&shape(64), 0)]
    {
        let layers = weights::read(bytes).unwrap().layers;
        let networks: Vec<Network> =
            Kernel::available().map(|kernel| Network::from_bytes(bytes, kernel).unwrap()).collect();
        for_each_input(47, |input, symmetry| {
            let expected = bits(forward::<Scalar>(&layers, input, symmetry));
            assert_eq!(
                bits(forward::<Tiles<PlainVnni, 9, 14>>(&layers, input, symmetry)),
                expected
            );
            for (network, kernel) in networks.iter().zip(Kernel::available()) {
                assert_eq!(bits(network.predict(input, symmetry)), expected, "{kernel:?}");
            }
        });
    }
}

#[test]
fn predictions_keep_their_signature() {
    let (network, mut signature) = (built_in(), 0);
    for_each_input(3, |input, symmetry| {
        for word in bits(network.predict(input, symmetry)) {
            signature = mix(signature ^ u64::from(word));
        }
    });
    assert_eq!(signature, SIGNATURE);
}

#[test]
fn a_symmetry_is_the_same_as_turning_the_board() {
    let network = built_in();
    for_each_input(11, |input, symmetry| {
        let board = &symmetry.board(input.board);
        let turned = Input { board, recent: input.recent.map(|mv| symmetry.mv(mv)), ..*input };
        let mut expected = network.predict(&turned, Symmetry::new(0).unwrap());
        let Prediction { logits, ownership, .. } = expected;
        for point in Point::all() {
            expected.logits[point.index()] = logits[symmetry.point(point).index()];
            expected.ownership[point.index()] = ownership[symmetry.point(point).index()];
        }
        assert_eq!(network.predict(input, symmetry), expected);
    });
}

#[test]
fn wild_weights_give_numbers_in_range() {
    for seed in 1..4 {
        let network = read(&wild_weights(&shape(64), seed)).unwrap();
        for_each_input(29, |input, symmetry| {
            let Prediction { logits, value, margin, ownership } = network.predict(input, symmetry);
            assert!(logits.iter().chain([&margin]).all(|x| x.is_finite()));
            assert!(ownership.iter().chain([&value]).all(|x| x.abs() <= 1.0));
        });
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let flipped = |index: usize| {
        let mut bytes = Network::BUILT_IN.to_vec();
        bytes[index] ^= 2;
        bytes
    };
    let ending_in = |x: f32| resealed(|body| *body.last_chunk_mut().unwrap() = x.to_le_bytes());
    for (bytes, cause) in [
        (Vec::new(), WeightsError::Magic),
        (flipped(0), WeightsError::Magic),
        (flipped(9), WeightsError::Version(512 + u32::from(Network::BUILT_IN[8]))),
        (flipped(12), WeightsError::Hash),
        (flipped(50_000), WeightsError::Hash),
        (Network::BUILT_IN[..10].to_vec(), WeightsError::TooShort),
        (Network::BUILT_IN[..1000].to_vec(), WeightsError::Hash),
        (resealed(|body| body.truncate(1000)), WeightsError::TooShort),
        (resealed(|body| body.push(0)), WeightsError::TooLong),
        (resealed(|body| body.resize(50_000_000, 0)), WeightsError::Size(50_000_020)),
        (resealed(|body| body[8] = 48), WeightsError::Channels(48)),
        (ending_in(f32::NAN), WeightsError::Weight),
        (ending_in(1e30), WeightsError::Weight),
    ] {
        assert_eq!(read(&bytes).err(), Some(cause));
    }
}

#[test]
fn a_file_says_whether_it_is_learning() {
    for is_learning in [false, true] {
        let network = read(&resealed(|body| body[0] = is_learning.into())).unwrap();
        assert_eq!(network.is_learning(), is_learning);
    }
    assert!(!read(VERSION_1).unwrap().is_learning() && !built_in().is_learning());
}

#[test]
fn no_change_to_a_shape_gives_a_network_that_cannot_run() {
    let file = wild_weights(&shape(32), 0);
    for (word, value) in
        (0..shape(32).len()).flat_map(|word| (0..34).chain([64, u32::MAX]).map(move |x| (word, x)))
    {
        let mut body = file[HEADER_BYTES..].to_vec();
        body[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
        if let Ok(network) = read(&sealed(&body)) {
            assert!(predict(&network, &Board::EMPTY, &Rules::DEFAULT).margin.is_finite());
        }
    }
}

#[test]
fn a_huge_komi_goes_straight_into_the_margin() {
    let network = built_in();
    let at = |komi| predict(&network, &Board::EMPTY, &Rules { komi, ..Rules::DEFAULT });
    for komi in [-1000.0f32, -100.0, 100.0, 1000.0] {
        let edge = komi.clamp(-50.0, 50.0);
        let gain = at(komi).margin - at(edge).margin;
        assert!((gain + komi - edge).abs() < 0.01, "{gain} at komi {komi}");
        assert!(at(komi).value * -komi.signum() > 0.99);
    }
}

#[test]
fn a_finished_game_is_counted_for_the_mover() {
    let diagram = "
        . . . . X O . . .
        . O . . X O . . .
        . . . . X O . . .
        X X X X X O . . .
        . . . . X O O O O
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .";
    let network = built_in();
    for (mover, area) in [(Color::Black, false), (Color::White, false), (Color::White, true)] {
        let board = Board::from_diagram(diagram, mover).unwrap();
        let (rules, sign) = (Rules { komi: 0.5, area, ..Rules::DEFAULT }, f32::from(mover.sign()));
        let Prediction { value, margin, ownership, .. } = predict(&network, &board, &rules);
        assert!((margin * sign - 8.5).abs() < 3.0, "{margin}");
        assert!(value * sign > 0.7, "{value}");
        assert!(Point::all().all(|p| (ownership[p.index()] * sign > 0.0) == (p.column() <= 4)));
    }
}

#[test]
fn the_planes_show_a_ladder_unless_a_stone_breaks_it() {
    let diagram = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . ? . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . X O . . . . . .
        . . X X . . . . .
        . . . . . . . . .";
    for (breaker, laddered, starts) in [(".", "C3", "C4"), ("O", "", "")] {
        let board = Board::from_diagram(&diagram.replace('?', breaker), Color::Black).unwrap();
        let planes = plain(&board, &Rules::DEFAULT).planes();
        assert_eq!(planes[12..14], [points(laddered), points(starts)]);
    }
}

#[test]
fn the_planes_of_liberties_follow_their_definitions() {
    for board in positions(5, 200) {
        let (planes, us) = (plain(&board, &Rules::DEFAULT).planes(), board.to_play());
        for (plane, (count, color)) in (14..).zip((1..4).flat_map(|n| [(n, us), (n, !us)])) {
            let has_so_many = |&point: &Point| after(&board, color, point).1.len().max(1) == count;
            assert_eq!(planes[plane], board.empty().into_iter().filter(has_so_many).collect());
        }
        let stones = |is_wanted: fn(u32, u32) -> bool| -> Bitboard {
            let groups = board.occupied().into_iter().map(|point| board.group(point));
            groups.filter(|&group| is_wanted(group.len(), board.liberties(group).len())).collect()
        };
        let kinds = [|_, n| n == 4, |_, n| n >= 6, |n, _| n >= 3, |n, _| n >= 6];
        assert_eq!(planes[26..30], kinds.map(stones));
    }
}

#[test]
fn the_parity_input_rises_through_odd_komi() {
    for (komi, parity) in [(-7.5, 0.5), (-7.0, 0.0), (-6.5, -0.5), (-6.0, 0.0), (7.5, -0.5)] {
        let rules = Rules { komi, area: true, ..Rules::DEFAULT };
        assert_eq!(plain(&Board::EMPTY, &rules).scalars()[3], parity);
    }
}

#[test]
fn an_opening_gets_one_of_its_eight_predictions_whether_or_not_it_is_known() {
    let (network, mut openings) = (built_in(), 0);
    for_each_input(1, |input, _| {
        if let Some(first) = network.predict_opening(input) {
            assert!(Symmetry::all().any(|symmetry| network.predict(input, symmetry) == first));
            assert_eq!(network.predict_opening(input), Some(first));
            openings += 1;
        }
    });
    assert!((20..40).contains(&openings));
}
