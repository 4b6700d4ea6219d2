//! Rosters of each kind, however they were saved.

use std::collections::BTreeSet;

use crate::*;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\
    \"Müller, Zoë\",11,s1,zm1,A\n\"Lee, Ann Marie\",12,s2,al2@uni.example,B\n\"Student, Test\",99,,x,A\n";
const MOODLE: &str = "First name,Surname,ID number,Email address\n\
    Zoë,Müller,11,zm1@uni.example\nAnn Marie,Lee,12,al2@uni.example\n";
const BLACKBOARD: &str = "\"Last Name\",\"First Name\",\"Username\",\"Student ID\"\n\
    \"Müller\",\"Zoë\",\"zm1\",\"11\"\n\"Lee\",\"Ann Marie\",\"al2\",\"12\"\n";

/// The same table as spreadsheets save it.
fn as_saved(table: &str) -> Vec<Vec<u8>> {
    let with =
        |separator: &str| table.replace(", ", "~").replace(',', separator).replace('~', ", ");
    let texts = [
        table.to_owned(),
        with(";").replace('\n', "\r\n"),
        with("\t").replace('\n', "\r"),
        table.replace('\n', "\n\n,,,\n"),
    ];
    let encode = |text: String| {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let western = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
        [format!("\u{feff}{text}").into_bytes(), utf16, western, text.into_bytes()]
    };
    texts.into_iter().flat_map(encode).collect()
}

fn parse(bytes: &[u8]) -> Result<(Roster, String), RosterError> {
    read_roster(&Table::from_bytes(bytes)?, None)
}

fn students(bytes: &[u8]) -> Vec<(String, Option<String>)> {
    let roster = parse(bytes).unwrap().0;
    roster.students().iter().map(|student| (student.name.to_string(), student.id.clone())).collect()
}

fn find(roster: &Roster, typed: &str) -> Result<String, String> {
    let found = roster.find(&typed.parse().unwrap());
    found.map(|student| student.name.to_string()).map_err(|why| why.to_string())
}

