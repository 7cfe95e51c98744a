//! What type-based and scoped alias metadata promise. Their relations are empty unless the user trusts them.
//!
//! Terminates: a step along a type's members never raises the offset.

crate::rules! { metadata:
    /// The place at the first offset in the first type is the place at the second offset in the second.
    relation lies_at(Symbol, u64, Symbol, u64);
    lies_at(aggregate, offset, aggregate, offset) <-- access_type(_, aggregate, offset);
    lies_at(aggregate, offset, member, rest - start) <--
        lies_at(aggregate, offset, outer, rest), type_member(outer, start, member), if start <= rest,
        agg starts = all(it) in type_member(outer, it, _), if !starts.iter().any(|next| next > start && next <= rest);

    relation type_root(Symbol, u64, Symbol);
    type_root(aggregate, offset, root) <-- lies_at(aggregate, offset, root, _), !type_member(root, _, _);

    /// In one hierarchy of types, two accesses overlap only if the path to one passes the other.
    relation disjoint_types((Symbol, u64), (Symbol, u64));
    disjoint_types((*a, *at), (*b, *bt)) <--
        type_root(a, at, root), type_root(b, bt, root), !lies_at(a, at, b, bt), !lies_at(b, bt, a, at);

    /// Accesses of disjoint types do not overlap.
    #[rule(type_metadata)]
    finding(p, (Rule::TypeMetadata, Verdict::No)) <--
        access_type(v, a, at), typed_pair(v, p), access_type(p.second.instruction, b, bt), disjoint_types((*a, *at), (*b, *bt));

    relation has_metadata(bool);
    has_metadata(true) <-- (access_type(_, _, _) | in_scope(_, _, _));
    relation typed_pair(Value<'a>, Pair<'a>);
    typed_pair(p.first.instruction, p) <-- has_metadata(_), unplaced(_, _, p), if p.sides().iter().all(|side| side.kind.is_some());

    /// One access of the pair has scopes in this domain.
    #[cited] relation scoped(Pair<'a>, Value<'a>, /* the other */ Value<'a>, /* domain */ Symbol);
    scoped(p, own.instruction, other.instruction, domain) <--
        has_metadata(_), unplaced(_, _, p), for (own, other) in [(p.first, p.second), (p.second, p.first)], in_scope(own.instruction, domain, _);

    /// One of those scopes is not excluded by the other access, or may start anew between the two.
    relation unexcluded(Pair<'a>, Value<'a>, Symbol);
    unexcluded(p, own, domain) <-- scoped(p, own, other, domain), in_scope(own, domain, scope), !outside_scope(other, scope);
    unexcluded(p, own, domain) <--
        scoped(p, own, _, domain), in_scope(own, domain, scope), scope_start(start, scope),
        if p.scope != Scope::Iteration && start.innermost_loop().is_some();

    /// One access excludes all the scopes that the other has in a domain.
    #[rule(scope_metadata)]
    finding(p, (Rule::ScopeMetadata, Verdict::No)) <--
        scoped(p, own, _, domain), !unexcluded(p, own, domain), !only_reads(_);
}
