//! A program as LLVM IR.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Block, Flag, UnaryOp};

use super::{BOOL, BasicBlock, Id, Op, Program, Range, Type, Value, block_name};
use crate::property::bits::signed;

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Void => write!(out, "void"),
            Self::Int(width) => write!(out, "i{width}"),
            Self::Pointer => write!(out, "ptr"),
            Self::Checked(width) => write!(out, "{{ i{width}, i1 }}"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut printer = Printer { program: self, declarations: BTreeSet::new(), metadata: Vec::new() };
        writeln!(out, "target datalayout = \"e-p:{}:8\"", self.pointer_width)?;
        let mut arguments = Vec::new();
        for Value { name, ty, op, .. } in self.outside.iter().map(|&id| &self.values[id]) {
            match *op {
                Op::Global { size, align } => {
                    writeln!(out, "{name} = external global [{size} x i8], align {align}")?
                }
                Op::PointerArgument { noalias: true, .. } => arguments.push(format!("ptr noalias {name}")),
                Op::IntegerArgument { range: Some(range) } => {
                    let [low, high] = printer.bounds(range, *ty);
                    arguments.push(format!("{ty} range({ty} {low}, {high}) {name}"));
                }
                Op::PointerArgument { .. } | Op::IntegerArgument { .. } => {
                    arguments.push(format!("{ty} {name}"))
                }
                _ => {}
            }
        }
        let attributes = if self.must_progress { " mustprogress" } else { "" };
        writeln!(out, "define void @f({}){attributes} {{", arguments.join(", "))?;
        for &number in self.flow().graph.order() {
            let block = &self.blocks[number.index()];
            writeln!(out, "{}:", &block_name(number)[1..])?;
            for value in block.phis.iter().chain(&block.body).map(|&id| &self.values[id]) {
                let result =
                    if value.ty == Type::Void { String::new() } else { format!("{} = ", value.name) };
                writeln!(out, "  {result}{}", printer.instruction(value))?;
            }
            writeln!(out, "  {}", printer.terminator(block))?;
        }
        writeln!(out, "}}")?;
        printer.declarations.iter().try_for_each(|declaration| writeln!(out, "{declaration}"))?;
        printer.metadata.iter().enumerate().try_for_each(|(number, node)| writeln!(out, "!{number} = {node}"))
    }
}

struct Printer<'a> {
    program: &'a Program,
    declarations: BTreeSet<String>,
    metadata: Vec<String>,
}

