//! Drawing. Every shape and glyph is rasterised at the size it is shown, into one texture, so the
//! picture is sharp at any window size and needs no shader beyond WebGL 1's. With no
//! window, the same drawing ends as pixels in memory.

mod atlas;
mod blocks;
mod canvas;
mod drawing;
mod figures;
mod fonts;
mod gauges;
mod geometry;
#[cfg(test)]
mod legibility_tests;
mod look;
pub(crate) mod own_skin;
mod plates;
mod qr;
mod raster;
mod scenery;
mod shapes;
mod skin;
mod text;
pub(crate) mod theme;

pub(crate) use canvas::Canvas;
#[cfg(test)]
pub(crate) use drawing::faulty_layer;
pub(crate) use gauges::{Gauge, Gauges};
pub(crate) use geometry::Cut;
pub(crate) use look::{Look, Palette};
pub(crate) use plates::SLANT;
pub(crate) use qr::Qr;
pub(crate) use raster::Raster;
pub(crate) use scenery::{Wave, Weather, scatter};
pub(crate) use shapes::{Icon, window_icon};
pub(crate) use skin::{Joins, Skin, SkinChoice};
pub(crate) use text::Style;
#[cfg(test)]
pub(crate) use text::has_glyph;
