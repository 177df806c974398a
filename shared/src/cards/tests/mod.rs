//! `table` and `random` are the apparatus; the other files are tests.

mod deck;
mod manual;
mod play;
pub(crate) mod random;
mod reading;
mod table;
