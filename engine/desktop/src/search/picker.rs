//! The order of moves: each stage runs only if the ones before it gave no cutoff.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Piece, PieceMoves, Rank};

use super::history::{Context, History};
use super::knobs::Knob::*;
use super::knobs::knob;
use crate::exchange::WORTH;
use crate::position::{Packed, Position};
use crate::processor::Processor;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    HashMove,
    Generate,
    Captures,
    Killer,
    Counter,
    RankQuiets,
    Quiets,
    LosingCaptures,
}

/// A move under its rank, so that comparing two compares their ranks.
#[derive(Clone, Copy)]
struct Ranked(i32);

impl Ranked {
    fn new(chosen: Packed, rank: i32) -> Self {
        Self((rank / 4) << 16 | i32::from(chosen.0))
    }

    fn chosen(self) -> Packed {
        Packed(self.0 as u16)
    }
}

/// Hands out each legal move once.
pub(super) struct Picker<'a> {
    processor: Processor,
    stage: Stage,
    /// The hash move, the killer and the counter move.
    early: [Packed; 3],
    context: &'a Context,
    /// A capture that gains less than this waits for the quiet moves.
    least_gain: i32,
    wants_quiets: bool,
    wants_losing: bool,
    /// Each piece's quiet moves, and its promotions, which are quiet unless they are to a queen.
    sets: ArrayVec<PieceMoves, 18>,
    moves: ArrayVec<Ranked, 256>,
    losing: ArrayVec<Packed, 128>,
    next_losing: usize,
    /// By role, once the quiet moves are ranked.
    checking: [BitBoard; 6],
}

const END_RANKS: BitBoard = BitBoard(Rank::First.bitboard().0 | Rank::Eighth.bitboard().0);

impl<'a> Picker<'a> {
    /// For all moves. The early ones need not be legal.
    #[inline]
    pub fn new(early: [Packed; 3], context: &'a Context, processor: Processor) -> Self {
        Self {
            processor,
            stage: Stage::HashMove,
            early,
            context,
            least_gain: -60,
            wants_quiets: true,
            wants_losing: true,
            sets: ArrayVec::new(),
            moves: ArrayVec::new(),
            losing: ArrayVec::new(),
            next_losing: 0,
            checking: [BitBoard::EMPTY; 6],
        }
    }

    /// Limits it to the hash move, and the captures and promotions that gain at least this much.
    #[inline]
    pub fn only_gains(&mut self, least_gain: i32) {
        (self.least_gain, self.wants_quiets, self.wants_losing) = (least_gain, false, false);
    }

    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Whether the hash move, the good captures, the killer and the counter move are all out.
    pub fn is_late(&self) -> bool {
        self.stage >= Stage::Quiets
    }

    /// Whether a late move gives check with the piece that it moves.
    #[inline]
    pub fn is_check(&self, position: &Position, chosen: Packed) -> bool {
        self.checking[position.role_on(chosen.from())].has(chosen.to())
    }

    #[inline]
    pub fn next(&mut self, position: &Position, history: &History) -> Option<Packed> {
        self.processor.run(
            #[inline(always)]
            || self.advance(position, history),
        )
    }

