//! Fact directories through the library: what reading accepts and refuses, and how writing replaces.

use std::fs;
use std::path::Path;

use loopfacts_core::facts::{FunctionFacts, Value};
use loopfacts_core::facts::{MODULE_RELATIONS, RELATIONS};
use loopfacts_input::directory::{self, Kind, Shard};
use tempfile::{TempDir, tempdir};

/// `for (i = 0; i < n; i++) p[i] = i`, rotated, as another front end might state it.
/// Spaces stand for tabs, `_` for an empty cell, and commas for line ends.
const LOOP: &[(&str, &str)] = &[
    ("format", "loopfacts-facts 3"),
    ("function", "0 @fill"),
    ("block", "0 0 %entry, 0 1 %loop, 0 2 %done"),
    ("edge", "0 0 1, 0 1 1, 0 1 2"),
    ("branch", "0 1 8 1 2"),
    (
        "value",
        "0 0 %p, 0 1 %n, 0 2 _, 0 3 _, 0 4 %i, 0 5 %slot, 0 6 _, 0 7 %next, 0 8 %more, 0 9 _, 0 10 _, 0 11 _",
    ),
    ("integer", "0 1 32, 0 2 32, 0 3 32, 0 4 32, 0 7 32, 0 8 1"),
    ("pointer", "0 0 64 0, 0 5 64 0"),
    ("argument", "0 0 0, 0 1 1"),
    ("constant", "0 2 0, 0 3 1"),
    (
        "instruction",
        "0 4 1 0 phi, 0 5 1 1 getelementptr, 0 6 1 2 store, 0 7 1 3 add, 0 8 1 4 icmp, \
         0 9 0 0 br, 0 10 1 5 br, 0 11 2 0 ret",
    ),
    ("phi_input", "0 4 0 2, 0 4 1 7"),
    ("gep", "0 5 0 0"),
    ("gep_index", "0 5 0 4 4"),
    ("access", "0 6 store 5"),
    ("access_size", "0 6 4"),
    ("stored_value", "0 6 4"),
    ("binary", "0 7 add 4 3"),
    ("flag", "0 7 nsw"),
    ("compare", "0 8 slt 7 1"),
    ("location", "0 0 fill.c 2 5 fill, 0 1 fill.c 3 9 fill"),
];

fn file_text(rows: &str) -> String {
    let cell = |cell| if cell == "_" { "" } else { cell };
    let row = |row| str::split(row, ' ').map(cell).collect::<Vec<_>>().join("\t") + "\n";
    rows.split_terminator(", ").map(row).collect()
}

/// The loop's directory, with each file's text passed through `edit`.
fn directory_with(edit: impl Fn(&str, String) -> String) -> TempDir {
    let scratch = tempdir().unwrap();
    let names = RELATIONS.iter().map(|it| it.name).chain(MODULE_RELATIONS.iter().map(|it| it.name));
    for name in names.chain(["format"]) {
        let rows = LOOP.iter().find(|file| file.0 == name).map_or("", |file| file.1);
        fs::write(scratch.path().join(format!("{name}.facts")), edit(name, file_text(rows))).unwrap();
    }
    scratch
}

fn clean_directory() -> TempDir {
    directory_with(|_, text| text)
}

fn complaint(path: &Path) -> String {
    let message = directory::read(path).expect_err("the directory is bad").to_string();
    message.replace(&format!("{}{}", path.display(), std::path::MAIN_SEPARATOR), "")
}

fn copy(from: &Path, to: &Path) -> Result<(), directory::Error> {
    let (functions, module) =
        (directory::read(from)?, Shard::of_module(&directory::read_module(from)?).unwrap());
    let shards: Vec<_> = functions.iter().map(|facts| Shard::of_facts(facts).unwrap()).enumerate().collect();
    directory::write(to, Kind::Facts, &directory::base_declarations(), &shards, Some(&module))
}

