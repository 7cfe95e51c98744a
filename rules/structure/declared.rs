//! The ranges that attributes and metadata declare. A value outside them is poison.

ascent::ascent_source! { declared:
    relation declared(Value<'a>, Range);
    declared(v, range) <--
        declared_range(v, low, high), let range = Range::between(*low, *high, v.width()),
        if fired!(v, "declared_range", [say::instruction(v)] => say::lies_in(v, range));
    declared(v, range) <--
        alignment(v, bytes), let range = Range::multiples_of_power(bytes.trailing_zeros(), v.width()),
        if fired!(v, "declared_alignment", [say::instruction(v)] => say::lies_in(v, range));
}
