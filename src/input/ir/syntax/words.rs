//! Classes of keywords, and the value of integer literals.

use super::lexer::{Kind, Token};

/// Whether the word starts an instruction that the reader knows.
#[rustfmt::skip]
pub fn is_opcode(word: &str) -> bool {
    is_operator(word) || matches!(
        word,
        "ret" | "br" | "switch" | "indirectbr" | "invoke" | "callbr" | "resume" | "unreachable"
            | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" | "landingpad"
            | "alloca" | "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" | "va_arg"
            | "phi" | "freeze" | "call" | "tail" | "musttail" | "notail"
    )
}

/// The operations that are instructions and, in some version of LLVM, constant expressions too.
#[rustfmt::skip]
fn is_operator(word: &str) -> bool {
    matches!(
        word,
        "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or"
            | "xor" | "fneg" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "icmp" | "fcmp" | "select"
            | "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp"
            | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast" | "getelementptr"
            | "extractelement" | "insertelement" | "shufflevector" | "extractvalue" | "insertvalue"
    )
}

/// Whether the word is a whole constant.
pub fn is_literal_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
}

/// Whether the word starts a constant.
pub fn is_constant_word(word: &str) -> bool {
    is_literal_word(word)
        || is_operator(word)
        || matches!(
            word,
            "c" | "asm" | "splat" | "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth"
        )
}

/// The value of an integer literal, modulo 2^128.
pub fn integer_bits(token: Token) -> Option<u128> {
    let digits = |text: &str, radix: u32| {
        text.chars().try_fold(0u128, |bits, digit| {
            Some(bits.wrapping_mul(radix.into()).wrapping_add(digit.to_digit(radix)?.into()))
        })
    };
    match (token.kind, token.text.as_bytes()) {
        (Kind::Integer, [b'-', ..]) => digits(&token.text[1..], 10).map(u128::wrapping_neg),
        (Kind::Integer, _) => digits(token.text, 10),
        (Kind::Word, b"true") => Some(1),
        (Kind::Word, b"false") => Some(0),
        (Kind::Word, [b'u', b'0', b'x', _, ..]) => digits(&token.text[3..], 16),
        (Kind::Word, [b's', b'0', b'x', _, ..]) => {
            // LLVM takes the highest set bit for the sign, whatever zeros precede it.
            let bits = digits(&token.text[3..], 16)?;
            let is_cut = token.text[3..].trim_start_matches('0').len() > 32;
            Some(if bits == 0 || is_cut { bits } else { sign_extend(bits, bits.ilog2() + 1) as u128 })
        }
        _ => None,
    }
}

/// `bits` modulo 2^`width`, for a width from 1 to 128.
pub fn low_bits(bits: u128, width: u32) -> u128 {
    bits & (u128::MAX >> (128 - width))
}

/// The low `width` bits as a signed number, for a width from 1 to 128.
pub fn sign_extend(bits: u128, width: u32) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}
