//! The words of a build's command. They are bytes, since file names need not be UTF-8.

use std::path::Path;

use bstr::{BString, ByteSlice};

use super::compiler::Compiler;
use crate::files::{MAX_INPUT_BYTES, read_bytes, without_mark};

/// How many response files one command may read.
const MAX_RESPONSE_FILES: usize = 64;

/// As the shell of the command's own system would split it.
pub fn of_command(command: &[u8]) -> Result<Vec<BString>, String> {
    let mut words = split(command, is_from_windows(command)).ok_or("its command has an unclosed quote")?;
    let start = Compiler::of(&words).position;
    let is_operator = |word: &BString| matches!(&word[..], b"&&" | b"||" | b";" | b"|");
    words.truncate((start..words.len()).find(|&at| is_operator(&words[at])).unwrap_or(words.len()));
    Ok(words)
}

/// clang-cl also runs under Unix, where single quotes give that away.
fn is_from_windows(command: &[u8]) -> bool {
    let words = split_as_windows(command);
    let compiler = Compiler::of(&words);
    let is_exe = words.get(compiler.position).is_some_and(|it| it.to_ascii_lowercase().ends_with(b".exe"));
    (compiler.is_cl || is_exe) && !words.iter().any(|it| it.starts_with(b"'"))
}

/// Puts the words of each `@file` in its place.
pub fn expand_responses(words: &mut Vec<BString>, directory: &Path) -> Result<(), String> {
    let is_cl = Compiler::of(words).is_cl;
    for _ in 0..=MAX_RESPONSE_FILES {
        let Some(at) = words.iter().position(|it| it.starts_with(b"@")) else { return Ok(()) };
        let text = read_bytes(&directory.join(words[at][1..].to_path_lossy()), MAX_INPUT_BYTES)
            .map_err(|error| format!("in its response file {error}"))?;
        let inner = split(&without_mark(&text).replace("\r\n", "\n"), is_cl);
        words.splice(at..=at, inner.ok_or("its response file has an unclosed quote")?);
    }
    Err("its response files include each other without end".into())
}

fn split(text: &[u8], is_windows: bool) -> Option<Vec<BString>> {
    match is_windows {
        true => Some(split_as_windows(text)),
        false => Some(shlex::bytes::split(text)?.into_iter().map(BString::from).collect()),
    }
}

/// Only double quotes group, and backslashes escape only before one.
fn split_as_windows(text: &[u8]) -> Vec<BString> {
    let (mut words, mut word) = (Vec::new(), None::<BString>);
    let (mut is_quoted, mut backslashes) = (false, 0usize);
    for &byte in text {
        if byte.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if byte == b'"' {
            let word = word.get_or_insert_default();
            let length = word.len() - backslashes.div_ceil(2);
            word.truncate(length);
            match backslashes % 2 {
                0 => is_quoted = !is_quoted,
                _ => word.push(byte),
            }
        } else {
            word.get_or_insert_default().push(byte);
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_as_on_its_own_system() {
        for (command, words) in [
            (
                r#"cl /Ia\b "/Ic d\\" /DS=\"s\" /DE="""#,
                &["cl", r"/Ia\b", r"/Ic d\", r#"/DS="s""#, "/DE="][..],
            ),
            (r#""C:\Program Files\gcc.exe" -Ia\b"#, &[r"C:\Program Files\gcc.exe", r"-Ia\b"]),
            ("clang-cl '/DS=a b'", &["clang-cl", "/DS=a b"]),
            (r"gcc -Ia\ b && mv -f x y", &["gcc", "-Ia b"]),
        ] {
            assert_eq!(of_command(command.as_bytes()).unwrap(), words);
        }
    }
}
