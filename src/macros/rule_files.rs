//! Compiles analysts' rule files into the binary.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{LitStr, Result, parse_quote};

use crate::syntax::{Item, Program, Relation, Rule, plain_items};
use crate::{conjunctions, no_summaries, storage};

fn read(path: &Path) -> String {
    fs::read_to_string(path).expect("text")
}

/// The files and all that they import, in the syntax of `program!`. What they report is public.
fn joined(mut paths: Vec<PathBuf>, folder: &Path) -> TokenStream {
    let imported =
        |line: &str| Some(folder.with_file_name(line.strip_prefix("import ")?.replace(';', ".ascent")));
    let (mut text, mut followed) = (String::new(), 0);
    while let Some(path) = paths.get(followed) {
        for line in read(path).lines() {
            match imported(line) {
                Some(other) => paths.extend((!paths.contains(&other)).then_some(other)),
                None => text.extend([line, "\n"]),
            }
        }
        followed += 1;
    }
    text.replace("#[output]", "pub").parse().expect("rule files")
}

fn relation_in(item: &Item) -> Option<String> {
    let (Item::Join(it) | Item::Not(it) | Item::Aggregate { rows: it, .. }) = item else { return None };
    Some(it.relation.to_string())
}

/// A library has rules that its users here have no need of, and that would cost time in each run.
fn pruned(mut program: Program) -> Program {
    let outputs = program.relations.iter().filter(|it| it.is_public);
    let mut needed = HashSet::<String>::from_iter(outputs.map(|it| it.name.to_string()));
    let is_needed = |rule: &Rule, needed: &HashSet<String>| {
        rule.heads.iter().any(|it| needed.contains(&it.relation.to_string()))
    };
    loop {
        let (before, kept) = (needed.len(), program.rules.iter().filter(|it| is_needed(it, &needed)));
        needed.extend(Vec::from_iter(kept.flat_map(|it| plain_items(&it.body)).filter_map(relation_in)));
        if needed.len() == before {
            break;
        }
    }
    program.rules.retain(|it| is_needed(it, &needed));
    program.relations.retain(|it| needed.contains(&it.name.to_string()));
    Program::new(program.name, program.generics, program.relations, program.rules)
}

/// The engine's rows are `Copy`, so each text that a rule makes goes into the arena `texts`.
fn borrow_texts(program: &mut Program) -> Result<()> {
    for head in program.rules.iter_mut().flat_map(|it| &mut it.heads) {
        let columns =
            program.relations.iter().filter(|it| it.name == head.relation).flat_map(|it| &it.columns);
        for (cell, column) in head.arguments.iter_mut().zip(columns) {
            if column.of_type.to_token_stream().to_string() == "String" {
                *cell = parse_quote!(kept(texts, #cell));
            }
        }
    }
    for column in program.relations.iter_mut().flat_map(|it| &mut it.columns) {
        let written = column.of_type.to_token_stream().to_string();
        column.of_type = syn::parse_str(&written.replace("'static", "'a").replace("String", "&'a str"))?;
    }
    Ok(())
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let tokens = Vec::<TokenTree>::from_iter(input);
    let (folder, declarations) = tokens.split_first().expect("a folder");
    let folder: LitStr = parse_quote!(#folder);
    let folder =
        Path::new(&std::env::var("CARGO_MANIFEST_DIR").expect("cargo builds this")).join(folder.value());
    let mut paths =
        Vec::from_iter(fs::read_dir(&folder).expect("the folder").map(|it| it.expect("a file").path()));
    paths.sort();

    let rules = joined(paths.clone(), &folder);
    let mut program = pruned(syn::parse2(quote!(struct Program<'a>; #(#declarations)* #rules))?);
    borrow_texts(&mut program)?;
    let is_derived =
        |it: &Relation| program.rules.iter().flat_map(|it| &it.heads).any(|head| head.relation == it.name);
    let given =
        Vec::from_iter(program.relations.iter().filter(|it| !is_derived(it)).map(|it| it.name.clone()));
    let row = |it: &Relation| {
        let types = it.columns.iter().map(|it| &it.of_type);
        quote!((#(#types,)*))
    };
    let (outputs, rows): (Vec<_>, Vec<_>) =
        program.relations.iter().filter(|it| it.is_public).map(|it| (it.name.clone(), row(it))).unzip();

    let mut text = TokenStream::new();
    for relation in &mut program.relations {
        let (name, row) = (&relation.name, row(relation));
        relation.is_public |= given.contains(name);
        text.extend(match given.iter().position(|it| it == name) {
            Some(position) => quote!(relation #name #row = rows.of(&WANTED, #position);),
            None => storage::declaration(relation),
        });
    }
    for rule in &program.rules {
        for body in conjunctions(&rule.body) {
            text.extend(program.for_ascent(Rule { body, ..rule.clone() })?);
        }
    }
    let names = paths.iter().map(|it| it.file_stem().expect("a name").to_string_lossy());
    let paths = paths.iter().map(|it| it.to_string_lossy());
    let no_summaries = no_summaries();
    Ok(quote! {
        /// The name and the text of each file.
        pub const FILES: &[(&str, &str)] = &[#((#names, include_str!(#paths))),*];

        pub static WANTED: LazyLock<Wanted> = LazyLock::new(|| {
            Wanted::new([#(stringify!(#given)),*].iter().map(|it| Relation::named(it).expect("a public relation")))
        });

        /// The rows of each relation that the files report.
        // The generated code clones, borrows and casts uniformly, whatever the column's type.
        #[allow(noop_method_call, clippy::clone_on_copy, clippy::type_complexity, clippy::unused_unit)]
        #[allow(clippy::collapsible_if, clippy::unnecessary_to_owned)]
        pub fn solve<'a>(rows: &'a Rows, texts: &'a Bump) -> (#(Vec<#rows>,)*) {
            #no_summaries
            ::ascent::in_scratch(|| {
                let solved = ::ascent::ascent_run! { struct Program<'a>; #text };
                (#(solved.#outputs,)*)
            })
        }
    })
}
