//! Reads one function's body, resolving names and checking types as it goes.

mod calls;
mod control;
mod debug;
mod memory;
mod operations;
mod scope;
mod source;
mod values;

use super::body::{Attachment, BasicBlock, Body, Id, Node, Op, Span};
use super::error::{Remark, Result, fail};
use super::locals::Locals;
use super::metadata;
use super::module::{FunctionText, Module, skip_use_list_order};
use super::syntax::{Cursor, Kind, Token};
use super::types::{Type, Types};
use crate::facts::{Block, Flag};
pub use source::{Mention, Source};

/// Few bodies have less text for each node.
const BYTES_PER_NODE: usize = 32;
/// In instructions. Most blocks are shorter, and so are allocated once.
const USUAL_BLOCK_LENGTH: usize = 14;

/// The body, and warnings about what it holds that the reader does not know.
pub fn parse<'t>(module: &Module<'t>, function: &FunctionText) -> Result<(Body<'t>, Vec<Remark>)> {
    run(module, function, None).map(|parser| (parser.body, parser.cursor.warnings))
}

/// The body, and where its parts stand in the text.
pub fn parse_with_source<'t>(module: &Module<'t>, function: &FunctionText) -> Result<(Body<'t>, Source)> {
    run(module, function, Some(Source::default()))
        .map(|parser| (parser.body, parser.source.unwrap_or_default()))
}

fn run<'m, 't>(
    module: &'m Module<'t>,
    function: &FunctionText,
    source: Option<Source>,
) -> Result<Parser<'m, 't>> {
    let signature = module.signature(function);
    let mut parser = Parser {
        module,
        cursor: Cursor::new(module.text, function.start),
        body: Body { types: Types::extending(&module.types), ..Body::default() },
        result: signature.result,
        pending: Vec::new(),
        labels: Vec::new(),
        next_number: 0,
        in_constant: false,
        source,
    };
    let expected_nodes = function.size() / BYTES_PER_NODE;
    parser.body.nodes.reserve(expected_nodes);
    parser.body.operands.reserve(expected_nodes * 3 / 2);
    parser.body.locals = Locals::with_numbers_below(expected_nodes * 3 / 2 + 16);
    for parameter in &signature.parameters {
        let at = parameter.name.map_or(function.start, |name| name.at);
        parser.define_value(parameter.name, Node::new(Op::Argument, parameter.ty, at))?;
    }
    parser.blocks()?;
    parser.resolve_names()?;
    Ok(parser)
}

struct Parser<'m, 't> {
    module: &'m Module<'t>,
    cursor: Cursor<'t>,
    body: Body<'t>,
    result: Type,
    /// The operands of the instruction being read, and above them those of unfinished constants.
    pending: Vec<Id>,
    /// Until `resolve_names`, the body's targets index this list and not the blocks.
    labels: Vec<scope::Label<'t>>,
    /// The number of the next value or block without a name.
    next_number: u32,
    in_constant: bool,
    source: Option<Source>,
}

