//! The declarations of the derived relations.

use super::cell::Cell;
use super::column::{Column, types};

pub struct DerivedRelation {
    pub name: &'static str,
    pub doc: &'static str,
    /// Without the function's number.
    pub columns: &'static [(&'static str, Column)],
}

/// One function's rows of one relation. It stays empty unless it is wanted.
pub struct Table<'a, const N: usize> {
    pub is_wanted: bool,
    rows: Vec<[Cell<'a>; N]>,
}

impl<'a, const N: usize> Table<'a, N> {
    pub fn push(&mut self, row: [Cell<'a>; N]) {
        self.extend([row]);
    }

    /// Does not even make the rows of a table that is not wanted.
    pub fn extend(&mut self, rows: impl IntoIterator<Item = [Cell<'a>; N]>) {
        if self.is_wanted {
            self.rows.extend(rows);
        }
    }
}

macro_rules! derived {
    ($($(#[doc = $doc:literal])+ $relation:ident($($column:ident: $type:ident),+);)*) => {
        pub const DERIVED: &[DerivedRelation] = &[$(DerivedRelation {
            name: stringify!($relation),
            doc: concat!($($doc),+),
            columns: &[$((stringify!($column), types::$type)),+],
        }),*];

        pub struct Tables<'a> {
            $(pub $relation: Table<'a, { [$(stringify!($column)),+].len() }>,)*
        }

        impl<'a> Tables<'a> {
            /// `wanted` is in the order of `DERIVED`.
            pub fn new(wanted: &[bool]) -> Self {
                let mut wanted = wanted.iter();
                Self { $($relation: Table { is_wanted: wanted.next() == Some(&true), rows: Vec::new() },)* }
            }

            /// The cells of each relation, row after row, in the order of `DERIVED`.
            pub fn all(&self) -> [&[Cell<'a>]; DERIVED.len()] {
                [$(self.$relation.rows.as_flattened()),*]
            }
        }
    };
}

derived! {
    /// Every expression that another relation has, and its parts, with its width in bits.
    expression(expr: Expr, width: small);
    /// The expression is this constant, read as signed.
    expression_constant(expr: Expr, constant: i128);
    /// The expression is a value that no rule looks into.
    expression_value(expr: Expr, value: Value);
    /// The expression is what a load gives if it does not change in the loop, in a conditional answer. In a
    /// formula it is what a header's phi starts from, or `vscale` if the value is the header's terminator.
    expression_steady(expr: Expr, value: Value, header: Loop);
    /// The expression is a `sext`, `zext` or `trunc` of the operand.
    expression_cast(expr: Expr, op: UnaryOp, operand: Expr);
    /// The expression is an operation that does not distribute, named as in `binary`.
    expression_operation(expr: Expr, op: BinaryOp, left: Expr, right: Expr);
    /// The expression is the sum of its operands.
    sum_operand(expr: Expr, position: small, operand: Expr);
    /// The expression is the signed coefficient times its factors.
    product(expr: Expr, coefficient: i128);
    /// A factor of a product.
    product_factor(expr: Expr, position: small, factor: Expr);
    /// The expression is `start` in the loop's first iteration, and grows by `step`, which may be a
    /// recurrence of the same loop.
    recurrence(expr: Expr, start: Expr, step: Expr, header: Loop);

    /// The integer or pointer equals the expression wherever it is not poison.
    evolution(value: Value, expr: Expr);
    /// The inclusive bounds of an integer.
    value_range(value: Value, signed_low: i128, signed_high: i128, unsigned_low: u128, unsigned_high: u128);
    /// The integer is `scale * cast(x) + offset`, modulo its width. The cast is `none`, or a `sext` or `zext`
    /// that adds `bits`.
    linear(value: Value, scale: i128, x: Value, cast: Cast, bits: small, offset: i128);
    /// The pointer is `base + constant`, plus its `pointer_index` terms, modulo its index width.
    pointer_base(value: Value, base: Value, constant: i128);
    /// A term `scale * cast(index)` of a pointer. The cast is as in `linear`, or a `trunc` that drops `bits`.
    pointer_index(value: Value, scale: i128, index: Value, cast: Cast, bits: small);

    /// Every natural loop, by its header block. An outermost one has depth 1.
    natural_loop(header: Loop, depth: small);
    /// The loop lies directly in another.
    loop_parent(header: Loop, parent: Loop);
    /// The innermost loop of a block.
    block_loop(block: Block, header: Loop);
    /// The loop, or one inside it, has the block.
    loop_contains(header: Loop, block: Block);
    /// The loop can be left along this edge.
    loop_exit(header: Loop, from: Block, to: Block);
    /// Each iteration that takes a back edge runs the block, which lies in no inner loop.
    runs_every_iteration(block: Block, header: Loop);
    /// Each iteration runs the block before it takes a back edge or an exit edge. The block lies in no inner loop.
    runs_before_exits(block: Block, header: Loop);
    /// The nearest block that every path to the block passes.
    immediate_dominator(block: Block, dominator: Block);
    /// The innermost loop of an instruction.
    instruction_loop(value: Value, header: Loop);
    /// The integer or pointer is computed in the loop, and may differ between its iterations while the counters of
    /// inner loops are held still.
    varies_in(value: Value, header: Loop);
    /// How often the loop's back edges are taken, and the rule that says so.
    loop_count(header: Loop, expr: Expr, rule: text);
    /// The same count, where it is a constant below 2^127.
    loop_constant_count(header: Loop, back_edges: i128);
    /// The back edges are taken at most this often.
    loop_symbolic_bound(header: Loop, expr: Expr);
    /// The back edges are taken at most this often.
    loop_constant_bound(header: Loop, bound: u128);
    /// This divides the count plus 1.
    loop_trip_multiple(header: Loop, multiple: u128);
    /// Why the loop has no count, and the instruction at fault.
    loop_reason(header: Loop, cause: Cause, culprit: Value);
    /// The loop's count, if the assumptions of the condition hold.
    conditional_count(header: Loop, expr: Expr, condition: Condition);
    /// Two arrays of the loop, one of them written, that nothing tells apart.
    may_overlap(header: Loop, first: Value, second: Value);

    /// Every reachable access, numbered as in the JSON Lines report, with its instruction.
    memory_access(access: Access, value: Value, kind: AccessKind, address: Expr);
    /// Every access in a loop, with its innermost loop, its instruction and its kind.
    loop_access(header: Loop, access: Access, value: Value, kind: AccessKind);
    /// The pointer that the address starts from, where there is one.
    access_base(access: Access, base: Value);
    /// The address less its base, in bytes.
    access_offset(access: Access, expr: Expr);
    /// How the address moves in a loop around the access.
    access_class(access: Access, header: Loop, class: Class);
    /// The bytes by which an affine address grows in each iteration.
    access_stride(access: Access, header: Loop, expr: Expr);
    /// The same stride, where it is a constant.
    access_constant_stride(access: Access, header: Loop, bytes: i128);
    /// Why the address is not affine in the loop, and the value at fault.
    access_reason(access: Access, header: Loop, cause: Cause, culprit: Value);
    /// The address in the loop, if the assumptions of the condition hold.
    conditional_address(access: Access, header: Loop, expr: Expr, condition: Condition);
    /// The stride of such an address, where it is affine.
    conditional_stride(access: Access, header: Loop, expr: Expr, condition: Condition);
    /// The verdict on two nearby accesses within one iteration, and the rule that decided. It rests on strict
    /// aliasing if the rule's name ends in `_metadata`.
    alias(first: Access, second: Access, verdict: Verdict, rule: text);

    /// What the summary of its callee says of a call, such as `writes_anywhere`, `may_fail` or `sets_errno`. With
    /// `summarised`, the call does nothing but that and its touches. With `assumed`, that rests on another unit.
    call_behaviour(call: Value, behaviour: text);
    /// A call in a loop may `read` or `write` the object that the address points into. The touches are numbered as in
    /// the JSON Lines report.
    call_touch(call: Value, touch: small, effect: text, address: Expr);
    /// It touches at most this many bytes from the address on, and none if that is not positive.
    call_touch_length(touch: small, length: Expr);
    /// Like `dependence`, where a callee makes one of the accesses. The hazard is that, or the cause of `undecided_pair`.
    call_dependence(header: Loop, source: Value, sink: Value, hazard: text);

    /// A maximal region of static control, by its first loop, and what it assumes.
    affine_region(first: Loop, condition: Condition);
    /// The loop lies wholly in the region.
    region_loop(header: Loop, first: Loop);
    /// An invariant that the region's domains and subscripts name.
    region_parameter(first: Loop, expr: Expr);
    /// What keeps the loop out of a region, and the instruction at fault.
    loop_obstacle(header: Loop, kind: Hindrance, culprit: Value);
    /// Under the condition, the access touches an array of elements of this size, from this offset within one.
    access_array(access: Access, base: Value, element: i128, member: i128, condition: Condition);
    /// A subscript of such an access. The outermost dimension is 0.
    access_subscript(access: Access, dimension: small, expr: Expr);
    /// The number of elements in a dimension other than the outermost.
    access_dimension(access: Access, dimension: small, size: Expr);
    /// By how much the subscript grows in each iteration of a loop.
    subscript_coefficient(access: Access, dimension: small, header: Loop, expr: Expr);

    /// Whether the loop's iterations may run at once, if the condition holds.
    loop_verdict(header: Loop, verdict: Parallelism, condition: Condition);
    /// A vectorisable loop may run at most this many iterations in step. Without a row it is any number.
    vector_width(header: Loop, width: i128);
    /// No two iterations touch one byte through one base, one of them writing. This assumes nothing.
    independent_loop(header: Loop);
    /// The loop accumulates into a header phi, or into the cell of a load.
    loop_reduction(header: Loop, accumulator: Value, operator: text);
    /// An instruction that keeps the iterations in order, with the kind that the JSON Lines report gives it.
    loop_blocker(header: Loop, kind: text, culprit: Value);
    /// In one run of the loop, the sink may touch a byte after the source has. The loop carries the dependence,
    /// or it lies within one iteration and in no inner loop.
    dependence(header: Loop, source: Access, sink: Access, hazard: Hazard);
    /// Its direction in a loop around both accesses, such as `<` or `=`.
    dependence_direction(header: Loop, source: Access, sink: Access, within: Loop, direction: text);
    /// By how many iterations of that loop the sink is later, where that is a constant.
    dependence_distance(header: Loop, source: Access, sink: Access, within: Loop, distance: i128);
    /// The two accesses may meet in any order, and this is why that is not decided.
    undecided_pair(header: Loop, first: Access, second: Access, cause: text);
    /// The access jumps in its innermost loop and has unit stride in an outer one, and whether those two may
    /// change places.
    against_layout(access: Access, outer: Loop, interchange: Interchange);
    /// What else that interchange changes or needs, with the kind that the JSON Lines report gives it.
    interchange_caveat(access: Access, outer: Loop, kind: text, culprit: Value);

    /// That of the condition's weakest assumption. Bounds on subscripts and some other assumptions have no
    /// relation of their own, but count here and show when the condition is printed.
    condition_proof(condition: Condition, proof: Proof);
    /// One of its assumptions counts as proved only because the source language demands it.
    rests_on_language(condition: Condition);
    /// The condition assumes that no byte written through one base is touched through the other.
    assumes_no_overlap(condition: Condition, first: Value, second: Value, proof: Proof);
    /// The condition assumes that the load gives one value throughout a run of the loop. The proof is `open`,
    /// `by_metadata` or `proved`.
    assumes_unchanged(condition: Condition, header: Loop, value: Value, proof: Proof);
    /// The condition assumes that the recurrence does not wrap, as `signed` or as `unsigned`.
    assumes_no_wrap(condition: Condition, header: Loop, expr: Expr, sign: Sign, proof: Proof);
    /// The condition assumes that the expression is greater than 0.
    assumes_positive(condition: Condition, header: Loop, expr: Expr, proof: Proof);
    /// The condition assumes that the expression is a multiple of the divisor.
    assumes_multiple(condition: Condition, header: Loop, expr: Expr, divisor: u128, proof: Proof);
    /// The condition assumes that no error path is taken that ends in this instruction, or lies within its callee.
    assumes_no_error(condition: Condition, call: Value);
    /// The condition assumes that the call reaches the definition in another unit.
    assumes_definition(condition: Condition, call: Value);

    /// The cost of an innermost loop on x86-64, as it is written and with the chosen formulae, in thousandths
    /// of an instruction for each iteration.
    reduction_cost(header: Loop, before: i128, after: i128);
    /// A group of uses of one induction expression: an `address`, a `value` or a `zero_test`.
    use_group(header: Loop, group: small, kind: text, expr: Expr);
    /// The user takes the value, which is the group's expression plus the offset. A test is its own user.
    induction_use(header: Loop, group: small, user: Value, value: Value, offset: Expr);
    /// A formula for the group, the rule that made it, whether it is `chosen`, `outpriced`, a `superset` or
    /// `dominated`, and the loop's cost with it.
    use_formula(header: Loop, group: small, formula: small, rule: text, verdict: text, cost: i128);
    /// The formula has this recurrence, times the scale.
    formula_recurrence(header: Loop, formula: small, scale: i128, register: Expr);
    /// The formula adds this invariant register.
    formula_base(header: Loop, formula: small, register: Expr);
    /// The formula's immediates, unless both are 0. The unfolded one needs an add of its own.
    formula_offset(header: Loop, formula: small, offset: Expr, unfolded: Expr);

    /// A limit made some answers about the function less precise.
    limit_hit(name: Limit);
}
