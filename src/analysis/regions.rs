//! Runs the region rules: on every loop, and then on neighbouring regions, to join them.

use itertools::Itertools;
use loopfacts_core::sorting::{Ordered, sort_by_key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Proof;
use super::survey::{Objects, Survey};
use super::{Analysis, Limit};
use crate::model::{Access, Assumption, Block, Loop, Node, Scope};
use crate::polyhedra::Integer;
use crate::rules::Solved;
use crate::rules::regions::{Domain, Regions, Subscripts};

/// Each round joins regions in pairs, so one region has at most 2^this many nests.
const JOINING_ROUNDS: usize = 4;

/// A maximal stretch of static control.
pub struct Region<'a> {
    pub scope: Scope<'a>,
    /// At all depths, outer ones first.
    pub loops: Vec<Loop<'a>>,
    /// The blocks that head a loop or touch memory, in order.
    pub statements: Vec<Statement<'a>>,
    pub assumptions: Vec<(Assumption<'a>, Proof)>,
}

impl<'a> Region<'a> {
    /// The invariants that its domains and subscripts name.
    pub fn parameters(&self) -> Vec<Integer<'a>> {
        let in_access = |it: &(_, Subscripts<'a>)| [it.1.subscripts, it.1.sizes, &[it.1.span()]].concat();
        let numbers = self.statements.iter().flat_map(|it| {
            it.domain.condition.integers().into_iter().chain(it.accesses.iter().flat_map(in_access))
        });
        numbers.unique().flat_map(|it| it.parameters(self.scope.since())).unique().collect()
    }
}

pub struct Statement<'a> {
    pub block: Block<'a>,
    pub domain: Domain<'a>,
    pub accesses: Vec<(Access<'a>, Subscripts<'a>)>,
}

/// The subscripts of an access, in the widest scope in which they are affine.
pub struct Subscripted<'a> {
    pub scope: Scope<'a>,
    pub subscripts: Subscripts<'a>,
    pub assumptions: Vec<(Assumption<'a>, Proof)>,
}

/// Says which assumptions the rules have proved.
pub(super) struct Proofs<'a>(FxHashMap<(Scope<'a>, Assumption<'a>), Proof>);

impl<'a> Proofs<'a> {
    pub fn new<Rows: Iterator<Item = (Scope<'a>, Assumption<'a>)>>(open: Rows, by_language: Rows) -> Self {
        Proofs(
            open.map(|it| (it, Proof::Open)).chain(by_language.map(|it| (it, Proof::ByLanguage))).collect(),
        )
    }

    fn of(rules: &Regions<'a>) -> Self {
        Self::new(rules.open.iter().copied(), rules.by_language.iter().copied())
    }

    pub fn judge(
        &self,
        scope: Scope<'a>,
        all: impl Iterator<Item = Assumption<'a>>,
    ) -> Vec<(Assumption<'a>, Proof)> {
        let proof = |it: Assumption<'a>| match it {
            Assumption::InOrder(_) | Assumption::NotNan(_) | Assumption::ErrnoUnread(_) => Proof::Open,
            Assumption::Private(_) => self.0.get(&(scope, it)).copied().unwrap_or(Proof::Open),
            _ => self.0.get(&(scope, it)).copied().unwrap_or(Proof::Proved),
        };
        all.ordered().dedup().map(|it| (it, proof(it))).collect()
    }
}

fn regions_of<'a>(rules: &Regions<'a>, proofs: &Proofs<'a>) -> Vec<Region<'a>> {
    let scopes: FxHashSet<Scope<'a>> = rules.region.iter().map(|row| row.0).collect();
    let sites = rules.subscripts.iter().filter(|row| scopes.contains(&row.0.scope)).ordered_by(|row| row.0);
    let mut accesses =
        sites.map(|&(t, found)| ((t.scope, t.access.block), (t.access, found))).into_group_map();
    let mut needs = rules.needs.iter().copied().filter(|row| scopes.contains(&row.0)).into_group_map();
    let mut domains = rules.domain.iter().map(|&(s, node, domain)| (s, (node, domain))).into_group_map();
    let region = |&scope: &Scope<'a>| {
        let nodes = domains.remove(&scope).unwrap_or_default();
        let statement = |&(node, domain): &(Node<'a>, Domain<'a>)| {
            let Node::Block(block) = node else { return None };
            let accesses = accesses.remove(&(scope, block)).unwrap_or_default();
            let is_header = block.headed_loop().is_some() && node != scope.entry;
            (is_header || !accesses.is_empty()).then_some(Statement { block, domain, accesses })
        };
        Region {
            scope,
            loops: nodes
                .iter()
                .filter_map(|row| if let Node::Loop(l) = row.0 { Some(l) } else { None })
                .ordered()
                .collect(),
            statements: nodes.iter().filter_map(statement).ordered_by(|it| it.block).collect(),
            assumptions: proofs.judge(scope, needs.remove(&scope).into_iter().flatten()),
        }
    };
    scopes.iter().ordered().map(region).collect()
}

