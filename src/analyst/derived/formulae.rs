//! The rows about strength reduction. The facts name no machine, so these are for the default target.

use super::Derived;
use super::cell::row;
use crate::reduce::{GroupPlan, Reduction, Target};

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_formulae(&mut self) {
        let t = &self.tables;
        let wanted = [
            t.reduction_cost.is_wanted,
            t.use_group.is_wanted,
            t.induction_use.is_wanted,
            t.use_formula.is_wanted,
            t.formula_recurrence.is_wanted,
            t.formula_base.is_wanted,
            t.formula_offset.is_wanted,
        ];
        if !wanted.contains(&true) {
            return;
        }
        let mut formulae = 0;
        for plan in Reduction::of(self.analysis, &Target::fallback()).loops.iter().flat_map(|it| &it.outcome)
        {
            let l = plan.groups[0].group.of;
            self.tables.reduction_cost.push(row![
                l,
                i128::from(plan.before.price),
                i128::from(plan.after.price)
            ]);
            plan.groups.iter().for_each(|group| self.add_group(group, &mut formulae));
        }
    }

    fn add_group(&mut self, plan: &GroupPlan<'a>, formulae: &mut usize) {
        let (group, l, tables) = (plan.group, plan.group.of, &mut self.tables);
        let immediate = |count: i64| group.key.unit.times(count as u128);
        tables.use_group.push(row![l, group.number, <&str>::from(group.key.kind), group.key.line]);
        let uses = group.members.iter();
        tables.induction_use.extend(
            uses.map(|&(above, used)| row![l, group.number, used.user, used.value, immediate(above)]),
        );
        for candidate in &plan.candidates {
            let (number, formula) = (*formulae, candidate.formula);
            *formulae += 1;
            let (rule, verdict) = (<&str>::from(candidate.origin), <&str>::from(candidate.verdict));
            tables.use_formula.push(row![
                l,
                group.number,
                number,
                rule,
                verdict,
                i128::from(candidate.price)
            ]);
            tables.formula_recurrence.push(row![l, number, i128::from(formula.scale), formula.scaled]);
            tables.formula_base.extend(formula.bases().map(|base| row![l, number, base]));
            let offset = formula
                .has_immediate()
                .then(|| row![l, number, immediate(formula.offset), immediate(formula.unfolded)]);
            tables.formula_offset.extend(offset);
        }
    }
}
