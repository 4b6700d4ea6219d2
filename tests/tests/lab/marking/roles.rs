//! Every role, in both languages and on each form of board that it can take.
//!
//! One solution in each language is written on four helpers: `make`, `get`, `set` and `copy`. Only
//! those differ between the forms.

use std::collections::BTreeSet;

use ttt_tests::*;

/// A role, its call, further keys, and the function's body in Python and its heading and body in Java.
#[rustfmt::skip]
const ROLES: [[&str; 6]; 20] = [
    ["new-board", "fresh()", "", "return make()", "BOARD fresh()", "return make();"],
    ["clear", "wipe(board)", "", "for i in range(9): put(board, i, '.')", "void wipe(BOARD b)", "for (int i = 0; i < 9; i++) set(b, i, '.');"],
    ["show", "show(board)", "", "for i in 0, 3, 6: print(*cells(board)[i:i + 3])", "void show(BOARD b)", "for (int i = 0; i < 9; i++) System.out.print(get(b, i) + (i % 3 == 2 ? \"\\n\" : \"|\"));"],
    ["is-free", "blank(board, position)", "", "return cells(board)[position] == '.'", "boolean blank(BOARD b, int i)", "return get(b, i) == '.';"],
    ["free-squares", "blanks(board)", "", "return free(board)", "List<Integer> blanks(BOARD b)", "return free(b);"],
    ["whose-turn", "mover(board)", "", "return 'OX'[len(free(board)) % 2]", "char mover(BOARD b)", "return free(b).size() % 2 == 1 ? 'X' : 'O';"],
    ["place", "place(board, position, mark)", "", "put(board, position, mark)", "void place(BOARD b, int i, char m)", "set(b, i, m);"],
    ["after-move", "after(board, position, mark)", "", "return put(copy.deepcopy(board), position, mark) if position in free(board) else None", "BOARD after(BOARD b, int i, char m)", "return free(b).contains(i) ? set(copy(b), i, m) : null;"],
    ["has-won", "won(board, mark)", "", "return line(cells(board), mark)", "boolean won(BOARD b, char m)", "return line(cells(b), m);"],
    ["is-full", "full(board)", "", "return not free(board)", "boolean full(BOARD b)", "return free(b).isEmpty();"],
    ["is-over", "over(board)", "", "return not free(board) or line(cells(board), 'X') or line(cells(board), 'O')", "boolean over(BOARD b)", "return free(b).isEmpty() || line(cells(b), 'X') || line(cells(b), 'O');"],
    ["winner", "victor(board)", "returns = { x = 1, o = 2, none = 3 }", "return 1 if line(cells(board), 'X') else 2 if line(cells(board), 'O') else 3", "int victor(BOARD b)", "return line(cells(b), 'X') ? 1 : line(cells(b), 'O') ? 2 : 3;"],
    ["ask-move", "human(board)", "", "put(board, read(board), 'X')", "void human(BOARD b)", "set(b, read(b), 'X');"],
    ["ask-square", "asked(board)", "", "return read(board)", "int asked(BOARD b)", "return read(b);"],
    ["ask-mark", "side()", "", "return t if (t := input()) in ('X', 'O') else side()", "String side()", "String t = in.nextLine(); return t.matches(\"X|O\") ? t : side();"],
    ["ask-again", "again()", "", "return input() == 'y'", "boolean again()", "return in.nextLine().equals(\"y\");"],
    ["coin", "toss()", "", "return random.random() < 0.5", "boolean toss()", "return Math.random() < 0.5;"],
    ["random-move", "guess(board)", "", "return random.choice(free(board))", "int guess(BOARD b)", "return free(b).get((int) (Math.random() * free(b).size()));"],
    ["best-move", "best(board, mark)", "", "return max(free(board), key=lambda i: worth(cells(board), i, mark))", "int best(BOARD b, char m)", "return Collections.max(free(b), Comparator.comparing(i -> worth(cells(b), i, m)));"],
    ["examples", "twice(4)", "cases = [{ arguments = [], returns = 8 }]", "return 8", "int twice(int n)", "return 2 * n;"],
];

/// A form, and its helpers in Python and in Java.
#[rustfmt::skip]
const FORMS: [[&str; 4]; 4] = [
    ["rows", "def make(): return [['.'] * 3 for _ in range(3)]\ndef cells(b): return ''.join(sum(b, []))\ndef put(b, i, m): b[i // 3][i % 3] = m; return b",
     "char[][]", "static BOARD make() { return new BOARD {\"...\".toCharArray(), \"...\".toCharArray(), \"...\".toCharArray()}; } static char get(BOARD b, int i) { return b[i / 3][i % 3]; } static BOARD set(BOARD b, int i, char m) { b[i / 3][i % 3] = m; return b; }"],
    ["list", "def make(): return ['.'] * 9\ndef cells(b): return ''.join(b)\ndef put(b, i, m): b[i] = m; return b",
     "char[]", "static BOARD make() { return \".........\".toCharArray(); } static char get(BOARD b, int i) { return b[i]; } static BOARD set(BOARD b, int i, char m) { b[i] = m; return b; }"],
    ["text", "def make(): return '.' * 9\ndef cells(b): return b\ndef put(b, i, m): return b[:i] + m + b[i + 1:]",
     "String", "static BOARD make() { return \".........\"; } static char get(BOARD b, int i) { return b.charAt(i); } static BOARD set(BOARD b, int i, char m) { return b.substring(0, i) + m + b.substring(i + 1); }"],
    ["object", "class Lab:\n    def __init__(self): self.c = ['.'] * 9\n    def at(self, i): return self.c[i]\n    def mark(self, i, m): self.c[i] = m\ndef make(): return Lab()\ndef cells(b): return ''.join(b.c)\ndef put(b, i, m): b.mark(i, m); return b",
     "Lab", "char[] c = \".........\".toCharArray(); char at(int i) { return c[i]; } void mark(int i, char m) { c[i] = m; } static BOARD make() { return new Lab(); } static char get(BOARD b, int i) { return b.c[i]; } static BOARD set(BOARD b, int i, char m) { b.c[i] = m; return b; }"],
];

