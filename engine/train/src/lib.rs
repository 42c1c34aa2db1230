//! Makes training data, and trains the engine's evaluation on it.

pub mod data;
pub mod desktop;
mod fit;
pub mod generate;
pub mod leaves;
pub mod retro;
mod stockfish;
pub mod tables;
pub mod teacher;
pub mod tune;

pub use fit::Course;
