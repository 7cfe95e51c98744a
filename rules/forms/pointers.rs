//! Recipes for `getelementptr`. A pointer is an integer of its index width.

ascent::ascent_source! { pointers:
    computed(p) <-- gep(p, _, _, _);

    // With nusw, the unsigned base plus the signed offsets is the true address.
    opens(p, Unsigned) <-- gep(p, _, _, _), if p.has(Nusw);

    relation address_view(Value<'a>, View);
    address_view(p, Wrapped) <-- gep(p, _, _, _);
    address_view(p, view) <-- wanted(p, view), if matches!(view, Wide(Unsigned, _)) && p.has(Nusw);

    // gep = (… ((base + offset) + scale[n-1] * index[n-1]) …) + scale[0] * index[0]
    converts(p.read(*view).part(*terms), base.read(*view), offset) <-- address_view(p, view), gep(p, base, offset, terms);
    combines(t.part(*n), How::AddScaled(*scale), t.part(n + 1), index.widened(Signed, t.width())) <--
        address_view(p, view), gep_term(p, n, index, scale), let t = p.read(*view);

    form(t, if t.part == 0 { t.capped(sum) } else { sum }) <--
        operands(t, how, rest, index), if let How::AddScaled(scale) = how,
        let sum = rest.plus_scaled(u128::from(*scale), index.truncated(t.width()));
}
