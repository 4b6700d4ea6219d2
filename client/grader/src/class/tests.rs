//! The layouts, from their names alone.

use std::path::{Component, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::layout::{Item, safe_path, submissions};
use super::sheet::feedback_paths;

fn items(names: &[impl AsRef<str>]) -> Vec<Item> {
    let item = |name: &str| Some(Item { path: safe_path(name)?, is_folder: name.ends_with('/') });
    names.iter().filter_map(|name| item(name.as_ref())).collect()
}

/// Each student as `name|id|late|file#item,…`.
fn read(names: &[&str]) -> Vec<String> {
    let describe = |it: super::layout::Submission| {
        let files: Vec<_> =
            it.files.iter().map(|(path, index)| format!("{}#{index}", path.join("/"))).collect();
        format!("{}|{}|{}|{}", it.student, it.id, it.late, files.join(","))
    };
    submissions(&items(names)).into_iter().map(describe).collect()
}

#[test]
fn canvas_gives_files_their_names_back_and_keeps_the_last_upload() {
    let names = [
        "leeann_12_70_Ai-1.java",
        "leeann_12_69_Ai.java",
        "leeann_12_71_my_board.java",
        "ngbo_LATE_13_72_shot.png",
        "index.html",
    ];
    assert_eq!(read(&names), ["leeann|12|false|Ai.java#0,my_board.java#2", "ngbo|13|true|"]);
}

#[test]
fn moodle_has_folders_or_is_flat() {
    let names = [
        "A B_1_assignsubmission_file/x.py",
        "C_D_2_assignsubmission_file_/p/x.py",
        "E_3_assignsubmission_file_my_x.py",
        "F_4_assignsubmission_file/",
    ];
    assert_eq!(
        read(&names),
        ["A B|1|false|x.py#0", "C_D|2|false|p/x.py#1", "E|3|false|my_x.py#2", "F|4|false|"]
    );
}

#[test]
fn blackboard_counts_the_latest_attempt() {
    let names = [
        "Lab_3_a_lee_attempt_2026-12-02-09-00-00_b.py",
        "Lab_3_a_lee_attempt_2026-12-01-14-05-59_a.py",
        "Lab_3_a_lee_attempt_2026-12-02-09-00-00.txt",
        "Lab_3_bo_attempt_2026-12-01-14-05-59.txt",
    ];
    assert_eq!(read(&names), ["a_lee|a_lee|false|b.py#0", "bo|bo|false|"]);
}

#[test]
fn an_extra_folder_and_litter_make_no_difference() {
    let names = [
        "hw\\ann\\src\\A.java",
        "hw/ann/bin/A.java",
        "hw/bo.zip",
        "hw/cy.py",
        "hw/README.md",
        "__MACOSX/hw/._cy.py",
        "hw/.DS_Store",
        "hw/../../x.py",
    ];
    assert_eq!(
        read(&names),
        ["ann||false|src/A.java#0", "bo||false|bo.zip#2", "cy||false|cy.py#3"]
    );
    assert_eq!(read(&["ann/A.java"]), ["ann||false|A.java#0"]);
}

const PIECES: &str = r"(\.\.|\.|/|\\|_|-|1|C:|\x00| |LATE|_assignsubmission_file_|_attempt_2026-12-01-14-05-59_|\.zip|\.py|\PC){0,12}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_name_causes_a_panic_or_leads_out_of_its_folder(names in prop::collection::vec(PIECES, 0..6)) {
        let submissions = submissions(&items(&names));
        let files = submissions.iter().flat_map(|it| it.files.keys().map(|path| (path.len(), path.iter().collect::<PathBuf>())));
        let feedback = feedback_paths(&submissions).into_iter().map(|path| (2, PathBuf::from(path)));
        for (parts, path) in files.chain(feedback) {
            prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{path:?}");
            prop_assert_eq!(path.components().count(), parts);
        }
    }
}
