//! The names of a function's values and blocks, which may be used before they are defined.

use super::{Mention, Parser};
use crate::facts::Block;
use crate::ir::body::{Id, Node, Op};
use crate::ir::error::{Result, fail};
use crate::ir::locals::Local;
use crate::ir::syntax::{Kind, Name, Token};
use crate::ir::types::Type;

pub struct Label<'t> {
    name: Name<'t>,
    block: Option<Block>,
    /// Where it is first named.
    at: usize,
}

impl<'t> Parser<'_, 't> {
    /// The name that a definition takes: its own, or else the next number.
    fn claim_name(&mut self, token: Option<Token<'t>>, at: usize) -> Result<Name<'t>> {
        token.inspect(|token| self.record_name(token.at));
        let number = match token.map_or(Name::None, Name::of) {
            Name::None => self.next_number,
            Name::Number(number) if number < self.next_number => {
                let next = self.next_number;
                let cause =
                    format!("`%{number}` is defined twice or out of order: the next number is {next}");
                return fail(at, cause);
            }
            Name::Number(number) => number,
            name => return Ok(name),
        };
        self.next_number = number.saturating_add(1);
        Ok(Name::Number(number))
    }

    pub(super) fn define_value(&mut self, token: Option<Token<'t>>, mut node: Node<'t>) -> Result<Id> {
        node.name = self.claim_name(token, node.at)?;
        let id = match self.body.locals.get(&node.name) {
            None => {
                self.body.locals.insert(node.name.clone(), Local::Value(Id(self.body.nodes.len() as u32)));
                return Ok(self.body.push(node));
            }
            Some(Local::Value(id)) if self.body[id].op == Op::Forward => id,
            Some(Local::Value(_)) => return fail(node.at, format!("`%{}` is defined twice", node.name)),
            Some(Local::Label(_)) => {
                return fail(node.at, format!("`%{}` is both a value and a block", node.name));
            }
        };
        let (used_as, used_at) = (self.body[id].ty, self.body[id].at);
        self.body.nodes[id.index()] = node;
        self.require_type(id, used_as, used_at)
    }

    pub(super) fn define_block(&mut self, token: Option<Token<'t>>, block: Block) -> Result<Name<'t>> {
        let at = token.unwrap_or(self.cursor.token).at;
        let name = self.claim_name(token, at)?;
        let label = self.label(name.clone(), at)?;
        match self.labels[label as usize].block.replace(block) {
            Some(_) => fail(at, format!("block `%{name}` is defined twice")),
            None => Ok(name),
        }
    }

    pub(super) fn use_value(&mut self, token: Token<'t>, ty: Type) -> Result<Id> {
        self.record_name(token.at);
        let name = Name::of(token);
        match self.body.locals.get(&name) {
            Some(Local::Value(id)) => self.require_type(id, ty, token.at),
            Some(Local::Label(_)) => fail(token.at, format!("`%{name}` is a block, not a value")),
            None => {
                let id = self.body.push(Node { name: name.clone(), ..Node::new(Op::Forward, ty, token.at) });
                self.body.locals.insert(name, Local::Value(id));
                Ok(id)
            }
        }
    }

    fn require_type(&mut self, id: Id, ty: Type, at: usize) -> Result<Id> {
        let node = &mut self.body.nodes[id.index()];
        if node.ty == Type::Unknown {
            node.ty = ty;
        } else if node.ty != ty && ty != Type::Unknown {
            return self.mismatch(at, &format!("`%{}`", self.body[id].name), self.body[id].ty, ty);
        }
        Ok(id)
    }

    #[cold]
    pub(super) fn mismatch<T>(&self, at: usize, subject: &str, actual: Type, expected: Type) -> Result<T> {
        let (actual, expected) = (self.body.types.show(actual), self.body.types.show(expected));
        fail(at, format!("{subject} has type `{actual}` where `{expected}` is expected"))
    }

    /// Takes a name in an unknown instruction as an operand, unless it is that of a type or of a block.
    pub(super) fn mention(&mut self, token: Token<'t>) -> Result<()> {
        let id = match (token.kind, self.body.locals.get(&Name::of(token))) {
            (Kind::Global, _) => self.global(token, Type::Unknown)?,
            (_, Some(Local::Label(_))) => return Ok(()),
            (_, None) if self.body.types.is_named(token) => return Ok(()),
            _ => self.use_value(token, Type::Unknown)?,
        };
        let span = token.at..token.at + token.text.len();
        self.record(token.at, |source, _| source.mentions.push(Mention { id, span, type_span: 0..0 }));
        self.pending.push(id);
        Ok(())
    }

    /// `label %name`, as a target of the instruction being read.
    pub(super) fn target(&mut self) -> Result<()> {
        self.cursor.expect_word("label")?;
        self.bare_target()
    }

    /// `%name`, as a target of the instruction being read.
    pub(super) fn bare_target(&mut self) -> Result<()> {
        let token = self.cursor.expect_kind(Kind::Local, "a block")?;
        let label = self.label(Name::of(token), token.at)?;
        self.body.targets.push(Block(label));
        Ok(())
    }

    pub(super) fn label(&mut self, name: Name<'t>, at: usize) -> Result<u32> {
        self.record_name(at);
        match self.body.locals.get(&name) {
            Some(Local::Label(label)) => Ok(label),
            Some(Local::Value(_)) => fail(at, format!("`%{name}` is both a value and a block")),
            None => {
                let label = self.labels.len() as u32;
                self.labels.push(Label { name: name.clone(), block: None, at });
                self.body.locals.insert(name, Local::Label(label));
                Ok(label)
            }
        }
    }

    /// Checks that all that is used is defined, and turns labels into blocks.
    pub(super) fn resolve_names(&mut self) -> Result<()> {
        if let Some(node) = self.body.nodes.iter().find(|node| node.op == Op::Forward) {
            return fail(node.at, format!("use of undefined value `%{}`", node.name));
        }
        let block_of = |label: &Label| match label.block {
            Some(block) => Ok(block),
            None => fail(label.at, format!("use of undefined block `%{}`", label.name)),
        };
        let blocks = self.labels.iter().map(block_of).collect::<Result<Vec<_>>>()?;
        self.body.targets.iter_mut().for_each(|target| *target = blocks[target.index()]);
        Ok(())
    }
}
