//! How good each answer about a loop or an access is.

use super::entries::{Access, Loop};
use crate::report::Grade;

pub struct Rating {
    /// Higher is better.
    pub rank: u8,
    pub words: String,
}

/// Its count, its region and its verdict.
pub fn of_loop(l: &Loop) -> [Rating; 3] {
    let rating = |(rank, words): (u8, &str)| Rating { rank, words: words.to_owned() };
    let region =
        if l.affine_region == Some(true) { (1, "in an affine region") } else { (0, "in no affine region") };
    let verdict = match l.verdict.as_deref() {
        Some("parallel" | "reduction") if l.assumptions.iter().all(|it| it.proved) => (3, "parallel"),
        Some("parallel" | "reduction") => (2, "parallel under assumptions"),
        Some("vectorisable") => (1, "vectorisable"),
        _ => (0, "not parallel"),
    };
    [count(l), rating(region), rating(verdict)]
}

fn count(l: &Loop) -> Rating {
    let cause = l.reason.as_ref().map(|it| format!(" ({})", it.cause.replace('_', " "))).unwrap_or_default();
    let has_bound = l.symbolic_max_backedge_taken.is_some() || l.max_backedge_taken.is_some();
    let is_proved = l.conditional.as_ref().map(|it| it.proved);
    let (rank, words) = match Grade::new(l.backedge_taken.is_some(), is_proved, has_bound) {
        Grade::Exact => (3, "an exact count".to_owned()),
        Grade::Proved => (3, "a proved count".to_owned()),
        Grade::Conditional => (2, format!("a count under assumptions{cause}")),
        Grade::Bound => (1, format!("only a bound{cause}")),
        Grade::Unknown => (0, format!("no count{cause}")),
    };
    Rating { rank, words }
}

/// Its class in its innermost loop.
pub fn of_access(access: &Access) -> Rating {
    let movement = &access.loops[0];
    let rank = match &movement.class[..] {
        "invariant" | "unit_stride" => 3,
        "constant_stride" | "symbolic_stride" => 2,
        "polynomial" => 1,
        _ => 0,
    };
    // A symbolic stride is in the IR's names, which differ between the two reports.
    let bytes = movement.stride.iter().filter_map(|it| it.parse::<i128>().ok());
    let stride = bytes.filter(|&it| it != 0).map(|it| format!(" {it}"));
    Rating { rank, words: movement.class.replace('_', " ") + &stride.collect::<String>() }
}