const PYTHON: &str = "import copy, functools, random
def free(b): return [i for i, cell in enumerate(cells(b)) if cell == '.']
def line(c, m): return m * 3 in (c[:3], c[3:6], c[6:], c[::3], c[1::3], c[2::3], c[::4], c[2:7:2])
def read(b): return i if (i := int(input())) in free(b) else read(b)
@functools.lru_cache(None)
def worth(c, i, m):
    c = c[:i] + m + c[i + 1:]
    replies = (worth(c, j, 'XO'.replace(m, '')) for j in range(9) if c[j] == '.')
    return 1 if line(c, m) else -max(replies, default=0)
";

const JAVA: &str = r#"import java.util.*;
class Lab {
static Scanner in = new Scanner(System.in);
static Map<String, Integer> known = new HashMap<>();
static String cells(BOARD b) { String c = ""; for (int i = 0; i < 9; i++) c += get(b, i); return c; }
static BOARD copy(BOARD b) { BOARD n = make(); for (int i = 0; i < 9; i++) n = set(n, i, get(b, i)); return n; }
static List<Integer> free(BOARD b) { List<Integer> f = new ArrayList<>(); for (int i = 0; i < 9; i++) if (get(b, i) == '.') f.add(i); return f; }
static boolean line(String c, char m) { for (String l : "012 345 678 036 147 258 048 246".split(" ")) if (l.chars().allMatch(d -> c.charAt(d - '0') == m)) return true; return false; }
static int read(BOARD b) { int i = in.nextInt(); return free(b).contains(i) ? i : read(b); }
static int worth(String before, int i, char m) {
    String c = before.substring(0, i) + m + before.substring(i + 1);
    if (!known.containsKey(c)) {
        int reply = c.contains(".") ? -1 : 0;
        for (int j = 0; j < 9 && !line(c, m); j++) if (c.charAt(j) == '.') reply = Math.max(reply, worth(c, j, m == 'X' ? 'O' : 'X'));
        known.put(c, line(c, m) ? 1 : -reply);
    }
    return known.get(c);
}
"#;

/// Marks a right solution, and one in which every function does nothing.
fn assert_roles_work(is_java: bool, [form, python_helpers, java_type, java_helpers]: [&str; 4]) {
    let file = if is_java { "Lab.java" } else { "lab.py" };
    let mut toml = format!(
        "name = 'All'\nstarter = '{file}'\n[board]\nform = '{form}'\nfree = '.'\nx = 'X'\no = 'O'\n"
    );
    if form == "object" {
        toml += "new = 'Lab()'\nplace = 'board.mark(position, mark)'\nget = 'board.at(position)'\n";
    }
    let start = if is_java {
        format!("{JAVA}{java_helpers}\n")
    } else {
        format!("{PYTHON}{python_helpers}\n")
    };
    let mut right = start.clone();
    let mut idle = start;
    let mut names = BTreeSet::new();
    for [role, call, keys, python, heading, java] in ROLES {
        if form == "text" && ["clear", "place", "ask-move"].contains(&role) {
            continue;
        }
        toml += &format!("[[part]]\nrole = '{role}'\ncall = '{call}'\n{keys}\n");
        names.insert(call.split('(').next().unwrap().to_owned());
        if is_java {
            let nothing = match heading.split(' ').next().unwrap() {
                "void" => "",
                "boolean" => "return false;",
                "int" | "char" => "return 99;",
                _ => "return null;",
            };
            right += &format!("static {heading} {{ {java} }}\n");
            idle += &format!("static {heading} {{ {nothing} }}\n");
        } else {
            let heading = call.replace('4', "n");
            right += &format!("def {heading}:\n    {python}\n");
            idle += &format!("def {heading}:\n    pass\n");
        }
    }
    let home = Home::default();
    home.write("all.toml", toml);
    let mark = |source: String| {
        home.write(file, if is_java { source.replace("BOARD", java_type) + "}" } else { source });
        Marks(home.grade(&format!("--assignment all.toml {file}")))
    };
    let marks = mark(right);
    assert!(marks.0["score"] == 100.0, "{file}, {form}: {}", marks.text());
    let marks = mark(idle);
    assert_eq!(marks.checks("passed"), BTreeSet::new(), "{file}, {form}");
    assert_eq!(marks.failed_parts(), names);
}

#[test]
#[ignore = "needs Java"]
fn in_java() {
    on_every_core(FORMS.to_vec(), |form| assert_roles_work(true, form));
}

#[test]
#[ignore = "needs Python"]
fn in_python() {
    on_every_core(FORMS.to_vec(), |form| assert_roles_work(false, form));
}
