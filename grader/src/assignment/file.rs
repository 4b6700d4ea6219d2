//! Reads an assignment's file. Every fault in it is found here, before any student is marked.

use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use ttt_protocol::Text;
use ttt_sheets::decode;

use super::board::{O, X};
use super::call::{Call, Word, is_a_name};
use super::form::{BoardShape, Form};
use super::handout::{Assignment, Example, Handout, ObjectCalls, Part, Returns, TextFile};
use super::numbering::{Numbering, Squares};
use super::roles;
use super::score::Score;
use super::value::with_nulls;
use crate::run::language::language_of;
use crate::run::{Language, SourceFile, is_source_file, printable};

const MAX_BYTES: u64 = 256 << 10;
const MAX_PARTS: usize = 50;
const MAX_NAME_LETTERS: usize = 80;
const MAX_GIVEN_FILES: usize = 20;
/// A given file is in the starter's language, or has one of these endings.
const TEXT_ENDINGS: [&str; 5] = ["txt", "csv", "tsv", "json", "md"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    name: Spanned<String>,
    starter: Spanned<String>,
    #[serde(default)]
    given: Vec<Spanned<String>>,
    board: Spanned<WrittenBoard>,
    part: Vec<Spanned<WrittenPart>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBoard {
    form: Form,
    free: Spanned<Value>,
    x: Spanned<Value>,
    o: Spanned<Value>,
    first: Option<Spanned<i64>>,
    squares: Option<Squares>,
    unused: Option<Spanned<Value>>,
    #[serde(default)]
    also: Vec<Spanned<Value>>,
    new: Option<Spanned<String>>,
    place: Option<Spanned<String>>,
    get: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPart {
    role: Spanned<String>,
    call: Spanned<String>,
    points: Option<Spanned<f64>>,
    also: Option<Spanned<Vec<String>>>,
    mark: Option<Spanned<String>>,
    returns: Option<Spanned<Returns>>,
    cases: Option<Spanned<Vec<Example>>>,
    raises: Option<Spanned<bool>>,
    #[serde(rename = "type")]
    type_name: Option<String>,
}

/// What is wrong, and the byte of the file at which it is.
struct Problem {
    at: usize,
    why: String,
}

fn problem<T>(value: &Spanned<T>, why: impl ToString) -> Problem {
    Problem { at: value.span().start, why: why.to_string() }
}

/// Gives the bytes of the starter or of a given file, by the name that the file has for it.
type ReadBeside<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

pub(super) fn read(path: &Path) -> Result<Assignment, String> {
    let shown = path.display();
    let bytes = read_small_file(path).map_err(|error| format!("cannot read {shown}: {error}"))?;
    let read_beside = |name: &str| read_small_file(&path.with_file_name(name));
    parse(&bytes, &read_beside).map_err(|why| format!("in {shown}, {why}"))
}

fn read_small_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("it is larger than the limit of 256 KiB"));
    }
    Ok(bytes)
}

/// An error names the line, and shows it.
pub fn parse(bytes: &[u8], read_beside: ReadBeside) -> Result<Assignment, String> {
    let text = decode(bytes).0;
    let outcome = match toml::from_str(&text) {
        Ok(written) => assignment_of(&written, &text, read_beside),
        Err(error) => {
            let at = error.span().unwrap_or_default().start;
            Err(Problem { at, why: error.message().to_owned() })
        }
    };
    outcome.map_err(|Problem { at, why }| {
        let number = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        let line: String = text.lines().nth(number).unwrap_or_default().chars().take(120).collect();
        let advice = if line.contains(['“', '”']) { "; use plain quotation marks" } else { "" };
        printable(&format!("line {}: {why}{advice}\n    {line}", number + 1))
    })
}

