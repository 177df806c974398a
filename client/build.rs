//! Lists every translation in `assets/messages`, so that a new language needs no code.

use std::path::Path;
use std::{env, fs};

fn main() {
    list_translations();
    // The linker otherwise pads every call and address to five bytes. It cannot mend debug information.
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|it| it == "wasm")
        && env::var("DEBUG").is_ok_and(|it| it == "false")
    {
        println!("cargo::rustc-link-arg-bins=--strip-debug");
        println!("cargo::rustc-link-arg-bins=--compress-relocations");
    }
}

fn list_translations() {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap()).join("assets/messages");
    println!("cargo::rerun-if-changed=assets/messages");
    let mut files: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    files.retain(|path| !path.ends_with("en.toml"));
    files.sort();
    let entry = |path: &Path| {
        let code = path.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(path).unwrap();
        let name = text
            .lines()
            .find_map(|line| line.strip_prefix("name = \"")?.split('"').next())
            .unwrap_or_else(|| panic!("{code}.toml needs a line such as: name = \"Deutsch\""));
        format!("({code:?}, {name:?}, asset!(\"messages/{code}.toml\")),")
    };
    let list = format!(
        "&[{}]",
        files.iter().map(|path| entry(path)).collect::<String>()
    );
    fs::write(
        Path::new(&env::var("OUT_DIR").unwrap()).join("translations.rs"),
        list,
    )
    .unwrap();
}
