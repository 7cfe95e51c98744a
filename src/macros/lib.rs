//! `program!` is Ascent's `ascent!` with two additions: relations that a function's own tables stand behind, and
//! explanations that are derived from the text of the rules. `docs/architecture.md` describes the attributes.

mod explanations;
mod rule_files;
mod storage;
mod syntax;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Expr, Ident, Result};
use syntax::{Clause, Item, Program, Relation, Rule};

/// `rules! { name: … }` is a part of a program, which takes it in with `include!(path::name);`.
#[proc_macro]
pub fn rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let tokens = Vec::from_iter(TokenStream::from(input));
    let (name, text) = (&tokens[0], &tokens[2..]);
    let hidden = format_ident!("rules_of_{name}");
    quote! {
        macro_rules! #hidden {
            ({$($before:tt)*} {$($after:tt)*}) => { ::loopfacts_macros::program! { $($before)* #(#text)* $($after)* } };
        }
        pub(crate) use #hidden as #name;
    }
    .into()
}

/// `rule_files! { "folder" relation name(…); … }` compiles the folder's rule files into one function `solve`, which
/// reads the declared relations.
#[proc_macro]
pub fn rule_files(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    rule_files::expand(input.into()).unwrap_or_else(Error::into_compile_error).into()
}

#[proc_macro]
pub fn program(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let tokens = Vec::from_iter(TokenStream::from(input));
    let is_include = |it: &TokenTree| matches!(it, TokenTree::Ident(word) if word == "include");
    if let Some(at) = tokens.iter().position(is_include)
        && let (before, [_, _, TokenTree::Group(path), _, after @ ..]) = tokens.split_at(at)
    {
        let path = path.stream();
        return quote!(#path! { {#(#before)*} {#(#after)*} }).into();
    }
    syn::parse2(tokens.into_iter().collect())
        .and_then(expand)
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

fn expand(program: Program) -> Result<TokenStream> {
    let Program { name, generics, relations, rules, .. } = &program;
    let mut text = TokenStream::from_iter(relations.iter().map(storage::declaration));
    for rule in rules {
        for body in conjunctions(&rule.body) {
            let mut rule = Rule { body, ..rule.clone() };
            storage::look_up(&program, &mut rule)?;
            explanations::record(&program, &mut rule)?;
            storage::defer(&program, &mut rule)?;
            text.extend(program.for_ascent(rule)?);
        }
    }
    let companions = explanations::companions(&program)?;
    let no_summaries = no_summaries();
    let module = format_ident!("{}_program", name.to_string().to_lowercase());
    Ok(quote! {
        pub use #module::#name;

        // The generated code clones, borrows and casts uniformly, whatever the column's type.
        #[allow(clippy::clone_on_copy, clippy::type_complexity, clippy::unused_unit, clippy::collapsible_if)]
        mod #module {
            use super::*;

            #no_summaries
            ::ascent::ascent! {
                pub struct #name #generics;
                relation explaining(Explaining<'a>);
                #text
            }
            #companions
        }
    })
}

/// Ascent gives each program functions that list its sizes and times. Nothing calls them, and they would be a sixth of
/// its code.
fn no_summaries() -> TokenStream {
    quote! {
        macro_rules! writeln {
            ($($unused:tt)*) => { Some(()) };
        }
    }
}

/// A body with alternatives, as one body for each choice.
fn conjunctions(body: &[Item]) -> Vec<Vec<Item>> {
    body.iter().fold(vec![Vec::new()], |starts, item| {
        let ends = match item {
            Item::Either(choices) => choices.iter().flat_map(|it| conjunctions(it)).collect(),
            other => vec![vec![other.clone()]],
        };
        starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat())).collect()
    })
}

impl Program {
    fn relation(&self, clause: &Clause) -> Result<Option<&Relation>> {
        match self.numbers.get(&clause.relation.to_string()).map(|&at| &self.relations[at]) {
            Some(found) if found.columns.len() != clause.arguments.len() => {
                Err(Error::new(clause.relation.span(), format!("expected {} columns", found.columns.len())))
            }
            found => Ok(found),
        }
    }

    /// A rule without alternatives, as Ascent is to read it.
    fn for_ascent(&self, mut rule: Rule) -> Result<TokenStream> {
        self.scan_first(&mut rule);
        self.fix_order(&mut rule);
        storage::hide(self, &mut rule)?;
        let Rule { heads, body, .. } = rule;
        let arrow = (!body.is_empty()).then(|| quote!(<--));
        Ok(quote!(#(#heads),* #arrow #(#body),*;))
    }

    /// Whether rules lead from the first relation to the second.
    fn feeds(&self, source: &Ident, target: &Ident) -> bool {
        let (source, target) = (source.to_string(), target.to_string());
        let (mut reached, mut next) = (vec![&source], 0);
        while let Some(&from) = reached.get(next) {
            for head in self.joined_into.get(from).into_iter().flatten() {
                reached.extend((!reached.contains(&head)).then_some(head));
            }
            next += 1;
        }
        reached.contains(&&target)
    }

    fn is_recursive(&self, rule: &Rule, item: &Item) -> bool {
        matches!(item, Item::Join(it) if rule.heads.iter().any(|head| self.feeds(&head.relation, &it.relation)))
    }

    /// A constant in the first clause would build an index, which is slower than the one scan that it saves.
    fn scan_first(&self, rule: &mut Rule) {
        let rescans = rule.body.iter().skip(1).any(|it| self.is_recursive(rule, it));
        let Some(Item::Join(first)) = rule.body.first_mut().filter(|_| !rescans) else { return };
        let mut tests = Vec::new();
        for (at, cell) in first.arguments.iter_mut().enumerate() {
            if matches!(cell, Expr::Lit(_)) || matches!(cell, Expr::Path(it) if it.path.segments.len() > 1) {
                let name = format_ident!("constant_{at}");
                tests.push(Item::If(syn::parse_quote!(*#name == #cell)));
                *cell = syn::parse_quote!(#name);
            }
        }
        rule.body.splice(1..1, tests);
    }

    /// Ascent compiles a rule twice, once for each order of its first two clauses, unless a condition stands between
    /// them. The other order is of use only where the second clause is recursive.
    fn fix_order(&self, rule: &mut Rule) {
        let first = rule.body.iter().position(|it| matches!(it, Item::Join(_)));
        if let Some(at) = first.map(|it| it + 1)
            && let Some(second @ Item::Join(_)) = rule.body.get(at)
            && !self.is_recursive(rule, second)
        {
            rule.body.insert(at, Item::If(syn::parse_quote!(true)));
        }
    }
}

impl ToTokens for Clause {
    fn to_tokens(&self, out: &mut TokenStream) {
        let Clause { relation, arguments } = self;
        out.extend(quote::quote_spanned!(relation.span()=> #relation(#(#arguments),*)));
    }
}

impl ToTokens for Item {
    fn to_tokens(&self, out: &mut TokenStream) {
        out.extend(match self {
            Item::Join(clause) => quote!(#clause),
            Item::Not(clause) => quote!(!#clause),
            Item::Aggregate { result, function, over, rows } => {
                quote!(agg #result = #function(#(#over),*) in #rows)
            }
            Item::Let(bound, value) => quote!(let #bound = #value),
            Item::IfLet(bound, value) => quote!(if let #bound = #value),
            Item::If(condition) => quote!(if #condition),
            Item::For(bound, values) => quote!(for #bound in #values),
            Item::Either(_) => unreachable!("alternatives are expanded first"),
        });
    }
}
