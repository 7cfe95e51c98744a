//! Where the rows of a relation are kept. Some have at most one for each key, in a dense table of the function.
//!
//! `#[lookup(expression)]` reads a row: the columns that the expression names are the key, and it ends in `?` if a key
//! may have none. With `#[merge(expression)]` the rules also derive the relation, wave by wave: `ready(v)` holds of the
//! values of each `wave`, whose operands' rows are final. All rules for a wave read the table in one iteration, and their
//! rows are merged into it in the next. So no order of rules changes a result.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Pat, Result, parse_quote};

use crate::syntax::{Clause, Item, Program, Relation, Rule};

fn private(name: &Ident) -> Ident {
    quote::format_ident!("private_{name}", span = name.span())
}

/// A relation that is not public keeps no list of its rows, and so gets a name that nobody reads by mistake.
pub fn hide(program: &Program, rule: &mut Rule) -> Result<()> {
    let in_body = rule.body.iter_mut().filter_map(|it| match it {
        Item::Join(clause) | Item::Not(clause) | Item::Aggregate { rows: clause, .. } => Some(clause),
        _ => None,
    });
    for clause in in_body.chain(&mut rule.heads) {
        if program.relation(clause)?.is_some_and(|it| !it.is_public && !it.is_lattice) {
            clause.relation = private(&clause.relation);
        }
    }
    Ok(())
}

pub fn declaration(relation: &Relation) -> TokenStream {
    let (name, types) = (&relation.name, relation.columns.iter().map(|it| &it.of_type));
    match (&relation.lookup, &relation.merge) {
        (None, _) if relation.is_lattice => quote!(lattice #name(#(#types),*);),
        (None, _) if relation.is_public => quote!(relation #name(#(#types),*);),
        (None, _) => {
            let name = private(name);
            quote!(#[ds(::ascent::unlisted)] relation #name(#(#types),*);)
        }
        (Some(_), None) => TokenStream::new(),
        (Some(_), Some(merge)) => {
            let (cells, priority) =
                (relation.columns.iter().map(|it| &it.name), Ident::new("priority", merge.span()));
            quote! {
                relation #name(#(#types,)* u8);
                #[ds(::ascent::unlisted)] relation finished(Wave<'a>);
                finished(w) <-- wave(w);
                wave(next) <--
                    finished(w), let () = for (#(#cells,)* #priority) in _self.#name.drain(..) { #merge; },
                    if let Some(next) = w.following();
            }
        }
    }
}

/// Turns each join with such a relation into a lookup. The columns after the key are patterns.
pub fn look_up(program: &Program, rule: &mut Rule) -> Result<()> {
    let mut is_ready = false;
    for item in &mut rule.body {
        let Item::Join(clause) = item else { continue };
        is_ready |= clause.relation == "ready";
        let Some(Relation { lookup: Some(lookup), merge, columns, .. }) = program.relation(clause)? else {
            continue;
        };
        if merge.is_some() && !is_ready {
            return Err(Error::new(clause.relation.span(), "this is final only after `ready(v)`"));
        }
        let text = lookup.to_token_stream().to_string();
        let is_named =
            |name: &Ident| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| name == it);
        let key = Vec::from_iter(
            columns.iter().map_while(|it| Some((it.name.as_ref().filter(|it| is_named(it))?, &it.of_type))),
        );
        let ((cells, rest), (names, types)) =
            (clause.arguments.split_at(key.len()), key.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
        let row =
            Pat::parse_single.parse2(if let [only] = rest { quote!(#only) } else { quote!((#(#rest),*)) })?;
        let read =
            |value: &Expr| parse_quote!(({ let (#(&#names,)*): (#(&#types,)*) = (#(&(#cells),)*); #value }));
        *item = match lookup {
            Expr::Try(partial) => Item::IfLet(parse_quote!(Some(#row)), read(&partial.expr)),
            total => Item::Let(row, read(total)),
        };
    }
    Ok(())
}

/// Makes `ready(v)` go through a wave. A rule for a merged relation then puts its row, with its priority, among those
/// that wait for the next iteration.
pub fn defer(program: &Program, rule: &mut Rule) -> Result<()> {
    if let Some(Item::Join(Clause { relation, arguments })) = rule.body.first()
        && relation == "ready"
    {
        let value = Pat::parse_single.parse2(quote!(#(#arguments)*))?;
        rule.body.splice(..1, [parse_quote!(wave(__wave)), Item::For(value, parse_quote!(__wave.values()))]);
    }
    if let [head] = &mut rule.heads[..]
        && program.relation(head)?.is_some_and(|it| it.merge.is_some())
    {
        let (Clause { relation, arguments }, priority) = (&*head, rule.priority);
        rule.body
            .push(Item::If(parse_quote!(({ _self.#relation.push((#(#arguments,)* #priority)); false }))));
        *head = parse_quote!(finished(__wave));
    }
    Ok(())
}
