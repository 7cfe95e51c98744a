//! How long a loop can walk through one object, which fills less than half of the address space.

crate::rules! { reach:
    /// {l} takes its back edges at most {most} times.
    pub relation at_most(l: Loop<'a>, most: u128);

    /// |stride| * (back edges - 1) + size < 2^(width - 1), where each iteration makes the access in one object
    #[rule(size_of_an_object)]
    at_most(l, most) <--
        access(_, a), if let Some(l) = a.block.innermost_loop(), let width = a.address().width(),
        if width > 2 && a.least_size > 0 && l.most_back_edges().is_none_or(|most| most > bits::mask(width / 2)) && l.always_runs(a.block),
        if let Some(stride) = a.address().line(l.counter()).and_then(|line| line.step.signed_constant()), if stride != 0,
        origin(a.pointer, o), family(o, f), if !l.defines(f.root) && !f.root.name().is_empty() && f.root.opcode() != "inttoptr",
        let most = (bits::sign_bit(width) - 2) / stride.unsigned_abs() + 1;
}
