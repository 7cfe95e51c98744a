//! A function's IR, in which loops and accesses are marked where there is no source.

use rustc_hash::FxHashMap;

use crate::model::{Access, Loop};

pub struct Listing<'t> {
    /// Empty for a fact directory, which has only the titles of its marks to show.
    lines: Vec<&'t str>,
    titles: Vec<String>,
    /// The line of each block's label.
    labels: FxHashMap<&'t str, usize>,
    /// In each block, the line after the last access that was found.
    searched: FxHashMap<usize, usize>,
}

impl<'t> Listing<'t> {
    pub fn new(ir: Option<&'t str>) -> Self {
        let lines: Vec<_> =
            ir.unwrap_or_default().lines().filter(|it| !it.trim_start().starts_with("#dbg_")).collect();
        let label = |(number, line): (usize, &&'t str)| {
            Some((line.split(';').next()?.trim().strip_suffix(':')?, number))
        };
        Self {
            labels: lines.iter().enumerate().filter_map(label).collect(),
            lines,
            titles: Vec::new(),
            searched: FxHashMap::default(),
        }
    }

    fn label(&self, block: &str) -> usize {
        block.get(1..).and_then(|name| self.labels.get(name)).copied().unwrap_or(0)
    }

    fn title(&mut self, depth: usize, title: &str) -> usize {
        self.titles.push(format!("{}{title}", "  ".repeat(depth)));
        self.titles.len() - 1
    }

    pub fn of_loop(&mut self, l: Loop<'_>, title: &str) -> usize {
        if self.lines.is_empty() {
            self.title(l.depth() as usize - 1, title)
        } else {
            self.label(l.header().name())
        }
    }

    /// Promotion renames operands and removes instructions, so a store is known only by its order among those that
    /// have its pointer. Where that fails, the mark is on the block.
    pub fn of_access(&mut self, access: Access<'_>, title: &str) -> usize {
        if self.lines.is_empty() {
            return self.title(access.loops().count(), title);
        }
        let (label, instruction) = (self.label(access.block.name()), access.instruction);
        let is_it = |line: &str| match instruction.name() {
            "" => {
                line.contains(instruction.opcode())
                    && line.split([' ', ',', ')']).any(|word| word == access.pointer.name())
            }
            name => line.trim_start().strip_prefix(name).is_some_and(|rest| rest.starts_with(" =")),
        };
        let first = self.searched.get(&label).copied().unwrap_or(label + 1);
        let mut block =
            self.lines.iter().enumerate().skip(first).take_while(|(_, line)| line.starts_with([' ', '\t']));
        let found = block.find(|(_, line)| is_it(line)).map(|it| it.0);
        // A copy is two accesses on one line.
        self.searched.extend(found.map(|line| (label, line + usize::from(instruction.opcode() == "store"))));
        found.unwrap_or(label)
    }

    pub fn into_text(self) -> String {
        if self.lines.is_empty() { self.titles.join("\n") } else { self.lines.join("\n") }
    }
}
