//! Modules of several functions that share globals and structs, recurse, and pass each other overlapping arrays.

use std::fmt::Write;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

/// In cells of four bytes. Pointers start in the middle.
pub const ARRAY: usize = 256;

const PRELUDE: &str = "\
%record = type { i32, i32, i32, i32, ptr }
@table = internal constant [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 2, i32 6, i32 2]
@record = internal global %record { i32 2, i32 3, i32 0, i32 1, ptr getelementptr (i8, ptr @a2, i64 512) }
@a0 = internal global [256 x i32] zeroinitializer
@a1 = internal global [256 x i32] zeroinitializer
@a2 = internal global [256 x i32] zeroinitializer
@open = global [256 x i32] zeroinitializer
@n0 = internal global i32 3
@n1 = internal global i32 2
@n2 = global i32 4
@u = internal global ptr null
@v = internal global ptr null
declare ptr @malloc(i64)
declare ptr @memset(ptr, i32, i64)
declare void @exit(i32) noreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
!0 = distinct !{!0, !1}
!1 = !{!\"llvm.loop.mustprogress\"}
";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Only computes an integer, or a pointer.
    Formula,
    Address,
    /// Touches what its arguments point to, and no more.
    Kernel,
    Any,
}

struct Writer<'r> {
    rng: &'r mut ChaCha8Rng,
    text: String,
    kinds: Vec<Kind>,
    function: usize,
    names: usize,
    loops: usize,
}

/// Function `k` is `@fk`, and takes two pointers and two integers. The last is exported.
pub fn module(rng: &mut ChaCha8Rng) -> String {
    let choices =
        [Kind::Formula, Kind::Address, Kind::Kernel, Kind::Kernel, Kind::Kernel, Kind::Any, Kind::Any];
    let mut kinds: Vec<_> = (0..rng.random_range(2..6)).map(|_| *choices.choose(rng).unwrap()).collect();
    kinds.push(Kind::Any);
    let mut writer = Writer { rng, text: PRELUDE.to_owned(), kinds, function: 0, names: 0, loops: 0 };
    (0..writer.kinds.len()).for_each(|function| writer.define(function));
    writer.text
}

