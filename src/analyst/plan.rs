//! What a rule file reads and reports, and which of its rules belong to each stage.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::catalog::{CATALOG, Origin, RESERVED, Relation, closest, variant, word_types};
use super::own_facts;
use super::source::{Source, Span};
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
    /// For a hook: the one head whose rows these are.
    pub head: Option<Head>,
}

#[derive(Clone)]
pub struct Head {
    /// An index of a rule.
    pub rule: usize,
    pub span: Span,
}

impl Output {
    /// What the program calls the relation. Each head of a hook fills one of its own, so that a row knows its rule. That
    /// has a name of the same length, so that the text keeps its offsets.
    pub fn field(&self) -> String {
        self.head
            .as_ref()
            .map_or(self.name.clone(), |it| format!("h{:01$x}", it.span.start, self.name.len() - 1))
    }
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

        let is_reported = |it: &&Declaration| {
            it.is_marked_output || !source.is_imported(it.span.start) && plan.is_final(&it.name)
        };
        let own = plan.outline.declarations.iter().filter(is_reported);
        let own = own.map(|it| Output { name: it.name.clone(), types: it.types.clone(), head: None });
        let findings = plan.derived_built_in(Origin::Finding).take(1).map(|it| Output { head: None, ..it });
        let checks = plan.part_for(findings.chain(own).collect());
        (plan.hooks, plan.checks) = (plan.part_for(plan.derived_built_in(Origin::Hook).collect()), checks);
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
    pub fn built_in(&self, name: &str) -> Option<&'static Relation> {
        Relation::named(name).filter(|_| self.outline.declarations.iter().all(|it| it.name != name))
    }

    /// One for each head.
    fn derived_built_in(&self, origin: Origin) -> impl Iterator<Item = Output> {
        let heads = self
            .outline
            .rules
            .iter()
            .enumerate()
            .flat_map(|(rule, it)| it.heads.iter().map(move |it| (rule, it)));
        heads.unique_by(|it| it.1.span.start).filter_map(move |(rule, head)| {
            let relation = self.built_in(&head.name).filter(|it| it.origin == origin)?;
            Some(Output {
                name: relation.name.to_owned(),
                types: relation.columns.iter().map(|(_, column)| column.rust_type().to_owned()).collect(),
                head: Some(Head { rule, span: head.span.clone() }),
            })
        })
    }

    /// The rule that Ascent summarises so, as in `a <-- b_indices_0_delta, if ⋯`.
    pub fn rule_summarised(&self, stage: Stage, summary: &str) -> Option<&Rule> {
        let (part, (heads, body)) = (self.part(stage), summary.split_once(" <-- ")?);
        let field = |it: &Mention| {
            let is_its = |output: &&Output| output.head.as_ref().is_some_and(|head| head.span == it.span);
            part.outputs.iter().find(is_its).map_or(it.name.clone(), Output::field)
        };
        let read = || body.split([',', ' ']).filter_map(|it| Some(it.split_once("_indices_")?.0));
        let fits = |rule: &&Rule| {
            rule.heads.iter().map(field).eq(heads.split(", "))
                && read().all(|name| rule.body.iter().any(|it| it.name == name))
        };
        part.rules.iter().map(|&it| &self.outline.rules[it]).filter(fits).min_by_key(|it| it.body.len())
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
            let first = self.outline.declarations.iter().find(|it| it.name == again.name).unwrap_or(again);
            let (file, line) = source.place(again.span.start);
            let cause = format!("`{}` is declared again at {file}:{line}", again.name);
            return Err(source.error(&first.name_span, cause));
        }
        let is_taken = |it: &&Declaration| RESERVED.contains(&&it.name[..]);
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
                format!(
                    "a variable starts in lower case, as `{}`; to match a constant, write `?&{name}`",
                    name.to_lowercase()
                )
            } else {
                format!("write {spellings}")
            };
            let cause = format!("`{name}` would be a variable here, and match anything");
            Err(source.error_with(span, &cause, "", &[help]))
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
    let mention =
        |(name, span)| Mention { name, span, form: Form::Relation, arguments: Vec::new(), texts: Vec::new() };
    found.extend(passed.map(mention));
    found
}
