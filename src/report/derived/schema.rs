//! The declarations of the derived relations.

pub struct DerivedRelation {
    pub name: &'static str,
    pub doc: &'static str,
    /// Each column's name and Soufflé type, without the function's number.
    pub columns: &'static [(&'static str, &'static str)],
}

macro_rules! derived {
    ($($(#[doc = $doc:literal])+ $relation:ident($($column:ident: $type:ident),+);)*) => {
        pub const DERIVED: &[DerivedRelation] = &[$(DerivedRelation {
            name: stringify!($relation),
            doc: concat!($($doc),+),
            columns: &[$((stringify!($column), stringify!($type))),+],
        }),*];

        /// One function's rows of each relation.
        #[derive(Default)]
        pub struct Tables<'a> {
            $(pub $relation: Vec<[super::Cell<'a>; [$(stringify!($column)),+].len()]>,)*
        }

        impl<'a> Tables<'a> {
            /// In the order of `DERIVED`.
            pub fn all(&self) -> Vec<Vec<&[super::Cell<'a>]>> {
                vec![$(self.$relation.iter().map(|row| &row[..]).collect()),*]
            }
        }
    };
}

derived! {
    /// Every expression, with its width in bits. Equal polynomials have one id.
    expression(expr: number, width: number);
    /// The expression is this constant, read as signed.
    expression_constant(expr: number, constant: symbol);
    /// The expression is a value that no rule looks into.
    expression_value(expr: number, value: number);
    /// The expression is what a load gives if it does not change in the loop. Only in conditional answers.
    expression_steady(expr: number, value: number, header: number);
    /// The expression is a `sext`, `zext` or `trunc` of the operand.
    expression_cast(expr: number, op: symbol, operand: number);
    /// The expression is an operation that does not distribute, named as in `binary`.
    expression_operation(expr: number, op: symbol, left: number, right: number);
    /// The expression is the sum of its operands.
    sum_operand(expr: number, position: number, operand: number);
    /// The expression is the signed coefficient times its factors.
    product(expr: number, coefficient: symbol);
    /// A factor of a product.
    product_factor(expr: number, position: number, factor: number);
    /// The expression is `start` in the loop's first iteration, and grows by `step`, which may be a
    /// recurrence of the same loop.
    recurrence(expr: number, start: number, step: number, header: number);

    /// The integer or pointer equals the expression wherever it is not poison.
    evolution(value: number, expr: number);
    /// The inclusive bounds of an integer.
    value_range(value: number, signed_low: symbol, signed_high: symbol, unsigned_low: symbol, unsigned_high: symbol);
    /// The integer is `scale * cast(x) + offset`, modulo its width. The cast is `none`, or a `sext` or `zext`
    /// that adds `bits`.
    linear(value: number, scale: symbol, x: number, cast: symbol, bits: number, offset: symbol);
    /// The pointer is `base + constant`, plus its `pointer_index` terms, modulo its index width.
    pointer_base(value: number, base: number, constant: symbol);
    /// A term `scale * cast(index)` of a pointer. The cast is as in `linear`, or a `trunc` that drops `bits`.
    pointer_index(value: number, scale: symbol, index: number, cast: symbol, bits: number);

    /// Every natural loop, by its header block. An outermost one has depth 1.
    natural_loop(header: number, depth: number);
    /// The loop lies directly in another.
    loop_parent(header: number, parent: number);
    /// The innermost loop of a block.
    block_loop(block: number, header: number);
    /// How often the loop's back edges are taken, and the rule that says so.
    loop_count(header: number, expr: number, rule: symbol);
    /// The back edges are taken at most this often.
    loop_symbolic_bound(header: number, expr: number);
    /// The back edges are taken at most this often.
    loop_constant_bound(header: number, bound: symbol);
    /// This divides the count plus 1.
    loop_trip_multiple(header: number, multiple: symbol);
    /// Why the loop has no count, and the instruction at fault.
    loop_reason(header: number, cause: symbol, culprit: number);
    /// The loop's count, if the assumptions of the condition hold.
    conditional_count(header: number, expr: number, condition: number);
    /// Two arrays of the loop, one of them written, that nothing tells apart.
    may_overlap(header: number, first: number, second: number);

    /// Every reachable access, numbered as in the JSON Lines report, with its instruction.
    memory_access(access: number, value: number, kind: symbol, address: number);
    /// The pointer that the address starts from, where there is one.
    access_base(access: number, base: number);
    /// The address less its base, in bytes.
    access_offset(access: number, expr: number);
    /// How the address moves in a loop around the access.
    access_class(access: number, header: number, class: symbol);
    /// The bytes by which an affine address grows in each iteration.
    access_stride(access: number, header: number, expr: number);
    /// Why the address is not affine in the loop, and the value at fault.
    access_reason(access: number, header: number, cause: symbol, culprit: number);
    /// The address in the loop, if the assumptions of the condition hold.
    conditional_address(access: number, header: number, expr: number, condition: number);
    /// The stride of such an address, where it is affine.
    conditional_stride(access: number, header: number, expr: number, condition: number);
    /// The verdict on two nearby accesses within one iteration, and the rule that decided. It rests on strict
    /// aliasing if the rule's name ends in `_metadata`.
    alias(first: number, second: number, verdict: symbol, rule: symbol);

    /// The condition assumes that the load gives one value throughout a run of the loop. The proof is `open`,
    /// `by_metadata` or `proved`.
    assumes_unchanged(condition: number, header: number, value: number, proof: symbol);
    /// The condition assumes that the recurrence does not wrap, as `signed` or as `unsigned`.
    assumes_no_wrap(condition: number, header: number, expr: number, sign: symbol, proof: symbol);
    /// The condition assumes that the expression is greater than 0.
    assumes_positive(condition: number, header: number, expr: number, proof: symbol);
    /// The condition assumes that the expression is a multiple of the divisor.
    assumes_multiple(condition: number, header: number, expr: number, divisor: symbol, proof: symbol);

    /// A limit made some answers about the function less precise.
    limit_hit(name: symbol);
}
