//! Does what the report offers, wherever its assumptions hold, and compares all that is live afterwards with a serial
//! run. Also fails on an assumption that no input can meet.

mod display;
mod generate;
mod language;
mod machine;
mod orders;
mod print;
mod watch;

use itertools::Itertools;
use loopfacts_analysis::{self as analysis, Analysis, LoopFindings, Proof};
use loopfacts_core::model::{Assumption, Loop, ScevPredicate, Scope};
use loopfacts_rules::dependences::{Interchange, Parallelism};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::property::claims::{Kind, Tally};
use crate::property::random::setting;
use crate::property::trial::{check_all, lowered};
use language::{Header, Program, Site, Statement};
use machine::{Machine, Outcome, Supervisor};
use orders::Sharing;
use watch::{Claim, Watch, site_of, site_of_loop};

const DEFAULT_PROGRAMS: u64 = 1000;
const INPUTS_PER_PROGRAM: usize = 12;

/// In runs, for the default number of programs: well below what is found today.
const MINIMUMS: &[(Kind, usize)] = &[
    (Kind::Shuffled, 9000),
    (Kind::SplitAccumulator, 4000),
    (Kind::PrivateCopy, 1500),
    (Kind::Interchanged, 60),
    (Kind::Held("in_bounds"), 4000),
    (Kind::Held("no_overlap"), 5000),
    (Kind::Held("invariant_load"), 2500),
    (Kind::Held("fits"), 2500),
    (Kind::Held("address_fits"), 2000),
    (Kind::Held("no_wrap"), 3000),
    (Kind::Held("positive"), 200),
    (Kind::Held("multiple"), 15),
    (Kind::Held("non_negative"), 800),
    (Kind::Held("private"), 4000),
    (Kind::Held("not_nan"), 500),
];

enum Offer {
    Parallel(Sharing),
    Interchange { inner: Site, splits: bool },
}

/// Takes over one loop. It runs it serially on a copy of the machine, and then as offered if the assumptions held.
struct Trial<'t, 'a> {
    of: Loop<'a>,
    offer: Option<&'t Offer>,
    claims: &'t [Claim<'a>],
    rng: &'t mut ChaCha8Rng,
    /// For each claim, whether it held in some run in which the loop had work.
    held: &'t mut [Option<bool>],
    tally: &'t mut Tally,
}

impl Supervisor for Trial<'_, '_> {
    fn take_over(&mut self, machine: &mut Machine, header: &Header, body: &[Statement]) -> Option<Outcome> {
        (header.site == site_of_loop(self.of)).then(|| self.run_loop(machine, header, body))
    }
}

impl Trial<'_, '_> {
    fn run_loop(&mut self, machine: &mut Machine, header: &Header, body: &[Statement]) -> Outcome {
        let (mut serial, mut watch) = (machine.clone(), Watch::new(self.of, self.claims));
        serial.has_compared_nan = false;
        serial.run_loop(header, body, &mut watch)?;
        for (number, claim) in self.claims.iter().enumerate() {
            let outcome = watch.held_somewhere(number, &serial);
            self.held[number] = self.held[number].max(outcome);
            if let Some(has_held) = outcome {
                self.tally
                    .add(if has_held { Kind::Held } else { Kind::Failed }(kind_of(claim.assumption)), 1);
            }
        }
        let is_valid = (0..self.claims.len()).all(|it| watch.held_everywhere(it, &serial));
        let is_telling = usize::from(watch.starts.len() > 1);
        match self.offer.filter(|_| is_valid) {
            Some(Offer::Parallel(sharing)) => {
                sharing.count(is_telling, self.tally);
                return sharing.run(machine, body, &watch.starts, &serial.variables, self.rng);
            }
            // Nothing is known of a header that the program does not reach.
            Some(&Offer::Interchange { inner, splits }) if watch.reached.contains(&inner) => {
                if let Some(nest) = orders::interchanged(header, body, inner, splits) {
                    self.tally.add(Kind::Interchanged, is_telling);
                    return machine.run(&nest, &mut ());
                }
            }
            _ => {}
        }
        *machine = serial;
        Ok(())
    }
}

fn kind_of(assumption: Assumption<'_>) -> &'static str {
    match assumption {
        Assumption::NoOverlap(..) => "no_overlap",
        Assumption::Invariant(_) | Assumption::Scev(ScevPredicate::Unchanged(..)) => "invariant_load",
        Assumption::InBounds { .. } | Assumption::Conforms(_) => "in_bounds",
        Assumption::NonNegative(_) => "non_negative",
        Assumption::Fits(_) => "fits",
        Assumption::AddressFits(_) => "address_fits",
        Assumption::Scev(ScevPredicate::NoWrap(..)) => "no_wrap",
        Assumption::Scev(ScevPredicate::Positive(..)) => "positive",
        Assumption::Scev(ScevPredicate::Multiple(..)) => "multiple",
        Assumption::Returns(_) => "returns",
        Assumption::Private(_) => "private",
        Assumption::NotNan(_) => "not_nan",
        Assumption::Distinct(..) => "distinct",
        Assumption::InOrder(_) => "in_order",
        Assumption::ErrnoUnread(_)
        | Assumption::Scev(ScevPredicate::NoError(..) | ScevPredicate::Definition(..)) => "about a call",
    }
}

fn claims<'a>(
    analysis: &Analysis<'a>,
    assumptions: impl Iterator<Item = (Assumption<'a>, Proof)>,
) -> Vec<Claim<'a>> {
    let claim = |assumption: Assumption<'a>| {
        let own = analysis.accesses.iter().filter(|it| {
            it.subscripted.iter().any(|it| it.subscripts.assumptions.all().contains(&assumption))
        });
        Claim { assumption, sites: own.filter_map(|it| site_of(it.access)).collect() }
    };
    assumptions.filter(|it| it.1 != Proof::Proved).map(|it| it.0).unique().map(claim).collect()
}

