//! Random loop nests in C that have no undefined behaviour, and print all that they compute.

use itertools::Itertools;
use rand::prelude::*;

fn statement(random: &mut impl Rng, is_outer: bool) -> String {
    let mut pick = |all: &[&str]| (*all.choose(random).unwrap()).to_owned();
    let cell = pick(&[
        "a[i]",
        "a[i]",
        "a[i + 1]",
        "b[2 * i]",
        "b[2 * i + 1]",
        "b[39 - i]",
        "m[i][j]",
        "m[j][i]",
        "a[7]",
    ]);
    let value =
        pick(&["a[i]", "b[i]", "m[i][j]", "m[i][2]", "t", "w[1]", "w[j]", "(unsigned)i", "key[i]", "k"]);
    let text = pick(&[
        "CELL = VALUE + 1;",
        "CELL = VALUE + 1;",
        "CELL += VALUE;",
        "t = VALUE * 3;",
        "t = key[i]; CELL = t ^ 5;",
        "sum += VALUE;",
        "if (VALUE > most) most = VALUE;",
        "if (VALUE % 7 == 0) flag = 1;",
        "if (VALUE % 3 == 0) last = VALUE;",
        "last = VALUE;",
        "k += 2;",
        "bins[key[i] % 8] += VALUE;",
        "for (j = 0; j < 8; j++) w[j] = key[i] + j; j = 3;",
        "w[1] = key[i]; CELL = w[1];",
        "if (i == 5) continue;",
    ]);
    let text = text.replace("CELL", &cell).replace("VALUE", &value);
    match random.random_ratio(1, 4) && is_outer {
        true => format!(
            "for (int j = 0; j < 8; j++) {{\n{}\n}}",
            statement(random, false).replace(" j = 3;", "").replace("for (j", "for (int j")
        ),
        false => text,
    }
}

pub fn program(functions: usize) -> String {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(19);
    let mut function = |number: usize| {
        let body =
            (0..random.random_range(1..4)).map(|_| statement(&mut random, true)).collect_vec().join("\n");
        let shown = ["sum + most", "flag + last", "t + k", "w[1] + j", "bins[2] + i"]
            .sample(&mut random, 3)
            .join(" + ");
        format!(
            "void f{number}(void) {{\n\
             unsigned t = 1, sum = 0, most = 0, flag = 0, last = 0, k = 0, w[8] = {{0}}, bins[8] = {{0}};\n\
             int i, j = 3;\n\
             for (i = 0; i < 20; i++) {{ // clauses:\n{body}\n}}\n\
             show({shown});\n}}\n"
        )
    };
    let all = (0..functions).map(&mut function).join("");
    let calls = (0..functions).map(|it| format!("f{it}();")).join(" ");
    format!(
        "#include <stdio.h>\nstatic unsigned a[40], b[40], m[20][20], key[20];\n\
         static void show(unsigned x) {{\n\
         for (int i = 0; i < 400; i++) x = x * 31 + a[i % 40] + 3 * b[i % 40] + m[i / 20][i % 20], key[i % 20] = x >> 9;\n\
         printf(\"%u\\n\", x);\n}}\n{all}int main(void) {{ show(1); {calls} }}\n"
    )
}
