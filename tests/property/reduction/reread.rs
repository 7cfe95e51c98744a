//! Reads the rewritten text back as a program, in which the old values and blocks keep their numbers.

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_core::facts::{Block, UnaryOp};

use crate::property::bits::wrap;
use crate::property::program::{BOOL, BasicBlock, Id, Op, Program, Type, Value};

/// Each block's label and instructions.
fn blocks(text: &str) -> Vec<(String, Vec<String>)> {
    let text = text.replace("\n    ", " ").replace("\n  ]", " ]");
    let body =
        text.lines().skip_while(|line| !line.starts_with("define")).skip(1).take_while(|&line| line != "}");
    let mut blocks: Vec<(String, Vec<String>)> = Vec::new();
    for line in body.filter(|line| !line.is_empty()) {
        match line.strip_suffix(':') {
            Some(label) => blocks.push((format!("%{label}"), Vec::new())),
            None => blocks.last_mut().unwrap().1.push(line.trim().to_owned()),
        }
    }
    blocks
}

fn locals(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', ',', '(', ')']).filter(|word| word.starts_with('%'))
}

fn result(line: &str) -> Option<&str> {
    line.split_once(" = ").map(|it| it.0)
}

/// Splits at the commas outside parentheses and brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        character == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim)
}

fn parse_type(text: &str) -> Type {
    text.strip_prefix('i').map_or(Type::Pointer, |width| Type::Int(width.parse().unwrap()))
}

struct Reader {
    program: Program,
    values: HashMap<String, Id>,
    labels: HashMap<String, Block>,
}

/// `None` if the pointer that an `inttoptr` is silently based on has gone.
pub fn reread(old: &Program, text: &str) -> Option<Program> {
    let named = old.values.iter().enumerate().filter(|(_, value)| !matches!(value.op, Op::Constant(_)));
    let values = named.map(|(id, value)| (value.name.clone(), id)).collect();
    let labels = old.numbered_blocks().map(|(block, _)| (format!("%b{}", block.0), block)).collect();
    let mut reader = Reader { program: old.clone(), values, labels };
    let (old_text, new_text) =
        (blocks(&old.to_string()).into_iter().collect::<HashMap<_, _>>(), blocks(text));
    for (label, lines) in &new_text {
        reader.declare(label, lines);
    }
    for (label, lines) in &new_text {
        reader.block(old, label, old_text.get(label).map_or(&[], Vec::as_slice), lines);
    }
    let program = reader.program;
    let placed = program
        .blocks
        .iter()
        .flat_map(|block| block.phis.iter().chain(&block.body))
        .chain(&program.outside)
        .collect_vec();
    let lacks_base = |&&id: &&Id| {
        program.values[id].op == Op::Unary(UnaryOp::Inttoptr)
            && !placed.contains(&&program.values[id].operands[1])
    };
    (!placed.iter().any(lacks_base)).then_some(program)
}

impl Reader {
    fn add(&mut self, name: &str, ty: Type, op: Op) -> Id {
        self.program.values.push(Value {
            name: name.to_owned(),
            ty,
            op,
            flags: Vec::new(),
            operands: Vec::new(),
        });
        self.program.values.len() - 1
    }

    fn declare(&mut self, label: &str, lines: &[String]) {
        if !self.labels.contains_key(label) {
            self.labels.insert(label.to_owned(), Block(self.program.blocks.len() as u32));
            self.program.blocks.push(BasicBlock::default());
        }
        for name in lines.iter().filter_map(|line| result(line)).filter(|name| name.starts_with("%lsr")) {
            let id = self.add(name, Type::Void, Op::Select);
            self.values.insert(name.to_owned(), id);
        }
    }

    fn operand(&mut self, ty: Type, text: &str) -> Id {
        let number = match text {
            "true" => 1,
            "false" | "null" => 0,
            _ if self.values.contains_key(text) => return self.values[text],
            _ => text.parse().unwrap(),
        };
        let id = self.add(text, ty, Op::Constant(wrap(number, self.program.width(ty))));
        self.program.outside.push(id);
        id
    }

    fn typed_operand(&mut self, text: &str) -> (Type, Id) {
        let (ty, operand) = text.split_once(' ').unwrap();
        (parse_type(ty), self.operand(parse_type(ty), operand))
    }