impl<'t> Parser<'_, 't> {
    fn blocks(&mut self) -> Result<()> {
        self.cursor.expect(b'{')?;
        loop {
            self.block()?;
            while self.cursor.word().starts_with("uselistorder") {
                skip_use_list_order(&mut self.cursor, &mut self.body.types)?;
            }
            if self.cursor.is(b'}') {
                return Ok(());
            }
        }
    }

    fn block(&mut self) -> Result<()> {
        let block = Block(self.body.blocks.len() as u32);
        self.record(self.cursor.token.at, |source, span| source.block_starts.push(span.start));
        let label = self.cursor.eat_kind(Kind::Label);
        let name = self.define_block(label, block)?;
        let mut instructions = Vec::with_capacity(USUAL_BLOCK_LENGTH);
        loop {
            if self.ends_block() {
                return fail(self.cursor.token.at, format!("block `%{name}` does not end in a terminator"));
            }
            if self.cursor.token.kind == Kind::Record {
                self.debug_record()?;
            } else if let Some(id) = self.instruction(block)? {
                instructions.push(id);
                self.record(self.body[id].at, |source, span| {
                    _ = source.instruction_ends.insert(id, span.end)
                });
                if self.is_terminator(id) {
                    self.body.blocks.push(BasicBlock { name, instructions });
                    return Ok(());
                }
            }
        }
    }

    fn ends_block(&self) -> bool {
        matches!(self.cursor.token.kind, Kind::Label | Kind::Symbol(b'}'))
    }

    fn is_terminator(&self, id: Id) -> bool {
        let node = &self.body[id];
        match node.op {
            Op::Phi => false,
            _ if !node.targets.range().is_empty() => true,
            Op::Other => matches!(node.opcode, "ret" | "resume" | "indirectbr" | "cleanupret"),
            Op::Unknown => self.ends_block(),
            op => op == Op::Unreachable,
        }
    }

    /// Reads one instruction. A call of a debug intrinsic is none.
    fn instruction(&mut self, block: Block) -> Result<Option<Id>> {
        let at = self.cursor.token.at;
        let name = self.cursor.eat_kind(Kind::Local);
        if name.is_some() {
            self.cursor.expect(b'=')?;
        }
        let mut opcode = self.cursor.expect_kind(Kind::Word, "an instruction")?.text;
        if matches!(opcode, "tail" | "musttail" | "notail") {
            self.cursor.expect_word("call")?;
            opcode = "call";
        }
        let first_target = self.body.targets.len();
        let mut node = Node { opcode, block: Some(block), ..Node::new(Op::Other, Type::Void, at) };
        let is_instruction = self.operands(&mut node, name)?;
        node.attachments = self.attachments()?;
        node.operands = Span::append(&mut self.body.operands, self.pending.drain(..));
        node.targets = Span::since(first_target, &self.body.targets);
        match (node.ty, name) {
            (Type::Void, Some(name)) => {
                fail(at, format!("`{}` names a `{opcode}` that has no result", name.text))
            }
            (Type::Void, None) => Ok(is_instruction.then(|| self.body.push(node))),
            _ => self.define_value(name, node).map(Some),
        }
    }

    /// Reads what follows the opcode into `node`, and tells whether that is an instruction.
    fn operands(&mut self, node: &mut Node<'t>, name: Option<Token>) -> Result<bool> {
        let opcode = node.opcode;
        match opcode {
            "load" => self.load(node)?,
            "store" => self.store(node)?,
            "call" | "invoke" | "callbr" => return self.call(node),
            "br" => self.branch(node)?,
            "phi" => self.phi(node)?,
            "alloca" => self.alloca(node)?,
            "cmpxchg" | "atomicrmw" | "fence" => self.atomic(node)?,
            "va_arg" => self.va_arg(node)?,
            "ret" => self.ret()?,
            "switch" => self.switch(node)?,
            "indirectbr" => self.indirect_branch()?,
            "unreachable" => node.op = Op::Unreachable,
            "landingpad" => self.landing_pad(node)?,
            "resume" | "catchswitch" | "catchpad" | "cleanuppad" | "catchret" | "cleanupret" => {
                self.exception_handling(node)?;
            }
            _ if self.operation(node)? => {}
            _ => self.unknown(node, name.is_some())?,
        }
        Ok(true)
    }

    /// Consumes a comma if one comes, and tells whether another operand follows it.
    fn more(&mut self) -> bool {
        self.cursor.eat(b',') && self.cursor.token.kind != Kind::MetadataName
    }

    fn attachments(&mut self) -> Result<Span> {
        let first = self.body.attachments.len();
        loop {
            if self.more() {
                self.unknown_option()?;
                continue;
            }
            let Some(name) = self.cursor.eat_kind(Kind::MetadataName) else {
                return Ok(Span::since(first, &self.body.attachments));
            };
            let node = self.module.metadata.check(metadata::parse_reference(&mut self.cursor)?, name.at)?;
            let kind = match name.text {
                "!dbg" => Attachment::Location,
                "!tbaa" => Attachment::Tbaa,
                "!llvm.loop" => Attachment::Loop,
                "!range" => Attachment::Range,
                "!align" => Attachment::Align,
                "!dereferenceable" => Attachment::Dereferenceable,
                "!alias.scope" => Attachment::AliasScope,
                "!noalias" => Attachment::Noalias,
                _ => continue,
            };
            self.body.attachments.push((kind, node));
        }
    }

    /// Skips something like `, align 4` that the reader does not know.
    fn unknown_option(&mut self) -> Result<()> {
        if self.cursor.token.kind != Kind::Word || self.cursor.starts_line() {
            return self.cursor.expected("a metadata attachment after `,`");
        }
        let word = self.cursor.advance();
        self.cursor.warn_of_attribute(word.at, word.text);
        self.cursor.skip_arguments()?;
        self.cursor.eat_kind(Kind::Integer);
        Ok(())
    }

    /// Reads to the end of the line, and of any brackets, keeping the values and blocks that are named.
    fn unknown(&mut self, node: &mut Node<'t>, has_result: bool) -> Result<()> {
        let text = format!("unknown instruction `{}` is taken to touch any memory", node.opcode);
        self.cursor.warn(node.at, text);
        (node.op, node.clobbers) = (Op::Unknown, true);
        node.ty = if has_result { Type::Unknown } else { Type::Void };
        node.flags.insert(Flag::MayNotReturn);
        let (mut depth, mut after_comma) = (0usize, false);
        loop {
            let token = self.cursor.token;
            let continues =
                after_comma || matches!(self.cursor.word(), "to" | "unwind") || self.cursor.is(b'[');
            let is_attachment = after_comma && token.kind == Kind::MetadataName;
            if depth == 0
                && (is_attachment || self.cursor.is(b'}') || (self.cursor.starts_line() && !continues))
            {
                return Ok(());
            }
            after_comma = self.cursor.is(b',');
            match token.kind {
                Kind::Word if token.text == "label" => {
                    self.target()?;
                    continue;
                }
                Kind::Local | Kind::Global => self.mention(token)?,
                Kind::Symbol(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Symbol(b')' | b']' | b'}' | b'>') => depth = depth.saturating_sub(1),
                Kind::End | Kind::Invalid => return self.cursor.expected("an operand"),
                _ => {}
            }
            self.cursor.advance();
        }
    }
}
