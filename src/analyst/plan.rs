//! What a rule file reads and reports, and which of its rules belong to each stage.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::catalog::{CATALOG, Origin, Relation, closest, variant, word_types};
use super::own_facts;
use super::source::Source;
use super::syntax::{Declaration, Form, Macro, Mention, Outline, Rule};
use crate::files::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Hooks,
    Checks,
}

pub struct Plan {
    /// Its rules mention relations only: macros are expanded.
    pub outline: Outline,
    pub hooks: Part,
    pub checks: Part,
}

/// One stage of a file.
#[derive(Default)]
pub struct Part {
    /// Indices of rules.
    pub rules: Vec<usize>,
    pub built_in: Vec<&'static Relation>,
    pub outputs: Vec<Output>,
}

pub struct Output {
    pub name: String,
    pub types: Vec<String>,
}

impl Part {
    pub fn inputs(&self) -> impl Iterator<Item = &'static Relation> {
        self.built_in.iter().copied().filter(|relation| relation.is_given())
    }
}

impl Plan {
    pub fn of(source: &Source, mut outline: Outline) -> Result<Self, Diagnostic> {
        for rule in &mut outline.rules {
            for mentions in [&mut rule.heads, &mut rule.body] {
                *mentions = expanded(mentions, &outline.macros, &outline.declarations);
            }
        }
        let mut plan = Plan { outline, hooks: Part::default(), checks: Part::default() };
        plan.check_declarations(source)?;
        plan.outline.rules.iter().try_for_each(|rule| plan.check_rule(source, rule))?;

        let is_reported = |it: &&Declaration| it.is_marked_output || plan.is_final(&it.name);
        let own = plan.outline.declarations.iter().filter(is_reported);
        let own = own.map(|it| Output { name: it.name.clone(), types: it.types.clone() });
        let checks = plan.part_for(plan.derived_built_in(Origin::Finding).chain(own).collect());
        (plan.hooks, plan.checks) = (plan.part_for(plan.derived_built_in(Origin::Hook).collect()), checks);
        plan.check_hooks(source)?;
        if plan.hooks.outputs.is_empty() && plan.checks.outputs.is_empty() {
            return Err(Diagnostic::new(&source.name, "the file has no rules"));
        }
        Ok(plan)
    }

    pub fn part(&self, stage: Stage) -> &Part {
        match stage {
            Stage::Hooks => &self.hooks,
            Stage::Checks => &self.checks,
        }
    }

    /// The declarations whose rows can come from `--facts`, with their indices.
    pub fn loadable(&self) -> impl Iterator<Item = (usize, &Declaration)> {
        self.outline.declarations.iter().enumerate().filter(|(_, it)| own_facts::is_loadable(it))
    }

    /// The heads of rules that derive the relation.
    pub fn heads(&self, name: &str) -> impl Iterator<Item = &Mention> {
        self.outline.rules.iter().flat_map(|rule| &rule.heads).filter(move |head| head.name == name)
    }

