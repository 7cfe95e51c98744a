//! From IR text to base facts.
//!
//! A case in `tests/reading/` states its expectations in comments, each about the function defined last
//! above it:
//!
//!     ; has: binary %sum add %a 1     there is this row; `_` stands for any cell
//!     ; lacks: flag %sum              no row starts like this
//!     ; warns: unknown flag           a warning has this text; no others may come
//!
//! `reading/notation.rs` says how rows are written. A file with the line `; keep slots` is read without
//! promotion.

mod notation;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use loopfacts_core::facts::FunctionFacts;
use loopfacts_input::directory::base_declarations;
use loopfacts_input::ir::{Error, Lowered, Module, Options};
use notation::rows;
use rand::{RngExt, SeedableRng};

/// Lowers every function, and holds its facts to the checks of a fact directory.
fn lower(text: &str, options: Options) -> Result<Vec<Lowered>, Error> {
    let module = Module::parse(text)?;
    let lower_one = |index| {
        let mut lowered = module.lower(index, options)?;
        lowered.facts.normalize();
        if let Err(violation) = loopfacts_input::validate(&lowered.facts) {
            panic!("malformed facts: {violation:?}, from\n{text}");
        }
        Ok(lowered)
    };
    (0..module.functions().len()).map(lower_one).collect()
}

fn promoted(text: &str) -> Vec<Lowered> {
    lower(text, Options::default()).unwrap()
}

fn starts_like(row: &[String], pattern: &[&str]) -> bool {
    row.len() >= pattern.len()
        && row.iter().zip(pattern).all(|(cell, &wanted)| wanted == "_" || cell == wanted)
}

fn count(facts: &FunctionFacts, pattern: &str) -> usize {
    let pattern: Vec<_> = pattern.split(' ').collect();
    rows(facts).iter().filter(|row| starts_like(row, &pattern)).count()
}

fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reading")
}

/// The name and text of every case.
fn cases() -> Vec<(String, String)> {
    let paths = std::fs::read_dir(directory()).unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect();
    assert!(!cases.is_empty());
    cases.sort();
    cases
}

/// The expectations of one case that do not hold.
fn failures(name: &str, text: &str) -> Vec<String> {
    let options = Options { keep_slots: text.lines().any(|line| line == "; keep slots") };
    let functions = lower(text, options).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut unexpected: Vec<_> = functions.iter().flat_map(|function| &function.warnings).collect();
    let (mut remaining, mut current, mut failures) = (functions.iter(), Vec::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        if line.starts_with("define") {
            current = rows(&remaining.next().unwrap().facts);
        }
        let Some((keyword, rest)) = line.trim().strip_prefix("; ").and_then(|line| line.split_once(": "))
        else {
            continue;
        };
        let pattern: Vec<_> = rest.split(' ').collect();
        let mut matches = current.iter().filter(|row| starts_like(row, &pattern));
        let holds = match keyword {
            "has" => matches.any(|row| row.len() == pattern.len()),
            "lacks" => {
                base_declarations().iter().any(|relation| relation.name == pattern[0])
                    && matches.next().is_none()
            }
            "warns" => unexpected.extract_if(.., |warning| warning.text.contains(rest)).count() > 0,
            _ => continue,
        };
        if !holds {
            let related: Vec<_> =
                current.iter().filter(|row| row[0] == pattern[0]).map(|row| row.join(" ")).collect();
            failures.push(format!("{name}:{number}: {keyword}: {rest}\n    but found {related:?}"));
        }
    }
    failures.extend(unexpected.iter().map(|warning| format!("{name}: unexpected {warning:?}")));
    failures
}

