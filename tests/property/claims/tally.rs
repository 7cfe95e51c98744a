//! How much was really checked, so that a silent analysis or a barren generator cannot pass.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Scev,
    RecurrenceScev,
    SignedRange,
    UnsignedRange,
    KnownBits,
    Address,
    RecurrenceAddress,
    ConstantCount,
    SymbolicCount,
    SymbolicMax,
    ConstantMax,
    TripMultiple,
    NoAlias,
    MustAlias,
    PartialAlias,
    ConditionalCount,
    ConditionalAddress,
    AssumedUnchanged,
    AssumedNoWrap,
    AssumedPositive,
    AssumedMultiple,
    ProvedAssumption,
    Subscripts,
    SymbolicSubscripts,
    ProvedBounds,
    ExactDomain,
    JoinedRegion,
    Independent,
    ConditionallyParallel,
    Distance,
    Direction,
    Reduction,
    Vectorisable,
    /// Runs of a loop in another order.
    Shuffled,
    SplitAccumulator,
    PrivateCopy,
    Interchanged,
    /// Runs of a loop with an assumption of this kind.
    Held(&'static str),
    Failed(&'static str),
    /// Not claims: programs with a run that never ends, and programs checked after promotion.
    EndlessProgram,
    PromotedProgram,
}

/// For each kind, the number of claims that held in at least one run.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<Kind, usize>);

impl Tally {
    pub fn add(&mut self, kind: Kind, count: usize) {
        *self.0.entry(kind).or_default() += count;
    }

    pub fn merge(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(kind, count)| self.add(kind, count));
        self
    }

    pub fn assert_at_least(&self, minimums: &[(Kind, usize)]) {
        println!("{self:#?}");
        let is_short = |(kind, minimum): &&(Kind, usize)| self.0.get(kind).unwrap_or(&0) < minimum;
        let short: Vec<_> = minimums.iter().filter(is_short).collect();
        assert!(short.is_empty(), "fewer were checked than these minimums: {short:?}");
    }
}
