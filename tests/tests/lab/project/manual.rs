//! The manual's links lead somewhere, and its bytes are true.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use ttt_protocol::Square;
use ttt_tests::*;

/// The words and the target of each link.
fn links(page: &str) -> Vec<(&str, &str)> {
    let link = |(at, _): (usize, &str)| {
        Some((page[..at].rsplit_once('[')?.1, page[at + 2..].split_once(')')?.0))
    };
    page.match_indices("](").filter_map(link).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let docs = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([PathBuf::from(project_file("README.md"))]) {
        for (_, link) in links(&fs::read_to_string(&page).unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap().to_lowercase();
                let text = text.replace(['.', '?'], "").replace(' ', "-");
                assert!(text.contains(&format!("#-{heading}\n")), "{page:?} links to {link}");
            }
        }
    }
}

#[test]
fn each_function_that_the_tour_names_is_in_the_file_that_it_links_to() {
    let tour = fs::read_to_string(project_file("docs/tour.md")).unwrap();
    let mut functions = links(&tour);
    functions.retain(|(_, file)| file.ends_with(".rs"));
    assert!(!functions.is_empty());
    for (words, file) in functions {
        let source = fs::read_to_string(project_file(&format!("docs/{file}"))).unwrap();
        let name = words.trim_matches('`');
        let is_there = ['(', '<'].iter().any(|next| source.contains(&format!("fn {name}{next}")));
        assert!(is_there, "{name} is not in {file}");
    }
}

#[test]
fn the_protocol_pages_example_is_what_the_server_says() {
    let page = fs::read_to_string(project_file("docs/protocol.md")).unwrap();
    let examples = page.split_once("## Examples").unwrap().1;
    let bytes_of = |block: &str| -> Vec<u8> {
        let words =
            block.lines().flat_map(|line| line.split("   ").next().unwrap().split_whitespace());
        words.map(|word| u8::from_str_radix(word, 16).unwrap()).collect()
    };
    let blocks: Vec<_> = examples.split("```").skip(1).step_by(2).map(bytes_of).collect();
    let server = Server::start("");
    let mut ada = Raw::open_with(server.address, &[Raw::GREETING, &blocks[0]].concat());
    let expected = [b"\0\0\0\x05\x01\x03ada", &blocks[1][..]].concat();
    let mut said = vec![0; expected.len()];
    ada.stream.read_exact(&mut said).unwrap();
    assert_eq!(said, expected);
    ada.write(&blocks[2]);
    assert_eq!(ada.snapshot().game.moves(), [Square::new(1, 1)]);
}

#[test]
fn the_guide_to_marking_names_the_menus_and_settings_that_a_new_course_has() {
    let guide = fs::read_to_string(project_file("docs/grading.md")).unwrap();
    for words in [
        "Offline grading worksheet",
        "Feedback files",
        "worksheet before the zip",
        "Blackboard Ultra",
    ] {
        assert!(guide.contains(words), "{words}");
    }
}
