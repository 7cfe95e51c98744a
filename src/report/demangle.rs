//! The names of functions and globals as their source spells them.

use std::fmt;

/// Each back reference in a C++ name can double its length. A longer name stays mangled.
const MAX_BYTES: usize = 64 << 10;

/// `name` is spelled as in the IR. One that is not mangled only loses its sigil and quotes.
pub fn demangle(name: &str) -> String {
    // `\01` tells LLVM to add no prefix of the platform's.
    let symbol = name.trim_start_matches('@').trim_matches('"').trim_start_matches("\\01");
    rust(symbol).or_else(|| cpp(symbol)).or_else(|| fortran(symbol)).unwrap_or_else(|| symbol.to_owned())
}

/// A demangled name up to its parameters.
pub fn without_parameters(name: &str) -> &str {
    let Some(close) = name.rfind(')').filter(|&at| !name[at..].contains("::")) else { return name };
    let mut depth = 0;
    let open = name[..=close].rfind(|it: char| {
        depth += i32::from(it == ')') - i32::from(it == '(');
        depth == 0
    });
    open.filter(|&at| at > 0).map_or(name, |at| &name[..at])
}

/// flang puts a capital before each part of a name, which is in lower case.
fn fortran(symbol: &str) -> Option<String> {
    let parts =
        symbol.strip_prefix("_Q").filter(|it| it.starts_with(['M', 'F', 'P']))?.split(char::is_uppercase);
    Some(parts.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("::")).filter(|it| !it.is_empty())
}

fn rust(symbol: &str) -> Option<String> {
    let is_mangled = symbol.starts_with('_');
    rustc_demangle::try_demangle(symbol).ok().filter(|_| is_mangled).map(|name| format!("{name:#}"))
}

fn cpp(symbol: &str) -> Option<String> {
    // Without the prefix, `f` would be read as the type `float`.
    let mangled = Some(symbol).filter(|it| it.starts_with("_Z") || it.starts_with("__Z"))?;
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let mut name = Bounded(String::new());
    cpp_demangle::Symbol::new(mangled).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::{demangle, without_parameters};

    #[test]
    fn each_language_gets_its_own_spelling() {
        assert_eq!(demangle("@f"), "f");
        assert_eq!(demangle("@_Zbroken"), "_Zbroken");
        assert_eq!(demangle("@_ZN5image4blitEPiS0_"), "image::blit(int*, int*)");
        assert_eq!(demangle("@\"_ZN4grid3sum17h0123456789abcdefE\""), "grid::sum");
        assert_eq!(demangle("@_RNvCs1234_4grid3sum"), "grid::sum");
        assert_eq!(demangle("@_QMgridPsum"), "grid::sum");
    }

    #[test]
    fn a_name_that_doubles_again_and_again_stays_mangled() {
        let pairs = ('1'..='9').chain('A'..='Z').map(|earlier| format!("S0_IS{earlier}_S{earlier}_E"));
        let name = format!("_Z1f1A1BIS_S_E{}", pairs.collect::<String>());
        assert_eq!(demangle(&name), name);
    }

    #[test]
    fn only_the_parameters_are_cut() {
        assert_eq!(without_parameters("(anonymous namespace)::f(int)"), "(anonymous namespace)::f");
        assert_eq!(without_parameters("(anonymous namespace)::f"), "(anonymous namespace)::f");
        assert_eq!(without_parameters("more(int (*)(int)) const"), "more");
    }
}
