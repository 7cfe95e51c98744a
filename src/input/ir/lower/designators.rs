//! How the source writes what each access touches: from the nearest pointer that has a name, through its type.

use loopfacts_core::sorting::{Ordered, sort_by_key};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::variables::{Source, Sources};
use crate::facts::{AccessKind, Attribute, SourceLanguage, Symbol, UnaryOp, Value, spelled};
use crate::ir::body::{Attachment, Op};
use crate::ir::metadata::Reference;
use crate::ir::source_types::{Bound, Descriptor, Path, Pointer, Sought, SourceTypes};

/// How many steps back from an address are followed.
const MAX_STEPS: usize = 16;

/// A longer path of members, in bytes, helps no reader.
const MAX_LENGTH: usize = 80;

/// The way from a base to the bytes at a pointer.
#[derive(Clone)]
pub struct Designator {
    pub base: Value,
    pub path: Path,
}

/// The names so far, and the steps between pointers.
pub struct Designators {
    sources: Sources,
    /// By pointer: the one that it is made from, the constant that is added, and the greatest scale of an index.
    steps: Vec<Option<(Value, i128, u64)>>,
    paths: FxHashMap<(Pointer, Sought), Option<Path>>,
}

impl Designators {
    pub(super) fn type_of(&self, value: Value) -> Option<Reference> {
        if let Pointer::Value(ty) = self.sources.get(&value)?.pointer? { Some(ty) } else { None }
    }

    pub(super) fn of(&mut self, types: SourceTypes, pointer: Value, size: Option<u64>) -> Option<Designator> {
        let (mut base, mut sought) = (pointer, Sought { offset: 0, size, scale: 0 });
        for _ in 0..MAX_STEPS {
            if let Some(kind) = self.sources.get(&base).and_then(|it| it.pointer)
                && let Some(path) =
                    self.paths.entry((kind, sought)).or_insert_with(|| types.path(kind, sought))
            {
                return Some(Designator { base, path: path.clone() });
            }
            let (earlier, offset, scale) = self.steps[base.index()]?;
            (base, sought.offset, sought.scale) =
                (earlier, sought.offset.checked_add(offset)?, sought.scale.max(scale));
        }
        None
    }
}

impl<'a, 't> Lowering<'a, 't> {
    pub(super) fn source_types(&self) -> SourceTypes<'a, 't> {
        SourceTypes { metadata: &self.module.metadata, language: self.language }
    }

    pub(super) fn spelled(&mut self, text: &str, base: Symbol) -> Symbol {
        let name = spelled(text, self.facts.symbols.resolve(&base));
        self.facts.symbols.get_or_intern(name)
    }

    /// States the names and the designators. A load that has one is a base in its turn.
    pub(super) fn designate(&mut self, sources: Sources) -> Designators {
        let mut all = Designators { sources, steps: self.steps(), paths: FxHashMap::default() };
        let (passing, types) = (self.passing_values(), self.source_types());
        let sizes: FxHashMap<Value, u64> = self.facts.access_size.iter().copied().collect();
        let rank = |value: Value| {
            self.body[self.nodes[value.index()]]
                .block
                .filter(|&it| self.graph.is_reachable(it))
                .map(|it| self.graph.rank(it))
        };
        let is_first = |kind: AccessKind| !matches!(kind, AccessKind::MemcpyRead | AccessKind::MemmoveRead);
        let accesses = self.facts.access.iter().filter(|row| is_first(row.1) && !all.sources.is_empty());
        for (access, kind, pointer) in accesses.copied().ordered_by(|row| rank(row.0)) {
            let Some(found) = all.of(types, pointer, sizes.get(&access).copied()) else {
                self.name_by_tag(access, pointer, &mut all);
                continue;
            };
            self.state_designator(access, pointer, &found);
            let (ty, Designator { base, path }) = (self.body[self.nodes[access.index()]].ty, found);
            // A `do` variable that lives in memory is also a phi.
            if let (AccessKind::Store, Some(name), "{}") = (kind, all.sources[&base].name, &path.text[..])
                && let stored = self.body.operands(self.nodes[access.index()])[0]
                && self.body[stored].op == Op::Phi
            {
                all.sources.entry(self.value(stored)).or_insert(Source { name: Some(name), pointer: None });
            }
            if kind != AccessKind::Load || !ty.is_scalar() {
                continue;
            }
            let is_owned = path.is_in_vector && matches!(path.target, Some(Pointer::Elements(_)));
            self.facts.vector_elements.extend(is_owned.then_some((access,)));
            if let Some(descriptor) = path.descriptor.filter(|_| ty.is_pointer()) {
                self.facts.descriptor.push((access, descriptor.rank, descriptor.element));
                let is_exclusive = path.dimensions.is_empty() && self.is_exclusive(base, descriptor);
                self.facts.exclusive_array.extend(is_exclusive.then_some((access,)));
            }
            if !all.sources.contains_key(&access) || !ty.is_pointer() && passing.contains(&access) {
                let name = all.sources[&base]
                    .name
                    .filter(|_| path.dimensions.is_empty() && path.text.len() <= MAX_LENGTH);
                let name = name
                    .map(|it| self.spelled(&path.text, it))
                    .filter(|it| self.facts.symbols.resolve(it).len() <= MAX_LENGTH);
                all.sources.insert(access, Source { name, pointer: path.target });
            }
        }
        self.facts
            .source_name
            .extend(all.sources.iter().filter_map(|(&value, source)| Some((value, source.name?))));
        sort_by_key(&mut self.facts.source_name, |row| row.0);
        all
    }

