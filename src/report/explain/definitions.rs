//! Instructions, written back from their facts in a short form of the IR.

use itertools::Itertools;

use crate::facts::{self, Attribute, Flag};
use crate::model::{Value, rows_with};

pub(super) fn operand(v: Value<'_>) -> String {
    match (v.name(), v.signed_constant()) {
        (_, Some(0)) if v.is_pointer() => "null".to_owned(),
        (_, Some(bit)) if v.width() == 1 => (bit != 0).to_string(),
        (_, Some(number)) => number.to_string(),
        ("", _) if !rows_with(&v.function.facts.undefined, v.id, |row| row.0).is_empty() => {
            "undef".to_owned()
        }
        ("", _) if v.is_added() => format!("%added.{}", v.id.0),
        ("", _) => "a constant".to_owned(),
        (name, _) => name.to_owned(),
    }
}

/// Such as `%next = add nsw i32 %i, 1`.
pub(super) fn definition(v: Value<'_>) -> String {
    let (function, facts) = (v.function, v.function.facts);
    macro_rules! rows {
        ($relation:ident) => {
            rows_with(&facts.$relation, v.id, |row| row.0).iter().copied()
        };
    }
    let name = |id: facts::Value| operand(function.value(id));
    let typed = |id: facts::Value| format!("{} {}", type_of(function.value(id)), name(id));
    let is_written = |flag: &Flag| match flag {
        Flag::MayNotReturn | Flag::Lifetime | Flag::EdgeIsPoison => false,
        flag => *flag != Flag::Nusw || !v.has(Flag::Inbounds),
    };
    let flags: String = rows!(flag).map(|row| row.1).filter(is_written).map(|it| format!(" {it}")).collect();

    let computed = itertools::chain!(
        rows!(binary).map(|(_, op, x, y)| format!("{op}{flags} {}, {}", typed(x), name(y))),
        rows!(unary)
            .filter(|_| rows!(access).next().is_none() && rows!(call).next().is_none())
            .map(|(_, op, x)| format!("{op}{flags} {} to {}", typed(x), type_of(v))),
        rows!(compare).map(|(_, predicate, x, y)| format!(
            "icmp{flags} {predicate} {}, {}",
            typed(x),
            name(y)
        )),
        rows!(select).map(|(_, c, x, y)| format!("select {}, {}, {}", name(c), typed(x), name(y))),
        rows!(overflow).map(|(_, op, flag, x, y)| format!("{op} {}, {} breaks {flag}", typed(x), name(y))),
        rows!(gep).map(|(_, base, offset)| {
            let terms = v.indices().map(|(index, scale)| format!("{scale} * {}", operand(index)));
            let offset = (offset != 0).then(|| offset.to_string());
            format!(
                "getelementptr{flags} {}",
                [name(base)].into_iter().chain(terms).chain(offset).join(" + ")
            )
        }),
        v.is_phi().then(|| {
            let input = |(_, from, x)| format!("[{}, {}]", name(x), function.block(from).name());
            format!("phi {} {}", type_of(v), rows!(phi_input).map(input).join(", "))
        }),
        rows!(assume).map(|(_, c)| format!("call @llvm.assume({})", name(c))),
        rows!(call).map(|(_, callee)| {
            let callee = Some(function.text(callee)).filter(|it| !it.is_empty()).unwrap_or("indirect");
            format!("{} {callee}({})", v.opcode(), rows!(call_argument).map(|row| name(row.2)).join(", "))
        }),
        rows!(access).next().map(|_| {
            let size = rows!(access_size)
                .map(|row| row.1.to_string())
                .chain(rows!(access_length).map(|row| name(row.1)));
            let size: String = size.map(|bytes| format!(" {bytes} B")).collect();
            let touch = |(_, kind, pointer)| format!("{kind}{flags}{size} at {}", name(pointer));
            rows!(access).map(touch).join(", ")
        }),
        branch(v),
        rows!(argument).map(|(_, position)| format!("argument {position}")),
        rows!(global).map(|_| "global".to_owned()),
        v.block().map(|_| format!("{} {}", v.opcode(), v.operands().map(operand).join(", "))),
    )
    .next();

    let is_telling = |it: &Attribute| *it != Attribute::Noundef;
    let declared = itertools::chain!(
        rows!(attribute).map(|row| row.1).filter(is_telling).map(|it| it.to_string()),
        rows!(declared_range).map(|(_, low, high)| format!("declared from {low} to {high}")),
        rows!(alignment).filter(|row| row.1 > 1).map(|(_, bytes)| format!("align {bytes}")),
    );
    let text =
        [computed.unwrap_or_else(|| operand(v)).trim_end().to_owned()].into_iter().chain(declared).join(", ");
    if v.name().is_empty() && !v.is_added() { text } else { format!("{} = {text}", operand(v)) }
}

fn type_of(v: Value<'_>) -> String {
    if v.is_pointer() { "ptr".to_owned() } else { format!("i{}", v.width()) }
}

fn branch(v: Value<'_>) -> Option<String> {
    let (function, block) = (v.function, v.block().filter(|block| block.terminator() == v)?);
    let label = |id: facts::Block| function.block(id).name();
    let &(_, condition, yes, no) = rows_with(&function.facts.branch, block.id, |row| row.0).first()?;
    Some(format!("br {}, {}, {}", operand(function.value(condition)), label(yes), label(no)))
}