/// Each with its assumptions. The first offers nothing, and has all that the report assumes about the loop.
fn offers<'a>(analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Vec<(Option<Offer>, Vec<Claim<'a>>)> {
    let (l, own) = (findings.of, || findings.concurrency.assumptions.iter().copied());
    let subscripted = analysis
        .accesses
        .iter()
        .filter_map(|it| it.subscripted.as_ref())
        .filter(|it| it.scope == Scope::of(l));
    let conditionals =
        analysis.accesses.iter().filter_map(|it| it.conditional.as_ref()).chain(&findings.conditional);
    let counting = conditionals
        .filter(|it| it.of == l)
        .flat_map(|it| &it.assumptions)
        .map(|it| (Assumption::Scev(it.0), it.1));
    let all = own().chain(subscripted.flat_map(|it| it.assumptions.clone())).chain(counting);
    let mut offers = vec![(None, claims(analysis, all))];
    // The tests of directives run the loops whose threads must be combined in order.
    let is_free = own().all(|it| !matches!(it.0, Assumption::InOrder(_)));
    if is_free && matches!(findings.concurrency.verdict, Parallelism::Parallel | Parallelism::Reduction) {
        offers.push((Some(Offer::Parallel(Sharing::of(analysis, findings))), claims(analysis, own())));
    }
    for inner in &analysis.loops {
        let Some(walk) = inner.concurrency.cross_walks.iter().find(|it| it.outer == l) else { continue };
        if walk.caveats.is_empty() && !matches!(walk.interchange, Interchange::Blocked(_)) {
            let band = inner.of.header().loops().filter(|it| it.depth() >= l.depth());
            let assumptions =
                band.flat_map(|it| analysis.loops[it.id.index()].concurrency.assumptions.clone());
            let offer = Offer::Interchange {
                inner: site_of_loop(inner.of),
                splits: walk.interchange != Interchange::Legal,
            };
            offers.push((Some(offer), claims(analysis, assumptions)));
        }
    }
    offers
}

fn check_loop<'a>(
    program: &Program,
    analysis: &Analysis<'a>,
    findings: &LoopFindings<'a>,
    rng: &mut ChaCha8Rng,
) -> Result<Tally, String> {
    let (of, mut tally) = (findings.of, Tally::default());
    let may_round = findings.concurrency.reductions.iter().any(|it| it.operator.rounds());
    for (offer, claims) in
        offers(analysis, findings).into_iter().filter(|it| it.0.is_some() || !it.1.is_empty())
    {
        let (offer, claims, held) = (offer.as_ref(), &claims[..], &mut vec![None; claims.len()]);
        // An assumption that has failed in all runs so far is tried on all small parameters, and on some others.
        let from = |least: i32| (least..9).chain([20, 24, 64, 260]);
        let mut further = from(0).cartesian_product(from(0)).cartesian_product(from(-6));
        for number in 0.. {
            let mut machine = Machine::random(program, rng);
            if number >= INPUTS_PER_PROGRAM {
                let Some(((n, m), k)) =
                    further.next().filter(|_| offer.is_none() && held.contains(&Some(false)))
                else {
                    break;
                };
                machine
                    .variables
                    .extend([("n", n), ("m", m), ("k", k)].map(|(name, it): (_, i32)| (name, f64::from(it))));
            }
            let (inputs, mut serial) = (format!("{:?}", machine.variables), machine.clone());
            if serial.run(&program.body, &mut ()).is_err() {
                continue;
            }
            let outcome =
                machine.run(&program.body, &mut Trial { of, offer, claims, rng, held, tally: &mut tally });
            let (what, may_differ) = match offer {
                Some(Offer::Parallel(_)) => {
                    ("shuffled", may_round && (serial.may_have_rounded || machine.may_have_rounded))
                }
                _ => ("interchanged", false),
            };
            let fault =
                outcome.map_or(Some("its behaviour is undefined".into()), |()| serial.difference(&machine));
            if let Some(fault) = fault.filter(|_| !may_differ) {
                return Err(format!("with {inputs} and {} {what}, {fault}", of.header().name()));
            }
        }
        if let Some(never) = held.iter().position(|&it| it == Some(false)).filter(|_| offer.is_none()) {
            let assumption = loopfacts_report::Wording::new(analysis).assumption(claims[never].assumption);
            return Err(format!("in {}, it never holds that {assumption}", of.header().name()));
        }
    }
    Ok(tally)
}

fn check_seed(seed: u64) -> Result<Tally, String> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let program = generate::program(rng);
    let text = print::as_ir(&program);
    let outcome = analysis::analyze(
        &analysis::with_loaded_values(lowered(&text, false)?),
        analysis::Options::default(),
        |analysis| {
            let mut tallies = analysis.loops.iter().map(|it| check_loop(&program, analysis, it, rng));
            tallies.try_fold(Tally::default(), |sum, more| Ok(sum.merge(more?)))
        },
    );
    outcome.map_err(|failure: String| format!("seed {seed}, analysed:\n{text}\n{program}\n{failure}"))
}

#[test]
fn every_offered_order_computes_the_same_and_every_assumption_can_hold() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", DEFAULT_PROGRAMS));
    let tally = check_all(&(first..first + count).collect_vec(), |&seed| check_seed(seed));
    if count >= DEFAULT_PROGRAMS {
        tally.assert_at_least(MINIMUMS);
    }
}
