//! The outline of a rule file: its items, and the relations that each mentions. Ascent and rustc read the rest.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::source::{Source, Span};
use crate::files::Diagnostic;

/// Rust items that end with their braces, if they have any.
const BRACED_ITEMS: &[&str] = &["fn", "enum", "struct", "impl", "trait", "mod", "macro_rules", "macro"];
const PLAIN_ITEMS: &[&str] = &["use", "const", "static", "type"];

/// The parsers recurse into brackets.
const MAX_NESTING: usize = 256;

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    pub rules: Vec<Rule>,
    pub macros: Vec<Macro>,
    pub rust_items: Vec<Span>,
    pub imports: Vec<Import>,
}

/// `import "path";`, or `import name;` for a file of the standard library.
pub struct Import {
    pub name: String,
    pub span: Span,
    pub is_path: bool,
}

pub struct Declaration {
    pub span: Span,
    pub name: String,
    pub name_span: Span,
    /// Without spaces.
    pub types: Vec<String>,
    pub is_lattice: bool,
    pub has_initial_rows: bool,
    pub is_marked_output: bool,
}

pub struct Rule {
    pub span: Span,
    pub heads: Vec<Mention>,
    pub body: Vec<Mention>,
    pub has_body: bool,
}

pub struct Macro {
    pub span: Span,
    pub name: String,
    pub mentions: Vec<Mention>,
}

#[derive(Clone)]
pub struct Mention {
    pub name: String,
    pub span: Span,
    pub form: Form,
    /// Each argument, if it is a lone name.
    pub arguments: Vec<Option<(String, Span)>>,
    /// Each argument without its quotes, if it is a text.
    pub texts: Vec<Option<(String, Span)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Relation,
    /// `name!(…)`.
    Macro,
    /// `$name(…)`, in a macro.
    Parameter,
}

fn span(token: &TokenTree) -> Span {
    token.span().byte_range()
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == sign)
}

fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(it) if words.iter().any(|word| it == word))
}

fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

fn text_of(tokens: &[TokenTree]) -> Option<(String, Span)> {
    let [token @ TokenTree::Literal(_)] = tokens else { return None };
    Some((token.to_string().strip_prefix('"')?.strip_suffix('"')?.to_owned(), span(token)))
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace)
}

/// Where the first `<--` starts.
fn arrow(tokens: &[TokenTree]) -> Option<usize> {
    tokens
        .windows(3)
        .position(|three| three.iter().zip("<--".chars()).all(|(token, sign)| is_sign(token, sign)))
}

pub fn parse(source: &Source) -> Result<Outline, Diagnostic> {
    let stream: TokenStream = source.text.parse().map_err(|error: proc_macro2::LexError| {
        let cause = "a bracket, quote or comment is not matched, or this is no token";
        source.error(&error.span().byte_range(), cause)
    })?;
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut level = tokens.clone();
    for _ in 0..MAX_NESTING {
        let contents = |it: &TokenTree| if let TokenTree::Group(it) = it { inside(it) } else { Vec::new() };
        level = level.iter().flat_map(contents).collect();
    }
    if let Some(group) = level.iter().find(|it| matches!(it, TokenTree::Group(_))) {
        return Err(source.error(&span(group), format!("brackets may nest at most {MAX_NESTING} deep")));
    }
    if let Some(signs) = tokens.windows(2).find(|it| is_sign(&it[0], ':') && is_sign(&it[1], '-')) {
        let help =
            "write `head(x) <-- body(x);`, and declare the head with `relation head(Type);`".to_owned();
        return Err(source.error_with(
            &(span(&signs[0]).start..span(&signs[1]).end),
            "a rule has `<--` in place of `:-`",
            "",
            &[help],
        ));
    }
    let mut parser = Parser { source, outline: Outline::default() };
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        rest = parser.item(rest)?;
    }
    Ok(parser.outline)
}

struct Parser<'a> {
    source: &'a Source,
    outline: Outline,
}

