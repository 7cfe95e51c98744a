//! From objects, distances and cases to one verdict for a pair.

crate::rules! { verdicts:
    /// {x} and {y} are different objects. They are those of the origins a and b.
    #[rules_out(clash(a, b))]
    relation separated(a: Value<'a>, b: Value<'a>, x: Value<'a>, y: Value<'a>, Rule);

    /// Two objects of kinds that never coincide are different.
    #[rule(kinds_never_coincide)]
    separated(a, b, x.0, y.0, rule) <-- objects(a, b, x, y), apart(x.1, y.1, rule), if x != y || x.1 == Kind::Invalid;

    /// A pointer that is made before a local escapes, and not from that local, points elsewhere.
    #[rule(not_escaped)]
    separated(a, b, x.0, y.0, Rule::NotEscaped) <--
        objects(a, b, x, y), for (own, other) in [(x, y), (y, x)], if own.1 == Kind::Local && other.1 == Kind::Foreign,
        hidden_until(own.0, escape), if escape.is_none_or(|moment| Moment::of(other.0) < moment);

    /// All that gives the two pointers their values is known, and gives them different objects.
    #[rule(known_distinct)]
    separated(a, b, x.0, y.0, Rule::KnownDistinct) <-- objects(a, b, x, y), distinct(x.0, y.0);

    relation clash(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    clash(a, b, x.0, y.0) <-- objects(a, b, x, y), !separated(a, b, x.0, y.0, _);

    /// Objects alone do not settle the case. Only the cases that need to know are listed.
    relation contested(Case<'a>);
    relation weighed(Case<'a>);
    weighed(c) <-- excluded(c, x, y, _);
    weighed(c) <-- (subcase(c, _) | subcase(_, c));
    contested(c) <-- weighed(c), clash(c.origins[0], c.origins[1], x, y), !excluded(c, x, y, _);

    #[cited] relation reason_apart(Value<'a>, Value<'a>, Rule);
    reason_apart(a, b, rule) <-- origins(a, b), !clash(a, b, _, _), agg rule = max(it) in separated(a, b, _, _, it);

    /// {c} {verdict}. That needs no look at subcases, and here partial means any overlap.
    #[rules_out(doubted(c.pair, verdict))]
    relation plainly(c: Case<'a>, verdict: Verdict);
    plainly(c, verdict) <-- weighed(c), decided(c, verdict, rule);

    /// In the case, no two objects of the origins can be one.
    #[rule(objects_differ_in_case)]
    plainly(c, Verdict::No) <-- weighed(c), !contested(c), agg _ = count() in separated(c.origins[0], c.origins[1], _, _, _);
    plainly(c, Verdict::Partial) <-- plainly(c, Verdict::Must), if c.pair.sides().iter().all(|side| side.least_size > 0);

    /// Some case of the pair has the verdict, so all may.
    relation candidate(Pair<'a>, Verdict);
    candidate(c.pair, verdict) <-- plainly(c, verdict);

    /// Some execution in the case may not have the verdict.
    relation doubt(Case<'a>, Verdict);
    doubt(part, verdict) <-- subcase(_, part), !subcase(part, _), candidate(part.pair, verdict), !plainly(part, verdict);
    doubt(whole, verdict) <-- doubt(part, verdict), subcase(whole, part), !plainly(whole, verdict);

    /// Some execution of the pair may not.
    relation doubted(Pair<'a>, Verdict);
    doubted(c.pair, verdict) <-- doubt(c, verdict), if c.depth == 0;

    /// {p} {found.1}.
    relation finding(p: Pair<'a>, found: (Rule, Verdict));
    finding(c.pair, (*rule, *verdict)) <-- decided(c, verdict, rule), if c.depth == 0;

    /// No two objects of the origins can hold both accesses.
    #[rule(objects_excluded)]
    finding(c.pair, (*rule, Verdict::No)) <-- excluded(c, x, _, rule), if c.depth == 0, !contested(c);

    /// An access of no bytes meets no other.
    #[rule(empty_access)]
    finding(p, (Rule::EmptyAccess, Verdict::No)) <--
        unplaced(_, _, p), if p.sides().iter().any(|side| side.greatest_size == Some(0));

    /// A verdict holds if it does for each input of a phi or select.
    #[rule(every_alternative)]
    finding(c.pair, (Rule::EveryAlternative, *verdict)) <--
        subcase(c, _), if c.depth == 0, candidate(c.pair, verdict), !doubted(c.pair, verdict);

    /// {p} {verdict}. The pairs that are not listed may alias.
    pub relation verdict(p: Pair<'a>, verdict: Verdict, Rule);

    /// The addresses are a constant apart, and the sizes decide.
    #[rule(constant_distance)]
    verdict(p, verdict, Rule::ConstantDistance) <--
        pair(p), if let Some(verdict) = p.constant_distance().and_then(|distance| p.at_distance(distance));

    /// The pointers point into different objects.
    #[rule(different_objects)]
    verdict(p, Verdict::No, rule) <-- reason_apart(a, b, rule), unplaced(a, b, p);
    verdict(p, first.1, first.0) <-- has_finding(p), agg first = min(it) in finding(p, it);
    relation has_finding(Pair<'a>);
    has_finding(p) <-- finding(p, _), origin(p.first.pointer, a), origin(p.second.pointer, b), !reason_apart(a, b, _);
}
