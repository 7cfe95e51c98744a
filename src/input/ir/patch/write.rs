//! Writes a patched body: a copy of the text, with the changes put in on the way.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::Liveness;
use super::names::Names;
use super::preheaders::{Entrance, entrances};
use super::spelling::Spelling;
use super::{Instruction, Operand, Patched, Place, Subject};
use crate::facts::Block;
use crate::ir::body::{Id, Op};
use crate::ir::module::FunctionText;
use crate::ir::parse::Mention;
use crate::ir::syntax::{Cursor, Kind, Name};

const POISON_FLAGS: [&str; 6] = ["nuw", "nsw", "nusw", "inbounds", "nneg", "exact"];
const PREDECESSORS: &str = "; preds = ";

struct Writer<'a, 't> {
    subject: &'a Subject<'a, 't>,
    live: &'a Liveness,
    names: &'a Names<'t>,
    spelling: Spelling<'a, 't>,
    entrances: FxHashMap<Block, Entrance>,
    /// The new instructions before each old one, and in each new preheader.
    before: FxHashMap<Id, Vec<usize>>,
    preheaders: FxHashMap<Block, Vec<usize>>,
    unflagged: FxHashSet<Id>,
    newline: &'static str,
}

pub fn write(subject: &Subject, function: &FunctionText, span: Range<usize>) -> Patched {
    let Subject { body, patch, text, .. } = subject;
    let live = Liveness::of(subject);
    let names = Names::new(subject, &live);
    let spelling = Spelling::new(subject, &names);
    let written =
        (0..patch.instructions.len()).filter(|&it| live.adds(it) && spelling.is_written(it)).collect_vec();
    let mut writer = Writer {
        subject,
        live: &live,
        names: &names,
        spelling,
        entrances: entrances(subject, &written),
        before: FxHashMap::default(),
        preheaders: FxHashMap::default(),
        unflagged: patch.unflagged.iter().map(|&value| subject.node(value)).collect(),
        newline: if text[span.clone()].contains("\r\n") { "\r\n" } else { "\n" },
    };
    written.iter().for_each(|&index| writer.place(index));
    let mut out = String::with_capacity(span.len() + span.len() / 8);
    let copied = body.block_ids().fold(span.start, |copied, block| writer.block(&mut out, block, copied));
    writer.copy(&mut out, copied..span.end, &|_, _| None);
    let vscale = |&index: &usize| match patch.instructions[index].1 {
        Instruction::Vscale(width) => Some(width),
        _ => None,
    };
    let vscale_widths = written.iter().filter_map(vscale).collect();
    Patched { span, global: function.global, text: out, numbers: names.numbers.clone(), vscale_widths }
}

impl<'a, 't> Writer<'a, 't> {
    fn place(&mut self, index: usize) {
        let body = self.subject.body;
        let anchor = match self.subject.patch.instructions[index].0 {
            Place::Before(value) => self.subject.node(value),
            Place::Header(header) => body.instructions(header)[0],
            Place::Preheader(header) if self.entrances[&header].is_split => {
                return self.preheaders.entry(header).or_default().push(index);
            }
            Place::Preheader(header) => body.terminator(self.entrances[&header].edges[0]),
        };
        self.before.entry(anchor).or_default().push(index);
    }

    fn split(&self, header: Block) -> Option<&Entrance> {
        self.entrances.get(&header).filter(|entrance| entrance.is_split)
    }

    fn label(&self, block: Block) -> String {
        self.names.local(&self.subject.body.blocks[block.index()].name)
    }

    /// Without its `%`.
    fn preheader_name(&self, header: Block) -> String {
        format!("{}.preheader{}", self.names.prefix, header.0)
    }

    fn span(&self, id: Id) -> Range<usize> {
        self.subject.body[id].at..self.subject.source.instruction_ends[&id]
    }