/// Joins neighbours for as long as what lies between them is static too.
fn joined<'a>(survey: &Survey<'a>, mut regions: Vec<Region<'a>>) -> Vec<Region<'a>> {
    let mut tried = FxHashSet::default();
    for _ in 0..JOINING_ROUNDS {
        sort_by_key(&mut regions, |it| (it.scope.first.parent(), it.scope.first.header().time()));
        let neighbours = regions.iter().tuple_windows().map(|(a, b)| (a.scope, b.scope));
        let rows = neighbours.filter(|(a, b)| !tried.contains(&(a.last, b.first))).collect_vec();
        let scopes = rows.iter().filter_map(|&(a, b)| survey.row(a, b)).collect_vec();
        if scopes.is_empty() {
            break;
        }
        let rules = survey.region_rules(scopes).solved(survey.function);
        let found = regions_of(&rules, &Proofs::of(&rules));
        let mut found: FxHashMap<Loop<'a>, Region<'a>> =
            found.into_iter().map(|it| (it.scope.first, it)).collect();
        tried.extend(
            rows.iter().filter(|(a, _)| !found.contains_key(&a.first)).map(|(a, b)| (a.last, b.first)),
        );
        let mut separate = std::mem::take(&mut regions).into_iter();
        while let Some(region) = separate.next() {
            regions
                .push(found.remove(&region.scope.first).inspect(|_| _ = separate.next()).unwrap_or(region));
        }
    }
    sort_by_key(&mut regions, |it| it.scope.first.header());
    regions
}

impl<'a> Analysis<'a> {
    /// Returns the rules as they ran on single loops, which the dependences build on.
    pub(super) fn find_regions(&mut self, objects: Objects<'a>) -> Solved<Regions<'a>> {
        let survey = &Survey::new(self, objects);
        let rules = survey.region_rules(survey.single_loops()).solved(self.function);
        let proofs = Proofs::of(&rules);
        for &(t, subscripts) in
            rules.subscripts.iter().chain(&rules.own_subscripts).ordered_by(|row| row.0.scope.first.depth())
        {
            let Some(findings) = self.accesses.get_mut(t.access.number as usize) else { continue };
            findings.subscripted.get_or_insert_with(|| Subscripted {
                scope: t.scope,
                subscripts,
                assumptions: proofs.judge(t.scope, subscripts.assumptions.all()),
            });
        }
        self.regions = joined(survey, regions_of(&rules, &proofs));
        for (number, region) in self.regions.iter().enumerate() {
            region.loops.iter().for_each(|l| self.loops[l.id.index()].region = Some(number));
            for &(access, subscripts) in
                region.statements.iter().flat_map(|it| &it.accesses).filter(|it| it.0.by_call.is_none())
            {
                let assumptions =
                    region.assumptions.iter().filter(|it| subscripts.assumptions.all().contains(&it.0));
                self.accesses[access.number as usize].subscripted = Some(Subscripted {
                    scope: region.scope,
                    subscripts,
                    assumptions: assumptions.copied().collect(),
                });
            }
        }
        for &(scope, obstacle) in rules.obstacle.iter().ordered() {
            let findings = &mut self.loops[scope.first.id.index()];
            findings.obstacles.extend(findings.region.is_none().then_some(obstacle));
        }
        for &(access, bound) in rules.overrun.iter().ordered() {
            self.accesses[access.number as usize].overrun.get_or_insert(bound);
        }
        let removable: FxHashSet<_> = rules.removable.iter().map(|row| row.0).collect();
        let checks = rules.bounds_check.iter().filter(|row| row.1.from.innermost_loop() == Some(row.0));
        for (l, call) in checks.ordered_by(|row| row.1.from.time()).map(|row| (row.0, row.2)).unique() {
            self.loops[l.id.index()].bounds_checks.push((call, removable.contains(&call)));
        }
        self.limits.extend((!rules.crowded.is_empty()).then_some(Limit::RegionSize));
        rules
    }
}
