//! Classes of keywords, and the value of integer literals.

use super::lexer::{Kind, Token};
use crate::algebra::bits::signed;
use crate::facts::{BinaryOp, Flag, Width};

/// Whether the word starts an instruction that the reader knows.
#[rustfmt::skip]
pub fn is_opcode(word: &str) -> bool {
    form_of(word).is_some() || matches!(
        word,
        "ret" | "br" | "switch" | "indirectbr" | "invoke" | "callbr" | "resume" | "unreachable"
            | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" | "landingpad"
            | "alloca" | "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" | "va_arg"
            | "phi" | "call" | "tail" | "musttail" | "notail"
    )
}

const WRAPPING: &[Flag] = &[Flag::Nsw, Flag::Nuw];

/// Operations that share a syntax.
#[derive(Clone, Copy)]
pub enum Form {
    Binary(BinaryOp),
    FloatBinary,
    Unary,
    Cast,
    Compare,
    Select,
    Gep,
    Member,
    Lanes,
}

/// The form of an operation without effects, and the flags that it may carry. All but `freeze` are, in some
/// version of LLVM, constant expressions too.
pub fn form_of(opcode: &str) -> Option<(Form, &'static [Flag])> {
    Some(match opcode {
        "getelementptr" => (Form::Gep, &[Flag::Inbounds, Flag::Nusw, Flag::Nuw]),
        "icmp" => (Form::Compare, &[Flag::Samesign]),
        "add" | "sub" | "mul" | "shl" => (Form::Binary(opcode.parse().ok()?), WRAPPING),
        "udiv" | "sdiv" | "lshr" | "ashr" => (Form::Binary(opcode.parse().ok()?), &[Flag::Exact]),
        "urem" | "srem" | "and" | "xor" => (Form::Binary(opcode.parse().ok()?), &[]),
        "or" => (Form::Binary(BinaryOp::Or), &[Flag::Disjoint]),
        "trunc" => (Form::Cast, WRAPPING),
        "zext" | "uitofp" => (Form::Cast, &[Flag::Nneg]),
        "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast" => (Form::Cast, &[]),
        "fptrunc" | "fpext" | "fptoui" | "fptosi" | "sitofp" => (Form::Cast, &[]),
        "select" => (Form::Select, &[]),
        "fcmp" => (Form::Compare, &[]),
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => (Form::FloatBinary, &[]),
        "fneg" | "freeze" => (Form::Unary, &[]),
        "extractvalue" | "insertvalue" => (Form::Member, &[]),
        "extractelement" | "insertelement" | "shufflevector" => (Form::Lanes, &[]),
        _ => return None,
    })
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
        || (form_of(word).is_some() && word != "freeze")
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
            Some(if bits == 0 || is_cut { bits } else { signed(bits, bits.ilog2() as Width + 1) as u128 })
        }
        _ => None,
    }
}
