//! The integer set library reads our domains and maps, and finds as many points in them as really ran.

use assert_cmd::Command;
use itertools::Itertools;
use loopfacts_analysis::{self as analysis, Analysis};
use loopfacts_report::{self as report, Format};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::visits::Execution;
use crate::property::machine::Inputs;
use crate::property::trial::Trial;
use crate::property::valuation::Valuation;

/// Lines for `count_points.c`, each with its right answer.
fn questions(execution: &Execution, analysis: &Analysis) -> Vec<(String, usize)> {
    let json: serde_json::Value = serde_json::from_str(&report::render(analysis, Format::Jsonl, "")).unwrap();
    let mut questions = Vec::new();
    for (region, entry) in execution.analysis.regions.iter().zip(json["regions"].as_array().unwrap()) {
        let Some(run) = execution.runs(region.scope).find(|run| run.honours(&region.assumptions)) else {
            continue;
        };
        let values = region
            .parameters()
            .into_iter()
            .map(|it| run.at(&run.visits[0]).number(it))
            .collect::<Option<Vec<_>>>();
        let Some(values) = values.map(|all| all.iter().map(|it| format!("{it} ")).join("")) else { continue };
        for (statement, entry) in region
            .statements
            .iter()
            .zip(entry["statements"].as_array().unwrap())
            .filter(|it| it.0.domain.is_exact)
        {
            let visits = run.visits.iter().filter(|it| it.block == statement.block).collect_vec();
            let domain = format!("{values}|{}", entry["domain"].as_str().unwrap());
            for ((_, found), entry) in statement.accesses.iter().zip(entry["accesses"].as_array().unwrap()) {
                let elements = visits.iter().flat_map(|visit| {
                    let number = |it| run.at(visit).number(it).unwrap();
                    let first = found.subscripts.iter().map(|&it| number(it)).collect_vec();
                    (0..number(found.span()))
                        .map(move |more| (first[..first.len() - 1].to_vec(), first[first.len() - 1] + more))
                });
                questions.push((
                    format!("{domain}|{}", entry["map"].as_str().unwrap()),
                    elements.unique().count(),
                ));
            }
            questions.push((domain, visits.len()));
        }
    }
    questions
}

#[test]
#[ignore = "needs clang-22 and libisl-dev"]
fn isl_counts_the_iterations_and_elements_of_random_nests() {
    let mut all = Vec::new();
    for seed in 0..120 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let program = super::generate::program(&mut rng);
        let mut trial = Trial::new(&program);
        (0..4).for_each(|_| _ = trial.try_inputs(Inputs::random(&program, &mut rng), super::FUEL_PER_RUN));
        analysis::analyze(&trial.lower(true).unwrap(), analysis::Options::default(), |analysis| {
            let executions = trial.runs().iter().map(|(_, trace)| Execution::new(&program, analysis, trace));
            executions.filter(|it| it.has_returned).for_each(|it| all.extend(questions(&it, analysis)));
        });
    }
    for notation in ["floor(", "min(", "max(", " or ", "!=", "o_0"] {
        assert!(
            all.iter().any(|it| it.1 > 1 && it.0.contains(notation)),
            "nothing that ran has `{notation}`"
        );
    }
    let counter = concat!(env!("CARGO_TARGET_TMPDIR"), "/count_points");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/property/nests/count_points.c");
    Command::new("clang-22").args([source, "-lisl", "-o", counter]).assert().success();
    let output = Command::new(counter)
        .write_stdin(all.iter().map(|it| format!("{}\n", it.0)).join(""))
        .output()
        .unwrap();
    let mut counts = str::from_utf8(&output.stdout).unwrap().lines();
    for (question, expected) in &all {
        assert_eq!(
            counts.next(),
            Some(expected.to_string().as_str()),
            "{question}\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