    /// Copies text under the new names, unless `instead` has something for the name at an offset.
    fn copy(
        &self,
        out: &mut String,
        span: Range<usize>,
        instead: &dyn Fn(usize, Name<'t>) -> Option<String>,
    ) {
        let Subject { text, source, .. } = self.subject;
        let names = &source.names[source.names.partition_point(|&at| at < span.start)..];
        let mut copied = span.start;
        for &at in names.iter().take_while(|&&at| at < span.end) {
            let token = Cursor::new(text, at).token;
            out.push_str(&text[copied..at]);
            match (token.kind == Kind::Local).then(|| instead(at, Name::of(token))).flatten() {
                Some(other) => out.push_str(&other),
                None => self.names.write(out, token),
            }
            copied = at + token.text.len();
        }
        out.push_str(&text[copied..span.end]);
    }

    /// Writes up to the end of the block's terminator, and returns that offset.
    fn block(&self, out: &mut String, block: Block, copied: usize) -> usize {
        let Subject { body, source, text, .. } = self.subject;
        let start = source.block_starts[block.index()];
        self.copy(out, copied..start, &|_, _| None);
        if let Some(entrance) = self.split(block) {
            self.preheader(out, block, entrance);
        }
        let mut copied = self.predecessor_comment(out, block, start..body[body.instructions(block)[0]].at);
        for &id in body.instructions(block) {
            let span = self.span(id);
            self.copy(out, copied..span.start, &|_, _| None);
            for &index in self.before.get(&id).into_iter().flatten() {
                out.extend([&self.new_instruction(index, id), self.newline, "  "]);
            }
            copied = span.end;
            if self.live.keeps(id) {
                self.old_instruction(out, id, block);
                continue;
            }
            out.truncate(out.trim_end_matches([' ', '\t']).len());
            let rest = text[copied..].trim_start_matches([' ', '\t', '\r']);
            if out.ends_with('\n') && rest.starts_with(['\n', ';']) {
                copied = text.len() - rest.len() + rest.find('\n').map_or(0, |at| at + 1);
            }
        }
        copied
    }

    /// Keeps the comment after a label true. Returns how far the text is copied.
    fn predecessor_comment(&self, out: &mut String, block: Block, heading: Range<usize>) -> usize {
        let line = self.subject.text[heading.clone()].lines().next().unwrap_or_default();
        let Some((_, list)) =
            line.rsplit_once(PREDECESSORS).filter(|(label, _)| label.trim_end().ends_with(':'))
        else {
            return heading.start;
        };
        let end = heading.start + line.len();
        self.copy(out, heading.start..end - list.len(), &|_, _| None);
        out.push_str(&match self.split(block) {
            Some(entrance) => format!("%{}, {}", self.preheader_name(block), self.label(entrance.latch)),
            None => self.names.listed(list),
        });
        end
    }

    fn preheader(&self, out: &mut String, header: Block, entrance: &Entrance) {
        let Subject { body, patch, .. } = self.subject;
        let phis =
            body.instructions(header).iter().filter(|&&id| body[id].op == Op::Phi && self.live.keeps(id));
        let merged = phis.filter(|_| entrance.edges.len() > 1);
        let mut lines = merged
            .map(|&phi| format!("{} = {}", self.merged_name(phi), self.entry_phi(phi, entrance)))
            .collect_vec();
        let is_phi = |&index: &usize| matches!(patch.instructions[index].1, Instruction::Entry(_));
        let anchor = body.terminator(entrance.edges[0]);
        let (phis, others): (Vec<_>, Vec<_>) = self.preheaders[&header].iter().copied().partition(is_phi);
        lines.extend(phis.into_iter().chain(others).map(|index| self.new_instruction(index, anchor)));
        lines.push(format!("br label {}{}", self.label(header), self.location(anchor)));
        let newline = self.newline;
        out.push_str(&format!("{}:{newline}", self.preheader_name(header)));
        lines.iter().for_each(|line| out.extend(["  ", line, newline]));
        out.push_str(newline);
    }

    fn merged_name(&self, phi: Id) -> String {
        format!("%{}.entry{}", self.names.prefix, phi.0)
    }

    /// A phi's inputs from outside its loop, as a phi.
    fn entry_phi(&self, phi: Id, entrance: &Entrance) -> String {
        let inputs = self.inputs(phi).into_iter().filter(|(_, from)| *from != entrance.latch);
        self.phi(phi, inputs.map(|(value, from)| (value, self.label(from))))
    }

    /// The opcode, flags and type of an old phi, with other inputs.
    fn phi(&self, like: Id, inputs: impl Iterator<Item = (String, String)>) -> String {
        let mut cursor = Cursor::new(self.subject.text, self.subject.body[like].at);
        while cursor.word() != "phi" {
            cursor.advance();
        }
        let type_end = self.mentions(self.span(like))[0].type_span.end;
        let inputs = inputs.map(|(value, label)| format!("[ {value}, {label} ]")).join(", ");
        format!("{} {inputs}", &self.subject.text[cursor.token.at..type_end])
    }

    fn mentions(&self, span: Range<usize>) -> &'a [Mention] {
        let mentions = &self.subject.source.mentions;
        let after = |offset| mentions.partition_point(|mention| mention.span.start < offset);
        &mentions[after(span.start)..after(span.end)]
    }

    /// A phi's inputs, without the mentions inside constants.
    fn input_mentions(&self, phi: Id) -> impl Iterator<Item = (&'a Mention, Block)> {
        let mut end = 0;
        let outermost = self.mentions(self.span(phi)).iter().filter(move |mention| {
            let is_outermost = mention.span.start >= end;
            end = end.max(mention.span.end);
            is_outermost
        });
        outermost.zip(self.subject.body.targets(phi).iter().copied())
    }