fn assignment_of(
    file: &WrittenFile,
    text: &str,
    read_beside: ReadBeside,
) -> Result<Assignment, Problem> {
    let name = Text::from(file.name.get_ref().trim()).to_string();
    if name.is_empty() || name.chars().count() > MAX_NAME_LETTERS {
        return Err(problem(&file.name, "the name must have 1 to 80 letters"));
    }
    let (starter_file, starter) = starter_of(&file.starter, read_beside)?;
    let language = starter.language;
    let given = given_files_of(file, language, read_beside)?;
    let numbering = numbering_of(file)?;
    let mut assignment = Assignment {
        name,
        handout: Handout { file: text.to_owned(), starter: starter_file, given },
        language,
        starter,
        shapes: shapes_of(file.board.get_ref(), language)?,
        object: object_of(&file.board, numbering)?,
        parts: Vec::new(),
    };
    if !(1..=MAX_PARTS).contains(&file.part.len()) {
        return Err(problem(&file.name, "an assignment has 1 to 50 parts, each under [[part]]"));
    }
    for written in &file.part {
        let part = part_of(written, &assignment, numbering)?;
        assignment.parts.push(part);
    }
    share_out_points(file, &mut assignment.parts)?;
    Ok(assignment)
}

impl Handout {
    /// Reads it as its files were read.
    pub fn to_assignment(&self) -> Result<Assignment, String> {
        parse(self.file.as_bytes(), &|name| {
            let found =
                self.files().find(|file| file.name == name).ok_or(io::ErrorKind::NotFound)?;
            Ok(found.text.clone().into_bytes())
        })
    }

    /// What a student is handed: the starter, and then the given files.
    pub fn files(&self) -> impl Iterator<Item = &TextFile> {
        [&self.starter].into_iter().chain(&self.given)
    }
}

/// Whether it names a file in the same folder, on every system, and no hidden one.
fn is_plain_name(name: &str) -> bool {
    // On Windows these are devices, whatever their ending.
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = stem.len() == 4
        && (stem.starts_with("com") || stem.starts_with("lpt"))
        && stem.ends_with(|sign: char| sign.is_ascii_digit());
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str());
    !name.starts_with('.')
        && !is_device
        && !name.contains(|sign: char| sign.is_control() || "/\\:".contains(sign))
}

/// `what` is what to call it in an error.
fn text_file(
    written: &Spanned<String>,
    what: &str,
    read_beside: ReadBeside,
) -> Result<TextFile, Problem> {
    let name = written.get_ref();
    match read_beside(name) {
        Ok(bytes) => Ok(TextFile { name: name.clone(), text: decode(&bytes).0 }),
        Err(error) => Err(problem(
            written,
            format!("cannot read {what} {name}: {error}; put it beside this file"),
        )),
    }
}

fn starter_of(
    written: &Spanned<String>,
    read_beside: ReadBeside,
) -> Result<(TextFile, SourceFile), Problem> {
    let path = Path::new(written.get_ref());
    if !is_plain_name(written.get_ref()) || !is_source_file(path) {
        let why = "the starter must be the name of a .java, .py or .ipynb file beside this one";
        return Err(problem(written, why));
    }
    let file = text_file(written, "the starter", read_beside)?;
    let source =
        SourceFile::from_text(path, file.text.clone()).map_err(|error| problem(written, error))?;
    Ok((file, source))
}

fn given_files_of(
    file: &WrittenFile,
    language: &'static dyn Language,
    read_beside: ReadBeside,
) -> Result<Vec<TextFile>, Problem> {
    let mut files: Vec<TextFile> = Vec::new();
    for written in &file.given {
        let name = written.get_ref();
        let ending = name.rsplit_once('.').unwrap_or_default().1.to_lowercase();
        let has_allowed_ending = language_of(Path::new(name)) == Some(language)
            || TEXT_ENDINGS.contains(&ending.as_str());
        if !is_plain_name(name) || !has_allowed_ending {
            let endings = [language.endings(), &TEXT_ENDINGS].concat().join(", .");
            return Err(problem(
                written,
                format!("a given file is beside this one, and its name ends in one of .{endings}"),
            ));
        }
        let is_taken = files.iter().any(|file| file.name.eq_ignore_ascii_case(name));
        if is_taken || file.starter.get_ref().eq_ignore_ascii_case(name) {
            return Err(problem(
                written,
                format!("{name} is named twice; the starter is not a given file"),
            ));
        }
        if files.len() == MAX_GIVEN_FILES {
            return Err(problem(written, "an assignment has at most 20 given files"));
        }
        files.push(text_file(written, "the given file", read_beside)?);
    }
    Ok(files)
}

