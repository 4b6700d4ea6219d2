//! Files that the course supplies, and that the starter uses.

use ttt_tests::*;

use crate::class::submissions::grade;

/// A course whose one part needs the given file.
fn course(starter: &str, given: &str, text: &str) -> Home {
    let home = Home::default();
    let file = format!(
        "name = 'Lab'\nstarter = '{starter}'\ngiven = ['{given}', 'notes.txt']\n[board]\nform = 'list'\nfree = '.'\nx = 'X'\no = 'O'\n\
         [[part]]\nrole = 'examples'\ncall = 'twice'\ncases = [{{ arguments = [4], returns = 8 }}]"
    );
    home.write("course/assignment.toml", file);
    home.write(&format!("course/{starter}"), "");
    home.write(&format!("course/{given}"), text);
    home.write("course/notes.txt", "Read me.");
    home
}

#[test]
fn starter_writes_them_too_but_never_over_a_file() {
    let home = course("lab.py", "tools.py", "TWO = 2");
    assert_eq!(home.output("ttt starter course --out work").matches("Wrote ").count(), 3);
    assert_eq!(home.output("cat work/tools.py work/notes.txt"), "TWO = 2Read me.");
    home.write("other/tools.py", "mine");
    home.fails("ttt starter course --out other", 1, "tools.py is there already");
    assert_eq!(home.output("ls other"), "tools.py\n");
}

#[test]
#[ignore = "needs Java and Python"]
fn the_courses_copy_counts_whether_the_student_hands_in_none_or_a_changed_one() {
    let java = "class Lab { static int twice(int n) { return Tools.TWO * n; } }";
    for (starter, own, given, text) in [
        ("Lab.java", java, "Tools.java", "class Tools { static int TWO = 2; }"),
        (
            "Lab.java",
            &format!("package week5; {java}"),
            "Tools.java",
            "class Tools { static int TWO = 2; }",
        ),
        ("lab.py", "import tools\ndef twice(n): return tools.TWO * n", "tools.py", "TWO = 2"),
    ] {
        let home = course(starter, given, text);
        home.write(&format!("class/ann/{starter}"), own);
        home.write(&format!("class/bo/{starter}"), own);
        home.write(&format!("class/bo/{given}"), text.replace('2', "3"));
        home.write(&format!("class/cy/{given}"), text);
        let rows = grade(&home, "class --assignment course");
        assert!(rows.iter().map(|row| &row["score"]).eq(["100", "100", "0"]), "{rows:?}");
        home.output(&format!("ttt check --assignment course class/ann/{starter}"));
        home.output(&format!("ttt check --assignment course --no-sandbox class/bo/{starter}"));
        home.fails(
            &format!("ttt check --assignment course class/bo/{given}"),
            1,
            "the course's own files",
        );
        assert!(home.output(&format!("cat class/bo/{given}")).contains('3'));
    }
}

#[test]
#[ignore = "needs Java and Python"]
fn a_fault_in_the_courses_file_or_a_missing_library_gives_no_score() {
    let java = "class Lab { static int twice(int n) { return Tools.TWO * n; } }";
    let python = "import tools\ndef twice(n): return tools.TWO * n";
    let by_full_name = java.replace("Tools", "org.example.Tools");
    for (starter, own, given, text, words) in [
        ("Lab.java", java, "Tools.java", "class Tools { static int TWO = ; }", "course's own"),
        ("lab.py", python, "tools.py", "TWO = = 2", "course's own"),
        ("lab.py", python, "tools.py", "TWO = ONE + 1", "course's own"),
        ("Lab.java", &by_full_name, "Tools.java", "class Tools { }", "library"),
    ] {
        let home = course(starter, given, text);
        home.write(&format!("class/ann/{starter}"), own);
        let rows = grade(&home, "class --assignment course");
        assert!(rows[0]["score"].is_empty() && rows[0]["reason"].contains(words), "{rows:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_stub_that_is_right_by_luck_earns_nothing() {
    let home = course("lab.py", "tools.py", "");
    let two_cases = "8 }, { arguments = [5], returns = 10 }";
    let file = home.output("cat course/assignment.toml").replace("8 }", two_cases);
    home.write("course/assignment.toml", file);
    home.write("course/lab.py", "def twice(n):\n    return 8\n");
    home.write("class/ann/lab.py", "def twice(n):\n    return 8\n");
    home.write("class/bo/lab.py", "def twice(n):\n    return n + 4\n");
    let rows = grade(&home, "class --assignment course");
    assert!(rows.iter().map(|row| &row["score"]).eq(["0", "50"]), "{rows:?}");
}
