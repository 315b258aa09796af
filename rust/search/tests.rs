use super::*;
use crate::board::tests::positions;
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
