//! How closely the dependence rules are to look at each loop.

/// A call that writes blocks its loop whatever the accesses do, so only this many of them are compared.
pub const MAX_ACCESSES_BESIDE_CALL: usize = 12;

crate::rules! { handover:
    pub relation not_worth_comparing(Loop<'a>);
    not_worth_comparing(s.first) <-- opaque_write(s), size(s, accesses), if *accesses > handover::MAX_ACCESSES_BESIDE_CALL;

    /// Its accesses are not compared.
    pub relation unanalysed(Loop<'a>);
    unanalysed(l) <-- not_worth_comparing(l);
    unanalysed(s.first) <-- flaw(s, found), if matches!(found.kind, Hindrance::TooLarge | Hindrance::IrreducibleControl);

    /// Under the assumptions, the number of iterations is known as the loop starts.
    #[rules_out(blocker(l))]
    #[cited] pub relation counted(l: Loop<'a>, Assumptions<'a>);
    counted(l, found.1) <-- extent(s, l, found), if s.first == *l;

    /// Nothing blocks the loop so far, so its scalars are looked at too.
    pub relation examined(Loop<'a>);
    examined(l) <-- counted(l, _), !unanalysed(l), !opaque_write(Scope::of(*l));
}