impl Writer<'_> {
    fn pick(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    fn kind(&self) -> Kind {
        self.kinds[self.function]
    }

    fn line(&mut self, text: &str) {
        writeln!(self.text, "  {text}").unwrap();
    }

    fn value(&mut self, text: &str) -> String {
        self.names += 1;
        self.line(&format!("%v{} = {text}", self.names));
        format!("%v{}", self.names)
    }

    fn labels<const N: usize>(&mut self) -> [String; N] {
        self.names += 1;
        std::array::from_fn(|it| format!("b{}.{it}", self.names))
    }

    fn result(&self, function: usize) -> &'static str {
        if self.kinds[function] == Kind::Address { "ptr" } else { "i32" }
    }

    fn define(&mut self, function: usize) {
        self.function = function;
        let count = self.kinds.len();
        let linkage = if function + 1 == count || self.pick(5) == 0 { "" } else { "internal " };
        writeln!(
            self.text,
            "define {linkage}{} @f{function}(ptr %p, ptr %q, i32 %n, i32 %m) {{",
            self.result(function)
        )
        .unwrap();
        ["x", "i0", "i1"]
            .iter()
            .for_each(|slot| self.line(&format!("%{slot} = alloca i32\n  store i32 0, ptr %{slot}")));
        if self.kind() == Kind::Any {
            self.line(
                "%local = alloca [256 x i32]\n  %own = alloca %record\n  %heap = call ptr @malloc(i64 1024)",
            );
            let (field, pointer) =
                (self.value("getelementptr inbounds %record, ptr %own, i32 0, i32 4"), self.array());
            self.line(&format!("store ptr {pointer}, ptr {field}"));
        }
        for cell in ["@u", "@v"].into_iter().filter(|_| function + 1 == count) {
            let new = self.value("call ptr @malloc(i64 1024)");
            let middle = self.value(&format!("getelementptr inbounds i32, ptr {new}, i64 128"));
            let pointer = if self.pick(4) == 0 { self.array() } else { middle };
            self.line(&format!("store ptr {pointer}, ptr {cell}"));
        }
        let statements = match self.kind() {
            Kind::Formula | Kind::Address => 0,
            Kind::Kernel => 1 + self.pick(2),
            Kind::Any => 2 + self.pick(4),
        };
        (0..statements).for_each(|_| self.statement(2));
        let result = if self.kind() == Kind::Address { self.pointer() } else { self.integer(2) };
        self.line(&format!("ret {} {result}\n}}", self.result(function)));
    }

    fn integer(&mut self, depth: usize) -> String {
        let has_memory = !matches!(self.kind(), Kind::Formula | Kind::Address);
        match self.pick(if depth == 0 { 7 } else { 14 }) {
            0 => self.pick(5).to_string(),
            1 | 2 => ["%n", "%m"][self.pick(2)].to_owned(),
            3..=5 if self.loops > 0 => {
                let counter = self.pick(self.loops);
                self.value(&format!("load i32, ptr %i{counter}"))
            }
            6 if self.kind() == Kind::Any => {
                let cell = self.scalar();
                self.value(&format!("load i32, ptr {cell}"))
            }
            6 if has_memory => {
                let cell = self.pick(3);
                self.value(&format!("load i32, ptr @n{cell}"))
            }
            7..=9 => {
                let (op, x, y) = (
                    ["add", "add", "sub", "mul"][self.pick(4)],
                    self.integer(depth - 1),
                    self.integer(depth - 1),
                );
                self.value(&format!("{op} nsw i32 {x}, {y}"))
            }
            10 if has_memory => {
                let cell = self.cell(depth - 1);
                self.value(&format!("load i32, ptr {cell}"))
            }
            11 => {
                self.branch(|it| it.assign(depth - 1));
                self.value("load i32, ptr %x")
            }
            12 => self.call("i32").unwrap_or_else(|| "1".to_owned()),
            13 if self.kind() == Kind::Any => {
                let (index, entry) = (self.integer(0), self.pick(8));
                let index =
                    if entry < 3 { entry.to_string() } else { self.value(&format!("and i32 {index}, 7")) };
                let entry = self.value(&format!("getelementptr inbounds i32, ptr @table, i32 {index}"));
                self.value(&format!("load i32, ptr {entry}"))
            }
            _ => (1 + self.pick(3)).to_string(),
        }
    }

    fn assign(&mut self, depth: usize) {
        let value = self.integer(depth);
        self.line(&format!("store i32 {value}, ptr %x"));
    }

    fn array(&mut self) -> String {
        match self.pick(if self.kind() == Kind::Any { 9 } else { 2 }) {
            at @ 0..2 => ["%p", "%q"][at].to_owned(),
            at => self.value(&format!(
                "getelementptr inbounds i32, ptr {}, i64 128",
                ["@a0", "@a1", "@a2", "@open", "%local", "%local", "%heap"][at - 2]
            )),
        }
    }

    fn member(&mut self, member: usize) -> String {
        let record = ["@record", "%own", "%own"][self.pick(3)];
        self.value(&format!("getelementptr inbounds %record, ptr {record}, i32 0, i32 {member}"))
    }

    fn base(&mut self) -> String {
        match self.pick(if self.kind() == Kind::Any { 12 } else { 1 }) {
            1 | 2 => {
                let member = self.member(4);
                self.value(&format!("load ptr, ptr {member}"))
            }
            3 => {
                let (test, x, y) = (self.test(), self.array(), self.array());
                self.value(&format!("select i1 {test}, ptr {x}, ptr {y}"))
            }
            5 | 6 => {
                let cell = ["@u", "@v"][self.pick(2)];
                self.value(&format!("load ptr, ptr {cell}"))
            }
            4 => self.call("ptr").unwrap_or_else(|| self.array()),
            _ => self.array(),
        }
    }

    fn element(&mut self, depth: usize) -> String {
        let (base, index) = (self.base(), self.integer(depth));
        let index = self.value(&format!("sext i32 {index} to i64"));
        self.value(&format!("getelementptr inbounds i32, ptr {base}, i64 {index}"))
    }

    fn pointer(&mut self) -> String {
        match self.pick(12) {
            0 if self.kind() == Kind::Any => self.scalar(),
            0..6 => self.element(1),
            _ => self.base(),
        }
    }

    fn scalar(&mut self) -> String {
        match self.pick(7) {
            at @ 0..3 => format!("@n{at}"),
            3 => ["%p", "%q"][self.pick(2)].to_owned(),
            at => self.member(at - 4),
        }
    }

    fn cell(&mut self, depth: usize) -> String {
        if self.kind() == Kind::Any && self.pick(3) == 0 { self.scalar() } else { self.element(depth) }
    }

    fn test(&mut self) -> String {
        let (predicate, x, y) = (["slt", "sgt", "eq", "ne"][self.pick(4)], self.integer(0), self.integer(0));
        self.value(&format!("icmp {predicate} i32 {x}, {y}"))
    }

    /// Of an earlier function.
    fn call(&mut self, result: &str) -> Option<String> {
        let is_allowed = |it: usize| {
            self.kind() == Kind::Any || self.kinds[it] == Kind::Formula || self.kinds[it] == self.kind()
        };
        let callees: Vec<_> =
            (0..self.function).filter(|&it| self.result(it) == result && is_allowed(it)).collect();
        let callee = *callees.choose(self.rng)?;
        let (p, q, n, m) = (self.argument(), self.argument(), self.integer(0), self.integer(0));
        Some(self.value(&format!("call {result} @f{callee}(ptr {p}, ptr {q}, i32 {n}, i32 {m})")))
    }

    /// Often a row of a matrix. The depth of integers does not bound calls in pointers, but their rarity does.
    fn argument(&mut self) -> String {
        if self.loops == 0 || self.pick(2) == 0 {
            return if self.pick(3) == 0 { self.pointer() } else { self.array() };
        }
        let (base, row, width) = (
            self.array(),
            self.value(&format!("load i32, ptr %i{}", self.loops - 1)),
            ["%n", "%m", "4", "1"][self.pick(4)],
        );
        let index = self.value(&format!("mul nsw i32 {row}, {width}"));
        self.value(&format!("getelementptr inbounds i32, ptr {base}, i32 {index}"))
    }

    fn guarded(&mut self, test: &str, body: impl FnOnce(&mut Self)) {
        let [then, end] = self.labels();
        self.line(&format!("br i1 {test}, label %{then}, label %{end}\n{then}:"));
        body(self);
        self.line(&format!("br label %{end}\n{end}:"));
    }

    fn branch(&mut self, body: impl FnOnce(&mut Self)) {
        let test = self.test();
        self.guarded(&test, body);
    }

    fn repeat(&mut self, depth: usize) {
        let is_in_memory = self.kind() == Kind::Any && self.pick(6) == 0;
        let counter = if is_in_memory { self.scalar() } else { format!("%i{}", self.loops) };
        let ([header, body, end], start) = (self.labels(), self.pick(2));
        self.line(&format!("store i32 {start}, ptr {counter}\n  br label %{header}\n{header}:"));
        let (loops, deep) = (self.loops, self.pick(4) / 3);
        let (own, bound, predicate) = (
            self.value(&format!("load i32, ptr {counter}")),
            self.integer(deep),
            ["slt", "slt", "sle"][self.pick(3)],
        );
        let test = self.value(&format!("icmp {predicate} i32 {own}, {bound}"));
        self.line(&format!("br i1 {test}, label %{body}, label %{end}\n{body}:"));
        self.loops += usize::from(!is_in_memory);
        (0..1 + self.pick(3) / 2).for_each(|_| self.statement(depth - 1));
        self.loops = loops;
        let own = self.value(&format!("load i32, ptr {counter}"));
        let (next, mark) =
            (self.value(&format!("add nsw i32 {own}, 1")), [", !llvm.loop !0", ""][self.pick(2)]);
        self.line(&format!("store i32 {next}, ptr {counter}\n  br label %{header}{mark}\n{end}:"));
    }

    fn statement(&mut self, depth: usize) {
        match self.pick(if self.kind() == Kind::Any { 20 } else { 13 }) {
            0..6 if depth > 0 && self.loops < 2 => self.repeat(depth),
            6 if depth > 0 => self.branch(|it| it.statement(depth - 1)),
            0 | 1 | 7..10 if self.call("i32").is_some() => {}
            10 => {
                let (test, [fail, end]) = (self.integer(0), self.labels());
                let test = self.value(&format!("icmp eq i32 {test}, 7"));
                self.line(&format!("br i1 {test}, label %{fail}, label %{end}\n{fail}:\n  store i32 9, ptr %p\n  call void @exit(i32 1)\n  unreachable\n{end}:"));
            }
            13 | 14 => {
                let (pointer, member) = (self.pointer(), self.member(4));
                self.line(&format!("store ptr {pointer}, ptr {member}"));
            }
            15 => {
                let (pointer, cells) = (self.pointer(), self.pick(4));
                self.value(&format!("call ptr @memset(ptr {pointer}, i32 0, i64 {})", 4 * cells));
            }
            16 => {
                let [to, from] = *[["%own", "@record"], ["@record", "%own"]].choose(self.rng).unwrap();
                let bytes = [8, 16, 24][self.pick(if to == "%own" { 3 } else { 2 })];
                self.line(&format!(
                    "call void @llvm.memcpy.p0.p0.i64(ptr {to}, ptr {from}, i64 {bytes}, i1 false)"
                ));
            }
            17 => {
                let (test, callee) = (
                    self.value("icmp sgt i32 %n, 2"),
                    self.rng.random_range(self.function..self.kinds.len()),
                );
                self.guarded(&test, |it| {
                    let (p, q, n) = (it.pointer(), it.pointer(), it.value("sub nsw i32 %n, 2"));
                    it.value(&format!(
                        "call {} @f{callee}(ptr {p}, ptr {q}, i32 {n}, i32 %m)",
                        it.result(callee)
                    ));
                });
            }
            _ => {
                let (cell, value) = (self.cell(1), self.integer(1));
                self.line(&format!("store i32 {value}, ptr {cell}"));
            }
        }
    }
}
