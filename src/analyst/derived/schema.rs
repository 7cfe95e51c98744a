//! The declarations of the derived relations.

use super::cell::Cell;
use super::column::{Column, types};
use crate::analysis::Depth;

pub struct DerivedRelation {
    pub name: &'static str,
    pub doc: &'static str,
    /// Without the function's number.
    pub columns: &'static [(&'static str, Column)],
    /// The stages behind it.
    pub depth: Depth,
}

/// One function's rows of one relation. It stays empty unless it is wanted.
pub struct Table<'a, const N: usize> {
    pub is_wanted: bool,
    /// Row after row.
    cells: Vec<Cell<'a>>,
}

impl<'a, const N: usize> Table<'a, N> {
    pub fn push(&mut self, row: [Cell<'a>; N]) {
        if self.is_wanted {
            self.cells.extend_from_slice(&row);
        }
    }

    /// Does not even make the rows of a table that is not wanted. For each iterator, a vector's own `extend` would be
    /// several times the code.
    pub fn extend(&mut self, rows: impl IntoIterator<Item = [Cell<'a>; N]>) {
        if self.is_wanted {
            for row in rows {
                self.cells.extend_from_slice(&row);
            }
        }
    }
}

macro_rules! derived {
    ($($(#[doc = $doc:literal])+ $relation:ident($($column:ident: $type:ident),+) in $depth:ident;)*) => {
        pub const DERIVED: &[DerivedRelation] = &[$(DerivedRelation {
            name: stringify!($relation),
            doc: concat!($($doc),+),
            columns: &[$((stringify!($column), types::$type)),+],
            depth: Depth::$depth,
        }),*];

        pub struct Tables<'a> {
            $(pub $relation: Table<'a, { [$(stringify!($column)),+].len() }>,)*
        }

        impl<'a> Tables<'a> {
            /// `wanted` is in the order of `DERIVED`.
            pub fn new(wanted: &[bool]) -> Self {
                let mut wanted = wanted.iter();
                Self { $($relation: Table { is_wanted: wanted.next() == Some(&true), cells: Vec::new() },)* }
            }

            /// The cells of each relation, in the order of `DERIVED`.
            pub fn all(&self) -> [&Vec<Cell<'a>>; DERIVED.len()] {
                [$(&self.$relation.cells),*]
            }
        }
    };
}

derived! {
    /// Every expression that another relation has, and its parts, with its width in bits.
    expression(expr: Expr, width: small) in Scalars;
    /// Each of those as the text report would write it, and exactly as in JSON Lines.
    expression_text(expr: Expr, text: text, exact: text) in Scalars;
    /// Each of those as a formula to calculate with. It has no casts, so it is exact as long as nothing wraps.
    expression_formula(expr: Expr, formula: Formula) in Scalars;
    /// The expression is this constant, read as signed.
    expression_constant(expr: Expr, constant: i128) in Scalars;
    /// The expression is a value that no rule looks into.
    expression_value(expr: Expr, value: Value) in Scalars;
    /// The expression is what a load gives if it does not change in the loop, in a conditional answer. In a
    /// formula it is what a header's phi starts from, or `vscale` if the value is the header's terminator.
    expression_steady(expr: Expr, value: Value, header: Loop) in Scalars;
    /// The expression is a `sext`, `zext` or `trunc` of the operand.
    expression_cast(expr: Expr, op: UnaryOp, operand: Expr) in Scalars;
    /// The expression is an operation that does not distribute, named as in `binary`.
    expression_operation(expr: Expr, op: BinaryOp, left: Expr, right: Expr) in Scalars;
    /// The expression is the sum of its operands.
    sum_operand(expr: Expr, position: small, operand: Expr) in Scalars;
    /// The expression is the signed coefficient times its factors.
    product(expr: Expr, coefficient: i128) in Scalars;
    /// A factor of a product.
    product_factor(expr: Expr, position: small, factor: Expr) in Scalars;
    /// The expression is `start` in the loop's first iteration, and grows by `step`, which may be a
    /// recurrence of the same loop.
    recurrence(expr: Expr, start: Expr, step: Expr, header: Loop) in Scalars;

    /// The integer or pointer equals the expression wherever it is not poison.
    evolution(value: Value, expr: Expr) in Scalars;
    /// The inclusive bounds of an integer.
    value_range(value: Value, signed_low: i128, signed_high: i128, unsigned_low: u128, unsigned_high: u128) in Scalars;
    /// The integer is `scale * cast(x) + offset`, modulo its width. The cast is `none`, or a `sext` or `zext`
    /// that adds `bits`.
    linear(value: Value, scale: i128, x: Value, cast: Cast, bits: small, offset: i128) in Scalars;
    /// The pointer is `base + constant`, plus its `pointer_index` terms, modulo its index width.
    pointer_base(value: Value, base: Value, constant: i128) in Scalars;
    /// A term `scale * cast(index)` of a pointer. The cast is as in `linear`, or a `trunc` that drops `bits`.
    pointer_index(value: Value, scale: i128, index: Value, cast: Cast, bits: small) in Scalars;

    /// Every natural loop, by its header block. An outermost one has depth 1.
    natural_loop(header: Loop, depth: small) in Structure;
    /// The loop lies directly in another.
    loop_parent(header: Loop, parent: Loop) in Structure;
    /// The innermost loop of a block.
    block_loop(block: Block, header: Loop) in Structure;
    /// The loop, or one inside it, has the block.
    loop_contains(header: Loop, block: Block) in Structure;
    /// The loop can be left along this edge.
    loop_exit(header: Loop, from: Block, to: Block) in Structure;
    /// Each iteration that takes a back edge runs the block, which lies in no inner loop.
    runs_every_iteration(block: Block, header: Loop) in Structure;
    /// Each iteration runs the block before it takes a back edge or an exit edge. The block lies in no inner loop.
    runs_before_exits(block: Block, header: Loop) in Structure;
    /// The nearest block that every path to the block passes.
    immediate_dominator(block: Block, dominator: Block) in Structure;
    /// The nearest block that every path from the block to a return or a dead end passes.
    immediate_post_dominator(block: Block, post_dominator: Block) in Structure;
    /// Whether the block runs depends on the way that the second one ends, and it does run after the edge to the third.
    control_dependence(block: Block, on: Block, via: Block) in Structure;
    /// The comparison holds whenever the block runs. Only its 24 nearest guards are listed.
    guard(block: Block, left: Value, predicate: Predicate, right: Value) in Structure;
    /// The loop's place among those of its function, from 0: each comes after all that can run before it starts.
    loop_order(header: Loop, position: small) in Structure;
    /// The second loop starts once the first has ended, with no branch between them but for error paths.
    next_loop(first: Loop, second: Loop) in Structure;
    /// The instruction lies between the loop and its next one, and may touch memory.
    between_loops(first: Loop, value: Value) in Structure;
    /// The load or copy may read bytes that the store, memory intrinsic or call has written.
    reaching_store(load: Value, store: Value) in Structure;
    /// The search for those has ended after 256 writes and merges, so there may be others.
    reaching_stores_cut(load: Value) in Structure;
    /// The innermost loop of an instruction.
    instruction_loop(value: Value, header: Loop) in Structure;
    /// The value, of any type, is computed in the loop, and may differ between its iterations while the counters of
    /// inner loops are held still.
    varies_in(value: Value, header: Loop) in Scalars;
    /// How often the loop's back edges are taken, and the rule that says so.
    loop_count(header: Loop, expr: Expr, rule: text) in Scalars;
    /// The same count, where it is a constant below 2^127.
    loop_constant_count(header: Loop, back_edges: i128) in Scalars;
    /// How often the body runs each time the loop is entered, whether it tests at the top or at the bottom.
    loop_runs(header: Loop, expr: Expr) in Scalars;
    /// The same, where it is a constant.
    loop_constant_runs(header: Loop, runs: i128) in Scalars;
    /// The back edges are taken at most this often.
    loop_symbolic_bound(header: Loop, expr: Expr) in Scalars;
    /// The back edges are taken at most this often.
    loop_constant_bound(header: Loop, bound: u128) in Scalars;
    /// This divides the count plus 1.
    loop_trip_multiple(header: Loop, multiple: u128) in Scalars;
    /// Why the loop has no count, and the instruction at fault.
    loop_reason(header: Loop, cause: Cause, culprit: Value) in Scalars;
    /// The loop's count, if the assumptions of the condition hold.
    conditional_count(header: Loop, expr: Expr, condition: Condition) in Aliases;
    /// Two arrays of the loop, one of them written, that nothing tells apart.
    may_overlap(header: Loop, first: Value, second: Value) in Aliases;

    /// Every reachable access, numbered as in the JSON Lines report, with its instruction.
    memory_access(access: Access, value: Value, kind: AccessKind, address: Expr) in Scalars;
    /// Every access in a loop, with its innermost loop, its instruction and its kind.
    loop_access(header: Loop, access: Access, value: Value, kind: AccessKind) in Structure;
    /// The pointer that the address starts from, where there is one.
    access_base(access: Access, base: Value) in Scalars;
    /// The address less its base, in bytes.
    access_offset(access: Access, expr: Expr) in Scalars;
    /// How the address moves in a loop around the access.
    access_class(access: Access, header: Loop, class: Class) in Scalars;
    /// The bytes by which an affine address grows in each iteration.
    access_stride(access: Access, header: Loop, expr: Expr) in Scalars;
    /// The same stride, where it is a constant.
    access_constant_stride(access: Access, header: Loop, bytes: i128) in Scalars;
    /// In its innermost loop, the access moves by at most one element, at least under conditions, though not by a constant.
    moves_by_element(access: Access) in Aliases;
    /// Why the address is not affine in the loop, and the value at fault.
    access_reason(access: Access, header: Loop, cause: Cause, culprit: Value) in Scalars;
    /// The address in the loop, if the assumptions of the condition hold.
    conditional_address(access: Access, header: Loop, expr: Expr, condition: Condition) in Aliases;
    /// The stride of such an address, where it is affine.
    conditional_stride(access: Access, header: Loop, expr: Expr, condition: Condition) in Aliases;
    /// The verdict on two nearby accesses within one iteration, and the rule that decided. It rests on strict
    /// aliasing if the rule's name ends in `_metadata`.
    alias(first: Access, second: Access, verdict: Verdict, rule: text) in Aliases;

    /// The function's number among the definitions of its program.
    function_definition(definition: small) in Structure;
    /// The call reaches that definition, in this unit or another.
    call_definition(call: Value, definition: small) in Structure;
    /// What the function's summary says of it, in the words of `call_behaviour`.
    function_behaviour(behaviour: text) in Structure;
    /// The function or one that it calls may touch memory through the argument at this position.
    function_touches_argument(effect: Effect, position: small) in Structure;
    /// Likewise for the global with this name.
    function_touches_global(effect: Effect, name: text) in Structure;
    /// What the summary of its callee says of a call, such as `writes_anywhere`, `may_fail` or `sets_errno`. With
    /// `summarised`, the call does nothing but that and its touches. With `assumed`, that rests on another unit.
    call_behaviour(call: Value, behaviour: text) in Structure;
    /// A call in a loop may `read` or `write` the object that the address points into. The touches are numbered as in
    /// the JSON Lines report.
    call_touch(call: Value, touch: small, effect: text, address: Expr) in Scalars;
    /// It touches at most this many bytes from the address on, and none if that is not positive.
    call_touch_length(touch: small, length: Expr) in Scalars;
    /// Like `dependence`, where a callee makes one of the accesses. The hazard is that, or the cause of `undecided_pair`.
    call_dependence(header: Loop, source: Value, sink: Value, hazard: text) in Dependences;

    /// A maximal region of static control, by its first loop, and what it assumes.
    affine_region(first: Loop, condition: Condition) in Regions;
    /// The loop lies wholly in the region.
    region_loop(header: Loop, first: Loop) in Regions;
    /// An invariant that the region's domains and subscripts name.
    region_parameter(first: Loop, expr: Expr) in Regions;
    /// What keeps the loop out of a region, and the instruction at fault.
    loop_obstacle(header: Loop, kind: Hindrance, culprit: Value) in Regions;
    /// Under the condition, the access touches an array of elements of this size, from this offset within one.
    access_array(access: Access, base: Value, element: i128, member: i128, condition: Condition) in Regions;
    /// A subscript of such an access. The outermost dimension is 0.
    access_subscript(access: Access, dimension: small, expr: Expr) in Regions;
    /// The number of elements in a dimension other than the outermost.
    access_dimension(access: Access, dimension: small, size: Expr) in Regions;
    /// By how much the subscript grows in each iteration of a loop.
    subscript_coefficient(access: Access, dimension: small, header: Loop, expr: Expr) in Regions;

    /// Whether the loop's iterations may run at once, if the condition holds.
    loop_verdict(header: Loop, verdict: Parallelism, condition: Condition) in Dependences;
    /// A vectorisable loop may run at most this many iterations in step. Without a row it is any number.
    vector_width(header: Loop, width: i128) in Dependences;
    /// No two iterations touch one byte through one base, one of them writing. This assumes nothing.
    independent_loop(header: Loop) in Dependences;
    /// The loop accumulates into a header phi, or into the cell of a load.
    loop_reduction(header: Loop, accumulator: Value, operator: text) in Dependences;
    /// An instruction that keeps the iterations in order, with the kind that the JSON Lines report gives it.
    loop_blocker(header: Loop, kind: text, culprit: Value) in Dependences;
    /// In one run of the loop, the sink may touch a byte after the source has. The loop carries the dependence,
    /// or it lies within one iteration and in no inner loop.
    dependence(header: Loop, source: Access, sink: Access, hazard: Hazard) in Dependences;
    /// Its direction in a loop around both accesses, such as `<` or `=`.
    dependence_direction(header: Loop, source: Access, sink: Access, within: Loop, direction: text) in Dependences;
    /// By how many iterations of that loop the sink is later, where that is a constant.
    dependence_distance(header: Loop, source: Access, sink: Access, within: Loop, distance: i128) in Dependences;
    /// The two accesses may meet in any order, and this is why that is not decided.
    undecided_pair(header: Loop, first: Access, second: Access, cause: text) in Dependences;
    /// These two iterations, counted from 0, are sure to meet for some parameters. So the loop is serial.
    certain_dependence(header: Loop, first: i128, second: i128) in Dependences;
    /// The whole OpenMP directive under which the loop computes the same, if the condition of its verdict holds.
    loop_directive(header: Loop, directive: text) in Dependences;
    /// The role of a variable in a loop that is marked or not blocked, as in JSON Lines, and the clause for it.
    variable_role(header: Loop, name: text, role: text, clause: text) in Dependences;
    /// Such a loop sets a variable from outside that lives in registers: `always`, or `sometimes`.
    loop_assigns(header: Loop, name: text, when: text) in Dependences;
    /// The source has a worksharing or `simd` directive before the loop, with this word in its name.
    marked_loop(header: Loop, word: text) in Dependences;
    /// That directive shares out the iterations of this loop: its own, or one that `collapse` takes in.
    shared_out(header: Loop, marked: Loop) in Dependences;
    /// A clause of that directive, of one around or within the loop, or a `threadprivate`, once for each argument.
    marked_clause(header: Loop, clause: text, argument: text) in Dependences;
    /// A word in the name of one of those other directives. `conditional` stands for Fortran's `!$` lines, and
    /// `elsewhere` for an `atomic` or `critical` in another function.
    construct_near(header: Loop, word: text) in Dependences;
    /// In a marked loop each thread has this variable without a clause: it is declared in the region, or is a counter.
    thread_variable(header: Loop, name: text) in Dependences;
    /// In the function of a marked loop, a variable of this name is a pointer.
    pointer_variable(header: Loop, name: text) in Dependences;
    /// The text of a marked loop assigns to the name on this line.
    assigned_on_line(header: Loop, name: text, line: i128) in Dependences;
    /// One thread at a time runs this line of a marked loop, as under `atomic`, `critical` or `ordered`.
    guarded_line(header: Loop, line: i128) in Dependences;
    /// The address of the instruction comes from the thread's number, or from memory that the thread has allocated.
    thread_slot(header: Loop, instruction: Value) in Dependences;
    /// Two iterations that are shared out may meet in the variable, or behind it. That is `certain`, `possible`, or in
    /// one fixed cell that a `callee` touches.
    conflict(header: Loop, source: Value, sink: Value, name: text, kind: text, text: text) in Dependences;
    /// The line of such an instruction, or of the call that it was inlined at.
    conflict_line(header: Loop, instruction: Value, line: i128) in Dependences;
    /// The access jumps in its innermost loop and has unit stride in an outer one, and whether those two may
    /// change places.
    against_layout(access: Access, outer: Loop, interchange: Interchange) in Dependences;
    /// What else that interchange changes or needs, with the kind that the JSON Lines report gives it.
    interchange_caveat(access: Access, outer: Loop, kind: text, culprit: Value) in Dependences;
    /// The sink in the second loop may touch a byte that the source in the first has, through one base. With `<` its
    /// iteration has a higher number, with `=` the same, and so on. This assumes the conditions of `access_array`.
    neighbour_dependence(first: Loop, second: Loop, source: Access, sink: Access, direction: text) in Neighbours;
    /// The same, where a callee makes one of the accesses.
    neighbour_call_dependence(first: Loop, second: Loop, source: Value, sink: Value, direction: text) in Neighbours;
    /// A check of an index that lies in no inner loop, by the call that reports its failure.
    bounds_check(header: Loop, call: Value) in Regions;
    /// That call is never reached.
    removable_check(call: Value) in Regions;

    /// The `iterations` of the innermost loops, the `flops`, the `bytes` moved and the `footprint` of one run of the loop.
    loop_work(header: Loop, measure: text, formula: Formula) in Aliases;
    /// Those as numbers, with `--value` or a guess for each size. Also its `runs`, its `operations` as a measure of time,
    /// the bytes of its private `copies`, and the value of its `size` in `loop_text`.
    loop_estimate(header: Loop, measure: text, number: i128) in Dependences;
    /// The formulae are `exact` and no upper bounds, or `complete` with all calls. The iterations are `uneven`, the
    /// estimate is `guessed`, or the unit is `remarked` on by the compiler.
    work_trait(header: Loop, word: text) in Aliases;
    /// Under `advise`: the compiler has `vectorised` the loop, or left it `scalar` for this reason.
    loop_remark(header: Loop, outcome: text, text: text) in Aliases;
    /// An OpenMP construct with this name governs the loop, or a unit of Fortran has a `threadprivate`.
    loop_in_construct(header: Loop, name: text) in Structure;
    /// The run has this word after `--assume`: `fp-reordering` or `no-overlap`.
    assumed(word: text) in Structure;

    /// What the text report says of a loop: its `name`, its `reason` for having no count, its first `obstacle` and
    /// `blocker`, its `overlaps`, why it has `no_directive`, and code for its `size`. The wording of this and the next three relations may change.
    loop_text(header: Loop, topic: text, text: text) in Dependences;
    /// Likewise of an access's `cell`, its `reason` for having no stride in its innermost loop, and its `overrun` of a declared extent.
    access_text(access: Access, topic: text, text: text) in Regions;
    /// Likewise of all caveats of an interchange that has some.
    interchange_text(access: Access, outer: Loop, text: text) in Dependences;
    /// Likewise of a limit that was hit.
    limit_text(name: Limit, text: text) in Dependences;

    /// Each condition that another relation has, in words.
    condition_text(condition: Condition, text: text) in Scalars;
    /// That of the condition's weakest assumption. Bounds on subscripts and some other assumptions have no
    /// relation of their own, but count here and show when the condition is printed.
    condition_proof(condition: Condition, proof: Proof) in Scalars;
    /// An assumption of it that is not proved. Its kind is `overlap`, `rows`, `private`, `nan`, `order` or `other`.
    open_assumption(condition: Condition, kind: text, text: text) in Scalars;
    /// One of its assumptions counts as proved only because the source language demands it.
    rests_on_language(condition: Condition) in Scalars;
    /// The condition assumes that no byte written through one base is touched through the other.
    assumes_no_overlap(condition: Condition, first: Value, second: Value, proof: Proof) in Scalars;
    /// The condition assumes that the load gives one value throughout a run of the loop. The proof is `open`,
    /// `by_metadata` or `proved`.
    assumes_unchanged(condition: Condition, header: Loop, value: Value, proof: Proof) in Scalars;
    /// The condition assumes that the recurrence does not wrap, as `signed` or as `unsigned`.
    assumes_no_wrap(condition: Condition, header: Loop, expr: Expr, sign: Sign, proof: Proof) in Scalars;
    /// The condition assumes that the expression is greater than 0.
    assumes_positive(condition: Condition, header: Loop, expr: Expr, proof: Proof) in Scalars;
    /// The condition assumes that the expression is a multiple of the divisor.
    assumes_multiple(condition: Condition, header: Loop, expr: Expr, divisor: u128, proof: Proof) in Scalars;
    /// The condition assumes that no error path is taken that ends in this instruction, or lies within its callee.
    assumes_no_error(condition: Condition, call: Value) in Scalars;
    /// The condition assumes that the call reaches the definition in another unit.
    assumes_definition(condition: Condition, call: Value) in Scalars;

    /// The cost of an innermost loop on x86-64, as it is written and with the chosen formulae, in thousandths
    /// of an instruction for each iteration.
    reduction_cost(header: Loop, before: i128, after: i128) in Aliases;
    /// A group of uses of one induction expression: an `address`, a `value` or a `zero_test`.
    use_group(header: Loop, group: small, kind: text, expr: Expr) in Aliases;
    /// The user takes the value, which is the group's expression plus the offset. A test is its own user.
    induction_use(header: Loop, group: small, user: Value, value: Value, offset: Expr) in Aliases;
    /// A formula for the group, the rule that made it, whether it is `chosen`, `outpriced`, a `superset` or
    /// `dominated`, and the loop's cost with it.
    use_formula(header: Loop, group: small, formula: small, rule: text, verdict: text, cost: i128) in Aliases;
    /// The formula has this recurrence, times the scale.
    formula_recurrence(header: Loop, formula: small, scale: i128, register: Expr) in Aliases;
    /// The formula adds this invariant register.
    formula_base(header: Loop, formula: small, register: Expr) in Aliases;
    /// The formula's immediates, unless both are 0. The unfolded one needs an add of its own.
    formula_offset(header: Loop, formula: small, offset: Expr, unfolded: Expr) in Aliases;

    /// A limit made some answers about the function less precise.
    limit_hit(name: Limit) in Dependences;
}
