//! The one declaration of the base relations.
//!
//! After a change here, run `facts/regenerate`. A relation that is added after a format version has
//! been released raises `FORMAT_VERSION` and is declared as `name(columns) since N;`, so that older
//! directories, which lack its file, still open.

use super::added::Added;
use super::columns::*;
use super::relation::{Relation, Table};
use super::{Symbol, Symbols};

/// The version of the fact directories that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 3;

macro_rules! schema {
    (@since) => { 1 };
    (@since $version:literal) => { $version };
    (
        $(#[$about:meta])* struct $facts:ident { $($(#[$note:meta])* $field:ident: $of:ty)? } in $list:ident;
        $(
            $(#[doc = $doc:literal])+
            $relation:ident($($column:ident: $type:ty),+) $(since $version:literal)?;
        )*
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug)]
        pub struct $facts {
            /// The text of every `Symbol` in the relations.
            pub symbols: Symbols,
            $($(#[$note])* pub $field: $of,)?
            $($(#[doc = $doc])+ pub $relation: Vec<($($type,)+)>,)*
        }

        impl Default for $facts {
            fn default() -> Self {
                Self::with_symbols(0)
            }
        }

        impl $facts {
            pub(super) fn with_symbols(count: usize) -> Self {
                Self { symbols: Symbols::with_capacity(count), $($field: Default::default(),)? $($relation: Vec::new(),)* }
            }

            /// Sorts every relation by its columns in order, and removes duplicates. Symbols are
            /// ordered by their text, so the result does not depend on how the facts were made.
            pub fn normalize(&mut self) {
                $(if self.$relation.len() > 1 { self.$relation.normalize(&self.symbols); })*
            }
        }

        /// All the relations, for code that treats them alike.
        pub static $list: &[Relation<$facts>] = &[$(Relation {
            name: stringify!($relation),
            doc: concat!($($doc),+),
            columns: &[$((stringify!($column), <$type as super::cell::Cell>::DOMAIN)),+],
            since: schema!(@since $($version)?),
            table: |facts| &facts.$relation,
            table_mut: |facts| (&mut facts.$relation, &mut facts.symbols),
        }),*];
    };
}

impl FunctionFacts {
    /// No facts, and room for the usual rows of a function of this size.
    pub fn with_room(values: usize, blocks: usize) -> Self {
        let mut facts = Self::with_symbols(values + blocks + 16);
        macro_rules! reserve {
            ($($rows:expr => $($relation:ident),*);*) => { $($(facts.$relation.reserve($rows);)*)* };
        }
        reserve!(
            values => value, instruction; values / 2 => integer, pointer, flag;
            values / 4 => access, access_size, gep, constant; blocks => block; 2 * blocks => edge
        );
        facts
    }
}

schema! {
    /// What a module says outside the bodies of its functions. Without these rows, nothing is known of any callee.
    struct ModuleFacts {} in MODULE_RELATIONS;

    /// Every function, variable and alias that the module defines or declares, with its `@`.
    symbol(name: Symbol, kind: SymbolKind, linkage: Linkage) since 2;
    /// Something other than the functions of these facts may have the symbol's address: an initialiser, an alias, a
    /// section, or a function that is left out.
    mentioned(name: Symbol) since 2;
    /// Each thread has a variable of its own under this name.
    thread_local(name: Symbol) since 3;
    /// The variable has this size, and starts as zeros wherever the next three relations say nothing.
    initialised(name: Symbol, bytes: u64) since 2;
    /// It starts with an integer at this offset, given as an unsigned number.
    initial_integer(name: Symbol, offset: u64, bytes: u64, bits: u128) since 2;
    /// It starts with the address of another symbol at this offset.
    initial_address(name: Symbol, offset: u64, bytes: u64, target: Symbol) since 2;
    /// No fact states what these bytes start as.
    initial_unknown(name: Symbol, offset: u64, bytes: u64) since 2;
}

schema! {
    /// The base facts of one function. Each relation is a set.
    struct FunctionFacts {
        /// What summaries, forwarded loads and hooks have added. No file holds it.
        added: Added
    } in RELATIONS;

    /// The function's name as the IR spells it, with its `@`. Exactly one row.
    function(name: Symbol);
    /// What the function promises.
    property(property: Property);
    /// Where the function is defined in the source.
    function_location(location: Location);
    /// The language that the debug information names. At most one row.
    source_language(language: SourceLanguage) since 3;

    /// Every block, with its name as the IR spells it.
    block(block: Block, name: Symbol);
    /// Control may pass from one block to another, by any terminator.
    edge(from: Block, to: Block);
    /// The block ends in a conditional branch.
    branch(block: Block, condition: Value, if_true: Block, if_false: Block);
    /// The block ends in a switch on an integer.
    switch(block: Block, selector: Value, default: Block);
    /// One case of the block's switch, as an unsigned number.
    switch_case(block: Block, bits: u128, target: Block);
    /// The edge is taken when a call throws.
    unwind_edge(from: Block, to: Block);
    /// The block ends in `unreachable`.
    dead_end(block: Block);
    /// The block returns this integer or pointer. It is an `opaque_use` too.
    returns(block: Block, result: Value) since 2;
    /// The block's terminator carries `llvm.loop.mustprogress`.
    latch_must_progress(block: Block);
    /// Where the loop that the block's terminator closes starts in the source.
    latch_location(block: Block, location: Location);

    /// Every value. The name is the IR's, with its sigil; it is empty for constants and for
    /// instructions without a result.
    value(value: Value, name: Symbol);
    /// The value is a scalar integer of at most 128 bits.
    integer(value: Value, width: Width);
    /// The value is a scalar pointer, whose offsets have `index_width` bits.
    pointer(value: Value, index_width: Width, address_space: u32);
    /// The value is the function's argument at `position`, from 0.
    argument(value: Value, position: u32);
    /// Every instruction, terminators too, with its position in its block, from 0. Debug records and
    /// calls of `llvm.dbg.*` are not instructions.
    instruction(value: Value, block: Block, position: u32, opcode: Symbol);
    /// The value is an integer constant, given as an unsigned number, or the null pointer.
    constant(value: Value, bits: u128);
    /// The value is `undef` or `poison`.
    undefined(value: Value);
    /// The value is the address of a global variable or of a function.
    global(value: Value);
    /// The value is an `alloca`.
    stack_slot(value: Value);

    /// An operation on two scalar integers: an instruction or a constant expression. The first field of
    /// an overflow intrinsic's result is its plain operation.
    binary(value: Value, op: BinaryOp, left: Value, right: Value);
    /// An operation on one scalar integer or pointer. `ptrtoint` is stated only of pointers that are
    /// plain addresses of their index width.
    unary(value: Value, op: UnaryOp, operand: Value);
    /// An `icmp` of scalar integers, or of pointers that are plain addresses of their index width.
    compare(value: Value, predicate: Predicate, left: Value, right: Value);
    /// A `select` of scalar integers or pointers.
    select(value: Value, condition: Value, if_true: Value, if_false: Value);
    /// The phi of scalar integers or pointers takes `input` when control comes from `from`.
    phi_input(value: Value, from: Block, input: Value);
    /// The `i1` is true exactly when the operation would break the flag, `nsw` or `nuw`: the second
    /// field of an overflow intrinsic's result.
    overflow(value: Value, op: BinaryOp, flag: Flag, left: Value, right: Value);
    /// A `getelementptr`: `base`, plus the exact sum of its constant offsets, plus its `gep_index` terms.
    gep(value: Value, base: Value, offset: i128);
    /// A variable term of a `getelementptr`: `index`, sign-extended or cut to the index width, times `scale`.
    gep_index(value: Value, position: u32, index: Value, scale: u64);
    /// A `getelementptr` over a scalable vector: `base`, plus `index` times `scale` times `vscale`. It is a
    /// `derived_pointer` too.
    scalable_gep(value: Value, base: Value, index: Value, scale: u64);
    /// The pointer points into the same object as `base`, at an offset that no fact states.
    derived_pointer(value: Value, base: Value);
    /// A mark on an instruction or constant expression.
    flag(value: Value, flag: Flag);
    /// The instruction or constant uses `operand` in a way that no other relation states.
    opaque_use(value: Value, operand: Value);

    /// Every operand of every instruction, by its position in the IR's text, from 0. A call's are its arguments. The
    /// analyses do not read this or the next relation.
    operand(value: Value, position: u32, operand: Value) since 3;
    /// The type of every value that has one: that of one lane as the IR spells it, its bits or else 0, and the lanes of
    /// a vector or else 1. Those of a scalable vector are to be multiplied by `vscale`.
    value_type(value: Value, lane: Symbol, bits: u32, lanes: u32) since 3;

    /// The value is no scalar, and folds its other operands into `operand`: `x` in `x - y`, or `z` in
    /// `fmuladd(x, y, z)`. This and the next four only add to `opaque_use`, for finding reductions.
    combines(value: Value, operator: Operator, operand: Value);
    /// The `fcmp` is true if `less` is below `more`, and false if it is above.
    float_order(value: Value, less: Value, more: Value);
    /// What such an `fcmp` gives if an operand is a NaN.
    float_order_on_nan(value: Value, outcome: NanOutcome) since 2;
    /// A `select` of values that are no scalars.
    opaque_select(value: Value, condition: Value, if_true: Value, if_false: Value);
    /// The phi of values that are no scalars takes `input` when control comes from `from`.
    opaque_phi_input(value: Value, from: Block, input: Value);

    /// The integer is poison unless it lies from `low` up to `high`, inclusive, counting modulo its
    /// width. At most one row for a value.
    declared_range(value: Value, low: u128, high: u128);
    /// The instruction is an `llvm.assume` of the condition.
    assume(value: Value, condition: Value);
    /// The `llvm.assume` says that the two pointers point into different objects.
    separate_storage(value: Value, first: Value, second: Value);
    /// What is declared of an argument, a call's result or a global.
    attribute(value: Value, attribute: Attribute);
    /// The pointer is a multiple of this power of two.
    alignment(value: Value, bytes: u64);
    /// The pointer is the start of an object of exactly this size.
    object_size(value: Value, bytes: u64);
    /// At least this many bytes can be read from the pointer, which is not null.
    dereferenceable(value: Value, bytes: u64);

    /// The instruction touches memory at `pointer`. A copy has two rows.
    access(value: Value, kind: AccessKind, pointer: Value);
    /// The number of bytes that a load, store or atomic touches, where that is a constant.
    access_size(value: Value, bytes: u64);
    /// The load or store touches this many bytes times `vscale`.
    scalable_access_size(value: Value, bytes: u64);
    /// The number of bytes that a memory intrinsic touches.
    access_length(value: Value, length: Value);
    /// The store or atomic writes `stored` to memory, or compares memory with it.
    stored_value(value: Value, stored: Value);

    /// A `call`, `invoke` or `callbr` that no other relation describes. The name is empty if the callee
    /// is not a global.
    call(value: Value, callee: Symbol);
    /// A scalar integer or pointer argument of a call. Rule files also find its other arguments here.
    call_argument(value: Value, position: u32, argument: Value);
    /// What the call, or its callee's declaration, promises about an argument.
    call_promise(value: Value, position: u32, promise: Promise);
    /// The call may return again after later code has run, as `setjmp` does.
    returns_twice(value: Value) since 2;
    /// What an instruction may do to memory besides its `access` rows: a call, a fence, an ordered
    /// atomic, or an instruction unknown to the reader.
    memory_effect(value: Value, memory: Memory, effect: Effect);

    /// The access's `!tbaa` tag: it touches a `scalar` at `offset` in an `aggregate`.
    access_type(value: Value, aggregate: Symbol, scalar: Symbol, offset: u64);
    /// A `!tbaa` type has a member at `offset`. A scalar's one member is the more general type.
    type_member(aggregate: Symbol, offset: u64, member: Symbol);
    /// The instruction's `!alias.scope` list has this scope.
    in_scope(value: Value, domain: Symbol, scope: Symbol);
    /// The instruction's `!noalias` list has this scope.
    outside_scope(value: Value, domain: Symbol, scope: Symbol);
    /// The instruction is an `llvm.experimental.noalias.scope.decl`: the scope starts anew here.
    scope_start(value: Value, scope: Symbol);

    /// The language demands `0 <= index < extent` wherever memory is touched at the pointer, or just after it.
    declared_subscript(pointer: Value, index: Value, extent: Value) since 3;
    /// The load reads the first member of a Fortran descriptor: the address of an array with elements of this size.
    /// From 24 bytes on, each dimension has a lower bound, an extent and a stride in bytes, of 8 bytes each.
    descriptor(value: Value, rank: u32, element: u64) since 3;
    /// That array is allocatable or a dummy argument, so no other variable reaches what is written through it.
    exclusive_array(value: Value) since 3;
    /// The load reads where the elements of a `std::vector` start. No other vector has them.
    vector_elements(value: Value) since 3;

    /// Every source location, with the source name of the function it lies in.
    location(location: Location, file: Symbol, line: u32, column: u32, function: Symbol);
    /// The code at `location` was inlined at `call_site`.
    inlined_at(location: Location, call_site: Location);
    /// Where the instruction comes from.
    located(value: Value, location: Location);
    /// What the source calls the value: a variable such as `n`, or a member such as `s->n`. At most one
    /// row for a value.
    source_name(value: Value, name: Symbol);
    /// How the source writes what the access touches, as in `{}->t[{0}]`. `{}` is the base, and `{0}` the subscript
    /// at position 0. The members on the way add `offset` bytes. At most one row for a value.
    designator(value: Value, base: Value, offset: u64, text: Symbol) since 3;
    /// That subscript counts from `lower`. Its stride is `bytes` times the factors of this and all later positions.
    designator_subscript(value: Value, position: u32, bytes: u64, factor: Value, lower: Value) since 3;

    /// A loop statement of the function's text. A column of 0 stands for the whole line. This and the relations that
    /// follow have rows only where loopfacts has compiled the source itself.
    loop_statement(line: u32, column: u32, last_line: u32) since 3;
    /// That statement has OpenMP's canonical form. A loop over a range has an empty counter.
    canonical_loop(line: u32, column: u32, counter: Symbol) since 3;
    /// By the look of the text, a variable of this name is assigned to here.
    assigned_name(line: u32, column: u32, name: Symbol) since 3;
    /// An OpenMP directive, such as `parallel for`, with the lines that it governs.
    openmp_construct(line: u32, first_line: u32, last_line: u32, name: Symbol) since 3;
    /// A clause of the directive on that line, once for each argument.
    openmp_clause(line: u32, clause: Symbol, argument: Symbol) since 3;
    /// A variable of the source, with the start of its scope. That of a global is line 0.
    variable(variable: u32, name: Symbol, kind: VariableKind, line: u32, column: u32) since 3;
    /// The variable lives in memory, at this address.
    variable_address(variable: u32, value: Value) since 3;
    /// The block sets the variable, which lives in registers.
    assigned(variable: u32, block: Block) since 3;
    /// Values of that variable merge as the block starts.
    merged(variable: u32, block: Block) since 3;
    /// The value that it then has, unless that is a constant.
    variable_value(variable: u32, block: Block, value: Value) since 3;
}