impl Parser<'_> {
    fn error(&self, token: &TokenTree, cause: &str) -> Diagnostic {
        self.source.error(&span(token), cause)
    }

    /// Reads one item with its attributes, and gives the tokens after it.
    fn item<'t>(&mut self, mut tokens: &'t [TokenTree]) -> Result<&'t [TokenTree], Diagnostic> {
        let start = span(&tokens[0]).start;
        let mut attributes = Vec::new();
        loop {
            match tokens {
                [hash, bang, _, rest @ ..] if is_sign(hash, '#') && is_sign(bang, '!') => return Ok(rest),
                [hash, TokenTree::Group(group), rest @ ..] if is_sign(hash, '#') => {
                    attributes.extend(group.stream().into_iter().next().filter(|it| !is_word(it, &["doc"])));
                    tokens = rest;
                }
                [] => return Ok(tokens),
                [name, bang, body, ..] if is_sign(bang, '!') && is_braces(body) => {
                    return Err(self
                        .error(name, "a rule file holds the rules alone; leave out this macro around them"));
                }
                _ => break,
            }
        }
        let keyword = tokens.iter().find(|it| !is_word(it, &["pub"])).unwrap_or(&tokens[0]);
        let is_braced =
            is_word(keyword, BRACED_ITEMS) || tokens.get(1).is_some_and(|it| is_word(it, &["fn"]));
        let last = tokens.iter().position(|it| is_sign(it, ';') || is_braced && is_braces(it));
        let last = last.ok_or_else(|| self.error(&tokens[tokens.len() - 1], "expected `;` after this"))?;
        let (item, whole) = (&tokens[..last], span(&tokens[0]).start..span(&tokens[last]).end);

        let is_declaration = is_word(keyword, &["relation", "lattice"]);
        let is_rust = !is_word(keyword, &["macro"]) && (is_braced || is_word(keyword, PLAIN_ITEMS));
        let is_known = |attribute: &&TokenTree| is_rust || is_declaration && is_word(attribute, &["output"]);
        if let Some(unknown) = attributes.iter().find(|it| !is_known(it)) {
            return Err(self.error(unknown, "the only attribute is `#[output]`, before a declaration"));
        }
        match (item, &tokens[last]) {
            ([], end) => return Err(self.error(end, "expected a declaration or a rule")),
            ([word, name], _) if is_word(word, &["import"]) && !matches!(name, TokenTree::Group(_)) => {
                let path = text_of(&item[1..]).map(|it| it.0);
                self.outline.imports.push(Import {
                    is_path: path.is_some(),
                    name: path.unwrap_or(name.to_string()),
                    span: span(name),
                });
            }
            _ if is_rust => self.outline.rust_items.push(start..whole.end),
            _ if is_declaration => self.declaration(item, whole, !attributes.is_empty())?,
            ([_, name, ..], TokenTree::Group(body)) => {
                let mentions = self.clauses(&inside(body))?;
                self.outline.macros.push(Macro { span: whole, name: name.to_string(), mentions });
            }
            _ => self.rule(item, whole)?,
        }
        Ok(&tokens[last + 1..])
    }

    fn declaration(
        &mut self,
        item: &[TokenTree],
        whole: Span,
        is_marked_output: bool,
    ) -> Result<(), Diagnostic> {
        let [keyword, name @ TokenTree::Ident(_), columns @ TokenTree::Group(group), rest @ ..] = item else {
            return Err(self.error(&item[0], "expected a declaration such as `relation name(Loop, i128);`"));
        };
        if rest.first().is_some_and(|next| !is_sign(next, '=')) {
            return Err(self.error(columns, "expected `;` after this"));
        }
        let (mut types, mut depth) = (vec![String::new()], 0);
        for token in inside(group) {
            depth += i32::from(is_sign(&token, '<')) - i32::from(is_sign(&token, '>'));
            match types.last_mut() {
                Some(last) if depth > 0 || !is_sign(&token, ',') => *last += &token.to_string(),
                _ => types.push(String::new()),
            }
        }
        types.retain(|it| !it.is_empty());
        if types.iter().any(|it| it.replace("::", "").contains(':')) {
            let cause = "columns have types and no names, as in `relation name(Loop, i128);`";
            return Err(self.error(columns, cause));
        }
        if types.iter().any(|it| it == "f64" || it == "f32") {
            let help =
                "keep a whole number, such as thousandths, or the text that `format!` makes of it".to_owned();
            let cause = "rows are hashed and compared, so a column cannot hold a floating-point number";
            return Err(self.source.error_with(&span(columns), cause, "", &[help]));
        }
        self.outline.declarations.push(Declaration {
            span: whole,
            name: name.to_string(),
            name_span: span(name),
            types,
            is_lattice: is_word(keyword, &["lattice"]),
            has_initial_rows: !rest.is_empty(),
            is_marked_output,
        });
        Ok(())
    }

    fn rule(&mut self, item: &[TokenTree], whole: Span) -> Result<(), Diagnostic> {
        let (heads, body) = arrow(item).map_or((item, &[][..]), |at| (&item[..at], &item[at + 3..]));
        let heads = match heads {
            [braces @ TokenTree::Group(group)] if is_braces(braces) => self.clauses(&inside(group))?,
            _ => self.clauses(heads)?,
        };
        if heads.is_empty() {
            return Err(self.error(&item[0], "expected a declaration, or the head of a rule"));
        }
        let rule = Rule { span: whole, heads, body: self.clauses(body)?, has_body: !body.is_empty() };
        if let Some(second) = arrow(body) {
            let cause = "a second `<--` in one rule; is a `;` missing before this line?";
            return Err(self.error(&body[second], cause));
        }
        self.outline.rules.push(rule);
        Ok(())
    }

    /// The mentions in a list of heads, in a body, or in a disjunction.
    fn clauses(&self, tokens: &[TokenTree]) -> Result<Vec<Mention>, Diagnostic> {
        let mut mentions = Vec::new();
        let mut rest = tokens;
        while let [first, after @ ..] = rest {
            let skip_to = |wanted: &dyn Fn(&TokenTree) -> bool| {
                rest.iter().position(wanted).map_or(&[][..], |at| &rest[at + 1..])
            };
            rest = match first {
                _ if [',', '|', '!'].into_iter().any(|sign| is_sign(first, sign)) => after,
                _ if is_word(first, &["if", "let", "for"]) => expression_end(after),
                _ if is_word(first, &["agg"]) => skip_to(&|it| is_word(it, &["in"])),
                TokenTree::Group(group) => {
                    mentions.extend(self.clauses(&inside(group))?);
                    after
                }
                _ => self.clause(rest, &mut mentions)?,
            };
        }
        Ok(mentions)
    }

    fn clause<'t>(
        &self,
        tokens: &'t [TokenTree],
        mentions: &mut Vec<Mention>,
    ) -> Result<&'t [TokenTree], Diagnostic> {
        use TokenTree::{Group, Ident};
        let (form, name, group, rest) = match tokens {
            [name @ Ident(_), Group(group), rest @ ..] => (Form::Relation, name, group, rest),
            [name @ Ident(_), bang, Group(group), rest @ ..] if is_sign(bang, '!') => {
                (Form::Macro, name, group, rest)
            }
            [dollar, name, Group(group), rest @ ..] if is_sign(dollar, '$') => {
                (Form::Parameter, name, group, rest)
            }
            _ => {
                let cause = "expected a relation with its arguments; a condition starts with `if`";
                return Err(self.error(&tokens[0], cause));
            }
        };
        let may_follow = |it: &TokenTree| is_sign(it, ',') || is_sign(it, '|') || is_word(it, &["if", "let"]);
        if !rest.first().is_none_or(may_follow) {
            let cause = "expected `,`, `;` or `<--` after this";
            return Err(self.source.error(&group.span_close().byte_range(), cause));
        }
        let lone_name = |argument: &[TokenTree]| match argument {
            [name @ Ident(_)] => Some((name.to_string(), span(name))),
            _ => None,
        };
        let (arguments, texts) =
            inside(group).split(|it| is_sign(it, ',')).map(|it| (lone_name(it), text_of(it))).unzip();
        mentions.push(Mention { name: name.to_string(), span: span(name), form, arguments, texts });
        Ok(rest)
    }
}

/// The tokens from the comma that ends a Rust expression. One within `::<…>` does not.
fn expression_end(tokens: &[TokenTree]) -> &[TokenTree] {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        if is_sign(token, '<') && (depth > 0 || at > 0 && is_sign(&tokens[at - 1], ':')) {
            depth += 1;
        } else if is_sign(token, '>') && depth > 0 {
            depth -= 1;
        } else if is_sign(token, ',') && depth == 0 {
            return &tokens[at..];
        }
    }
    &[]
}
