//! From objects, distances and cases to one verdict for a pair.

ascent::ascent_source! { verdicts:
    /// Why two objects of two origins are not one.
    relation separated(Value<'a>, Value<'a>, Value<'a>, Value<'a>, Rule);
    separated(a, b, x.0, y.0, rule) <--
        objects(a, b, x, y), apart(x.1, y.1, rule), if x != y || x.1 == Kind::Invalid,
        if fired!(a, *rule, [say::object(x.0, x.1), say::object(y.0, y.1)] => say::separated(x.0, y.0, rule)),
        if fired!(a, [say::separated(x.0, y.0, rule)] => say::separations(a, b));

    // A pointer that is made before a local escapes, and not from that local, points elsewhere.
    separated(a, b, x.0, y.0, Rule::NotEscaped) <--
        objects(a, b, x, y), for (own, other) in [(x, y), (y, x)], if own.1 == Kind::Local && other.1 == Kind::Foreign,
        hidden_until(own.0, escape), if escape.is_none_or(|moment| escapes::Moment::of(other.0) < moment),
        if fired!(a, Rule::NotEscaped, [
            say::object(x.0, x.1), say::object(y.0, y.1), if escape.is_some() { say::escapes_later(own.0, other.0) } else { say::never_escapes(own.0) }
        ] => say::separated(x.0, y.0, Rule::NotEscaped)),
        if fired!(a, [say::separated(x.0, y.0, Rule::NotEscaped)] => say::separations(a, b));

    relation clash(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    clash(a, b, x.0, y.0) <-- objects(a, b, x, y), !separated(a, b, x.0, y.0, _);

    /// Objects alone do not settle the case. Only the cases that need to know are listed.
    relation contested(Case<'a>);
    relation weighed(Case<'a>);
    weighed(c) <-- excluded(c, x, y, _), if fired!(x, [say::excluded(c, x, y)] => say::exclusions(c));
    weighed(c) <-- (subcase(c, _) | subcase(_, c));
    contested(c) <-- weighed(c), clash(c.origins[0], c.origins[1], x, y), !excluded(c, x, y, _);

    relation reason_apart(Value<'a>, Value<'a>, Rule);
    reason_apart(a, b, rule) <-- origins(a, b), !clash(a, b, _, _), agg rule = max(it) in separated(a, b, _, _, it);

    /// The case has the verdict without looking at its subcases. Partial means any overlap here.
    relation plainly(Case<'a>, Verdict);
    plainly(c, verdict) <--
        weighed(c), decided(c, verdict, rule),
        if fired!(c.origins[0], [say::decided(*c, *verdict, *rule)] => say::cases_with(c.pair, verdict));
    plainly(c, Verdict::No) <--
        weighed(c), !contested(c), let [a, b] = c.origins,
        if fired!(a, "different_objects", [say::separations(a, b), say::exclusions(c)] => say::case_verdict(c, Verdict::No)),
        if fired!(a, [say::case_verdict(c, Verdict::No)] => say::cases_with(c.pair, Verdict::No));
    plainly(c, Verdict::Partial) <--
        plainly(c, Verdict::Must), if c.pair.sides().iter().all(|side| side.least_size > 0),
        if fired!(c.origins[0], [say::cases_with(c.pair, Verdict::Must)] => say::cases_with(c.pair, Verdict::Partial));

    /// Some execution in the case may not have the verdict.
    relation doubt(Case<'a>, Verdict);
    doubt(part, verdict) <-- subcase(_, part), !subcase(part, _), for verdict in Verdict::ALL, !plainly(part, verdict);
    doubt(whole, verdict) <-- doubt(part, verdict), subcase(whole, part), !plainly(whole, verdict);

    relation finding(Pair<'a>, (Rule, Verdict));
    finding(c.pair, (*rule, *verdict)) <-- decided(c, verdict, rule), if c.depth == 0;
    finding(c.pair, (*rule, Verdict::No)) <--
        excluded(c, x, _, rule), if c.depth == 0, !contested(c),
        if fired!(x, *rule, [say::objects(c.pair, c.origins), say::exclusions(c)] => say::verdict(c.pair, Verdict::No, rule));
    finding(p, (Rule::EmptyAccess, Verdict::No)) <--
        unplaced(a, _, p), if let Some(empty) = p.sides().into_iter().find(|side| side.greatest_size == Some(0)),
        if fired!(a, Rule::EmptyAccess, [say::instruction(empty.instruction)] => say::verdict(p, Verdict::No, Rule::EmptyAccess));
    finding(c.pair, (Rule::EveryAlternative, verdict)) <--
        subcase(c, _), if c.depth == 0, for verdict in Verdict::ALL, !doubt(c, verdict),
        if fired!(c.origins[0], Rule::EveryAlternative,
            [say::objects(c.pair, c.origins), say::cases_with(c.pair, verdict)] => say::verdict(c.pair, verdict, Rule::EveryAlternative));

    /// The pairs that are not listed may alias.
    relation verdict(Pair<'a>, Verdict, Rule);
    verdict(p, verdict, Rule::ConstantDistance) <--
        pair(p), if let Some(verdict) = p.constant_distance().and_then(|distance| p.at_distance(distance)),
        if fired!(p.first.block, Rule::ConstantDistance,
            [say::distance(*p, p.first.address - p.second.address)] => say::verdict(p, verdict, Rule::ConstantDistance));
    verdict(p, Verdict::No, rule) <--
        reason_apart(a, b, rule), unplaced(a, b, p),
        if fired!(a, *rule, [say::objects(*p, [*a, *b])] => say::verdict(p, Verdict::No, rule));
    verdict(p, first.1, first.0) <--
        finding(p, _), origin(p.first.pointer, a), origin(p.second.pointer, b), !reason_apart(a, b, _),
        agg first = min(it) in finding(p, it);
}
