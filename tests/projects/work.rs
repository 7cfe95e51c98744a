//! The formulae of work, against runs of random nests that count what they do.

use itertools::Itertools;
use rand::prelude::*;

use super::Workspace;
use super::advice::{objects, run};

const NESTS: usize = 120;

/// Each with its flops and bytes.
const STATEMENTS: [(&str, u32, u32); 5] = [
    ("x[40 + I] += y[40 + J] * 3;", 2, 24),
    ("y[40 + I] = 1;", 0, 8),
    ("z[40 + J] = z[40 + I] / 3 - 1;", 2, 8),
    ("x[40 + I] = twice(y[40 + J]);", 1, 16),
    ("fill(z, m);", 0, 0),
];

fn nest(random: &mut impl Rng, outer: &[&str]) -> String {
    let own = ["i", "j", "k"][outer.len()];
    let mut pick =
        |all: &[&str]| all.choose(random).unwrap().replace('O', outer.choose(random).unwrap_or(&"0"));
    let (start, end) =
        (pick(&["0", "0", "1", "O", "O + 1"]), pick(&["n", "n", "m", "n - 1", "O", "O + 2", "n - O", "7"]));
    let header = pick(&["V = A; V < B; V++", "V = A; V <= B; V++", "V = B; V > A; V--"]);
    let counters = [outer, &[own]].concat();
    let mut statement = || {
        let (text, flops, bytes) = STATEMENTS.choose(random).unwrap();
        format!(
            "{} DOES({flops}, {bytes})",
            text.replace('I', own).replace('J', counters.choose(random).unwrap())
        )
    };
    let first = statement();
    let inner = (0..random.random_range(0..3) * usize::from(outer.len() < 2))
        .map(|_| nest(random, &counters))
        .join("\n");
    format!(
        "for (int {}) {{\n{first}\n{inner}\n}}",
        header.replace('V', own).replace('A', &start).replace('B', &end)
    )
}

#[test]
#[ignore = "needs clang-22"]
fn flops_and_bytes_are_those_of_runs() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(20);
    let functions = (0..NESTS)
        .map(|it| format!("void f{it}(int n, int m) {{\n{}\n}}\n", nest(&mut random, &[])))
        .join("");
    let calls = (0..NESTS)
        .map(|it| format!("flops = bytes = 0; f{it}(N, M); printf(\"%d %d\\n\", flops, bytes);"))
        .join("\n");
    let text = format!(
        "#include <stdio.h>\nint flops, bytes;\ndouble x[100], y[100];\nfloat z[100];\n\
         #ifdef N\n#define DOES(f, b) flops += f, bytes += b;\n#else\n#define DOES(f, b)\n#endif\n\
         double twice(double a) {{ return a * 2; }}\n\
         void fill(float *p, int count) {{ for (int i = 0; i < count; i++) {{ p[i] = 0; DOES(0, 4) }} }}\n\
         {functions}#ifdef N\nint main(void) {{ {calls} }}\n#endif\n"
    );
    let (workspace, mut checked) = (Workspace::with(&[("a.c", &text)]), 0);
    for (n, m) in [(13, 5), (4, 11), (1, 0), (-2, 3)] {
        run(&workspace, "clang-22", &format!("a.c -DN={n} -DM={m} -o counting"));
        let counts = run(&workspace, workspace.0.path().join("counting").to_str().unwrap(), "");
        let report = objects(
            &workspace.output(&format!("analyze a.c -f ^f[0-9] --format jsonl --value n={n} --value m={m}")),
        );
        for (function, counted) in report.iter().zip_eq(counts.lines()) {
            let work = &function["loops"][0]["work"];
            let values = ["flops", "bytes"].map(|it| work[it]["value"].as_f64());
            if let ([Some(flops), Some(bytes)], Some(true)) = (values, work["complete"].as_bool()) {
                assert_eq!(
                    (format!("{flops} {bytes}"), &work["exact"]),
                    (counted.to_owned(), &true.into()),
                    "{n} {m} {}: {work}",
                    function["function"]
                );
                checked += 1;
            }
        }
    }
    assert!(checked >= 3 * NESTS, "{checked}");
}

#[test]
fn work_is_a_key_and_a_relation() {
    let workspace = Workspace::with(&[(
        "flops.ascent",
        "relation flops(Loop, Formula, i128);\n\
         flops(l, f, n) <-- natural_loop(l, 1), loop_work(l, \"flops\", f), if let Some(n) = f.evaluate(&[(\"n\", 10)]);",
    )]);
    let report =
        objects(&workspace.output("analyze //facts/matmul -f multiply --format jsonl --analyses work"));
    assert_eq!(report[0]["loops"][2]["work"]["bytes"]["formula"], "16*n");
    let rows = objects(
        &workspace.output("analyze //facts/matmul -f multiply -q --format jsonl --rules flops.ascent"),
    );
    assert_eq!(rows[0]["row"][2], 2000);
}
