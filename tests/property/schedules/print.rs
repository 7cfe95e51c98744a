//! A program as a compiler writes it without optimisation. The loop of site 7 has the header `%loop7`, and an access of
//! site 7 the pointer `%at7`.

use super::language::*;

struct Printer<'p> {
    program: &'p Program,
    /// The type of data.
    ty: &'static str,
    lines: Vec<String>,
}

pub fn as_ir(program: &Program) -> String {
    let ty = if program.data == Arithmetic::Double { "double" } else { "i32" };
    let mut printer = Printer { program, ty, lines: Vec::new() };
    printer.statements(&program.body);
    let restrict = if program.is_restrict { "noalias " } else { "" };
    format!(
        "declare i32 @llvm.get.rounding() nounwind willreturn memory(inaccessiblemem: read)
declare void @llvm.set.rounding(i32) nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @nest(i32 %n, i32 %m, i32 %k, ptr {restrict}%a, ptr {restrict}%b, ptr {restrict}%v, ptr noalias %out) {{
entry:
%i = alloca i32\n%j = alloca i32\n%l = alloca i32\n%q = alloca i32
%x = alloca {ty}\n%y = alloca {ty}\n%t = alloca [{LOCAL_CELLS} x {ty}]
{}\nret void\n}}\n",
        printer.lines.join("\n")
    )
}

impl Printer<'_> {
    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn binary(&mut self, arithmetic: Arithmetic, op: Op, left: String, right: String) -> String {
        let op = format!("{op:?}").to_lowercase();
        self.value(match arithmetic {
            Arithmetic::Wrapping => format!("{op} i32 {left}, {right}"),
            Arithmetic::Signed => format!("{op} nsw i32 {left}, {right}"),
            Arithmetic::Double => format!("f{op} double {left}, {right}"),
        })
    }

    fn index(&mut self, index: &Index) -> String {
        match index {
            Index::Number(number) => number.to_string(),
            Index::Variable(name @ ("n" | "m" | "k")) => format!("%{name}"),
            Index::Variable(name) => self.value(format!("load i32, ptr %{name}")),
            Index::Reload => self.value("load i32, ptr %v".into()),
            Index::Binary(op, left, right) => {
                let (left, right) = (self.index(left), self.index(right));
                self.binary(self.program.indices, *op, left, right)
            }
            Index::Low(bits, whole) => {
                let whole = self.index(whole);
                self.value(format!("and i32 {whole}, {}", (1 << bits) - 1))
            }
        }
    }

    fn wide(&mut self, index: &Index) -> String {
        let (index, is_signed) = (self.index(index), self.program.indices == Arithmetic::Signed);
        self.value(format!("{} i32 {index} to i64", if is_signed { "sext" } else { "zext" }))
    }

    fn pointer(&mut self, Cell { site, array, index }: &Cell) -> String {
        let index = self.wide(index);
        self.lines.push(format!("%at{site} = getelementptr inbounds {}, ptr %{array}, i64 {index}", self.ty));
        format!("%at{site}")
    }

    fn data(&mut self, data: &Data) -> String {
        let (ty, is_double) = (self.ty, self.program.data == Arithmetic::Double);
        match data {
            Data::Number(number) => format!("{number}{}", if is_double { ".0" } else { "" }),
            Data::Variable(name) => self.value(format!("load {ty}, ptr %{name}")),
            Data::Load(cell) => {
                let pointer = self.pointer(cell);
                self.value(format!("load {ty}, ptr {pointer}"))
            }
            Data::Binary(op, left, right) => {
                let (left, right) = (self.data(left), self.data(right));
                self.binary(self.program.data, *op, left, right)
            }
            Data::Choice { first, second, is_true_on_nan, takes_less } => {
                let (first, second) = (self.data(first), self.data(second));
                let test = [["icmp slt"; 2], ["fcmp olt", "fcmp ult"]][usize::from(is_double)]
                    [usize::from(*is_true_on_nan)];
                let is_less = self.value(format!("{test} {ty} {first}, {second}"));
                let (yes, no) = if *takes_less { (first, second) } else { (second, first) };
                self.value(format!("select i1 {is_less}, {ty} {yes}, {ty} {no}"))
            }
            Data::RoundingMode => {
                let mode = self.value("call i32 @llvm.get.rounding()".into());
                if is_double { self.value(format!("sitofp i32 {mode} to double")) } else { mode }
            }
        }
    }

    fn branch(&mut self, left: &Index, order: Order, right: &Index, targets: [String; 2]) {
        let (left, right) = (self.index(left), self.index(right));
        let sign = if self.program.indices == Arithmetic::Signed { 's' } else { 'u' };
        let predicate = match order {
            Order::Less => format!("{sign}lt"),
            Order::AtMost => format!("{sign}le"),
            Order::Differs => "ne".into(),
        };
        let holds = self.value(format!("icmp {predicate} i32 {left}, {right}"));
        self.lines.push(format!("br i1 {holds}, label %{}, label %{}", targets[0], targets[1]));
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            let line = self.all_but_the_last_line(statement);
            self.lines.push(line);
        }
    }

    fn all_but_the_last_line(&mut self, statement: &Statement) -> String {
        let ty = self.ty;
        match statement {
            Statement::Set(name, data) => format!("store {ty} {}, ptr %{name}", self.data(data)),
            Statement::SetIndex(name, index) => format!("store i32 {}, ptr %{name}", self.index(index)),
            Statement::Store(cell, data) => {
                format!("store {ty} {}, ptr {}", self.data(data), self.pointer(cell))
            }
            Statement::Clear(cell, cells) => {
                let (pointer, cells) = (self.pointer(cell), self.wide(cells));
                let bytes = self.value(format!("mul i64 {cells}, {}", if ty == "double" { 8 } else { 4 }));
                format!("call void @llvm.memset.p0.i64(ptr {pointer}, i8 0, i64 {bytes}, i1 false)")
            }
            Statement::SetRoundingMode(mode) => {
                format!("call void @llvm.set.rounding(i32 {})", self.index(mode))
            }
            Statement::If(site, (left, order, right), body) => {
                self.branch(left, *order, right, [format!("then{site}"), format!("after{site}")]);
                self.lines.push(format!("then{site}:"));
                self.statements(body);
                format!("br label %after{site}\nafter{site}:")
            }
            Statement::For(Header { site, counter, start, order, bound, step, tests_at_bottom }, body) => {
                let current = Index::Variable(counter);
                self.statements(&[Statement::SetIndex(counter, start.clone())]);
                self.lines.push(format!("br label %loop{site}\nloop{site}:"));
                if !tests_at_bottom {
                    self.branch(&current, *order, bound, [format!("body{site}"), format!("after{site}")]);
                    self.lines.push(format!("body{site}:"));
                }
                self.statements(body);
                self.statements(&[Statement::SetIndex(counter, current.clone().with(Op::Add, step.clone()))]);
                match tests_at_bottom {
                    true => {
                        self.branch(&current, *order, bound, [format!("loop{site}"), format!("after{site}")])
                    }
                    false => self.lines.push(format!("br label %loop{site}")),
                }
                format!("after{site}:")
            }
        }
    }
}
