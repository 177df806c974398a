//! Files that a desktop has inside the program, and that a page fetches when they are first wanted.

/// Made by [`asset!`]. `web/build` puts each beside the page.
#[derive(Clone, Copy)]
pub(crate) struct Asset {
    #[cfg(target_family = "wasm")]
    pub(crate) path: &'static str,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) contents: &'static [u8],
}

/// The file at this path from `client/assets`.
macro_rules! asset {
    ($path:expr) => {
        $crate::platform::Asset {
            #[cfg(target_family = "wasm")]
            path: $path,
            #[cfg(not(target_family = "wasm"))]
            contents: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $path)),
        }
    };
}
pub(crate) use asset;

impl Asset {
    /// A page has none until it has arrived. The first call starts the download.
    pub(crate) fn bytes(self) -> Option<&'static [u8]> {
        #[cfg(target_family = "wasm")]
        return super::fetched(self.path);
        #[cfg(not(target_family = "wasm"))]
        Some(self.contents)
    }
}