fn names_in(path: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(path).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn untidy_files_are_written_back_clean() {
    let variants: [fn(String) -> String; 7] = [
        |text| text,
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n{}\t\t\n  \n", text.replace('\n', "\n\n")),
        |text| text.trim_end_matches('\n').to_owned(),
        |text| text.repeat(2),
        |text| text.split_inclusive('\n').rev().collect(),
    ];
    for (number, variant) in variants.into_iter().enumerate() {
        let (untidy, output) = (directory_with(|_, text| variant(text)), tempdir().unwrap());
        copy(untidy.path(), output.path()).unwrap();
        for (name, rows) in LOOP {
            let written = fs::read_to_string(output.path().join(format!("{name}.facts"))).unwrap();
            assert_eq!(written, file_text(rows), "{name} in variant {number}");
        }
    }
}

#[test]
fn the_rows_of_many_functions_may_come_in_any_order() {
    let numbered =
        |text: &str, function| format!("\n{text}").replace("\n0\t", &format!("\n{function}\t")).split_off(1);
    let in_order = |order: fn(u32) -> u32| {
        directory_with(|name, text| match name {
            "format" => text,
            _ => (0..101).map(|function| numbered(&text, order(function))).collect(),
        })
    };
    let orders: [fn(u32) -> u32; 4] = [|it| it, |it| 100 - it, |it| it * 37 % 101, |it| (it + 1) % 101];
    let expected = in_order(orders[0]);
    for order in orders {
        let output = tempdir().unwrap();
        copy(in_order(order).path(), output.path()).unwrap();
        for name in names_in(expected.path()) {
            let [written, wanted] = [&output, &expected].map(|it| fs::read(it.path().join(&name)).unwrap());
            assert_eq!(written, wanted, "{name}");
        }
    }
}

#[test]
fn normalizing_orders_symbols_by_their_text() {
    let mut facts = FunctionFacts::default();
    let [z, a] = ["z", "a"].map(|name| facts.symbols.get_or_intern(name));
    facts.scope_start = vec![(Value(1), a), (Value(0), z), (Value(0), a), (Value(0), z)];
    facts.normalize();
    assert_eq!(facts.scope_start, [(Value(0), a), (Value(0), z), (Value(1), a)]);
}

/// Each case is edits, then the start of the error. `R + ROWS` adds rows, and `R = ROWS` replaces them.
const BAD_DIRECTORIES: &[(&str, &str)] = &[
    ("format = loopfacts-facts 4", "format.facts:1: format version 4 is newer than this loopfacts"),
    ("format = loopfacts-facts one", "format.facts:1: `one` is not a format version"),
    ("format = loopfacts-relations 1", "format.facts:1: this is a directory of derived relations"),
    ("format = ", "format.facts: the file is empty"),
    ("edge + 0 1", "edge.facts:4: expected 3 tab-separated columns (func, from, to), found 2"),
    ("edge + 0 1 -2", "edge.facts:4: column `to` must be a whole number from 0 to 4294967295, not `-2`"),
    ("edge = func from to", "edge.facts:1: column `func` must be a whole number"),
    ("flag + 0 7 fast", "flag.facts:2: column `flag` must be one of nsw, nuw,"),
    ("edge + 1 0 1", "edge.facts:4: function 1 is not in function.facts"),
    ("function + 2 @g", "function.facts:2: function 1 is missing"),
    ("function + 1 @g", "function.facts:2: in @g: block.facts gives it no block"),
    ("function + 0 @g", "function.facts:2: in @fill: conflicts with the row (@fill)"),
    ("value + 0 13 %far", "value.facts:13: in @fill: value 12 is missing"),
    ("flag + 0 12 nsw", "flag.facts:2: in @fill: value 12 is not in value.facts"),
    ("edge + 0 2 3", "edge.facts:4: in @fill: block 3 is not in block.facts"),
    ("located + 0 6 2", "located.facts:1: in @fill: location 2 is not in location.facts"),
    (
        "integer + 0 1 64",
        "integer.facts:7: in @fill: conflicts with the row (1, 32), which has the same `value`",
    ),
    ("constant + 0 1 5", "constant.facts:3: in @fill: value 1 is defined twice: it is also an argument"),
    ("unary + 0 7 freeze 4", "unary.facts:1: in @fill: value 7 is defined twice: it is also in binary.facts"),
    ("binary + 0 1 add 2 3", "binary.facts:2: in @fill: value 1 is defined twice: it is also an argument"),
    (
        "value + 0 12 _; instruction + 0 12 1 4 br",
        "instruction.facts:9: in @fill: two instructions have position 4",
    ),
    (
        "block + 0 3 %bare",
        "block.facts:4: in @fill: block 3 has no terminator in instruction.facts: it is empty",
    ),
    (
        "value + 0 12 %x; integer + 0 12 32; instruction + 0 12 1 6 add; binary + 0 12 add 4 3",
        "block.facts:2: in @fill: block 1 has no terminator in instruction.facts: it ends with value 12 of binary",
    ),
    ("gep_index + 0 7 0 4 4", "gep_index.facts:2: in @fill: value 7 is not in gep.facts"),
    ("integer + 0 6 0", "integer.facts:7: in @fill: width 0 is not from 1 to 128"),
    ("integer + 0 0 64", "pointer.facts:1: in @fill: value 0 is also an i64"),
    ("constant = 0 2 4294967296, 0 3 1", "constant.facts:1: in @fill: 4294967296 does not fit in 32 bits"),
    ("binary = 0 7 add 4 0", "binary.facts:1: in @fill: value 0 must be an i32, but is a pointer"),
    ("binary = ; unary + 0 7 zext 4", "unary.facts:1: in @fill: zext cannot turn an i32 into an i32"),
    ("binary = ; select + 0 7 1 2 3", "select.facts:1: in @fill: value 1 must be an i1, but is an i32"),
    ("compare = 0 8 slt 7 0", "compare.facts:1: in @fill: value 0 must be an i32"),
    ("phi_input = 0 4 0 0, 0 4 1 7", "phi_input.facts:1: in @fill: value 0 must be an i32"),
    ("branch = 0 1 7 1 2", "branch.facts:1: in @fill: value 7 must be an i1"),
    ("gep = 0 5 1 0", "gep.facts:1: in @fill: value 1 must be a pointer"),
    ("access = 0 6 store 4", "access.facts:1: in @fill: value 4 must be a pointer"),
    ("alignment + 0 0 0", "alignment.facts:1: in @fill: 0 is not a power of two"),
    ("switch_case + 0 1 0 2", "switch_case.facts:1: in @fill: block 1 is not in switch.facts"),
    ("edge = 0 0 1, 0 1 1", "branch.facts:1: in @fill: edge.facts has no edge from block 1 to block 2"),
    ("branch = 0 1 8 1 1", "edge.facts:3: in @fill: block 1's row in branch.facts does not lead to block 2"),
    ("dead_end + 0 1", "dead_end.facts:1: in @fill: block 1 ends twice"),
    ("edge + 0 2 0", "edge.facts:4: in @fill: no edge may lead to the entry"),
    ("phi_input + 0 4 2 3", "phi_input.facts:3: in @fill: edge.facts has no edge from block 2 to block 1"),
    ("edge + 0 2 1", "phi_input.facts:1: in @fill: phi 4 has no input for the edge from block 2"),
    ("binary = 0 7 add 7 3", "binary.facts:1: in @fill: the definition of value 7 does not dominate"),
    (
        "phi_input = 0 4 0 7, 0 4 1 7",
        "phi_input.facts:1: in @fill: the definition of value 7 does not dominate",
    ),
    ("constant = 0 2 0; binary + 0 3 add 2 1", "binary.facts:2: in @fill: value 3 is no instruction"),
    (
        "constant = ; binary + 0 2 add 3 3, 0 3 add 2 2",
        "binary.facts:3: in @fill: the constant expression 3 is",
    ),
    ("inlined_at + 0 0 1, 0 1 0", "inlined_at.facts:2: in @fill: location 1 is inlined at itself"),
    ("type_member + 0 int 0 int", "type_member.facts:1: in @fill: the type `int` is its own member"),
];

fn edited(edits: &str) -> TempDir {
    directory_with(|name, text| {
        edits.split("; ").fold(text, |text, edit| {
            match edit.strip_prefix(name).map(|rest| rest.split_at(3)) {
                Some((" + ", rows)) => text + &file_text(rows),
                Some((" = ", rows)) => file_text(rows),
                _ => text,
            }
        })
    })
}

#[test]
fn each_fault_is_named_with_its_file_and_line() {
    for (edits, expected) in BAD_DIRECTORIES {
        let message = complaint(edited(edits).path());
        assert!(message.starts_with(expected), "after `{edits}`\nexpected: {expected}\n   found: {message}");
    }
}

#[test]
fn the_rows_of_a_module_may_not_conflict() {
    for (edits, expected) in [
        (
            "symbol = @g variable internal, @g constant internal",
            "symbol.facts:2: an earlier row says otherwise",
        ),
        ("symbol = @g variable private", "symbol.facts:1: column `linkage` must be"),
        ("initialised = @g 4, @g 4, @g 8", "initialised.facts:3: an earlier row says otherwise"),
        ("initial_integer = @g 0 1 256", "initial_integer.facts:1: 256 does not fit into 1 bytes"),
        (
            "initial_integer = @g 0 4 1; initial_unknown = @g 3 2",
            "initial_unknown.facts:1: an earlier row describes byte 3",
        ),
        ("initial_unknown = @g 18446744073709551615 2", "initial_unknown.facts:1: a part needs"),
    ] {
        let message = directory::read_module(edited(edits).path()).unwrap_err().to_string();
        assert!(message.contains(expected), "after `{edits}`: {message}");
    }
}

#[test]
fn unreachable_code_may_use_itself() {
    let edits = "block + 0 3 %dead; value + 0 12 %x, 0 13 _; integer + 0 12 32; \
        instruction + 0 12 3 0 add, 0 13 3 1 ret; binary + 0 12 add 12 3";
    assert_eq!(directory::read(edited(edits).path()).unwrap()[0].binary.len(), 2);
}

#[test]
fn line_numbers_count_blank_rows_and_crlf() {
    let scratch = clean_directory();
    fs::write(scratch.path().join("flag.facts"), "\u{feff}0\t7\tnsw\r\n\r\n\r\n0\t12\tnsw\r\n").unwrap();
    assert!(complaint(scratch.path()).starts_with("flag.facts:4: "));
    fs::write(scratch.path().join("flag.facts"), b"0\t7\tnsw\n0\t7\t\xff\n").unwrap();
    assert_eq!(complaint(scratch.path()), "flag.facts:2: the row is not UTF-8 text");
}

#[test]
fn format_1_opens_and_learns_which_calls_return_twice() {
    for (callee, calls) in [("@__sigsetjmp", 1), ("@setup", 0)] {
        let scratch = edited(&format!(
            "format = loopfacts-facts 1; value + 0 12 _; call + 0 12 {callee}; \
             instruction = 0 4 1 0 phi, 0 5 1 1 getelementptr, 0 6 1 2 store, 0 7 1 3 add, 0 8 1 4 icmp, \
             0 12 0 0 call, 0 9 0 1 br, 0 10 1 5 br, 0 11 2 0 ret"
        ));
        for added in ["float_order_on_nan", "returns_twice", "returns"]
            .into_iter()
            .chain(MODULE_RELATIONS.iter().map(|it| it.name))
        {
            fs::remove_file(scratch.path().join(format!("{added}.facts"))).unwrap();
        }
        assert_eq!(directory::read(scratch.path()).unwrap()[0].returns_twice.len(), calls);
        assert!(directory::read_module(scratch.path()).unwrap().symbol.is_empty());
    }
}

#[test]
fn missing_files_are_named() {
    let scratch = clean_directory();
    fs::remove_file(scratch.path().join("select.facts")).unwrap();
    assert!(complaint(scratch.path()).starts_with("select.facts: the file is missing"));
    fs::remove_file(scratch.path().join("format.facts")).unwrap();
    assert!(complaint(scratch.path()).ends_with("not a fact directory: it has no format.facts"));
}

#[test]
fn replacing_a_directory_keeps_other_files() {
    let (source, parent) = (clean_directory(), tempdir().unwrap());
    let target = parent.path().join("out");
    copy(edited("flag + 0 7 nuw").path(), &target).unwrap();
    fs::create_dir(target.join("queries")).unwrap();
    fs::write(target.join("queries/mine.dl"), "query").unwrap();
    fs::write(target.join("mine.facts"), "1\n").unwrap();

    copy(source.path(), &target).unwrap();
    assert_eq!(fs::read_to_string(target.join("flag.facts")).unwrap(), "0\t7\tnsw\n");
    assert_eq!(fs::read_to_string(target.join("queries/mine.dl")).unwrap(), "query");
    assert_eq!(fs::read_to_string(target.join("mine.facts")).unwrap(), "1\n");
    assert_eq!(names_in(parent.path()), ["out"]);
}

#[test]
fn other_directories_and_files_are_never_overwritten() {
    let (source, target) = (clean_directory(), tempdir().unwrap());
    let file = target.path().join("edge.facts");
    fs::write(&file, "mine").unwrap();
    for path in [target.path(), &file] {
        assert!(copy(source.path(), path).unwrap_err().cause.starts_with("refusing to overwrite"));
    }
    assert_eq!(names_in(target.path()), ["edge.facts"]);
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}

#[test]
fn a_failed_write_changes_nothing() {
    let (source, parent) = (clean_directory(), tempdir().unwrap());
    let target = parent.path().join("out");
    copy(source.path(), &target).unwrap();
    let mut declarations = directory::base_declarations();
    declarations[5].name = "no/such/place";
    assert!(directory::write(&target, Kind::Facts, &declarations, &[], None).is_err());
    assert_eq!(directory::read(&target).unwrap().len(), 1);
    assert_eq!(names_in(parent.path()), ["out"]);
}

#[test]
fn a_name_with_a_tab_is_refused() {
    let mut facts = FunctionFacts::default();
    facts.function.push((facts.symbols.get_or_intern("@\"a\tb\""),));
    assert!(Shard::of_facts(&facts).unwrap_err().contains("a tab or a line break"));
}

/// With `LOOPFACTS_UPDATE` set, rewrites the files first.
#[test]
fn generated_files_are_current() {
    const MARK: &str = "<!-- generated -->\n";
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/facts.md")).unwrap();
    let (prose, _) = page.split_once(MARK).expect("the page marks its generated part");
    for (file, expected) in [
        ("facts/schema.dl", directory::schema_text(Kind::Facts, &directory::base_declarations())),
        ("docs/facts.md", format!("{prose}{MARK}\n{}", directory::reference_text())),
    ] {
        if std::env::var_os("LOOPFACTS_UPDATE").is_some() {
            fs::write(root.join(file), &expected).unwrap();
        }
        assert!(
            fs::read_to_string(root.join(file)).unwrap() == expected,
            "{file} is stale: run facts/regenerate"
        );
    }
}
