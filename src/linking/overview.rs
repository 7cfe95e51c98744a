//! One function's place in the call graph and its summary, for analysts' rules.

use crate::Linked;
use crate::facts::{Effect, Value};
use crate::summary::{Behaviour, Id, Root};

#[derive(Default)]
pub struct Overview {
    /// Its number among the definitions of the program.
    pub definition: Option<Id>,
    /// Each call with the definition that it reaches.
    pub callees: Vec<(Value, Id)>,
    pub behaviours: Vec<Behaviour>,
    /// By position.
    pub touched_arguments: Vec<(Effect, u32)>,
    /// By name, with the `@`.
    pub touched_globals: Vec<(Effect, String)>,
}

impl Linked {
    pub fn overview(&self, unit: usize, number: usize) -> Overview {
        let mut overview = Overview { definition: self.numbers[unit][number], ..Overview::default() };
        let Some(function) = overview.definition.map(|it| self.function(it)) else { return overview };
        let sites = function.outline.sites.iter();
        overview.callees = sites.filter_map(|it| Some((Value(it.statement), it.function()?))).collect();
        overview.behaviours = function.summary.behaviours.iter().map(|it| it.0).collect();
        for touch in &function.summary.touches {
            match touch.root {
                Root::Argument(position) => overview.touched_arguments.push((touch.effect, position)),
                Root::Global(id) => overview.touched_globals.push((touch.effect, self.name(id).to_owned())),
            }
        }
        overview
    }
}