    fn inputs(&self, phi: Id) -> Vec<(String, Block)> {
        let spelled = |(mention, from): (&Mention, Block)| {
            let mut value = String::new();
            match self.subject.replacement(phi, Some(from), mention.id) {
                Some(new) => value = self.spelling.operand(new),
                None => self.copy(&mut value, mention.span.clone(), &|_, _| None),
            }
            (value, from)
        };
        self.input_mentions(phi).map(spelled).collect()
    }

    /// The instruction's attachment `, !dbg !7`, or nothing.
    fn location(&self, id: Id) -> String {
        let span = self.span(id);
        let mut cursor = Cursor::new(&self.subject.text[..span.end], span.start);
        while cursor.token.kind != Kind::End {
            if cursor.advance().text == "!dbg" && cursor.token.kind == Kind::MetadataNumber {
                return format!(", !dbg {}", cursor.token.text);
            }
        }
        String::new()
    }

    fn new_instruction(&self, index: usize, anchor: Id) -> String {
        let name = self.spelling.operand(Operand::New(index));
        match self.subject.patch.instructions[index] {
            (Place::Preheader(header), Instruction::Entry(phi)) => {
                format!("{name} = {}", self.entry_phi(self.subject.node(phi), &self.entrances[&header]))
            }
            (Place::Header(header), Instruction::Recurrence(start, next)) => {
                let entrance = &self.entrances[&header];
                let entries = match entrance.is_split {
                    true => vec![format!("%{}", self.preheader_name(header))],
                    false => entrance.edges.iter().map(|&from| self.label(from)).collect(),
                };
                let back = std::iter::repeat_n((next, self.label(entrance.latch)), entrance.latch_edges);
                let inputs = entries.into_iter().map(|label| (start, label)).chain(back);
                let inputs =
                    inputs.map(|(value, label)| format!("[ {}, {label} ]", self.spelling.operand(value)));
                format!("{name} = phi {} {}", self.spelling.type_of(start), inputs.format(", "))
            }
            _ => format!("{name} = {}{}", self.spelling.operation(index), self.location(anchor)),
        }
    }

    fn old_instruction(&self, out: &mut String, id: Id, block: Block) {
        let Subject { body, text, .. } = self.subject;
        let mut span = self.span(id);
        if let (Op::Phi, Some(entrance)) = (body[id].op, self.split(block)) {
            return self.split_phi(out, id, block, entrance);
        }
        if self.unflagged.contains(&id) {
            let mut cursor = Cursor::new(text, span.start);
            while cursor.advance().text != body[id].opcode {}
            self.copy(out, span.start..cursor.end(), &|_, _| None);
            while POISON_FLAGS.contains(&cursor.word()) {
                cursor.advance();
            }
            span.start = cursor.end();
        }
        let replaced = |mention: &Mention, from| {
            Some((mention.span.start, self.subject.replacement(id, from, mention.id)?))
        };
        let replacements: FxHashMap<usize, Operand> = match body[id].op {
            Op::Phi => {
                self.input_mentions(id).filter_map(|(mention, from)| replaced(mention, Some(from))).collect()
            }
            _ => {
                let operands =
                    self.mentions(span.clone()).iter().filter(|it| body.operands(id).contains(&it.id));
                operands.filter_map(|mention| replaced(mention, None)).collect()
            }
        };
        let targets = body.targets(id).iter().filter(|_| body[id].op != Op::Phi);
        let rerouted: FxHashMap<&Name, Block> = targets
            .filter(|&&to| self.split(to).is_some_and(|entrance| entrance.latch != block))
            .map(|&to| (&body.blocks[to.index()].name, to))
            .collect();
        self.copy(out, span, &|at, name| match replacements.get(&at) {
            Some(&new) => Some(self.spelling.operand(new)),
            None => rerouted.get(&name).map(|&header| format!("%{}", self.preheader_name(header))),
        });
    }

    /// A phi of a header that is now entered from a new block.
    fn split_phi(&self, out: &mut String, phi: Id, header: Block, entrance: &Entrance) {
        let (back, mut entering): (Vec<_>, Vec<_>) =
            self.inputs(phi).into_iter().partition(|it| it.1 == entrance.latch);
        let start = if entering.len() == 1 { entering.remove(0).0 } else { self.merged_name(phi) };
        let back = back.into_iter().map(|(value, from)| (value, self.label(from)));
        let inputs = [(start, format!("%{}", self.preheader_name(header)))].into_iter().chain(back);
        let (last, _) = self.input_mentions(phi).last().expect("a header's phi has inputs");
        let mut cursor = Cursor::new(self.subject.text, last.span.end);
        while cursor.advance().kind != Kind::Symbol(b']') {}
        let attachments = &self.subject.text[cursor.end()..self.span(phi).end];
        let name = self.names.local(&self.subject.body[phi].name);
        out.extend([&name, " = ", &self.phi(phi, inputs), attachments]);
    }
}