    /// A file's own declaration hides a built-in relation, so that a new release breaks no file.
    fn built_in(&self, name: &str) -> Option<&'static Relation> {
        Relation::named(name).filter(|_| self.outline.declarations.iter().all(|it| it.name != name))
    }

    fn derived_built_in(&self, origin: Origin) -> impl Iterator<Item = Output> {
        let relations =
            CATALOG.iter().filter(move |it| it.origin == origin && self.heads(it.name).next().is_some());
        relations.map(|it| Output {
            name: it.name.to_owned(),
            types: it.columns.iter().map(|(_, column)| column.rust_type().to_owned()).collect(),
        })
    }

    /// The relations that are reached from the first ones, going from one side of rules to the other.
    fn reached<'p>(
        &'p self,
        first: impl IntoIterator<Item = &'p str>,
        is_forward: bool,
    ) -> FxHashSet<&'p str> {
        let mut pending = first.into_iter().collect_vec();
        let mut reached: FxHashSet<_> = pending.iter().copied().collect();
        while let Some(name) = pending.pop() {
            for rule in &self.outline.rules {
                let (from, to) =
                    if is_forward { (&rule.body, &rule.heads) } else { (&rule.heads, &rule.body) };
                if from.iter().any(|it| it.name == name) {
                    pending.extend(to.iter().map(|it| &it.name[..]).filter(|name| reached.insert(name)));
                }
            }
        }
        reached
    }

    /// Whether the relation serves nothing but its own recursion.
    fn is_final(&self, name: &str) -> bool {
        self.reached([name], true).is_subset(&self.reached([name], false))
    }

    fn part_for(&self, outputs: Vec<Output>) -> Part {
        let needed = self.reached(outputs.iter().map(|it| &it.name[..]), false);
        let all = &self.outline.rules;
        let is_needed = |rule: &Rule| rule.heads.iter().any(|head| needed.contains(&head.name[..]));
        let rules = all.iter().positions(is_needed).collect_vec();
        let mentions = rules.iter().flat_map(|&rule| all[rule].heads.iter().chain(&all[rule].body));
        let built_in = mentions.filter_map(|it| self.built_in(&it.name)).unique_by(|it| it.name).collect();
        Part { rules, built_in, outputs }
    }

    fn check_declarations(&self, source: &Source) -> Result<(), Diagnostic> {
        if let Some(again) = self.outline.declarations.iter().duplicates_by(|it| &it.name).next() {
            return Err(source.error(&again.name_span, format!("`{}` is declared twice", again.name)));
        }
        let is_taken =
            |it: &&Declaration| Relation::named(&it.name).is_some_and(|relation| !relation.is_given());
        self.outline.declarations.iter().find(is_taken).map_or(Ok(()), |it| {
            Err(source.error(&it.name_span, format!("`{}` is built in; leave out this declaration", it.name)))
        })
    }

    fn check_rule(&self, source: &Source, rule: &Rule) -> Result<(), Diagnostic> {
        let own = || self.outline.declarations.iter().map(|it| &it.name[..]);
        for Mention { name, span, .. } in rule.heads.iter().chain(&rule.body) {
            if self.built_in(name).is_none() && !own().contains(&&name[..]) {
                let help = match closest(name, own().chain(CATALOG.iter().map(|it| it.name))) {
                    Some(close) => format!("did you mean `{close}`?"),
                    None => format!("declare it with `relation {name}(…);`, or see `loopfacts relations`"),
                };
                return Err(source.error_with(span, &format!("there is no relation `{name}`"), "", &[help]));
            }
        }
        if let Some(head) =
            rule.heads.iter().find(|it| self.built_in(&it.name).is_some_and(Relation::is_given))
        {
            let cause = format!("`{}` is built in, and rules cannot add to it", head.name);
            let help = "declare a relation of your own, or state a hook".to_owned();
            return Err(source.error_with(&head.span, &cause, "", &[help]));
        }
        // Ascent would take `Load` for a variable, and match every row.
        let mut names = rule.body.iter().flat_map(|it| it.arguments.iter().flatten());
        names.find(|(name, _)| name.starts_with(char::is_uppercase)).map_or(Ok(()), |(name, span)| {
            let owners = word_types().filter(|(_, words)| words.iter().any(|word| variant(word) == *name));
            let spellings = owners.map(|(owner, _)| format!("`{owner}::{name}`")).join(" or ");
            let help = if spellings.is_empty() {
                format!("write `?&{name}` to match a constant")
            } else {
                format!("write {spellings}")
            };
            let cause = format!("`{name}` would be a variable here, and match anything");
            Err(source.error_with(span, &cause, "", &[help]))
        })
    }

    fn check_hooks(&self, source: &Source) -> Result<(), Diagnostic> {
        let is_derived =
            |it: &&Mention| self.built_in(&it.name).is_some_and(|it| matches!(it.origin, Origin::Derived(_)));
        let mut read = self.hooks.rules.iter().flat_map(|&rule| &self.outline.rules[rule].body);
        read.find(is_derived).map_or(Ok(()), |it| {
            let cause =
                format!("a hook depends on this rule, which reads the derived relation `{}`", it.name);
            let help = "hooks run before the analyses, so they can read base relations only".to_owned();
            Err(source.error_with(&it.span, &cause, "", &[help]))
        })
    }
}

/// The mentions, with those of each macro in place of its use.
fn expanded(mentions: &[Mention], macros: &[Macro], declarations: &[Declaration]) -> Vec<Mention> {
    let (mut pending, mut seen, mut found) =
        (mentions.iter().rev().collect_vec(), FxHashSet::default(), Vec::new());
    let (mut passed, mut takes_relations) = (Vec::new(), false);
    while let Some(mention) = pending.pop() {
        match mention.form {
            Form::Relation => found.push(mention.clone()),
            Form::Parameter => takes_relations = true,
            Form::Macro => {
                passed.extend(mention.arguments.iter().flatten().cloned());
                let used = macros.iter().filter(|it| it.name == mention.name && seen.insert(&it.name));
                pending.extend(used.flat_map(|it| &it.mentions));
            }
        }
    }
    let is_relation =
        |name: &str| Relation::named(name).is_some() || declarations.iter().any(|it| it.name == name);
    let passed = passed.into_iter().filter(|(name, _)| takes_relations && is_relation(name));
    let mention = |(name, span)| Mention { name, span, form: Form::Relation, arguments: Vec::new() };
    found.extend(passed.map(mention));
    found
}
