//! The exact search for a mate. It prunes nothing and trusts no hash key.

use alloc::vec::Vec;

use super::{FIFTY_MOVES, Search};
use crate::position::{Packed, Position};
use crate::score::MAX_PLY;

/// The longest mate that is looked for.
const MOST_MOVES: u8 = (MAX_PLY / 2) as u8;

impl Search<'_, '_> {
    /// The line of a shortest mate within `moves` that starts with one of `firsts`, if `budget`
    /// nodes find it. It goes on from `no_mate_within`, and raises that as far as it proves.
    pub(super) fn solve(
        &mut self,
        firsts: &[Packed],
        moves: u8,
        budget: u64,
    ) -> Option<Vec<Packed>> {
        let (root, last_node) = (&self.job.game.position, self.nodes.saturating_add(budget));
        let mut solver = Solver { search: self, last_node, killers: [Packed::NONE; MAX_PLY] };
        while solver.search.no_mate_within < moves.min(MOST_MOVES) {
            let plies = 2 * solver.search.no_mate_within + 1;
            let key = solver.first_to_prevail(root, firsts.to_vec(), plies);
            if solver.is_spent() {
                break;
            }
            if let Some(key) = key {
                return Some(solver.line(root, key, plies));
            }
            solver.search.no_mate_within += 1;
        }
        None
    }
}

struct Solver<'s, 'a, 'b> {
    search: &'s mut Search<'a, 'b>,
    last_node: u64,
    /// For each number of plies left, the move that last got its side's way.
    killers: [Packed; MAX_PLY],
}

impl Solver<'_, '_, '_> {
    fn is_spent(&self) -> bool {
        self.search.stopped || self.search.nodes >= self.last_node
    }

    /// Whether the side to move gets its way: the attacker, who has an odd number of `plies` left,
    /// a mate, and the defender none.
    fn prevails(&mut self, position: &Position, plies: u8) -> bool {
        let defends = plies.is_multiple_of(2);
        if !position.board.generate_moves(|_| true) {
            return defends && !position.in_check();
        }
        if plies == 0 || position.board.halfmove_clock() >= FIFTY_MOVES {
            return defends;
        }
        self.first_to_prevail(position, position.legal_moves(), plies).is_some()
    }

    /// `key`, which mates in `plies` and no sooner, and then the best play of both sides for as long
    /// as the nodes last.
    fn line(&mut self, root: &Position, key: Packed, plies: u8) -> Vec<Packed> {
        let (mut line, mut position) = (vec![key], root.after(key));
        for left in (1..plies).rev() {
            // The best defence is one that would escape a mate that came a move sooner.
            let moves = position.legal_moves();
            let next = match left {
                2 => moves.first().copied(),
                _ => self.first_to_prevail(&position, moves, left - 2 * (1 - left % 2)),
            };
            let Some(next) = next.filter(|_| !self.is_spent()) else { break };
            line.push(next);
            position = position.after(next);
        }
        line
    }

    fn first_to_prevail(
        &mut self,
        position: &Position,
        mut moves: Vec<Packed>,
        plies: u8,
    ) -> Option<Packed> {
        let (killer, checking) = (self.killers[usize::from(plies)], position.checking_squares());
        let checks = |chosen: Packed| checking[position.role_on(chosen.from())].has(chosen.to());
        moves.sort_by_key(|&it| (it != killer, !checks(it), position.is_quiet(it)));
        let found = moves.into_iter().find(|&chosen| {
            let next = position.after(chosen);
            // A last move that gives no check is not worth counting as a node.
            if plies == 1 && !next.in_check() {
                return false;
            }
            self.search.count_node();
            self.is_spent() || !self.prevails(&next, plies - 1) || self.is_spent()
        })?;
        self.killers[usize::from(plies)] = found;
        Some(found)
    }
}