/// Unless the file says how a square is typed and returned, it is as the calls take one.
fn numbering_of(file: &WrittenFile) -> Result<Numbering, Problem> {
    let board = file.board.get_ref();
    let first = match &board.first {
        None => 0,
        Some(first) if matches!(first.get_ref(), 0 | 1) => *first.get_ref(),
        Some(first) => return Err(problem(first, "first must be 0 or 1")),
    };
    let texts = file.part.iter().map(|part| &part.get_ref().call).chain(&board.place);
    let mut calls = texts.filter_map(|text| Call::parse(text.get_ref()).ok());
    let as_the_calls = calls.find_map(|call| squares_in(&call));
    let as_the_form = if board.form == Form::Rows { Squares::Pair } else { Squares::Position };
    let squares = board.squares.or(as_the_calls).unwrap_or(as_the_form);
    Ok(Numbering { squares, first, is_column_first: false })
}

fn squares_in(call: &Call) -> Option<Squares> {
    if call.has_pair() {
        return Some(Squares::Pair);
    }
    call.has(Word::Position).then_some(Squares::Position)
}

fn shapes_of(board: &WrittenBoard, language: &dyn Language) -> Result<Vec<BoardShape>, Problem> {
    let item = |written: &Spanned<Value>| {
        let value = written.get_ref();
        let is_one_letter = value.as_str().is_some_and(|text| text.chars().count() == 1);
        if board.form == Form::Text && !is_one_letter {
            return Err(problem(
                written,
                "in a board that is text, this must be one letter in quotes",
            ));
        }
        if !value.is_string() && !value.is_i64() {
            return Err(problem(written, "this must be text in quotes, or a whole number"));
        }
        Ok(with_nulls(value, language))
    };
    let (free, x, o) = (item(&board.free)?, item(&board.x)?, item(&board.o)?);
    if free == x || free == o || x == o {
        return Err(problem(&board.free, "free, x and o must all be different"));
    }
    let mut usual = BoardShape {
        form: board.form,
        free: vec![free; 9],
        unused: None,
        is_unused_last: false,
        x,
        o,
    };
    if let Some(unused) = &board.unused {
        if !matches!(board.form, Form::List | Form::Text) {
            return Err(problem(unused, "only a list or text can have an unused first item"));
        }
        usual.unused = Some(item(unused)?);
    }
    let mut shapes = vec![usual];
    for written in &board.also {
        let Some(shape) = shapes[0].with_empty_board(&with_nulls(written.get_ref(), language))
        else {
            return Err(problem(written, "this must be an empty board of the same form"));
        };
        shapes.push(shape);
    }
    Ok(shapes)
}

fn call_of(written: &Spanned<String>) -> Result<Call, Problem> {
    Call::parse(written.get_ref()).map_err(|why| problem(written, why))
}

fn object_of(
    table: &Spanned<WrittenBoard>,
    numbering: Numbering,
) -> Result<Option<ObjectCalls>, Problem> {
    let board = table.get_ref();
    if board.form != Form::Object {
        return match [&board.new, &board.place, &board.get].into_iter().flatten().next() {
            Some(key) => Err(problem(key, "new, place and get are only for form = \"object\"")),
            None => Ok(None),
        };
    }
    let (Some(written_new), Some(written_place)) = (&board.new, &board.place) else {
        let why = "an object needs new and place, such as new = \"Board()\" and \
                   place = \"board.place(row, column, mark)\"";
        return Err(problem(table, why));
    };
    let new = call_of(written_new)?;
    if new.has_board() || new.has_square() || new.has(Word::Mark) {
        return Err(problem(written_new, "new can take only constants, as in Board(3)"));
    }
    let place = call_of(written_place)?;
    if !place.has_board() || !place.has_one_whole_square() {
        let why = "place needs the board and a square, as in board.place(row, column, mark)";
        return Err(problem(written_place, why));
    }
    let mut get = None;
    if let Some(written) = &board.get {
        let call = call_of(written)?;
        if !call.has_board() || !call.has_one_whole_square() || call.has(Word::Mark) {
            let why = "get needs the board and a square, as in board.at(row, column)";
            return Err(problem(written, why));
        }
        get = Some(call);
    }
    Ok(Some(ObjectCalls { new, place, get, numbering }))
}