    fn block(&mut self, old: &Program, label: &str, old_lines: &[String], lines: &[String]) {
        let number = self.labels[label];
        let old_block = old.blocks.get(number.index()).cloned().unwrap_or_default();
        let mut block = BasicBlock { phis: Vec::new(), body: Vec::new(), ..old_block.clone() };
        let old_instructions =
            old_block.phis.iter().chain(&old_block.body).copied().zip(old_lines).collect_vec();
        let mut unseen = old_instructions.into_iter();
        let (terminator, lines) = lines.split_last().unwrap();
        for line in lines {
            let is_phi = line.contains(" = phi ");
            let id = match result(line).filter(|name| is_phi || name.starts_with("%lsr")) {
                Some(name) => self.define(self.values[name], &line[name.len() + 3..]),
                None => {
                    let (id, old_line) =
                        unseen.find(|(_, old_line)| result(old_line) == result(line)).unwrap();
                    let renamed: HashMap<_, _> = locals(old_line).zip_eq(locals(line)).collect();
                    let value = &mut self.program.values[id];
                    for operand in &mut value.operands {
                        *operand = renamed
                            .get(old.values[*operand].name.as_str())
                            .map_or(*operand, |&name| self.values[name]);
                    }
                    let is_written =
                        |line: &str, flag| line.split('(').next().unwrap().contains(&format!(" {flag} "));
                    value.flags.retain(|&flag| is_written(line, flag) || !is_written(old_line, flag));
                    id
                }
            };
            if is_phi { &mut block.phis } else { &mut block.body }.push(id);
        }
        block.targets = locals(terminator).filter_map(|name| self.labels.get(name).copied()).collect();
        if terminator.starts_with("switch") {
            block.targets.rotate_left(1);
        }
        block.condition =
            locals(terminator).find_map(|name| self.values.get(name).copied()).or(block.condition);
        self.program.blocks[number.index()] = block;
    }

    /// A phi, or one of the few kinds of instruction that an expansion writes.
    fn define(&mut self, id: Id, text: &str) -> Id {
        let (opcode, rest) = text.split_once(' ').unwrap();
        let pair = |reader: &mut Self, text: &str| {
            let (left, right) = items(text).collect_tuple().unwrap();
            let (ty, left) = reader.typed_operand(left);
            (ty, vec![left, reader.operand(ty, right)])
        };
        let (ty, op, operands) = match opcode {
            "phi" => {
                let (ty, inputs) = rest.split_once(' ').unwrap();
                let inputs =
                    items(inputs).map(|input| input.trim_matches(['[', ']', ' ']).rsplit_once(", ").unwrap());
                let (operands, from) = inputs
                    .map(|(value, from)| (self.operand(parse_type(ty), value), self.labels[from]))
                    .unzip();
                (parse_type(ty), Op::Phi(from), operands)
            }
            "icmp" => {
                let (predicate, rest) = rest.split_once(' ').unwrap();
                (BOOL, Op::Compare(predicate.parse().unwrap()), pair(self, rest).1)
            }
            "select" | "getelementptr" => {
                let typed = items(rest.strip_prefix("i8, ").unwrap_or(rest)).map(|it| self.typed_operand(it));
                let (types, operands): (Vec<_>, _) = typed.unzip();
                if opcode == "select" {
                    (types[1], Op::Select, operands)
                } else {
                    (Type::Pointer, Op::Gep("i8".into(), vec![1]), operands)
                }
            }
            "freeze" | "trunc" | "zext" | "sext" | "ptrtoint" => {
                let (operand, to) =
                    rest.rsplit_once(" to ").map_or((rest, None), |(operand, to)| (operand, Some(to)));
                let (from, operand) = self.typed_operand(operand);
                (to.map_or(from, parse_type), Op::Unary(opcode.parse().unwrap()), vec![operand])
            }
            _ => {
                let (ty, operands) = pair(self, rest);
                (ty, Op::Binary(opcode.parse().unwrap()), operands)
            }
        };
        let value = &mut self.program.values[id];
        (value.ty, value.op, value.operands) = (ty, op, operands);
        id
    }
}
