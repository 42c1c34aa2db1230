//! The search's contract.

use ferric_core::{Engine, Level, Limits, Move, NODE_CYCLES, Observer, POLL_NODES, Report};

const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
const MIDDLEGAME: &str = "2rq1rk1/pp1bppb1/3p1np1/4n2p/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - - 0 13";
const QUEENS: &str = "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w KQkq - 0 1";

fn engine_at(fen: &str) -> Engine {
    let mut engine = Engine::new();
    engine.new_game();
    engine.set_fen(fen.as_bytes()).unwrap();
    engine
}

fn level(number: u8) -> Limits {
    Limits::level(Level::new(number).unwrap())
}

#[test]
fn any_budget_gives_a_legal_move_and_is_kept() {
    let mut rng = fastrand::Rng::with_seed(2);
    for game in 0..12 {
        let mut engine = engine_at(QUEENS);
        if game % 3 != 0 {
            engine.new_game();
        }
        while engine.outcome().is_none() {
            let (budget, key) = (1 << rng.u32(..11), engine.key());
            let report = engine.search(Limits::nodes(budget), &mut ());
            assert!((1..=budget).contains(&report.nodes));
            assert_eq!(engine.key(), key);
            engine.play(report.best.unwrap()).unwrap();
        }
    }
}

#[test]
fn one_node_finds_a_mate_in_one() {
    for fen in
        [MOST_MOVES, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "6nb/5Ppk/7p/8/8/8/8/K5R1 w - - 0 1"]
    {
        for limits in [Limits::nodes(1), level(1)] {
            let mut engine = engine_at(fen);
            let report = engine.search(limits, &mut ());
            engine.play(report.best.unwrap()).unwrap();
            assert_eq!(report.score.mate_in(), Some(1), "{fen}");
            assert_eq!(engine.search(limits, &mut ()).score.mate_in(), Some(0), "{fen}");
        }
    }
}

#[test]
fn a_longer_mate_is_counted_in_moves() {
    let mut engine = engine_at("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1");
    let report = engine.search(level(5), &mut ());
    assert_eq!(report.score.mate_in(), Some(2));
    engine.play(report.best.unwrap()).unwrap();
    assert_eq!(engine.search(Limits::nodes(500), &mut ()).score.mate_in(), Some(-1));
}

#[test]
fn a_reset_forgets_everything() {
    let play = |engine: &mut Engine| -> Vec<Report> {
        engine.new_game();
        let turn = |_| {
            let report = engine.search(level(3), &mut ());
            engine.play(report.best.unwrap()).unwrap();
            report
        };
        (0..20).map(turn).collect()
    };
    let mut used = engine_at(QUEENS);
    used.search(Limits::nodes(20_000), &mut ());
    used.scratch().fill(0xFF);
    assert_eq!(play(&mut used), play(&mut Engine::new()));
}

#[test]
fn the_deepest_search_stays_within_its_columns() {
    let mut engine = engine_at("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1");
    assert_eq!(engine.search(Limits::nodes(3_000_000), &mut ()).depth, 31);
}

#[test]
fn an_observer_sees_a_legal_line_and_can_stop_the_search() {
    struct Watcher {
        root: Engine,
        line: Vec<Move>,
        depths: Vec<u8>,
    }
    impl Observer for Watcher {
        const WANTS_LINE: bool = true;
        fn should_stop(&mut self, nodes: u32) -> bool {
            nodes >= 6400
        }
        fn line_move(&mut self, next: Move) {
            self.line.push(next);
        }
        fn iteration(&mut self, report: &Report) {
            self.depths.push(report.depth);
            assert_eq!(report.best, Some(self.line[0]));
            let mut engine = self.root.clone();
            self.line.drain(..).for_each(|next| engine.play(next).unwrap());
        }
    }
    let mut engine = Engine::new();
    engine.new_game();
    let mut watcher = Watcher { root: engine.clone(), line: Vec::new(), depths: Vec::new() };
    let unwatched = engine.clone().search(Limits::nodes(6400), &mut ());
    assert_eq!(engine.search(Limits::NONE, &mut watcher), unwatched);
    assert_eq!(watcher.depths[..4], [1, 4, 5, 6]);
}

#[test]
fn work_is_spent_as_at_a_level_and_the_hard_amount_cuts_it_off() {
    let nodes = |limits| engine_at(MIDDLEGAME).search(limits, &mut ()).nodes;
    for soft in [300, 3000, 30_000] {
        let (free, cut) =
            (nodes(Limits::work(soft, u32::MAX)), nodes(Limits::work(u32::MAX, soft)));
        let due = soft * 1000 / NODE_CYCLES;
        assert!((due / 4..due * 4).contains(&free), "{free} nodes for {soft}");
        assert!((due / 4..due * 3 / 2 + 32).contains(&cut), "{cut} nodes for at most {soft}");
    }
    assert_eq!(nodes(Limits::work(0, 0)), POLL_NODES.into());
    assert!((1..40_000).any(|soft| Limits::work(soft, 3 * soft) == level(5)));
}

#[test]
fn the_only_move_is_played_at_once_but_analysed_in_full() {
    let fen = "rnbqkbnr/ppppp1pp/8/5p1Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 0 1";
    let depth = |limits: Limits| engine_at(fen).search(limits.with_depth(6), &mut ()).depth;
    let limits = [Limits::NONE.for_play(), Limits::work(9000, 9000), level(8), Limits::NONE];
    assert_eq!(limits.map(depth), [1, 1, 1, 6]);
}

#[test]
fn a_larger_table_behind_the_engines_saves_nodes() {
    struct Larger(Vec<[u8; 8]>);
    impl ferric_core::Observer for Larger {
        const HAS_TABLE: bool = true;

        fn exchange(&mut self, [low, middle, high]: [u8; 3], entry: &mut [u8; 8], keeps: bool) {
            let at = usize::from(low >> 3) | usize::from(middle & 15 | (high & 7) << 4) << 5;
            if keeps { self.0[at] = *entry } else { *entry = self.0[at] }
        }
    }
    fn nodes(observer: &mut impl ferric_core::Observer) -> u32 {
        let mut engine = Box::new(ferric_core::Engine::new());
        engine.new_game();
        let mut nodes = 0;
        for step in "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1 f7f6 d2d4 e5d4".split(' ') {
            let played = engine.parse_move(step.as_bytes()).unwrap();
            engine.play(played).unwrap();
            nodes += engine.search(ferric_core::Limits::NONE.with_depth(12), observer).nodes;
        }
        nodes
    }
    let (alone, helped) = (nodes(&mut ()), nodes(&mut Larger(vec![[0; 8]; 4096])));
    println!("{alone} nodes become {helped}");
    assert!(helped < alone, "{helped} of {alone}");
}
