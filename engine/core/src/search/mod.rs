//! The search. `think` chooses a move, by calling `node` for each iteration.

pub(crate) mod correction;
pub(crate) mod knobs;
pub(crate) mod limits;
mod node;
pub(crate) mod picker;
pub(crate) mod plies;
mod quiesce;
pub(crate) mod solver;
mod survey;
pub(crate) mod table;
pub(crate) mod think;
