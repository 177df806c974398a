//! The `fumen` command, against another implementation's results.

use std::process::Command;

use serde_json::Value;

fn decoded(text: &str) -> Result<Value, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_counterstack"))
        .args(["fumen", text, "--json"])
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn every_vector_is_read_and_written_as_the_reference_does() {
    let vectors =
        include_str!("vectors/fumen.jsonl").lines().map(|line| line.parse::<Value>().unwrap());
    for mut case in vectors {
        let (name, ours) = (case["name"].to_string(), decoded(case["input"].as_str().unwrap()));
        let Some(pages) = case["pages"].as_array_mut() else {
            assert!(ours.unwrap_err().contains("not a fumen of version 115"), "{name}");
            continue;
        };
        let mut ours = ours.unwrap();
        // The reference rewrites a quiz as its pieces lock, where we give the comment as it is stored.
        let ours_and_theirs = ours["pages"].as_array_mut().unwrap().iter_mut().zip(pages);
        for page in
            ours_and_theirs.skip(1).filter(|_| name.contains("quiz")).flat_map(<[_; 2]>::from)
        {
            (page["comment"], page["flags"]["quiz"]) = (Value::Null, Value::Null);
        }
        assert_eq!(
            (&ours["pages"], &ours["canonical"]),
            (&case["pages"], &case["canonical"]),
            "{name}"
        );
    }
}

#[test]
fn a_link_is_read_as_people_paste_it_and_a_mistake_is_named() {
    let clean = decoded("v115@HhilGeh0CeE8h0A8AeF8JelKJvhAAAA");
    for pasted in [
        "<https://fumen.zui.jp/?v115%40HhilGeh0CeE8h0A8AeF8JelKJvhAAAA>",
        " see \"v115@HhilGeh0CeE8\r\nh0A8AeF8JelKJvhAAAA\". ",
        "ｖ１１５＠HhilGeh0CeE8h0A8AeF8JelKJvhAAAA",
    ] {
        assert_eq!(decoded(pasted), clean, "{pasted}");
    }
    for (text, cause) in [
        ("v115@", "page 1 of the fumen is cut short"),
        ("v115@vhBAgHAA", "page 2 of the fumen is cut short"),
        ("v115@vhA!", "has '!'"),
        ("v115@vhABAA", "has a piece outside the field"),
    ] {
        assert!(decoded(text).unwrap_err().contains(cause), "{text}");
    }
}
