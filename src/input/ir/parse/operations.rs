//! The operations without effects, which read almost alike as instructions and as constant expressions.

use super::Parser;
use crate::facts::{Flag, NanOutcome, UnaryOp};
use crate::ir::body::{Member, Node, Op};
use crate::ir::error::{Result, fail};
use crate::ir::syntax::{Form, Kind, form_of};
use crate::ir::types::{Shape, Type, starts_type};

/// A fast-math flag, or a predicate that tests no order.
fn is_irrelevant_flag(opcode: &str, word: &str) -> bool {
    matches!(word, "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc")
        || opcode == "fcmp"
            && matches!(word, "false" | "oeq" | "one" | "ord" | "true" | "ueq" | "une" | "uno")
}

impl<'t> Parser<'_, 't> {
    /// Reads what follows `node.opcode`, and tells whether that is an operation at all.
    pub(super) fn operation(&mut self, node: &mut Node<'t>) -> Result<bool> {
        let Some((form, allowed)) = form_of(node.opcode) else { return Ok(false) };
        node.op = Op::Pure;
        self.flags(node, allowed)?;
        if self.in_constant {
            self.cursor.expect(b'(')?;
        }
        node.ty = match form {
            Form::Binary(op) => {
                node.op = Op::Binary(op);
                self.two_operands("integers", Type::is_integer)?
            }
            Form::FloatBinary => self.two_operands("floating-point numbers", Type::is_float)?,
            Form::Unary if node.opcode == "fneg" => {
                self.operand_with_lanes("a floating-point number", Type::is_float)?
            }
            Form::Unary => {
                node.op = Op::Unary(UnaryOp::Freeze);
                self.typed_operand()?
            }
            Form::Cast => self.cast(node)?,
            Form::Compare => self.compare(node)?,
            Form::Select => self.select(node)?,
            Form::Gep => self.gep(node)?,
            Form::Member => self.member(node)?,
            Form::Lanes => self.lanes(node)?,
        };
        if self.in_constant {
            self.cursor.expect(b')')?;
        }
        Ok(true)
    }

    /// Reads the words between an opcode and its first type, a comparison's predicate among them.
    pub(super) fn flags(&mut self, node: &mut Node<'t>, allowed: &[Flag]) -> Result<()> {
        let mut excludes_nans = false;
        while self.cursor.token.kind == Kind::Word && !starts_type(self.cursor.word()) {
            // Before anything but a type or another flag, the word can only be a misspelt type.
            if !self.in_constant && !self.may_precede_type() {
                return Ok(());
            }
            let word = self.cursor.advance();
            excludes_nans |= matches!(word.text, "nnan" | "fast");
            if let Some(flag) = word.text.parse().ok().filter(|flag| allowed.contains(flag)) {
                node.flags.insert(flag);
            } else if let ("icmp", Ok(predicate)) = (node.opcode, word.text.parse()) {
                node.op = Op::Compare(predicate);
            } else if let ("fcmp", "olt" | "ole" | "ult" | "ule" | "ogt" | "oge" | "ugt" | "uge") =
                (node.opcode, word.text)
            {
                let on_nan = match word.text.starts_with('u') {
                    _ if excludes_nans => NanOutcome::Poison,
                    true => NanOutcome::True,
                    false => NanOutcome::False,
                };
                node.op = Op::FloatOrder { is_less: word.text.contains('l'), on_nan };
            } else if word.text == "inrange" {
                self.cursor.skip_group()?;
            } else if !is_irrelevant_flag(node.opcode, word.text) {
                let text = format!("unknown flag `{}` of `{}` is ignored", word.text, node.opcode);
                self.cursor.warn(word.at, text);
                if !self.in_constant {
                    self.cursor.skip_arguments()?;
                }
            }
        }
        if node.flags.has(Flag::Inbounds) {
            node.flags.insert(Flag::Nusw);
        }
        Ok(())
    }

    fn may_precede_type(&self) -> bool {
        let next = self.cursor.peek();
        match next.kind {
            Kind::Word | Kind::Symbol(b'(' | b'[' | b'{' | b'<') => true,
            Kind::Local => self.body.types.is_named(next),
            _ => false,
        }
    }

    fn two_operands(&mut self, class: &str, is_member: fn(Type) -> bool) -> Result<Type> {
        let ty = self.operand_with_lanes(class, is_member)?;
        self.cursor.expect(b',')?;
        if self.in_constant {
            self.operand_of_type(ty)?;
        } else {
            self.operand(ty)?;
        }
        Ok(ty)
    }

    fn compare(&mut self, node: &Node) -> Result<Type> {
        let ty = match (node.opcode, node.op) {
            ("fcmp", _) => self.two_operands("floating-point numbers", Type::is_float)?,
            (_, Op::Compare(_)) => {
                self.two_operands("integers or pointers", |ty| ty.is_integer() || ty.is_pointer())?
            }
            _ => return fail(node.at, "`icmp` needs a predicate such as `eq` or `slt`"),
        };
        Ok(self.body.types.with_lane(ty, Type::BOOL))
    }

    fn cast(&mut self, node: &mut Node) -> Result<Type> {
        let source = self.typed_operand()?;
        self.cursor.expect_word("to")?;
        let target = self.parse_type()?;
        let types = &mut self.body.types;
        let (from, to) = (types.lane(source), types.lane(target));
        let (op, is_valid) = match (node.opcode, from, to) {
            ("trunc", Type::Integer(from), Type::Integer(to)) => (Op::Unary(UnaryOp::Trunc), from > to),
            ("zext", Type::Integer(from), Type::Integer(to)) => (Op::Unary(UnaryOp::Zext), from < to),
            ("sext", Type::Integer(from), Type::Integer(to)) => (Op::Unary(UnaryOp::Sext), from < to),
            ("ptrtoint" | "ptrtoaddr", Type::Pointer(_), Type::Integer(_)) => {
                (Op::Unary(UnaryOp::Ptrtoint), true)
            }
            ("inttoptr", Type::Integer(_), Type::Pointer(_)) => (Op::Unary(UnaryOp::Inttoptr), true),
            ("addrspacecast", Type::Pointer(_), Type::Pointer(_)) => (Op::AddressSpaceCast, true),
            ("bitcast", ..) => {
                let sizes = (types.store_size(source), types.store_size(target));
                let differ = matches!(sizes, (Some(from), Some(to)) if from != to);
                let both_scalar = source.is_scalar() && target.is_scalar();
                (Op::Unary(UnaryOp::Copy), if both_scalar { source == target } else { !differ })
            }
            ("fptrunc" | "fpext", Type::Float(_), Type::Float(_))
            | ("fptoui" | "fptosi", Type::Float(_), Type::Integer(_))
            | ("uitofp" | "sitofp", Type::Integer(_), Type::Float(_)) => (Op::Pure, true),
            _ => (Op::Pure, false),
        };
        if !is_valid || (node.opcode != "bitcast" && types.with_lane(source, to) != target) {
            let (source, target) = (types.show(source), types.show(target));
            return fail(node.at, format!("cannot `{}` from `{source}` to `{target}`", node.opcode));
        }
        node.op = op;
        Ok(target)
    }

    fn select(&mut self, node: &mut Node) -> Result<Type> {
        node.op = Op::Select;
        let condition = self.operand_with_lanes("an `i1`", |ty| ty == Type::BOOL)?;
        self.cursor.expect(b',')?;
        let ty = self.typed_operand()?;
        self.cursor.expect(b',')?;
        self.operand_of_type(ty)?;
        let lanewise = self.body.types.with_lane(ty, Type::BOOL);
        if condition != Type::BOOL && condition != lanewise {
            return self.mismatch(node.at, "the condition", condition, lanewise);
        }
        Ok(ty)
    }

    fn gep(&mut self, node: &mut Node) -> Result<Type> {
        node.op = Op::Gep(self.parse_type()?);
        self.cursor.expect(b',')?;
        let mut result = self.operand_with_lanes("a pointer", Type::is_pointer)?;
        while self.more() {
            self.cursor.eat_word("inrange");
            let index = self.operand_with_lanes("an integer", Type::is_integer)?;
            if result.is_pointer() {
                result = self.body.types.with_lane(index, result);
            }
        }
        Ok(result)
    }

    /// `extractvalue` or `insertvalue`
    fn member(&mut self, node: &mut Node) -> Result<Type> {
        let aggregate = self.typed_operand()?;
        self.cursor.expect(b',')?;
        let inserted = if node.opcode == "insertvalue" { Some(self.typed_operand()?) } else { None };
        if inserted.is_some() {
            self.cursor.expect(b',')?;
        }
        let (mut member, mut path) = (aggregate, Some(Member::default()));
        loop {
            let index = self.cursor.number()?;
            path = path.and_then(|it| it.then(index));
            let Some(inner) = self.body.types.member(member, index) else {
                return fail(node.at, format!("`{}` has no member {index}", self.body.types.show(member)));
            };
            member = inner;
            if !self.more() {
                break;
            }
        }
        node.op = path.map_or(Op::Pure, if inserted.is_some() { Op::InsertValue } else { Op::ExtractValue });
        match inserted {
            None => Ok(member),
            Some(ty) if ty == member => Ok(aggregate),
            Some(ty) => self.mismatch(node.at, "the inserted value", ty, member),
        }
    }

    /// `extractelement`, `insertelement` or `shufflevector`
    fn lanes(&mut self, node: &Node) -> Result<Type> {
        let vector = self.typed_operand()?;
        let Some(&Shape::Vector { element, .. }) = self.body.types.shape(vector) else {
            return self.wrong_class(node.at, "a vector", vector);
        };
        self.cursor.expect(b',')?;
        if node.opcode != "extractelement" {
            self.operand_of_type(if node.opcode == "insertelement" { element } else { vector })?;
            self.cursor.expect(b',')?;
        }
        let selector = self.operand_with_lanes("an integer", Type::is_integer)?;
        Ok(match node.opcode {
            "extractelement" => element,
            "insertelement" => vector,
            _ => self.body.types.with_lane(selector, element),
        })
    }
}