#[test]
fn cases_meet_their_expectations() {
    let failures: Vec<_> = cases().iter().flat_map(|(name, text)| failures(name, text)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn byte_order_mark_line_ends_and_blank_lines_change_nothing() {
    let all_rows = |text: &str| promoted(text).iter().map(|lowered| rows(&lowered.facts)).collect::<Vec<_>>();
    for (name, text) in cases() {
        let changed = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
        assert_eq!(all_rows(&text), all_rows(&changed), "{name}");
    }
}

#[test]
fn functions_are_listed_without_reading_their_bodies() {
    let text = "declare void @a()\ndefine void @\"b\"() { ret }\ndefine void @\"c$\"() { ret void }";
    let module = Module::parse(text).unwrap();
    let listed: Vec<_> =
        module.functions().iter().map(|function| (function.name(), function.size())).collect();
    assert_eq!(listed, [("@b", 7), ("@\"c$\"", 12)]);
    assert_eq!(module.lower(0, Options::default()).unwrap_err().line, 2);
    assert!(module.lower(1, Options::default()).is_ok());
}

/// Each paragraph of the file is a module, with `; error: cause` on the line at fault.
#[test]
fn bad_input_gets_its_line_and_cause() {
    let modules = std::fs::read_to_string(directory().join("errors.txt")).unwrap();
    for text in modules.split("\n\n") {
        let marked = (1..)
            .zip(text.lines())
            .find_map(|(number, line)| Some((number, line.split_once("; error: ")?.1)));
        let (line, cause) = marked.expect(text);
        let error = lower(text, Options::default()).expect_err(text);
        assert_eq!(error, Error { line, cause: cause.to_owned() }, "\n{text}");
    }
}

#[test]
fn deep_nesting_is_an_error() {
    let nest =
        |open: &str, core: &str, close: &str| [&open.repeat(50_000), core, &close.repeat(50_000)].concat();
    for text in [
        format!("%t = type {}", nest("{", "i8", "}")),
        format!("declare void @f({})", nest("void (", "i8", ")*")),
        format!("define i8 @f() {{ ret i8 {} }}", nest("add (i8 1, i8 ", "1", ")")),
        format!("!0 = {}", nest("!{", "null", "}")),
    ] {
        let error = lower(&text, Options::default()).unwrap_err();
        assert_eq!(error.cause, "types, constants and metadata may nest at most 256 deep");
    }
}

/// Chains of names are not nesting, and no step may recurse along them.
#[test]
fn long_chains_need_no_deep_stack() {
    const LENGTH: usize = 20_000;
    let (mut top, mut body) = (String::new(), String::new());
    for link in 0..LENGTH {
        let next = link + 1;
        writeln!(top, "%t{link} = type {{ i8, %t{next} }}").unwrap();
        writeln!(top, "!{link} = !DILocation(line: {next}, scope: !99999, inlinedAt: !{next})").unwrap();
        writeln!(body, "b{link}: br i1 %c, label %s{link}, label %b{next}").unwrap();
        writeln!(body, "s{link}: store i32 {link}, ptr %slot br label %b{next}").unwrap();
    }
    let text = format!(
        "{top}%t{LENGTH} = type {{}}
         !{LENGTH} = !DILocation(line: 1, scope: !99999)
         !99999 = distinct !DISubprogram(name: \"f\")
         define i32 @f(i1 %c, ptr %p) {{
           %slot = alloca i32  store i32 -1, ptr %slot  %end = getelementptr %t0, ptr %p, i32 1  br label %b0
           {body}
           b{LENGTH}: %last = load i32, ptr %slot  ret i32 %last, !dbg !0
         }}"
    );
    let facts = &promoted(&text)[0].facts;
    assert_eq!(facts.gep[0].2, LENGTH as i128);
    assert_eq!((facts.inlined_at.len(), facts.phi_input.len()), (LENGTH, 2 * LENGTH));
}

/// `lower` checks the facts of whatever is accepted.
#[test]
fn damaged_text_gives_an_error_or_well_formed_facts() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
    let (mut accepted, mut rejected) = (0, 0);
    for (_, text) in cases() {
        let code: Vec<_> = text.lines().filter(|line| !line.trim().starts_with(';')).collect();
        let code = code.join("\n");
        let pieces: Vec<_> = code.split_inclusive([' ', '\n', '(']).collect();
        for _ in 0..150 {
            let mut damaged = pieces.clone();
            let [place, other] = [(); 2].map(|()| random.random_range(0..pieces.len()));
            match random.random_range(0..4) {
                0 => damaged.truncate(place),
                1 => damaged[place] = "",
                _ => damaged[place] = pieces[other],
            }
            let damaged = damaged.concat();
            match lower(&damaged, Options::default()) {
                Ok(_) => accepted += 1,
                Err(error) => {
                    assert!((1..=damaged.lines().count()).contains(&error.line), "{error} in\n{damaged}");
                    rejected += 1;
                }
            }
        }
    }
    assert!(accepted > 0 && rejected > accepted, "{accepted} accepted, {rejected} rejected");
}

fn compile(source: &str, level: &str) -> String {
    let clang = ["clang-22", "clang"].into_iter().find_map(|name| which::which(name).ok()).expect("clang");
    let mut command = Command::new(clang);
    let output = command
        .args(["-g", "-S", "-emit-llvm", "-o-", level])
        .arg(directory().join(source))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs clang"]
fn what_clang_writes_is_read_without_warnings() {
    for source in ["members.c", "exceptions.cpp"] {
        for level in ["-O0", "-O1", "-O2", "-O3"] {
            let functions = promoted(&compile(source, level));
            assert!(!functions.is_empty());
            assert!(functions.iter().all(|function| function.warnings.is_empty()), "{source} {level}");
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn unoptimized_c_loses_its_slots_and_keeps_its_names() {
    let text = compile("members.c", "-O0");
    let facts = &promoted(&text)[0].facts;
    assert_eq!(count(facts, "stack_slot"), 0);
    assert_eq!(count(facts, "source_name %i.0 i"), 1);
    for name in ["image->size.height", "image->next->count", "origin.width"] {
        assert_eq!(count(facts, &format!("source_name _ {name}")), 1, "{name}");
    }
    assert_eq!(count(facts, "source_name _ image->dirty"), 0);
    assert_eq!(count(&lower(&text, Options { keep_slots: true }).unwrap()[0].facts, "stack_slot"), 3);
}