fn part_of(
    table: &Spanned<WrittenPart>,
    assignment: &Assignment,
    numbering: Numbering,
) -> Result<Part, Problem> {
    let written = table.get_ref();
    let role = roles::named(written.role.get_ref()).map_err(|why| problem(&written.role, why))?;
    let call = call_of(&written.call)?;
    role.accepts_call(&call, assignment).map_err(|why| problem(&written.call, why))?;
    for (key, span) in [
        ("mark", written.mark.as_ref().map(Spanned::span)),
        ("returns", written.returns.as_ref().map(Spanned::span)),
        ("cases", written.cases.as_ref().map(Spanned::span)),
        ("raises", written.raises.as_ref().map(Spanned::span)),
    ] {
        if let Some(span) = span
            && !role.keys.contains(&key)
        {
            let why = format!("the role {} has no use for {key}; leave it out", role.name);
            return Err(Problem { at: span.start, why });
        }
    }
    let part = Part {
        role,
        numbering: Numbering {
            squares: squares_in(&call).unwrap_or(numbering.squares),
            ..numbering
        },
        call,
        also: value_or_default(&written.also),
        points: Score(0),
        is_checked: true,
        mark: written.mark.as_ref().map(mark_of).transpose()?,
        returns: value_or_default(&written.returns),
        cases: value_or_default(&written.cases),
        raises: value_or_default(&written.raises),
        type_name: written.type_name.clone(),
    };
    if let Some(returns) = &written.returns
        && part.returns.x.is_some()
        && part.returns.x == part.returns.o
    {
        return Err(problem(returns, "x and o must be different"));
    }
    if let Err(why) = (role.accepts_keys)(&part) {
        let span = written.returns.as_ref().map(Spanned::span);
        let span = span.or(written.cases.as_ref().map(Spanned::span));
        return Err(Problem { at: span.unwrap_or(written.role.span()).start, why: why.to_owned() });
    }
    for name in part.names() {
        let has_it = |other: &Part| other.names().any(|own| own.eq_ignore_ascii_case(name));
        if assignment.parts.iter().any(has_it) {
            let why = format!("two parts are called {name}; each needs a function of its own");
            return Err(problem(&written.call, why));
        }
        if let Some(also) = &written.also
            && !is_a_name(name)
        {
            return Err(problem(also, "also must list only names, as in also = [\"movePlayer\"]"));
        }
    }
    Ok(part)
}

fn value_or_default<T: Clone + Default>(written: &Option<Spanned<T>>) -> T {
    written.clone().map(Spanned::into_inner).unwrap_or_default()
}

fn mark_of(written: &Spanned<String>) -> Result<u8, Problem> {
    match written.get_ref().as_str() {
        "x" | "X" => Ok(X),
        "o" | "O" => Ok(O),
        _ => Err(problem(written, "mark must be \"x\" or \"o\"")),
    }
}

/// With no points in the file, the parts share 100 equally.
fn share_out_points(file: &WrittenFile, parts: &mut [Part]) -> Result<(), Problem> {
    let has_points = file.part.iter().any(|table| table.get_ref().points.is_some());
    let shares = Score::HUNDRED.split(&vec![1; parts.len()]);
    for (at, table) in file.part.iter().enumerate() {
        parts[at].points = match &table.get_ref().points {
            Some(points) => Score::from_number(*points.get_ref()).ok_or(problem(
                points,
                "points must be 0 or a positive number, from 0.01 to a million",
            ))?,
            None if has_points => {
                return Err(problem(
                    table,
                    "this part has no points; give them for all, or for none",
                ));
            }
            None => shares[at],
        };
    }
    if parts.iter().all(|part| part.points == Score(0)) {
        return Err(problem(&file.part[0], "every part has 0 points; give some to at least one"));
    }
    Ok(())
}
