//! Holds rewritten modules against LLVM's verifier and against running them, and the targets against `llc`.

use std::fs;

use assert_cmd::Command;
use itertools::Itertools;
use loopfacts_reduce::{Size, Target};

use crate::reduction::{CASES, TEXT, input, printed, reduce};

fn tool(name: &str, arguments: &[&str], text: &str) -> String {
    printed(Command::new(name).args(arguments).write_stdin(text))
}

/// The module after a reduction for each target, verified.
fn reductions(text: &str) -> Vec<String> {
    let reduced = |target| {
        let rewritten = printed(reduce("-".as_ref()).args(["-t", target, "-o", "-"]).write_stdin(text));
        assert_ne!(rewritten, text);
        // Broken debug information is only a warning.
        Command::new("opt-22")
            .args(["-passes=verify", "-disable-output"])
            .write_stdin(rewritten.clone())
            .assert()
            .success()
            .stderr("");
        rewritten
    };
    Target::shipped_names().map(reduced).collect()
}

fn assert_same_output(text: &str) {
    let expected = tool("lli-22", &[], text);
    assert!(!expected.is_empty());
    reductions(text).iter().for_each(|rewritten| assert_eq!(tool("lli-22", &[], rewritten), expected));
}

#[test]
#[ignore = "needs opt-22 and lli-22"]
fn rewritten_modules_verify_and_print_the_same() {
    reductions(&fs::read_to_string(input(CASES)).unwrap());
    reductions(include_str!("typed.ll"));
    assert_same_output(TEXT);
}

#[test]
#[ignore = "needs clang-22, opt-22 and lli-22"]
fn compiled_kernels_print_the_same() {
    let compiled = |flags: &[&str]| {
        tool(
            "clang-22",
            &[&["-xc", "-S", "-emit-llvm", "-o-", "-"], flags].concat(),
            include_str!("kernels.c"),
        )
    };
    assert_same_output(&tool(
        "opt-22",
        &["-S", "-passes=mem2reg"],
        &compiled(&["-g", "-Xclang", "-disable-O0-optnone"]),
    ));
    assert_same_output(&compiled(&["-O1"]));
    assert_same_output(&compiled(&["-O3", "-g"]));
}

/// A function body, and whether the target says that it takes no more instructions than its baseline.
struct Probe {
    body: String,
    baseline: String,
    is_free: bool,
}

fn probes(target: &Target, has_sve: bool) -> Vec<Probe> {
    let mut probes = Vec::new();
    let mut add = |body: String, baseline: String, is_free| probes.push(Probe { body, baseline, is_free });
    let edges = [
        -2049,
        -2048,
        -257,
        -256,
        255,
        257,
        2047,
        2048,
        4095,
        4097,
        16380,
        16384,
        32760,
        32768,
        (1 << 31) - 1,
        1 << 32,
    ];
    for bytes in [1, 2, 4, 8] {
        let size = Size { bytes, is_scalable: false };
        let store = |offset: &str| {
            format!("%q = getelementptr i8, ptr %p, i64 {offset}\nstore i{} 0, ptr %q\nret i64 %x", 8 * bytes)
        };
        edges.iter().for_each(|&offset| {
            add(store(&offset.to_string()), store("0"), target.folds_offset(offset, size))
        });
        for scale in [1, 2, 3, 4, 8, 16] {
            add(
                format!("%s = mul i64 %y, {scale}\n{}", store("%s")),
                store("0"),
                target.folds_index(scale, size),
            );
        }
    }
    let sum = |term: &str| format!("%r = add i64 %x, {term}\nret i64 %r");
    // Some larger constants fit too, by shifts that the targets leave out.
    for number in [-4097, -4095, -2049, -2048, 2047, 2049, 4095, 4097, (1 << 31) - 1, (1 << 32) + 1] {
        add(sum(&number.to_string()), sum("1"), target.adds(number, false));
        let branch = |other: &str| {
            format!(
                "%c = icmp eq i64 %x, {other}\nbr i1 %c, label %a, label %b\na:\nstore volatile i8 0, ptr %p\nbr label %b\nb:\nret i64 %x"
            )
        };
        add(branch(&number.to_string()), branch("%y"), target.compares(number));
    }
    for scale in [2, 4, 8, 16, 64, 7, -2, -8] {
        add(format!("%s = mul i64 %y, {scale}\n{}", sum("%s")), sum("1"), target.adds_scaled(scale));
    }
    for count in [-528, -512, -80, -64, 16, 48, 64, 496, 512].into_iter().filter(|_| has_sve) {
        let scaled = |count: i64| format!("%v = call i64 @llvm.vscale.i64()\n%s = mul i64 %v, {count}\n");
        let store = |count| {
            format!(
                "{}%q = getelementptr i8, ptr %p, i64 %s\nstore <vscale x 2 x i32> zeroinitializer, ptr %q\nret i64 %x",
                scaled(count)
            )
        };
        add(store(count), store(0), target.folds_offset(count, Size { bytes: 8, is_scalable: true }));
        add(scaled(count) + &sum("%s"), sum("1"), target.adds(count, true));
    }
    probes
}

#[test]
#[ignore = "needs llc-22"]
fn the_targets_encode_what_llc_selects() {
    for (name, flags) in [
        ("x86-64", &["-mtriple=x86_64-linux-gnu"][..]),
        ("aarch64", &["-mtriple=aarch64-linux-gnu", "-mattr=+sve2,+alu-lsl-fast"]),
        ("riscv64", &["-mtriple=riscv64-linux-gnu", "-mattr=+m"]),
    ] {
        let probes = probes(&Target::shipped(name).unwrap(), name == "aarch64");
        let bodies = probes.iter().flat_map(|probe| [&probe.body, &probe.baseline]).enumerate();
        let module = bodies
            .map(|(n, body)| format!("define i64 @f{n}(i64 %x, i64 %y, ptr %p) nounwind {{\n{body}\n}}\n"))
            .join("");
        let assembly = tool("llc-22", flags, &module);
        let is_instruction =
            |line: &&str| line.strip_prefix('\t').is_some_and(|it| it.starts_with(char::is_alphabetic));
        let lengths = assembly
            .split("-- Begin function")
            .skip(1)
            .map(|function| function.lines().filter(is_instruction).count());
        let wrong = probes
            .iter()
            .zip_eq(lengths.tuples())
            .filter(|(probe, (length, baseline))| probe.is_free != (length <= baseline));
        let wrong = wrong.map(|(probe, _)| format!("free: {}\n{}", probe.is_free, probe.body)).join("\n\n");
        assert!(wrong.is_empty(), "{name} disagrees on\n{wrong}");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn a_global_is_part_of_an_address_only_in_static_code() {
    let module = "@g = dso_local global [9 x i32] zeroinitializer\ndefine void @f(i64 %i) {\n%p = getelementptr i32, ptr @g, i64 %i\nstore i32 0, ptr %p\nret void\n}";
    let is_folded =
        |model| tool("llc-22", &["-mtriple=x86_64-linux-gnu", model], module).contains("g(,%rdi,4)");
    assert!(is_folded("-relocation-model=static") && !is_folded("-relocation-model=pic"));
}
