//! From objects, distances and cases to one verdict for a pair.

ascent::ascent_source! { verdicts:
    /// Why two objects of two origins are not one.
    relation separated(Value<'a>, Value<'a>, Value<'a>, Value<'a>, Rule);
    separated(a, b, x.0, y.0, rule) <-- objects(a, b, x, y), apart(x.1, y.1, rule), if x != y || x.1 == Kind::Invalid;

    // A pointer that is made before a local escapes, and not from that local, points elsewhere.
    separated(a, b, x.0, y.0, Rule::NotEscaped) <--
        objects(a, b, x, y), for (own, other) in [(x, y), (y, x)], if own.1 == Kind::Local && other.1 == Kind::Foreign,
        hidden_until(own.0, escape), if escape.is_none_or(|moment| escapes::Moment::of(other.0) < moment);

    relation clash(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    clash(a, b, x.0, y.0) <-- objects(a, b, x, y), !separated(a, b, x.0, y.0, _);

    relation sized_clash(Case<'a>, usize, /* the other side's object */ Value<'a>, /* its size */ u64, Value<'a>, Value<'a>);
    sized_clash(c, side, other, size, x, y) <--
        clash(a, b, x, y), if x != y, for (side, other) in [(0, y), (1, x)], object_size(other, size), case(a, b, c);

    /// The side's access cannot lie in the other side's object.
    relation outsized(Case<'a>, Value<'a>, Value<'a>);
    outsized(c, x, y) <-- sized_clash(c, side, _, size, x, y), if c.pair.sides()[*side].least_size > *size;
    outsized(c, x, y) <--
        sized_clash(c, side, _, size, x, y), dereferenceable([x, y][*side], bytes), if bytes > size;

    // An access that starts an inbounds offset into its object ends at least that far in.
    outsized(c, x, y) <--
        sized_clash(c, side, _, size, x, y), let own = c.pair.sides()[*side], least_offset(own.pointer, offset),
        if offset.saturating_add(own.least_size) > *size;

    /// The pointer is at least this far from the start of its object.
    relation least_offset(Value<'a>, u64);
    least_offset(p, least) <-- pointer(p), gep(p, _, offset), if p.has(Inbounds), !gep_index(p, _), if let Ok(least) = u64::try_from(*offset);

    /// Objects alone do not settle the case.
    relation contested(Case<'a>);
    contested(c) <-- clash(a, b, x, y), case(a, b, c), !outsized(c, x, y);

    relation reason_apart(Value<'a>, Value<'a>, Rule);
    reason_apart(a, b, rule) <-- origins(a, b), !clash(a, b, _, _), agg rule = max(it) in separated(a, b, _, _, it);

    /// Some execution in the case may not have the verdict.
    relation doubt(Case<'a>, Verdict);
    doubt(part, verdict) <--
        subcase(_, part), !subcase(part, _), for verdict in [Verdict::No, Verdict::Must],
        !decided(part, verdict, _), (contested(part) | if verdict == Verdict::Must);
    doubt(whole, verdict) <--
        doubt(part, verdict), subcase(whole, part), !decided(whole, verdict, _), (contested(whole) | if *verdict == Verdict::Must);

    relation finding(Pair<'a>, (Rule, Verdict));
    finding(c.pair, (*rule, *verdict)) <-- decided(c, verdict, rule), if c.depth == 0;
    finding(c.pair, (Rule::LargerThanObject, Verdict::No)) <-- outsized(c, _, _), if c.depth == 0, !contested(c);
    finding(c.pair, (Rule::EveryAlternative, verdict)) <--
        subcase(c, _), if c.depth == 0, for verdict in [Verdict::No, Verdict::Must], !doubt(c, verdict);

    /// The pairs that are not listed may alias.
    relation verdict(Pair<'a>, Verdict, Rule);
    verdict(p, verdict, Rule::ConstantDistance) <--
        pair(p), if let Some(verdict) = p.constant_distance().and_then(|distance| p.at_distance(distance));
    verdict(c.pair, Verdict::No, rule) <-- reason_apart(a, b, rule), case(a, b, c), if c.depth == 0;
    verdict(p, first.1, first.0) <--
        finding(p, _), origin(p.first.pointer, a), origin(p.second.pointer, b), !reason_apart(a, b, _),
        agg first = min(it) in finding(p, it);
}
