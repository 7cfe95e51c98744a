//! Bitcode becomes text through an installed `llvm-dis`.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::compile::installed;

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// Tries each disassembler in turn, as one cannot read the bitcode of a later LLVM.
pub fn disassemble(bitcode: &[u8]) -> Result<Vec<u8>, String> {
    let mut first_failure = None;
    for (_, program) in installed("llvm-dis", "LLVM_DIS") {
        let cause = match run(&program, bitcode) {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                complaint.lines().next().map_or_else(|| output.status.to_string(), str::to_owned)
            }
            Err(error) => error.to_string(),
        };
        first_failure
            .get_or_insert(format!("cannot disassemble the bitcode with {}: {cause}", program.display()));
    }
    Err(first_failure.unwrap_or_else(|| {
        "this is bitcode, and there is no llvm-dis on PATH; install LLVM, set LLVM_DIS, \
         or compile to text with -S -emit-llvm"
            .into()
    }))
}

fn run(program: &Path, bitcode: &[u8]) -> io::Result<Output> {
    let mut child = Command::new(program)
        .args(["-", "-o", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().expect("standard input is piped");
    std::thread::scope(|scope| {
        // If the child stops reading early, its exit status says so.
        scope.spawn(move || input.write_all(bitcode));
        child.wait_with_output()
    })
}
