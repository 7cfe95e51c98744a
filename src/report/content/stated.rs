//! The report on a function that hooks state something about. What differs from the report without them is marked.

use std::slice;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Role::Doubtful;
use super::outline::{Item, Outline};
use super::{Line, Report};
use crate::object::Object;
use crate::printable;

/// A hook's statement, in words.
#[derive(Clone, Debug, Serialize)]
pub struct Stated {
    pub hook: String,
    /// The rule file and a line in it.
    pub rules: String,
    pub value: String,
    pub text: String,
}

impl Report {
    /// Notes that this report rests on the statements. `plain` is the one without them.
    pub fn rest_on(&mut self, statements: Vec<Stated>, plain: Report) {
        if let Some((now, before)) = self.record.as_ref().zip(plain.record) {
            self.stated_record = Some(changed_entries(now, &before));
            self.record = Some(before);
        }
        if let Some((now, before)) = self.outline.as_mut().zip(plain.outline) {
            mark_outline(now, &before, &statements);
        }
        let all = statements.iter().map(|it| &it.text).unique().join("; ");
        for (now, before) in self.rows.iter_mut().zip(plain.rows) {
            now.stated = Some(if now.cells == before.cells { String::new() } else { all.clone() });
        }
        let grounds = statements.iter().map(|it| format!("{}, by {}", it.text, it.rules)).collect_vec();
        for card in self.sheet.iter_mut().flat_map(|it| &mut it.cards) {
            card.sections.push(("May rest on what hooks state".into(), grounds.clone()));
        }
        self.findings.iter_mut().for_each(|finding| finding.is_stated = true);
        self.statements = statements;
    }
}

/// Each list that differs, with only the entries that are new.
fn changed_entries(now: &Object, before: &Object) -> Map<String, Value> {
    let [now, before] = [now, before].map(|it| it.text().parse::<Value>().expect("a record is JSON"));
    let lists = now.as_object().into_iter().flatten().filter(|&(key, list)| before[key] != *list);
    let new_entries = |(key, list): (&String, &Value)| {
        let earlier: FxHashSet<_> = before[key].as_array().into_iter().flatten().collect();
        let entries = list.as_array().into_iter().flatten();
        (key.clone(), entries.filter(|it| !earlier.contains(it)).cloned().collect())
    };
    lists.map(new_entries).collect()
}

fn mark_outline(now: &mut Outline, before: &Outline, statements: &[Stated]) {
    if now == before {
        return;
    }
    mark_items(&mut now.loops, &before.loops);
    mark(&mut now.notes, &before.notes);
    let ground =
        |it: &Stated| Doubtful.span("[stated]") + format!(" {}, by {}", it.text, printable(&it.rules));
    now.notes.extend(statements.iter().map(ground).unique());
}

/// Hooks change no loop and no access, so the two trees have one shape.
fn mark_items(now: &mut [Item], before: &[Item]) {
    for pair in now.iter_mut().zip(before) {
        match pair {
            (Item::Access(now), Item::Access(before)) => mark(&mut now.lines, &before.lines),
            (Item::Loop(now), Item::Loop(before)) => {
                mark(slice::from_mut(&mut now.title), slice::from_ref(&before.title));
                mark(&mut now.count, &before.count);
                mark(&mut now.region, &before.region);
                mark(&mut now.iterations, &before.iterations);
                mark(&mut now.overlaps, &before.overlaps);
                mark_items(&mut now.body, &before.body);
            }
            _ => unreachable!("the trees have one shape"),
        }
    }
}

fn mark(now: &mut [Line], before: &[Line]) {
    now.iter_mut().for_each(|line| line.is_stated = !before.contains(line));
}