    /// A header phi that has no name, such as an iterator, steps from where it starts.
    fn steps(&self) -> Vec<Option<(Value, i128, u64)>> {
        let (facts, mut steps) = (&self.facts, vec![None; self.nodes.len()]);
        facts.gep.iter().for_each(|&(value, base, offset)| steps[value.index()] = Some((base, offset, 0)));
        for &(value, .., scale) in &facts.gep_index {
            steps[value.index()].iter_mut().for_each(|step| step.2 = scale.max(step.2));
        }
        for &(value, _, operand) in facts.unary.iter().filter(|row| row.1 == UnaryOp::Copy) {
            steps[value.index()] = Some((operand, 0, 0));
        }
        for &(phi, from, input) in facts.phi_input.iter().filter(|row| self.graph.is_reachable(row.1)) {
            let node = &self.body[self.nodes[phi.index()]];
            let goes_round = |&it: &_| {
                node.block.is_some_and(|own| self.graph.is_reachable(it) && self.graph.is_retreating(it, own))
            };
            if node.ty.is_pointer()
                && !goes_round(&from)
                && self.body.targets(self.nodes[phi.index()]).iter().any(goes_round)
            {
                steps[phi.index()] = Some((input, 0, 1));
            }
        }
        steps
    }

    /// flang leaves `noalias` off a dummy argument that is a pointer or a target.
    fn is_exclusive(&self, variable: Value, array: Descriptor) -> bool {
        match self.body[self.nodes[variable.index()]].op {
            Op::Argument => {
                !array.is_pointer && self.facts.attribute.contains(&(variable, Attribute::Noalias))
            }
            op => array.is_allocatable && matches!(op, Op::Global(_) | Op::Alloca { .. }),
        }
    }

    fn state_designator(&mut self, access: Value, pointer: Value, Designator { base, path }: &Designator) {
        let text = self.facts.symbols.get_or_intern(&path.text);
        self.facts.designator.push((access, *base, path.offset, text));
        let rows = self.variable_extents(self.nodes[pointer.index()]);
        for (position, dimension) in path.dimensions.iter().enumerate() {
            let factor = match path.dimensions.get(position + 1).filter(|it| !it.is_first).map(|it| it.extent)
            {
                None | Some(Bound::Constant(_)) => None,
                Some(Bound::Unknown) if self.language != Some(SourceLanguage::Fortran) => {
                    rows.get(position).map(|&it| self.value(it))
                }
                Some(extent) => self.bound(extent),
            };
            let factor = factor.unwrap_or_else(|| self.number(1));
            let lower = self.bound(dimension.lower).unwrap_or_else(|| self.number(1));
            self.facts.designator_subscript.push((access, position as u32, dimension.bytes, factor, lower));
        }
    }

    fn bound(&mut self, bound: Bound) -> Option<Value> {
        match bound {
            Bound::Constant(number) => Some(self.number(number)),
            Bound::Variable(variable) => {
                let binding =
                    self.body.bindings.iter().find(|it| it.variable == variable && !it.is_address)?;
                self.values[binding.value.index()].filter(|_| self.body[binding.value].ty.width().is_some())
            }
            Bound::Unknown => None,
        }
    }

    /// flang has no debug record for a local allocatable array, but names it in the tags of its accesses.
    fn name_by_tag(&mut self, access: Value, pointer: Value, all: &mut Designators) {
        let (metadata, attachments) =
            (&self.module.metadata, self.body.attachments(self.nodes[access.index()]));
        let name = || {
            let tag = attachments.iter().find(|it| it.0 == Attachment::Tbaa)?.1;
            let symbol = metadata
                .node(metadata.node(tag).ok()?.at(0).node()?)
                .ok()?
                .at(0)
                .text()?
                .split_once("/_Q")?
                .1;
            symbol.rsplit_once(char::is_uppercase).map(|it| it.1)
        };
        let root = std::iter::successors(Some(pointer), |it| all.steps[it.index()].map(|step| step.0))
            .take(MAX_STEPS)
            .last();
        if let Some((root, name)) =
            root.zip(name()).filter(|it| !matches!(self.body[self.nodes[it.0.index()]].op, Op::Global(_)))
        {
            all.sources
                .entry(root)
                .or_insert(Source { name: Some(self.facts.symbols.get_or_intern(name)), pointer: None });
        }
    }
}