impl Printer<'_> {
    fn typed(&self, id: Id) -> String {
        let Value { ty, name, .. } = &self.program.values[id];
        format!("{ty} {name}")
    }

    fn bounds(&self, (low, high): Range, ty: Type) -> [i128; 2] {
        [low, high].map(|bits| signed(bits, self.program.width(ty)))
    }

    fn node(&mut self, text: String) -> usize {
        self.metadata.push(text);
        self.metadata.len() - 1
    }

    /// Declares the callee too. `last` is a further, constant `i1` argument.
    fn call(&mut self, value: &Value, callee: &str, last: Option<bool>) -> String {
        let types = value.operands.iter().map(|&id| self.program.values[id].ty).chain(last.map(|_| BOOL));
        self.declarations.insert(format!("declare {} @{callee}({})", value.ty, types.format(", ")));
        let arguments =
            value.operands.iter().map(|&id| self.typed(id)).chain(last.map(|last| format!("i1 {last}")));
        format!("call {} @{callee}({})", value.ty, arguments.format(", "))
    }

    fn instruction(&mut self, value: &Value) -> String {
        use {BinaryOp::*, UnaryOp::*};
        let ty = value.ty;
        let flags: String = value.flags.iter().map(|flag| format!(" {flag}")).collect();
        let typed: Vec<_> = value.operands.iter().map(|&id| self.typed(id)).collect();
        let operand = |position: usize| &self.program.values[value.operands[position]];
        match &value.op {
            Op::Array { size, align } => format!("alloca [{size} x i8], align {align}"),
            Op::Slot(content) => format!("alloca {content}, align 1"),
            Op::Binary(op @ (Smin | Smax | Umin | Umax | UaddSat | UsubSat)) => {
                self.call(value, &format!("llvm.{op}.{ty}").replace('_', "."), None)
            }
            Op::Binary(op) => format!("{op}{flags} {}, {}", typed[0], operand(1).name),
            Op::Unary(op @ (Zext | Sext | Trunc | Ptrtoint | Inttoptr)) => {
                format!("{op}{flags} {} to {ty}", typed[0])
            }
            Op::Unary(Copy) => format!("bitcast {} to {ty}", typed[0]),
            Op::Unary(Freeze) => format!("freeze {}", typed[0]),
            Op::Unary(Ctpop) => self.call(value, &format!("llvm.ctpop.{ty}"), None),
            Op::Unary(op @ (Abs | Ctlz | Cttz)) => {
                self.call(value, &format!("llvm.{op}.{ty}"), Some(value.flags.contains(&Flag::EdgeIsPoison)))
            }
            Op::Compare(predicate) => format!("icmp{flags} {predicate} {}, {}", typed[0], operand(1).name),
            Op::Checked(op, flag) => {
                let sign = if *flag == Flag::Nsw { 's' } else { 'u' };
                self.call(value, &format!("llvm.{sign}{op}.with.overflow.{}", operand(0).ty), None)
            }
            Op::Field(field) => format!("extractvalue {}, {field}", typed[0]),
            Op::Select => format!("select {}", typed.join(", ")),
            Op::Phi(sources) => {
                let input =
                    |(position, &from)| format!("[ {}, {} ]", operand(position).name, block_name(from));
                format!("phi {ty} {}", sources.iter().enumerate().map(input).join(", "))
            }
            Op::Gep(element, _) => format!("getelementptr{flags} {element}, {}", typed.join(", ")),
            Op::Load { range: None } => format!("load{flags} {ty}, {}, align 1", typed[0]),
            Op::Load { range: Some(range) } => {
                let [low, high] = self.bounds(*range, ty);
                let node = self.node(format!("!{{{ty} {low}, {ty} {high}}}"));
                format!("load{flags} {ty}, {}, align 1, !range !{node}", typed[0])
            }
            Op::Store => format!("store{flags} {}, {}, align 1", typed[1], typed[0]),
            Op::Memset => self.call(value, &format!("llvm.memset.p0.{}", operand(2).ty), Some(false)),
            Op::Assume => self.call(value, "llvm.assume", None),
            Op::Call(callee) => self.call(value, &callee.to_string(), None),
            Op::IntegerArgument { .. } | Op::PointerArgument { .. } | Op::Constant(_) | Op::Global { .. } => {
                unreachable!("{} is in no block", value.name)
            }
        }
    }

    fn terminator(&mut self, block: &BasicBlock) -> String {
        let label = |target: &Block| format!("label {}", block_name(*target));
        let Some(default) = block.targets.last() else { return "ret void".into() };
        let text = match block.condition.map(|id| (self.typed(id), self.program.values[id].ty)) {
            None => format!("br {}", label(default)),
            Some((condition, BOOL)) => {
                format!("br {condition}, {}, {}", label(&block.targets[0]), label(default))
            }
            Some((selector, ty)) => {
                let case = |(bits, target)| {
                    format!("    {ty} {}, {}\n", signed(bits, self.program.width(ty)), label(target))
                };
                let cases: String = block.cases.iter().copied().zip(&block.targets).map(case).collect();
                format!("switch {selector}, {} [\n{cases}  ]", label(default))
            }
        };
        if !block.must_progress {
            return text;
        }
        let property = self.node("!{!\"llvm.loop.mustprogress\"}".into());
        let node = self.node(format!("distinct !{{!{}, !{property}}}", property + 1));
        format!("{text}, !llvm.loop !{node}")
    }
}
