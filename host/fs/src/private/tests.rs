use std::fs;
use std::io::Write;

use super::*;

fn start(files: &PrivateFiles, path: &Path) {
    files.replace(path, Some("a.md".to_owned()), || Ok(())).unwrap();
}

fn names(files: &PrivateFiles) -> Vec<String> {
    let all = files.list().unwrap().into_iter();
    all.map(|(path, _)| path.file_name().unwrap().display().to_string())
        .collect()
}

#[test]
fn what_one_process_stores_another_sees_even_after_the_file_is_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let [one, other] = [(); 2].map(|()| PrivateFiles::of_workspace(folder.path()));
    start(&one, &folder.path().join("first"));
    assert_eq!(names(&other), ["first"]);
    let many = (0..1200).map(|_| Record::end(folder.path().join("gone")));
    one.add(many.collect()).unwrap();
    start(&one, &folder.path().join("second"));
    assert_eq!(names(&other), ["first", "second"]);
    assert_eq!(
        fs::read_to_string(folder.path().join("private.jsonl"))
            .unwrap()
            .lines()
            .count(),
        4
    );
}

#[test]
fn a_workspace_that_is_moved_keeps_its_private_files() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    fs::create_dir(&old).unwrap();
    start(&PrivateFiles::of_workspace(&old), &old.join("mnt/a"));
    fs::rename(&old, &new).unwrap();
    assert!(
        PrivateFiles::of_workspace(&new)
            .origin_at(&new.join("mnt/a"))
            .unwrap()
            .is_some()
    );
}

#[test]
fn half_a_line_is_what_a_crash_left_and_a_damaged_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let files = PrivateFiles::of_workspace(folder.path());
    start(&files, &folder.path().join("a"));
    let mut file = fs::File::options()
        .append(true)
        .open(folder.path().join("private.jsonl"))
        .unwrap();
    file.write_all(b"{\"path\":").unwrap();
    start(&files, &folder.path().join("b"));
    assert_eq!(names(&PrivateFiles::of_workspace(folder.path())), ["a", "b"]);
    file.write_all(b"nonsense\n").unwrap();
    for _ in 0..2 {
        assert!(files.is_empty().unwrap_err().to_string().contains("line 4"));
    }
}

#[test]
fn a_new_file_is_recorded_although_it_has_the_inode_and_the_name_of_an_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let (files, path) = (PrivateFiles::of_workspace(folder.path()), folder.path().join("a"));
    fs::write(&path, "").unwrap();
    for created in [Time(1, 0), Time(2, 0)] {
        let (file, since) = (
            Metadata {
                created,
                ..on_disk(&path).unwrap()
            },
            Time::now(),
        );
        let start = Record::start(path.clone(), "pay".to_owned()).of(&file, false);
        files.ensure(start, since).unwrap();
        assert_eq!(files.origin_of_content(&file, since).unwrap().as_deref(), Some("pay"));
    }
}

/// Records files that each had the same inode, and returns the last of them.
fn reuse_an_inode(files: &PrivateFiles, folder: &Path, count: i64) -> Metadata {
    let file = |n| Metadata {
        created: Time(n, 0),
        ..on_disk(folder).unwrap()
    };
    let start = |n: i64| Record::start(folder.join(n.to_string()), "pay".to_owned()).of(&file(n), false);
    files.add((1..=count).map(start).collect()).unwrap();
    file(count)
}

#[test]
fn a_file_stays_private_when_earlier_ones_with_its_inode_are_forgotten_or_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let files = PrivateFiles::of_workspace(folder.path());
    let last = reuse_an_inode(&files, folder.path(), 1200);
    let is_private = || files.origin_of_content(&last, Time::now()).unwrap().is_some();
    // This has the file written anew.
    start(&files, &folder.path().join("other"));
    files.add(vec![Record::end(folder.path().join("gone")); 3000]).unwrap();
    start(&files, &folder.path().join("another"));
    assert!(is_private());
    let last = reuse_an_inode(&files, folder.path(), 2);
    let is_private = || files.origin_of_content(&last, Time::now()).unwrap().is_some();
    files.forget(&folder.path().join("1")).unwrap();
    assert!(is_private());
    files.forget(&folder.path().join("2")).unwrap();
    assert!(!is_private());
}
