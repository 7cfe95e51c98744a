//! The flags under which LLVM leaves loops close to the source.

use itertools::Itertools;

use super::Language;

/// What keeps the loops that LLVM would unroll, or replace by a library call or a formula. It also keeps the loads of
/// what an earlier iteration stored, without which a serial loop looks parallel.
const RESTRAINTS: &[&str] = &[
    "-unroll-max-count=1",
    "-unroll-full-max-count=0",
    "-disable-loop-idiom-all",
    "-replexitval=never",
    "-max-dependences=0",
];

/// The option that turns passes off. LLVM has it from version 22 on.
pub const DISABLING: &str = "-opt-disable";

/// These move code across loops, make or delete loops, rewrite addresses and tests, or change signatures.
const REWRITING: &str = "indvars simple-loop-unswitch loop-deletion loop-sink loop-rotate loop-instsimplify \
    loop-simplifycfg reassociate tailcallelim deadargelim instcombine ipsccp sccp globalopt bdce memcpyopt \
    libcalls-shrinkwrap float2int vector-combine div-rem-pairs openmp-opt";
/// These fold the arithmetic by which flang's subscripts are known. C++ needs them to see that its containers' members
/// stay as they are, which follows from their types.
const FOLDING: &str = "licm lcssa early-cse instsimplify simplifycfg";

/// Rust's iterators become counters once their `Option`s are threaded, which a branch that is made a select prevents.
/// `0..=n` is counted only if it tests at the bottom.
fn rust_pipeline() -> String {
    let tidy = |control: &str| {
        format!(
            "sroa,early-cse,jump-threading,correlated-propagation,instcombine<no-verify-fixpoint>,{control}"
        )
    };
    let (threading, selecting) = (tidy("simplifycfg<no-speculate-blocks>"), tidy("simplifycfg"));
    format!(
        "forceattrs inferattrs function(lower-expect,sroa) cgscc(inline,function({threading},{threading}),function-attrs) \
         globaldce function({selecting},loop(loop-rotate),{selecting},adce)"
    )
}

impl Language {
    /// Options of LLVM's, as this compiler takes them.
    pub(super) fn for_llvm(self, options: impl IntoIterator<Item = String>) -> Vec<String> {
        let passed = |option: String| match self {
            Self::Rust => vec![format!("-Cllvm-args={option}")],
            _ => vec!["-mllvm".to_owned(), option],
        };
        options.into_iter().flat_map(passed).collect()
    }

    pub(super) fn restraints(self) -> Vec<String> {
        let own = ["-fno-unroll-loops", "-fno-vectorize", "-fno-slp-vectorize"];
        let own = own.into_iter().filter(|_| self != Self::Rust).map(String::from);
        own.chain(self.for_llvm(RESTRAINTS.iter().map(|&it| it.into()))).collect()
    }

    /// What leaves little but inlining and the promotion of variables.
    pub(super) fn few_passes(self) -> Vec<String> {
        let disabled: &[&str] = match self {
            Self::C => return Vec::new(),
            Self::Rust => {
                return vec!["-Cno-prepopulate-passes".into(), format!("-Cpasses={}", rust_pipeline())];
            }
            Self::Cpp => &[REWRITING],
            Self::Fortran => &[REWRITING, FOLDING],
        };
        let disabled = disabled.iter().flat_map(|it| it.split_whitespace()).join(",");
        self.for_llvm([format!("{DISABLING}={disabled}"), "-disable-licm-promotion".into()])
    }
}
