//! The ranges that attributes and metadata declare. A value outside them is poison.

ascent::ascent_source! { declared:
    relation declared(Value<'a>, Range);
    declared(v, Range::between(*low, *high, v.width())) <-- declared_range(v, low, high);
    declared(v, Range::multiples_of_power(bytes.trailing_zeros(), v.width())) <-- alignment(v, bytes);
}
