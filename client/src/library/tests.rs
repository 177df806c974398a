use std::fs;

use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Action, Setup, Timeline};

use super::*;

fn library() -> (tempfile::TempDir, Library) {
    let folder = tempfile::tempdir().unwrap();
    let library = Library::new(&Home::at(folder.path()));
    (folder, library)
}

fn duel(seed: u64) -> Timeline {
    Timeline::new(
        Setup::free_for_all(Preset::Standard.rules(), seed, ["A", "B"].map(Name::new)).unwrap(),
    )
}

fn play(recorder: &mut Recorder, timeline: &mut Timeline, ticks: u32) {
    for _ in 0..ticks {
        if timeline.game().tick().is_multiple_of(50) {
            timeline.act(0, Action::HardDrop, &mut drop);
        }
        timeline.end_tick(&mut drop);
        recorder.note(timeline);
    }
}

fn lengths(recorder: &Recorder) -> Vec<u32> {
    Digest::read(recorder.path().unwrap())
        .unwrap()
        .1
        .rounds
        .iter()
        .map(|round| round.ticks)
        .collect()
}

#[test]
fn the_file_always_holds_the_set_up_to_its_last_second() {
    let (_folder, library) = library();
    let (mut recorder, mut first, mut second) = (Recorder::new(&library), duel(1), duel(2));
    recorder.begin(&first, &[], |_| {}).unwrap();
    play(&mut recorder, &mut first, 200);
    assert_eq!(lengths(&recorder), [180]);
    recorder.finish(&first).1.unwrap();
    recorder.begin(&second, &[], |_| {}).unwrap();
    play(&mut recorder, &mut second, 70);
    assert_eq!((lengths(&recorder), recorder.results().len()), (vec![200, 60], 1));
    recorder.discard();
    assert_eq!((lengths(&recorder), library.files().unwrap().len()), (vec![200], 1));

    recorder.end_set();
    recorder.begin(&duel(3), &[], |_| {}).unwrap();
    assert_eq!(library.files().unwrap().len(), 2);
    recorder.discard();
    assert_eq!((library.files().unwrap().len(), library.notes().unwrap().replays.len()), (1, 1));
}

#[test]
fn the_cap_takes_the_oldest_automatic_replays_and_no_others() {
    let (folder, library) = library();
    let source = folder.path().join("from a friend");
    fs::write(&source, Replay::of(&duel(1), 0).to_bytes()).unwrap();
    let imported = library.import(&source).unwrap();
    fs::write(&source, Replay::of(&duel(1), 5).to_bytes()).unwrap();
    assert_eq!(library.import(&source).unwrap(), imported);
    let path = |age: usize| library.path(&format!("{age}.csreplay"));
    (0..CAP + 5).for_each(|age| fs::write(path(age), "").unwrap());
    let annotate = |notes: &mut Notes| {
        (0..CAP + 4).for_each(|age| notes.of(&path(age)).recorded_at = Some(-(age as i64)));
        notes.of(&path(CAP + 3)).starred = true;
    };
    library.edit(annotate).unwrap();

    Recorder::new(&library).begin(&duel(2), &[&name_of(&path(CAP + 2))], |_| {}).unwrap();
    let gone: Vec<usize> = (0..CAP + 5).filter(|&age| !path(age).exists()).collect();
    assert_eq!((gone, imported.exists()), (vec![CAP - 1, CAP, CAP + 1], true));
}

#[test]
fn damaged_notes_are_set_aside_and_a_bad_file_is_not_imported() {
    let (folder, library) = library();
    fs::write(&library.notes, "{").unwrap();
    let error = library.import(&library.notes).unwrap_err().to_string();
    assert!(error.ends_with("library.json: this is not a Counterstack replay"), "{error}");
    Recorder::new(&library).begin(&duel(1), &[], |_| {}).unwrap();
    assert_eq!(fs::read(folder.path().join("library.damaged-1.json")).unwrap(), b"{");
    assert_eq!(library.files().unwrap().len(), 1);
}
