//! Reads a program: Ascent's syntax, with named columns and a few attributes.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Expr, ExprLit, Generics, Ident, Lit, LitInt, LitStr, Pat, Result, Token, Type, parenthesized,
    token,
};

mod keyword {
    syn::custom_keyword!(agg);
    syn::custom_keyword!(lattice);
    syn::custom_keyword!(relation);
}

pub struct Program {
    pub name: Ident,
    pub generics: Generics,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// By name. Comparing two identifiers is a call into the compiler, so these tables have strings.
    pub numbers: HashMap<String, usize>,
    /// For each relation, the heads of the rules that join it.
    pub joined_into: HashMap<String, Vec<String>>,
}

impl Program {
    pub fn new(name: Ident, generics: Generics, relations: Vec<Relation>, rules: Vec<Rule>) -> Self {
        let numbers = relations.iter().map(|it| it.name.to_string()).zip(0..).collect();
        let mut joined_into = HashMap::<String, Vec<String>>::new();
        for rule in &rules {
            for item in plain_items(&rule.body) {
                let Item::Join(clause) = item else { continue };
                let heads = rule.heads.iter().map(|it| it.relation.to_string());
                joined_into.entry(clause.relation.to_string()).or_default().extend(heads);
            }
        }
        Program { name, generics, relations, rules, numbers, joined_into }
    }
}

/// Those of all alternatives.
pub fn plain_items(body: &[Item]) -> Vec<&Item> {
    let items = body.iter().flat_map(|item| match item {
        Item::Either(choices) => choices.iter().flat_map(|it| plain_items(it)).collect(),
        _ => vec![item],
    });
    items.collect()
}

pub struct Relation {
    pub name: Ident,
    /// Rust may fill it or read it.
    pub is_public: bool,
    pub is_lattice: bool,
    pub columns: Vec<Column>,
    /// The first sentence of its comment, if that has a `{column}`.
    pub sentence: Option<LitStr>,
    pub is_cited: bool,
    pub absent: Option<LitStr>,
    pub rules_out: Vec<Clause>,
    pub lookup: Option<Expr>,
    pub merge: Option<Expr>,
}

pub struct Column {
    pub name: Option<Ident>,
    pub of_type: Type,
}

#[derive(Clone)]
pub struct Rule {
    pub name: Option<Ident>,
    pub identity: String,
    pub priority: u8,
    pub heads: Vec<Clause>,
    pub body: Vec<Item>,
}

#[derive(Clone)]
pub struct Clause {
    pub relation: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Clone)]
pub enum Item {
    Join(Clause),
    Not(Clause),
    Aggregate { result: Pat, function: TokenStream, over: Vec<Ident>, rows: Clause },
    Let(Pat, Expr),
    IfLet(Pat, Expr),
    If(Expr),
    For(Pat, Expr),
    Either(Vec<Vec<Item>>),
}

fn list<T: Parse>(input: ParseStream<'_>) -> Result<Vec<T>> {
    let inner;
    parenthesized!(inner in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&inner)?.into_iter().collect())
}

fn separated<T: Parse>(input: ParseStream<'_>) -> Result<Vec<T>> {
    Ok(Punctuated::<T, Token![,]>::parse_separated_nonempty(input)?.into_iter().collect())
}

/// The lines of the doc comment, as one text.
fn comment(attributes: &[Attribute]) -> Option<LitStr> {
    let lines = attributes.iter().filter_map(|it| match &it.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line),
        _ => None,
    });
    let text: String = lines.clone().map(LitStr::value).collect();
    lines.take(1).map(|first| LitStr::new(text.trim(), first.span())).next()
}

impl Parse for Program {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        input.parse::<Token![struct]>()?;
        let (name, generics) = (input.parse()?, input.parse()?);
        input.parse::<Token![;]>()?;
        let (mut relations, mut rules) = (Vec::new(), Vec::new());
        while !input.is_empty() {
            let attributes = input.call(Attribute::parse_outer)?;
            let is_declaration = input.peek(keyword::relation) || input.peek(keyword::lattice);
            if input.peek(Token![pub]) || is_declaration && input.peek2(Ident) {
                relations.push(Relation::parse(&attributes, input)?);
            } else {
                rules.push(Rule::parse(&attributes, input)?);
            }
            input.parse::<Token![;]>()?;
        }
        Ok(Program::new(name, generics, relations, rules))
    }
}

