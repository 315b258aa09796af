use super::*;
use crate::board::tests::positions;
use crate::board::{Board, Symmetry};
use crate::network::Network;
use crate::sim::Kernel;

#[test]
fn helpers_change_nothing_that_a_search_finds() {
    let network = &Network::from_bytes(Network::BUILT_IN, Kernel::chosen().unwrap()).unwrap();
    let options = Options { leaves: Leaves::for_threads(3), ..Options::new(120, 1) };
    for board in positions(1, 90).step_by(40) {
        let [alone, helped] = [0, 2].map(|helpers| {
            let history = History::new(board);
            let mut search = Search::new(&history, Rules::DEFAULT, options, Focus::default(), None);
            search.run(network, helpers, &mut Interrupt::never()).unwrap();
            assert_eq!(search.tree.root().virtual_visits, 0);
            let found = search.analysis(network);
            (found.policy, found.margin, found.ownership)
        });
        assert_eq!(alone, helped);
    }
}

#[test]
fn a_remembered_prediction_is_the_networks_own_for_that_position() {
    let network = &Network::from_bytes(Network::BUILT_IN, Kernel::chosen().unwrap()).unwrap();
    let (history, options) = (History::new(Board::EMPTY), Options::new(200, 1));
    let mut search = Search::new(&history, Rules::DEFAULT, options, Focus::default(), None);
    search.run(network, 0, &mut Interrupt::never()).unwrap();
    let leaves: Vec<_> = (0..search.tree.nodes().len()).map(|i| search.tree.situation(i)).collect();
    let mut remembered = 0;
    for leaf in &leaves {
        let Some(known) = search.transpositions.get(&leaf.game) else { continue };
        let mut twins = leaves.iter().filter(|one| one.game.key() == leaf.game.key());
        assert!(twins.any(|twin| {
            let input = twin.input(&Rules::DEFAULT);
            Symmetry::all().any(|symmetry| network.predict(&input, symmetry) == *known)
        }));
        remembered += 1;
    }
    assert!(remembered > 150);
}