    #[inline(always)]
    fn advance(&mut self, position: &Position, history: &History) -> Option<Packed> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::Generate;
            if self.early[0] != Packed::NONE && position.board.is_legal(self.early[0].unpack()) {
                return Some(self.early[0]);
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::Captures;
            self.generate(position, history);
        }
        if self.stage == Stage::Captures {
            while let Some(chosen) = self.pop_best() {
                if chosen == self.early[0] {
                } else if position.gains(chosen, self.least_gain) {
                    return Some(chosen);
                } else {
                    self.losing.push(chosen);
                }
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiets
            && let Some(chosen) = self.next_quiet(position, history)
        {
            return Some(chosen);
        }
        self.stage = Stage::LosingCaptures;
        self.next_losing += 1;
        self.losing.get(self.next_losing - 1).copied().filter(|_| self.wants_losing)
    }

    #[inline(always)]
    fn next_quiet(&mut self, position: &Position, history: &History) -> Option<Packed> {
        for (place, stage, then) in
            [(1, Stage::Killer, Stage::Counter), (2, Stage::Counter, Stage::RankQuiets)]
        {
            if self.stage == stage {
                self.stage = then;
                let chosen = self.early[place];
                if !self.early[..place].contains(&chosen) && self.has_quiet(chosen) {
                    return Some(chosen);
                }
            }
        }
        if self.stage == Stage::RankQuiets {
            self.stage = Stage::Quiets;
            self.rank_quiets(position, history);
        }
        while let Some(chosen) = self.pop_best() {
            if !self.early.contains(&chosen) {
                return Some(chosen);
            }
        }
        None
    }

    fn has_quiet(&self, chosen: Packed) -> bool {
        let promotes = |set: &PieceMoves| set.piece == Piece::Pawn && END_RANKS.has(chosen.to());
        let set = self.sets.iter().find(|set| set.from == chosen.from() && set.to.has(chosen.to()));
        chosen.promotion() != Some(Piece::Queen)
            && set.is_some_and(|set| promotes(set) == chosen.promotion().is_some())
    }

    /// Ranks the captures and the promotions to a queen, and keeps the rest for later.
    #[inline(always)]
    fn generate(&mut self, position: &Position, history: &History) {
        let enemies = position.board.colors(!position.us());
        let pawn_targets = enemies | position.passant() | END_RANKS;
        position.board.generate_moves(|mut set| {
            let is_pawn = set.piece == Piece::Pawn;
            let forcing = set.to & if is_pawn { pawn_targets } else { enemies };
            for to in forcing {
                let mut chosen = Packed::plain(set.from, to);
                // En passant, or a promotion, may seem to take a pawn.
                let mut gain = WORTH[position.role_on(to)];
                if is_pawn && END_RANKS.has(to) {
                    chosen = chosen.promoting(Piece::Queen);
                    gain += WORTH[Piece::Queen as usize];
                }
                let rank =
                    16 * gain + history.of_capture(position, chosen) / 2 - set.piece as i32 * 64;
                self.moves.push(Ranked::new(chosen, rank));
            }
            if self.wants_quiets {
                set.to -= if is_pawn { forcing - END_RANKS } else { forcing };
                self.sets.push(set);
            }
            false
        });
    }

    #[inline(always)]
    fn rank_quiets(&mut self, position: &Position, history: &History) {
        self.checking = position.checking_squares();
        for set in &self.sets {
            let danger = self.context.threats.by_lesser[set.piece as usize];
            for to in set.to {
                let chosen = Packed::plain(set.from, to);
                if set.piece == Piece::Pawn && END_RANKS.has(to) {
                    let roles =
                        [(Piece::Knight, 0), (Piece::Rook, -120_000), (Piece::Bishop, -120_000)];
                    self.moves.extend(
                        roles.map(|(role, rank)| Ranked::new(chosen.promoting(role), rank)),
                    );
                } else {
                    let checks = i32::from(self.checking[set.piece as usize].has(to));
                    let escapes = i32::from(danger.has(set.from)) - i32::from(danger.has(to));
                    let bonus = knob(RankCheck) * checks + knob(RankEscape) * escapes;
                    let rank = history.of_quiet(position, self.context, chosen) + bonus;
                    self.moves.push(Ranked::new(chosen, rank));
                }
            }
        }
    }

    /// Most nodes never need the rest, so the moves are not sorted.
    #[inline(always)]
    fn pop_best(&mut self) -> Option<Packed> {
        // With its place in the same number as its rank, the best is found without a branch.
        let placed = self.moves.iter().zip(0..).map(|(ranked, at)| ranked.0 & !0xFF | at);
        let place = placed.reduce(i32::max)? as u8;
        Some(self.moves.swap_remove(place.into()).chosen())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::random_games;
    use crate::threats::Threats;

    #[test]
    fn every_legal_move_comes_once_whatever_is_offered_first() {
        let (history, mut rng) = (History::new(), fastrand::Rng::with_seed(2));
        let mut pool = vec![Packed::NONE];
        let most = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
        let positions = random_games(60).flatten().map(|(position, _)| position);
        for position in positions.chain([Position::new(most.parse().unwrap())]) {
            let mut legal = position.legal_moves();
            pool = [&pool[pool.len().saturating_sub(60)..], &legal].concat();
            let early = [(); 3].map(|()| pool[rng.usize(..pool.len())]);
            let context = Context { before: Default::default(), threats: Threats::of(&position) };
            let mut picker = Picker::new(early, &context, Processor::this());
            let mut given =
                Vec::from_iter(core::iter::from_fn(|| picker.next(&position, &history)));
            given.sort_by_key(|chosen| chosen.0);
            legal.sort_by_key(|chosen| chosen.0);
            assert_eq!(given, legal, "{}", position.board);
        }
    }
}