#[test]
fn every_kind_of_roster_gives_the_same_students_however_it_was_saved() {
    let lists = ["Zoë Müller\nLee, Ann Marie\n", "NAME\n\"Müller, Zoë\"\nAnn  Marie Lee"];
    for table in [CANVAS, MOODLE, BLACKBOARD].into_iter().chain(lists) {
        let id = |id: &str| (!lists.contains(&table)).then(|| id.to_owned());
        let expected =
            [("Zoë Müller".to_owned(), id("11")), ("Ann Marie Lee".to_owned(), id("12"))];
        let mut forms = as_saved(table);
        forms.extend(as_saved(&format!("{table}\n-----\nTotal,,,\n")));
        if table != lists[0] {
            forms.extend(as_saved(&format!("Course 101,,\n\n{table}")));
        }
        for bytes in forms {
            assert_eq!(students(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_student_may_type_their_name_in_many_ways() {
    let roster = parse(CANVAS.as_bytes()).unwrap().0;
    for typed in ["zoe muller", "MÜLLER, ZOË", "Muller Zoe", "ZM1", "zm1@uni.example"] {
        assert_eq!(find(&roster, typed).unwrap(), "Zoë Müller", "{typed}");
    }
    for typed in ["lee ann-marie", "al2"] {
        assert_eq!(find(&roster, typed).unwrap(), "Ann Marie Lee", "{typed}");
    }
    for typed in ["zoe", "test student", "x"] {
        assert_eq!(find(&roster, typed), Err(NotFound::NotOnRoster.to_string()));
    }
}

#[test]
fn namesakes_give_their_login_and_long_names_stay_distinct() {
    let long = "Maria de los Angeles Fernandez de la";
    let table = format!("Name,Login\nAnn Lee,a1\nAnn Lee,a2\n{long} Cruz,\n{long} Vega,\n");
    let roster = parse(table.as_bytes()).unwrap().0;
    assert_eq!(find(&roster, "ann lee"), Err(NotFound::Namesakes.to_string()));
    assert_eq!(find(&roster, "a2").unwrap(), "Ann Lee (a2)");
    let names: BTreeSet<_> =
        roster.students().iter().map(|student| student.name.folded()).collect();
    assert_eq!(names.len(), 4);
    // A client redials with the name that it was given.
    for student in roster.students() {
        assert_eq!(roster.find(&student.name).unwrap(), student);
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    let crowd: String = (0..10_001).map(|number| format!("Student {number}\n")).collect();
    for (bytes, words) in [
        (&b""[..], "no names"),
        (b"Name,ID\n", "no names"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"Ann Lee\n\nBo \x1b[2J\n", "line 3: a name cannot contain control"),
        (b"Wer;Nummer\nLee;12\n", "headers seem to be: Wer, Nummer"),
        (b"Etternamn,Fyrenamn\nLee,Ann\n", "--roster-columns"),
        (b"Teilnehmende\nAnn Lee\nBo Ek\n", "--roster-columns"),
        (b"Name,ID\nAnn,1\n\n,2\n", "line 4 has a login or an ID"),
        (b"Name,ID\nAnn,1\n-,2\n", "line 3 has a login or an ID"),
        (b"Name,ID\n\"Ann,1\nBo,2\n", "line 2 has a quotation mark"),
        (crowd.as_bytes(), "10,000"),
        (&vec![b'a'; 5 * 1024 * 1024 + 1], "5 MiB"),
    ] {
        let error = parse(bytes).err().unwrap().to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
}

#[test]
fn other_languages_and_systems_are_understood_and_no_header_becomes_a_student() {
    let id = Some("11".to_owned());
    for (table, id) in [
        ("Vorname,Nachname,ID-Nummer,E-Mail-Adresse\nZoë,Müller,11,zm@uni.example", &id),
        (
            "Prénom,Nom,Numéro d'identification,Adresse de courriel\nZoë,Müller,11,zm@uni.example",
            &id,
        ),
        ("Name;Vorname\nMüller;Zoë", &None),
        ("identifier,github_username,github_id,name\nZoë Müller,zm,7,", &None),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#11,#zm,Müller,Zoë,#",
            &id,
        ),
        ("Name,SID,Email\nZoë Müller,11,zm@uni.example", &id),
    ] {
        assert_eq!(students(table.as_bytes()), [("Zoë Müller".to_owned(), id.clone())], "{table}");
    }
}

#[test]
fn a_roster_is_read_in_the_code_page_that_excel_saved_it_in() {
    for (encoding, header, names) in [
        (encoding_rs::WINDOWS_1250, "Imię;Nazwisko", ["Łukasz Żółć", "Małgorzata Świątek"]),
        (encoding_rs::WINDOWS_1251, "Име;Фамилия", ["Иван Петров", "Мария Георгиева"]),
        (encoding_rs::SHIFT_JIS, "名;姓", ["太郎 山田", "さくら 佐藤"]),
    ] {
        let table = format!("{header}\n{}", names.join("\n").replace(' ', ";"));
        assert_eq!(students(&encoding.encode(&table).0), names.map(|name| (name.to_owned(), None)));
    }
}

#[test]
fn the_instructor_can_name_the_columns() {
    let table = Table::from_bytes(b"Nr;Rufname;Sippe;Kennung\n7;Ann;Lee;al1\n").unwrap();
    let read = |titles: &str| read_roster(&table, Some(&titles.parse().unwrap()));
    let roster = read("name=rufname+Sippe, login=Kennung,id=Nr").unwrap().0;
    assert_eq!(find(&roster, "al1").unwrap(), "Ann Lee");
    assert_eq!(roster.students()[0].id.as_deref(), Some("7"));
    let error = read("name=Vorname").err().unwrap().to_string();
    assert!(error.contains("Vorname; its headers are: Nr, Rufname, Sippe, Kennung"), "{error}");
}

#[test]
fn a_middle_name_or_jr_may_be_left_out_where_one_student_fits() {
    let list =
        "Ann Marie Lee\nBo Ek Jr.\nCy A. Wu\nCy B. Wu\nMaria de los Angeles Fernandez de la Cruz";
    let roster = parse(list.as_bytes()).unwrap().0;
    assert_eq!(find(&roster, "lee, ann").unwrap(), "Ann Marie Lee");
    assert_eq!(find(&roster, "Bo Ek").unwrap(), "Bo Ek Jr.");
    assert_eq!(find(&roster, "Cy Wu"), Err(NotFound::Namesakes.to_string()));
    assert_eq!(find(&roster, "Ann Jo Lee"), Err(NotFound::NotOnRoster.to_string()));
    for typed in ["Maria Cruz", "maria de los angeles fernandez d"] {
        assert!(find(&roster, typed).unwrap().starts_with("Maria de los"), "{typed}");
    }
}
