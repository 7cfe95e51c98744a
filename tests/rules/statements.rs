//! Hooks that read derived relations, state forms, counts and summaries, and contradict what is proved.

use insta::assert_snapshot;
use itertools::Itertools;

use super::{Workspace, without_notice};

const RUN: &str = "analyze statements.ll --rules statements.ascent";

fn workspace() -> Workspace {
    Workspace::with(&[
        ("statements.ll", include_str!("statements.ll")),
        ("statements.ascent", include_str!("statements.ascent")),
    ])
}

#[test]
fn the_analyses_go_on_from_each_statement() {
    let workspace = workspace();
    assert!(workspace.output("test statements.ll").ends_with(" held, 0 failed\n"));
    assert_snapshot!(workspace.output(RUN));
}

#[test]
fn an_explanation_cites_the_rule() {
    for (function, line) in [("walk", 5), ("doubled", 8), ("modular", 11), ("scatter", 13)] {
        let tree = workspace()
            .output(&format!("explain -v statements.ll -f {function} %loop --rules statements.ascent"));
        assert!(tree.contains(&format!("stated by statements.ascent:{line}, `")), "{tree}");
    }
}

#[test]
fn a_contradiction_is_an_error_but_for_the_first_hooks() {
    let rules = "relation mode(u8);
loop_takes(l, Formula::from(n) * 2) <-- mode(0), natural_loop(l, _), function(l.function(), \"@sums\"), value(n, \"%n\"), if n.function() == l.function();
value_computes(v, iteration(*l) + 2) <-- mode(1), value(v, \"%k.next\"), instruction_loop(v, l);
call_reads(c, 0, 4.into()) <-- mode(2), call(c, \"@clear\");
accumulator(v, \"add\") <-- mode(3), value(v, \"%prefix\");
value_computes(v, x.into()) <-- mode(4), value(v, \"%k\"), value(x, \"%k.next\");
pure_call(c) <-- mode(5), call(c, \"@clear\");
value_in_range(v, 1, 9) <-- mode(5), value(v, \"%k\");
value_in_range(v, 0, high - 1) <-- mode(6), value(v, \"%n\"), value_range(v, _, high, _, _), function(v.function(), \"@sums\");";
    let workspace = workspace();
    workspace.write("statements.ascent", rules);
    let messages = |mode: u8| {
        workspace.write("own/mode.facts", mode.to_string());
        let run = workspace.command(&format!("{RUN} --facts own -f sums")).assert().code(i32::from(mode < 5));
        without_notice(&run.get_output().stderr)
    };
    assert_snapshot!((0..7).map(messages).join(""));
}
