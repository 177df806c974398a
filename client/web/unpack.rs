//! Unpacks the game and its assets in the page. Browsers can do that by themselves only for gzip, which is a third larger than xz.
#![cfg_attr(
    target_family = "wasm",
    expect(
        unsafe_code,
        reason = "the page calls these by their names, which nothing else has"
    )
)]

use std::sync::Mutex;

static BYTES: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes the bytes so many, and returns where they are.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn bytes(length: usize) -> *mut u8 {
    let mut bytes = BYTES.lock().expect("there is one thread");
    bytes.resize(length, 0);
    bytes.as_mut_ptr()
}

/// Replaces the bytes with what they unpack to. Returns how many those are, or 0 if they were damaged.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn unpack() -> usize {
    let mut bytes = BYTES.lock().expect("there is one thread");
    let packed = std::mem::take(&mut *bytes);
    lzma_rs::xz_decompress(&mut &packed[..], &mut *bytes).map_or(0, |()| bytes.len())
}

fn main() {}
