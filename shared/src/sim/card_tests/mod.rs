//! Cards in matches. `table` is the apparatus; the other files are tests.

mod deck;
mod manual;
mod play;
mod table;
mod words;
