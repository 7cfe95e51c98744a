//! What kind of phi each phi is, and which values choose between two others on a condition.

crate::rules! { choices:
    /// A phi on a cycle. Cutting the value graph at these leaves it acyclic.
    pub relation cyclic_phi(Value<'a>);
    cyclic_phi(p) <-- phi_input(p, edge, _), if edge.is_retreating();

    /// The header phi takes the value when the loop is entered.
    pub relation enters_with(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    enters_with(l, p, x) <-- phi_input(p, edge, x), if let Some(l) = edge.to.headed_loop(), if !l.contains(edge.from);

    /// The header phi takes the value along a back edge.
    pub relation returns_with(Loop<'a>, /* phi */ Value<'a>, Edge<'a>, Value<'a>);
    returns_with(l, p, edge, x) <-- phi_input(p, edge, x), if let Some(l) = edge.to.headed_loop(), if l.contains(edge.from);

    /// The phi takes the value whenever the condition of its immediate dominator's branch has this truth.
    relation arm(Value<'a>, /* condition */ Value<'a>, bool, Value<'a>);
    arm(p, c, truth, x) <--
        phi_input(p, edge, x), if edge.to.predecessors().len() == 2 && edge.to.headed_loop().is_none(),
        if let Some(fork) = edge.to.immediate_dominator(), branch(fork, c, yes, no), if yes != no,
        for (side, truth) in [(*yes, true), (*no, false)], if fork.to(side).dominates(*edge);

    /// value = condition ? if_true : if_false
    pub relation choice(Value<'a>, /* condition */ Value<'a>, /* if_true */ Value<'a>, /* if_false */ Value<'a>);
    choice(v, c, x, y) <-- select(v, c, x, y);
    choice(p, c, x, y) <-- arm(p, c, true, x), arm(p, c, false, y), !cyclic_phi(p);
}
