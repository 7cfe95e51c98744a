//! Compiles analysts' rule files into the binary.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::LitStr;

/// The names that stand before brackets, as those of relations do.
fn applied(tokens: &[TokenTree]) -> Vec<String> {
    let of_token = |(at, token): (usize, &TokenTree)| match (token, tokens.get(at + 1)) {
        (TokenTree::Ident(name), Some(TokenTree::Group(_))) => vec![name.to_string()],
        (TokenTree::Group(group), _) => applied(&Vec::from_iter(group.stream())),
        _ => Vec::new(),
    };
    tokens.iter().enumerate().flat_map(of_token).collect()
}

/// The relations that a statement declares or derives.
fn subjects(statement: &[TokenTree]) -> Vec<String> {
    let heads = statement.split(|it| matches!(it, TokenTree::Punct(sign) if sign.as_char() == '<'));
    heads.take(1).flat_map(applied).collect()
}

/// A library has rules that its users here have no need of, and that would cost time in each run.
fn needed(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let statements = Vec::from_iter(
        tokens.split_inclusive(|it| matches!(it, TokenTree::Punct(sign) if sign.as_char() == ';')),
    );
    let mut read =
        HashSet::from(["finding", "advice", "directive_edit", "interchange_edit"].map(String::from));
    loop {
        let kept = Vec::from_iter(
            statements.iter().copied().filter(|it| subjects(it).iter().any(|it| read.contains(it))),
        );
        let before = read.len();
        read.extend(applied(&kept.concat()));
        if read.len() == before {
            return kept;
        }
    }
}

pub fn expand(input: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(input);
    let (folder, declarations) = tokens.split_first().expect("a folder");
    let folder: LitStr = syn::parse_quote!(#folder);
    let folder =
        Path::new(&std::env::var("CARGO_MANIFEST_DIR").expect("cargo builds this")).join(folder.value());
    let mut paths =
        Vec::from_iter(fs::read_dir(&folder).expect("the folder").map(|it| it.expect("a file").path()));
    paths.sort();
    let text = |path: &PathBuf| fs::read_to_string(path).expect("text");
    let imported =
        |line: &str| Some(folder.with_file_name(line.strip_prefix("import ")?.replace(';', ".ascent")));
    let (mut all, mut followed) = (paths.clone(), 0);
    while let Some(path) = all.get(followed) {
        let new = Vec::from_iter(text(path).lines().filter_map(imported).filter(|it| !all.contains(it)));
        all.extend(new);
        followed += 1;
    }
    let parsed = |path| {
        // Here texts live as long as their rows.
        let text = text(path).replace("&'static str", "&'a str").replace("#[output]", "");
        let own = Vec::from_iter(text.lines().filter(|it| imported(it).is_none()));
        own.join("\n").parse::<TokenStream>().expect("a rule file")
    };
    let rules = needed(&Vec::from_iter(all.iter().flat_map(parsed))).concat();
    let names = paths.iter().map(|it| it.file_stem().expect("a name").to_string_lossy());
    let paths = paths.iter().map(|it| it.to_string_lossy());
    let is_keyword = |it: &TokenTree| matches!(it, TokenTree::Ident(word) if word == "relation");
    let read = Vec::from_iter(declarations.windows(2).filter(|it| is_keyword(&it[0])).map(|it| &it[1]));
    quote! {
        /// The name and the text of each file.
        pub const FILES: &[(&str, &str)] = &[#((#names, include_str!(#paths))),*];
        pub static WANTED: LazyLock<Wanted> =
            LazyLock::new(|| Wanted::new([#(stringify!(#read)),*].into_iter().filter_map(Relation::named)));

        ascent::ascent! {
            struct Program<'a>;
            relation finding(Place, Severity, &'static str, String);
            #(#declarations)*
            #(#rules)*
        }

        impl<'a> Program<'a> {
            fn on(rows: &'a Rows) -> Self {
                Self { #(#read: rows.of(&WANTED, stringify!(#read)),)* ..Self::default() }
            }
        }
    }
}
