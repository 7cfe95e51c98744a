//! The ranges that attributes and metadata declare. A value outside them is poison.

crate::rules! { declared:
    /// {cited(v)} is {range}
    pub relation range(v: Value<'a>, range: Range);

    /// An attribute or metadata declares the range.
    #[rule(declared_range)]
    range(v, Range::between(*low, *high, v.width())) <-- declared_range(v, low, high);

    /// A pointer is a multiple of its declared alignment.
    #[rule(declared_alignment)]
    range(v, Range::multiples_of_power(bytes.trailing_zeros(), v.width())) <-- alignment(v, bytes);
}
