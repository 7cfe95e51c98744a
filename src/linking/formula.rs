//! A function's result as steps from its arguments: finding them, taking in those of callees, and adding them at a call.

use itertools::Itertools;

use crate::facts::{self, Editor, Flag, UnaryOp};
use crate::model::{Block, Edge, Value, rows_with};
use crate::outline::{Site, position_of, type_of};
use crate::summary::{Operation, Statement, Step};

/// A result with a longer formula is opaque.
const MAX_STEPS: usize = 32;

struct Slice<'a> {
    steps: Vec<Step>,
    /// The value of each step that has one.
    known: Vec<(Value<'a>, usize)>,
    /// Bounds the recursion.
    visits: usize,
}

pub fn of(result: Value<'_>) -> Option<Vec<Step>> {
    let mut slice = Slice { steps: Vec::new(), known: Vec::new(), visits: 0 };
    let last = slice.value(result)?;
    (last + 1 == slice.steps.len()).then_some(slice.steps)
}

impl<'a> Slice<'a> {
    fn value(&mut self, v: Value<'a>) -> Option<usize> {
        if let Some(found) = self.known.iter().find(|it| it.0 == v) {
            return Some(found.1);
        }
        self.visits += 1;
        let of = type_of(v).filter(|_| self.visits <= MAX_STEPS && !v.is_header_phi())?;
        let at = if v.is_phi() {
            self.choice(v, &v.inputs().collect_vec())?
        } else {
            let (operation, operands) = operation(v)?;
            let operands = operands.into_iter().map(|it| self.value(it)).collect::<Option<_>>()?;
            let flags = rows_with(&v.function.facts.flag, v.id, |row| row.0).iter().map(|row| row.1);
            self.steps.push(Step {
                of,
                operation,
                flags: flags.filter(|&it| it != Flag::MayNotReturn).collect(),
                operands,
            });
            self.steps.len() - 1
        };
        self.known.push((v, at));
        Some(at)
    }

    /// A phi is a tree of selects, if one branch after another tells its edges apart. Each step has fewer edges.
    fn choice(&mut self, phi: Value<'a>, inputs: &[(Edge<'a>, Value<'a>)]) -> Option<usize> {
        if let Ok(only) = inputs.iter().map(|it| it.1).all_equal_value() {
            return self.value(only);
        }
        let function = phi.function;
        let mut above =
            std::iter::successors(inputs.first().map(|it| it.0.from), |it| it.immediate_dominator());
        let fork = above
            .find(|fork: &Block<'a>| inputs.iter().all(|it| fork.dominates(it.0.from)))
            .filter(|_| inputs.len() <= MAX_STEPS)?;
        let &(_, condition, yes, no) =
            rows_with(&function.facts.branch, fork.id, |row| row.0).first().filter(|row| row.2 != row.3)?;
        let behind = |to| {
            inputs.iter().copied().filter(|it| fork.to(function.block(to)).dominates(it.0)).collect_vec()
        };
        let (yes, no) = (behind(yes), behind(no));
        if yes.is_empty() || no.is_empty() || yes.len() + no.len() != inputs.len() {
            return None;
        }
        let operands =
            vec![self.value(function.value(condition))?, self.choice(phi, &yes)?, self.choice(phi, &no)?];
        self.steps.push(Step {
            of: type_of(phi)?,
            operation: Operation::Select,
            flags: Vec::new(),
            operands,
        });
        Some(self.steps.len() - 1)
    }
}

fn operation(v: Value<'_>) -> Option<(Operation, Vec<Value<'_>>)> {
    // A second `freeze` may choose otherwise, and a cast would let the caller's pointer escape.
    let is_repeatable = |op: UnaryOp| !matches!(op, UnaryOp::Freeze | UnaryOp::Ptrtoint | UnaryOp::Inttoptr);
    None.or_else(|| Some((Operation::Constant(v.constant()?), Vec::new())))
        .or_else(|| {
            Some((
                Operation::Argument(position_of(v).filter(|_| !v.is(facts::Attribute::Byval))?),
                Vec::new(),
            ))
        })
        .or_else(|| v.binary().map(|(op, x, y)| (Operation::Binary(op), vec![x, y])))
        .or_else(|| v.unary().filter(|it| is_repeatable(it.0)).map(|(op, x)| (Operation::Unary(op), vec![x])))
        .or_else(|| v.comparison().map(|it| (Operation::Compare(it.predicate), vec![it.left, it.right])))
        .or_else(|| v.select().map(|(condition, x, y)| (Operation::Select, vec![condition, x, y])))
        .or_else(|| {
            let ((base, offset), (indices, scales)): (_, (Vec<_>, _)) = (v.gep()?, v.indices().unzip());
            Some((Operation::Gep(offset, scales), [vec![base], indices].concat()))
        })
        .or_else(|| v.callee().map(|_| (Operation::Call(v.id.0), v.arguments().map(|it| it.1).collect())))
}

/// The steps with the formula of each callee in place of its call.
pub(crate) fn expanded<'s>(
    own: &[Step],
    callee: impl Fn(Statement) -> Option<(&'s Site, &'s [Step])>,
) -> Option<Vec<Step>> {
    let (mut steps, mut places) = (Vec::new(), Vec::<usize>::new());
    let mut add = |step: &Step, places: &[usize]| {
        steps.push(Step { operands: step.operands.iter().map(|&it| places[it]).collect(), ..step.clone() });
        steps.len() - 1
    };
    for step in own {
        let Operation::Call(statement) = step.operation else {
            places.push(add(step, &places));
            continue;
        };
        let ((site, formula), mut inner) = (callee(statement)?, Vec::new());
        for part in formula {
            inner.push(match part.operation {
                Operation::Argument(position) => {
                    places[step.operands[site.arguments.iter().position(|it| it.0 == position)?]]
                }
                _ => add(part, &inner),
            });
        }
        places.push(*inner.last()?);
    }
    steps.truncate(places.last()? + 1);
    (steps.len() <= MAX_STEPS).then_some(steps)
}

/// Adds the steps, and gives the value of the last.
pub fn emit(
    editor: &mut Editor,
    steps: &[Step],
    argument: impl Fn(u32) -> Option<facts::Value>,
) -> Option<facts::Value> {
    let mut values: Vec<facts::Value> = Vec::new();
    for Step { of, operation, flags, operands } in steps {
        let x = operands.iter().map(|&it| values[it]).collect_vec();
        values.push(match *operation {
            Operation::Argument(position) => argument(position)?,
            Operation::Constant(bits) => editor.constant(*of, bits),
            Operation::Binary(op) => editor.binary(*of, op, flags, [x[0], x[1]]),
            Operation::Unary(op) => editor.unary(*of, op, flags, x[0]),
            Operation::Gep(offset, ref scales) => editor.gep(
                x[0],
                flags,
                offset,
                &x[1..].iter().copied().zip(scales.iter().copied()).collect_vec(),
            ),
            Operation::Compare(predicate) => {
                let value = editor.instruction(*of, "icmp", flags);
                editor.facts.compare.push((value, predicate, x[0], x[1]));
                value
            }
            Operation::Select => {
                let value = editor.instruction(*of, "select", flags);
                editor.facts.select.push((value, x[0], x[1], x[2]));
                value
            }
            Operation::Call(_) => return None,
        });
    }
    values.pop()
}
