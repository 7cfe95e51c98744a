//! Loop nests as their authors see them, with headers that can change places and variables that can be copied.

/// Parameters are `n`, `m` and `k`; counters `i`, `j`, `l` and `q`; data `x` and `y`; arrays `a`, `b`, `out` and the
/// local `t`.
pub type Name = &'static str;

/// Numbers the loops, the branches and the accesses.
pub type Site = usize;

pub const LOCAL_CELLS: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Wrapping,
    /// An overflow is undefined.
    Signed,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Op {
    #[strum(to_string = "+")]
    Add,
    #[strum(to_string = "-")]
    Sub,
    #[strum(to_string = "*")]
    Mul,
}

#[derive(Clone, Debug)]
pub enum Index {
    Number(i64),
    Variable(Name),
    /// `m`, loaded from memory that the program does not write.
    Reload,
    Binary(Op, Box<Index>, Box<Index>),
    /// The low two bits, or the low eight.
    Low(u32, Box<Index>),
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub site: Site,
    pub array: Name,
    pub index: Index,
}

#[derive(Clone, Debug)]
pub enum Data {
    Number(i64),
    Variable(Name),
    Load(Cell),
    Binary(Op, Box<Data>, Box<Data>),
    /// `first < second ? first : second`, or with the arms exchanged.
    Choice {
        first: Box<Data>,
        second: Box<Data>,
        is_true_on_nan: bool,
        takes_less: bool,
    },
    RoundingMode,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Order {
    #[strum(to_string = "<")]
    Less,
    #[strum(to_string = "<=")]
    AtMost,
    #[strum(to_string = "!=")]
    Differs,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub site: Site,
    pub counter: Name,
    pub start: Index,
    pub order: Order,
    pub bound: Index,
    pub step: Index,
    pub tests_at_bottom: bool,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Set(Name, Data),
    SetIndex(Name, Index),
    Store(Cell, Data),
    /// A `memset` of this many cells.
    Clear(Cell, Index),
    SetRoundingMode(Index),
    If(Site, (Index, Order, Index), Vec<Statement>),
    For(Header, Vec<Statement>),
}

/// All that is live in the end is stored to `a`, `b` or `out`.
#[derive(Clone, Debug)]
pub struct Program {
    pub data: Arithmetic,
    pub indices: Arithmetic,
    pub is_restrict: bool,
    pub body: Vec<Statement>,
}

impl Index {
    pub fn with(self, op: Op, other: Index) -> Index {
        Index::Binary(op, self.into(), other.into())
    }
}

impl Data {
    pub fn with(self, op: Op, other: Data) -> Data {
        Data::Binary(op, self.into(), other.into())
    }
}

impl Statement {
    /// The statements directly under it.
    pub fn body(&self) -> &[Statement] {
        if let Statement::If(_, _, body) | Statement::For(_, body) = self { body } else { &[] }
    }

    pub fn header_mut(&mut self, site: Site) -> Option<&mut Header> {
        match self {
            Statement::For(header, body) => match header.site == site {
                true => Some(header),
                false => body.iter_mut().find_map(|it| it.header_mut(site)),
            },
            Statement::If(_, _, body) => body.iter_mut().find_map(|it| it.header_mut(site)),
            _ => None,
        }
    }

    pub fn has_loop(&self, site: Site) -> bool {
        matches!(self, Statement::For(header, _) if header.site == site)
            || self.body().iter().any(|it| it.has_loop(site))
    }
}
