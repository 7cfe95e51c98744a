//! Makes each rule for a cited relation tell the journal what it has derived from what.
//!
//! The premises are the rule's own clauses, and what its conditions read from the function's tables. To learn that, the
//! journal gets the conditions as a closure that it can run again.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{Error, Expr, Ident, LitStr, Pat, Result, parse_quote};

use crate::syntax::{Clause, Item, Program, Relation, Rule};

pub fn record(program: &Program, rule: &mut Rule) -> Result<()> {
    let (mut premises, mut conditions) = (TokenStream::new(), TokenStream::new());
    for item in &rule.body {
        match item {
            Item::Let(bound, value) => conditions.extend(quote!(let #bound = #value;)),
            Item::IfLet(bound, value) => {
                conditions.extend(quote!(let #bound = (#value) else { return None };))
            }
            Item::If(condition) => conditions.extend(quote!(if !(#condition) { return None; })),
            other => premises.extend(premise(program, other)?),
        }
    }
    let mut name = rule.name.as_ref();
    for (number, head) in rule.heads.iter_mut().enumerate() {
        let Some(relation) = program.relation(head)?.filter(|it| it.is_cited) else { continue };
        let (row, note) = (format_ident!("row_{number}", span = Span::mixed_site()), noting(relation));
        let cells = head.arguments.iter().map(|it| match variable(it) {
            Some(it) => quote!(::ascent::internal::Convert::convert(#it)),
            None => quote!(#it),
        });
        let types = relation.columns.iter().map(|it| &it.of_type);
        let tuple = quote!(::std::convert::identity::<(#(#types,)*)>((#(#cells,)*)));
        let name = name.take().map_or_else(String::new, Ident::to_string);
        rule.body.push(Item::Let(parse_quote!(#row), parse_quote!(#tuple)));
        rule.body.push(Item::If(parse_quote! {
            _self.explaining.is_empty() || Self::#note(_self.explaining[0].0, #name, #row, &|__firing: &mut journal::Firing<'a>| {
                #premises
                #conditions
                Some(journal::key(&#tuple))
            })
        }));
        let columns = (0..head.arguments.len()).map(syn::Index::from);
        head.arguments = columns.map(|at| parse_quote!(#row.#at)).collect();
    }
    name.map_or(Ok(()), |it| Err(Error::new(it.span(), "the head of a named rule must be a cited relation")))
}

fn variable(argument: &Expr) -> Option<&Ident> {
    if let Expr::Path(it) = argument { it.path.get_ident() } else { None }
}

fn noting(relation: &Relation) -> Ident {
    format_ident!("note_{}", relation.name)
}

/// Tells the firing which tuples a clause has met, or has not.
fn premise(program: &Program, item: &Item) -> Result<TokenStream> {
    let (Item::Join(clause) | Item::Not(clause) | Item::Aggregate { rows: clause, .. }) = item else {
        return Ok(TokenStream::new());
    };
    let Some(relation) = program.relation(clause)? else { return Ok(TokenStream::new()) };
    let (mut arguments, mut how) = (clause.arguments.clone(), quote!(joined));
    let mut bound = arguments.iter().take_while(|it| !matches!(it, Expr::Infer(_))).count();
    if let Item::Aggregate { result, function, over, .. } = item {
        let is_aggregated = |it: &Expr| variable(it).is_some_and(|it| over.contains(it));
        bound = arguments[..bound].iter().take_while(|it| !is_aggregated(it)).count();
        let picks =
            matches!(result, Pat::Ident(_)) && ["min", "max", "only"].contains(&&*function.to_string());
        let aggregated = arguments.iter_mut().filter(|it| is_aggregated(it));
        aggregated.for_each(|it| *it = if picks { parse_quote!(#result) } else { parse_quote!(_) });
        how = if picks { how } else { quote!(aggregated) };
    }
    let keys = Vec::from_iter(arguments.iter().zip(&relation.columns).map(|(it, column)| {
        let of_type = &column.of_type;
        if matches!(it, Expr::Infer(_)) {
            quote!(journal::ANY)
        } else {
            quote!(journal::key::<#of_type>(&(#it)))
        }
    }));
    let (name, mut code) = (clause.relation.to_string(), TokenStream::new());
    if relation.is_cited && !matches!(item, Item::Not(_)) {
        code.extend(quote!(__firing.#how(#name, &[#(#keys),*]);));
    }
    let is_ruled_out = program.relations.iter().flat_map(|it| &it.rules_out).any(|it| it.relation == name);
    if !matches!(item, Item::Join(_)) && (is_ruled_out || relation.absent.is_some()) {
        let first = &keys[..bound];
        code.extend(quote!(__firing.ruled_out(#name, &[#(#first),*]);));
    }
    if let (Item::Not(_), Some(absent)) = (item, &relation.absent) {
        let bound = relation
            .columns
            .iter()
            .zip(&arguments)
            .filter(|it| it.0.name.is_some() && !matches!(it.1, Expr::Infer(_)));
        let (names, types) = (bound.clone().map(|it| &it.0.name), bound.clone().map(|it| &it.0.of_type));
        let (names, cells) = (respanned(quote!(#(&#names,)*), absent.span()), bound.map(|it| it.1));
        let sentence = sentence(absent)?;
        code.extend(quote! {
            __firing.absent(#name, &[#(#keys),*], { let (#names): (#(&#types,)*) = (#(&(#cells),)*); #sentence });
        });
    }
    Ok(code)
}

/// The text with `{}` for each `{expression}`, and the expressions as terms.
fn sentence(literal: &LitStr) -> Result<TokenStream> {
    let text = literal.value();
    let (mut plain, mut terms, mut rest) = (String::new(), Vec::new(), &*text);
    while let Some((before, after)) = rest.split_once('{') {
        let (term, after) =
            after.split_once('}').ok_or_else(|| Error::new(literal.span(), "a `{` is open"))?;
        terms.push(respanned(term.parse()?, literal.span()));
        (plain, rest) = (plain + before + "{}", after);
    }
    let plain = plain + rest;
    Ok(quote!(journal::Sentence { text: #plain, terms: vec![#(Term::from(#terms)),*] }))
}

fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(moved).collect()
}

/// The program's list of named rules, and for each cited relation a function that notes a tuple.
pub fn companions(program: &Program) -> Result<TokenStream> {
    let (mut functions, mut inputs) = (TokenStream::new(), TokenStream::new());
    for relation in program.relations.iter().filter(|it| it.is_cited) {
        let (name, note) = (&relation.name, noting(relation));
        let span = relation.sentence.as_ref().map_or(name.span(), LitStr::span);
        let cell = |(at, it): (usize, &crate::syntax::Column)| {
            Ident::new(&it.name.as_ref().map_or(format!("column_{at}"), Ident::to_string), span)
        };
        let cells = Vec::from_iter(relation.columns.iter().enumerate().map(cell));
        let types = relation.columns.iter().map(|it| &it.of_type);
        let says = relation
            .sentence
            .as_ref()
            .map(sentence)
            .transpose()?
            .map_or(quote!(None), |it| quote!(Some(&|| #it)));
        let ruled_out = relation.rules_out.iter().map(|Clause { relation, arguments }| {
            let (name, first) =
                (relation.to_string(), arguments.iter().map(|it| respanned(quote!(#it), span)));
            quote!((#name, &[#(journal::key(&#first)),*]))
        });
        let text = name.to_string();
        functions.extend(quote! {
            #[cold]
            #[inline(never)]
            fn #note(__to: Explaining<'a>, __rule: &'static str, (#(#cells,)*): (#(#types,)*), __body: journal::Body<'_, 'a>) -> bool {
                let __keys = [#(journal::key(&#cells)),*];
                __to.note(__rule, journal::Conclusion { relation: #text, keys: &__keys, says: #says, rules_out: &[#(#ruled_out),*] }, __body);
                true
            }
        });
        if relation.sentence.is_some()
            && !program.rules.iter().flat_map(|it| &it.heads).any(|it| it.relation == *name)
        {
            inputs
                .extend(quote!(for &row in &self.#name { Self::#note(to, journal::FACT, row, &|_: &mut journal::Firing<'a>| None); }));
        }
    }
    let named = program.rules.iter().filter_map(|Rule { name, identity, .. }| {
        name.as_ref()
            .map(Ident::to_string)
            .map(|name| quote!(journal::Rule { name: #name, identity: #identity }))
    });
    let Program { name, generics, .. } = program;
    Ok(quote! {
        #[allow(dead_code)]
        impl #generics #name #generics {
            pub const RULES: &'static [journal::Rule] = &[#(#named),*];

            /// Derives all that follows from the rows that were put in.
            #[inline]
            pub fn solved(mut self, function: &'a Function<'a>) -> ::ascent::Solved<Self> {
                function.explaining().into_iter().for_each(|to| self.explain_to(to));
                ::ascent::Solved::by(self, Self::run)
            }

            /// The same for rules that are about no one function.
            pub fn solved_alone(self) -> ::ascent::Solved<Self> {
                ::ascent::Solved::by(self, Self::run)
            }

            fn explain_to(&mut self, to: Explaining<'a>) {
                self.explaining.push((to,));
                #inputs
            }

            #functions
        }
    })
}