impl Relation {
    fn parse(attributes: &[Attribute], input: ParseStream<'_>) -> Result<Self> {
        let first_sentence = |doc: LitStr| {
            let text = doc.value();
            let first = text.split(". ").next()?.trim_end_matches('.');
            let (initial, rest) = first.split_at_checked(1).filter(|_| first.contains('{'))?;
            Some(LitStr::new(&(initial.to_lowercase() + rest), doc.span()))
        };
        let sentence = comment(attributes).and_then(first_sentence);
        let mut relation = Relation {
            is_public: input.parse::<Option<Token![pub]>>()?.is_some(),
            is_lattice: input.parse::<Ident>()? == "lattice",
            name: input.parse()?,
            columns: list(input)?,
            is_cited: sentence.is_some(),
            sentence,
            absent: None,
            rules_out: Vec::new(),
            lookup: None,
            merge: None,
        };
        for attribute in attributes {
            match attribute.path().require_ident()?.to_string().as_str() {
                "doc" => {}
                "cited" => relation.is_cited = true,
                "absent" => relation.absent = Some(attribute.parse_args()?),
                "rules_out" => relation.rules_out = attribute.parse_args_with(separated)?,
                "lookup" => relation.lookup = Some(attribute.parse_args()?),
                "merge" => relation.merge = Some(attribute.parse_args()?),
                _ => return Err(syn::Error::new_spanned(attribute, "a relation has no such attribute")),
            }
        }
        Ok(relation)
    }
}

impl Parse for Column {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let is_named = input.peek2(Token![:]) && !input.peek2(Token![::]);
        let name = is_named.then(|| input.parse()).transpose()?;
        input.parse::<Option<Token![:]>>()?;
        Ok(Column { name, of_type: input.parse()? })
    }
}

impl Rule {
    fn parse(attributes: &[Attribute], input: ParseStream<'_>) -> Result<Self> {
        let identity = comment(attributes).map_or_else(String::new, |it| it.value());
        let mut rule = Rule { name: None, identity, priority: 0, heads: separated(input)?, body: Vec::new() };
        if input.parse::<Option<Token![<]>>()?.is_some() {
            input.parse::<Token![-]>().and(input.parse::<Token![-]>())?;
            rule.body = separated(input)?;
        }
        for attribute in attributes {
            match attribute.path().require_ident()?.to_string().as_str() {
                "doc" => {}
                "rule" if !rule.identity.is_empty() => rule.name = Some(attribute.parse_args()?),
                "priority" => rule.priority = attribute.parse_args::<LitInt>()?.base10_parse()?,
                _ => {
                    return Err(syn::Error::new_spanned(
                        attribute,
                        "expected a comment, `rule` or `priority`",
                    ));
                }
            }
        }
        Ok(rule)
    }
}

impl Parse for Clause {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        Ok(Clause { relation: input.parse()?, arguments: list(input)? })
    }
}

impl Parse for Item {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let pattern = || Pat::parse_multi(input);
        let is_condition = input.parse::<Option<Token![if]>>()?.is_some();
        if input.parse::<Option<Token![let]>>()?.is_some() {
            let (bound, _) = (pattern()?, input.parse::<Token![=]>()?);
            Ok(if is_condition { Item::IfLet } else { Item::Let }(bound, input.parse()?))
        } else if is_condition {
            input.parse().map(Item::If)
        } else if input.parse::<Option<Token![for]>>()?.is_some() {
            Ok(Item::For(pattern()?, input.parse::<Token![in]>().and_then(|_| input.parse())?))
        } else if input.parse::<Option<Token![!]>>()?.is_some() {
            input.parse().map(Item::Not)
        } else if input.parse::<Option<keyword::agg>>()?.is_some() {
            let (result, _) = (pattern()?, input.parse::<Token![=]>()?);
            let (function, over) = (input.parse::<proc_macro2::TokenTree>()?.into(), list(input)?);
            Ok(Item::Aggregate {
                result,
                function,
                over,
                rows: input.parse::<Token![in]>().and_then(|_| input.parse())?,
            })
        } else if input.peek(token::Paren) {
            let inner;
            parenthesized!(inner in input);
            Ok(Item::Either(inner.parse_terminated(separated, Token![|])?.into_iter().collect()))
        } else {
            input.parse().map(Item::Join)
        }
    }
}
