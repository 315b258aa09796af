use super::forward::Convolve;
use super::scalar::Scalar;
use super::shape::{CHANNELS, QUAD, Tap};
use super::vector::Sums;
use super::*;
use crate::board::tests::{point, positions};
use crate::board::{Bitboard, Board, Color, Move, mix};
use crate::game::Rules;
use crate::random::Rng;

/// Every prediction that the built-in weights make for [`for_each_input`]. New weights change it.
const SIGNATURE: u64 = 6632212942970489650;
/// The magic, the version and the hash.
const HEADER_BYTES: usize = 20;

/// What VNNI's instructions are documented to do, for processors that lack them.
#[derive(Clone, Copy)]
struct PlainVnni([i32; 16]);

impl Sums for PlainVnni {
    type Weights = [[i8; QUAD]; 16];
    type Activations = [u8; QUAD];
    const CHANNELS: usize = 16;
    const ZERO: Self = PlainVnni([0; 16]);

    fn weights(tap: &Tap, part: usize) -> Self::Weights {
        tap.0.as_chunks().0[part]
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

    fn store(self, sums: &mut [i16; CHANNELS], part: usize) {
        sums.as_chunks_mut().0[part] = self.0.map(|sum| sum as i16);
    }
}

fn read(bytes: &[u8]) -> Result<Network, WeightsError> {
    Network::from_bytes(bytes, Kernel::available().next().unwrap())
}

fn built_in() -> Network {
    read(Network::BUILT_IN).unwrap()
}

/// The built-in file after `change`, with a hash that matches.
fn resealed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = Network::BUILT_IN[HEADER_BYTES..].to_vec();
    change(&mut body);
    [&Network::BUILT_IN[..HEADER_BYTES - 8], &weights::fnv1a(&body).to_le_bytes(), &body].concat()
}

/// The built-in shape with random numbers, whose sums overflow all the time.
fn wild_weights(seed: u64) -> Vec<u8> {
    let mut rng = Rng::new(seed, 0);
    resealed(|body| {
        for word in body[8..].as_chunks_mut().0 {
            let mut floats = std::iter::repeat_with(|| f32::from_bits(rng.next_u64() as u32));
            *word = floats.find(|x| (1e-6..=1e6).contains(&x.abs())).unwrap().to_le_bytes();
        }
    })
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

fn bits_with<C: Convolve>(network: &Network, input: &Input, symmetry: Symmetry) -> Vec<u32> {
    bits(forward::<C>(&network.layers, input, &view(symmetry)))
}

fn points(names: &str) -> Bitboard {
    names.split_whitespace().map(point).collect()
}

#[test]
fn every_kernel_gives_the_bits_of_the_scalar_twin() {
    for bytes in [Network::BUILT_IN, &wild_weights(0)] {
        let networks: Vec<Network> =
            Kernel::available().map(|kernel| Network::from_bytes(bytes, kernel).unwrap()).collect();
        for_each_input(29, |input, symmetry| {
            let expected = bits_with::<Scalar>(&networks[0], input, symmetry);
            assert_eq!(bits_with::<Rows<PlainVnni, 2>>(&networks[0], input, symmetry), expected);
            for network in &networks {
                assert_eq!(bits(network.predict(input, symmetry)), expected, "{:?}", network.form);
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
        let network = read(&wild_weights(seed)).unwrap();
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
        (flipped(8), WeightsError::Version(3)),
        (flipped(12), WeightsError::Hash),
        (flipped(50_000), WeightsError::Hash),
        (Network::BUILT_IN[..10].to_vec(), WeightsError::TooShort),
        (Network::BUILT_IN[..1000].to_vec(), WeightsError::Hash),
        (resealed(|body| body.truncate(1000)), WeightsError::TooShort),
        (resealed(|body| body.push(0)), WeightsError::TooLong),
        (resealed(|body| body.resize(500_000, 0)), WeightsError::Size(500_020)),
        (resealed(|body| body[4] = 48), WeightsError::Channels(48)),
        (ending_in(f32::NAN), WeightsError::Weight),
        (ending_in(1e30), WeightsError::Weight),
    ] {
        assert_eq!(read(&bytes).err(), Some(cause));
    }
    for blocks in [0, 3, 5, u32::MAX] {
        assert!(read(&resealed(|body| body[..4].copy_from_slice(&blocks.to_le_bytes()))).is_err());
    }
}

#[test]
fn a_huge_komi_goes_straight_into_the_margin() {
    let network = built_in();
    for komi in [-1000.0, -100.0, 100.0, 1000.0] {
        let prediction = predict(&network, &Board::EMPTY, &Rules { komi, ..Rules::DEFAULT });
        assert!((prediction.margin + komi).abs() < 30.0, "{prediction:?}");
        assert!(prediction.value * -komi.signum() > 0.99);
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
fn the_self_atari_plane_follows_its_definition() {
    for board in positions(5, 200) {
        let is_self_atari = |&point: &Point| {
            let mut next = board;
            next.play(point.into()).is_err() || next.in_atari().contains(point)
        };
        let expected: Bitboard = board.empty().into_iter().filter(is_self_atari).collect();
        assert_eq!(plain(&board, &Rules::DEFAULT).planes()[14], expected);
    }
}

#[test]
fn the_parity_input_rises_through_odd_komi() {
    for (komi, parity) in [(-7.5, 0.5), (-7.0, 0.0), (-6.5, -0.5), (-6.0, 0.0), (7.5, -0.5)] {
        let rules = Rules { komi, area: true, ..Rules::DEFAULT };
        assert_eq!(plain(&Board::EMPTY, &rules).scalars()[3], parity);
    }
}
