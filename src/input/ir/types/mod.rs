//! Types, interned so that equal types compare equal. Typed pointers are read as opaque ones.

mod layout;
mod parse;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::data_layout::DataLayout;
use crate::facts::{MAX_WIDTH, Width};
use layout::Layout;
pub use parse::starts_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    Integer(u32),
    Float(Float),
    /// A pointer into this address space.
    Pointer(u32),
    /// The index of a `Shape`.
    Compound(u32),
    /// The result of an unknown instruction, until a use tells its type.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Float {
    Half,
    Bfloat,
    #[strum(serialize = "float")]
    Single,
    Double,
    #[strum(serialize = "x86_fp80")]
    Extended,
    #[strum(serialize = "fp128")]
    Quad,
    #[strum(serialize = "ppc_fp128")]
    DoubleDouble,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Array {
        length: u64,
        element: Type,
    },
    Vector {
        length: u64,
        element: Type,
        scalable: bool,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    Function {
        result: Type,
        parameters: Box<[Type]>,
        variadic: bool,
    },
    /// A type of unknown size, by its spelling: an opaque struct or a target's own type.
    Opaque(String),
}

impl Type {
    pub const BOOL: Type = Type::Integer(1);

    /// The width of a scalar integer that the facts can describe.
    pub fn width(self) -> Option<Width> {
        match self {
            Type::Integer(bits) if bits <= MAX_WIDTH.into() => Some(bits as Width),
            _ => None,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Integer(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    /// Whether the facts can compute with values of this type.
    pub fn is_scalar(self) -> bool {
        self.is_pointer() || self.width().is_some()
    }
}

/// The types of a module, or those that one function adds to its module's.
#[derive(Default)]
pub struct Types {
    module: Option<Arc<Types>>,
    pub data_layout: Arc<DataLayout>,
    /// The index of `shapes[0]`: lower ones are the module's.
    first: u32,
    shapes: Vec<Shape>,
    layouts: Vec<Option<Layout>>,
    literals: FxHashMap<Shape, u32>,
    named: FxHashMap<String, Type>,
    /// Named types that have been used but not yet defined, with the offset of the first use.
    undefined: FxHashMap<String, usize>,
}

impl Types {
    /// A table for one function, so that functions need no lock to make types.
    pub fn extending(module: &Arc<Types>) -> Types {
        Types {
            module: Some(Arc::clone(module)),
            data_layout: Arc::clone(&module.data_layout),
            first: module.shapes.len() as u32,
            ..Types::default()
        }
    }

    pub fn intern(&mut self, shape: Shape) -> Type {
        let shared = self.module.as_ref().and_then(|module| module.literals.get(&shape));
        if let Some(&index) = shared.or_else(|| self.literals.get(&shape)) {
            return Type::Compound(index);
        }
        // A module's types may name structs that are defined later, and get their layouts in `finish`.
        let layout = if self.module.is_some() { self.lay_out(&shape) } else { None };
        let index = self.push(shape.clone(), layout);
        self.literals.insert(shape, index);
        Type::Compound(index)
    }

    fn push(&mut self, shape: Shape, layout: Option<Layout>) -> u32 {
        self.shapes.push(shape);
        self.layouts.push(layout);
        self.first + self.shapes.len() as u32 - 1
    }

    /// The table that holds a compound type, and its place there.
    fn locate(&self, ty: Type) -> Option<(&Types, usize)> {
        let Type::Compound(index) = ty else { return None };
        Some(match &self.module {
            Some(module) if index < self.first => (module, index as usize),
            _ => (self, (index - self.first) as usize),
        })
    }

    pub fn shape(&self, ty: Type) -> Option<&Shape> {
        self.locate(ty).map(|(table, index)| &table.shapes[index])
    }

    /// The element of a vector, or else the type itself.
    pub fn lane(&self, ty: Type) -> Type {
        match self.shape(ty) {
            Some(Shape::Vector { element, .. }) => *element,
            _ => ty,
        }
    }

    /// `lane` if `like` is not a vector, or else a vector of as many such lanes.
    pub fn with_lane(&mut self, like: Type, lane: Type) -> Type {
        match self.shape(like) {
            Some(&Shape::Vector { length, scalable, .. }) => {
                self.intern(Shape::Vector { length, element: lane, scalable })
            }
            _ => lane,
        }
    }

    /// The type of a struct's field or of an array's element.
    pub fn member(&self, aggregate: Type, index: u64) -> Option<Type> {
        match self.shape(aggregate)? {
            Shape::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            Shape::Array { length, element } => (index < *length).then_some(*element),
            _ => None,
        }
    }

    /// The type for an error message, with what is deeply nested left out.
    pub fn show(&self, ty: Type) -> String {
        self.show_to_depth(ty, 3)
    }

    fn show_to_depth(&self, ty: Type, depth: u32) -> String {
        let shape = match (ty, self.shape(ty)) {
            (_, Some(shape)) => shape,
            (Type::Integer(bits), _) => return format!("i{bits}"),
            (Type::Float(float), _) => return float.to_string(),
            (Type::Pointer(0), _) => return "ptr".to_owned(),
            (Type::Pointer(space), _) => return format!("ptr addrspace({space})"),
            _ => return format!("{ty:?}").to_lowercase(),
        };
        let named = &self.module.as_deref().unwrap_or(self).named;
        if let Some(name) = named.iter().filter(|&(_, &other)| other == ty).map(|(name, _)| name).min() {
            return format!("%{name}");
        }
        let Some(depth) = depth.checked_sub(1) else { return "...".to_owned() };
        let show = |&ty: &Type| self.show_to_depth(ty, depth);
        let list = |types: &[Type]| {
            let shown: Vec<_> = types.iter().take(8).map(show).collect();
            shown.join(", ") + if types.len() > 8 { ", ..." } else { "" }
        };
        match shape {
            Shape::Array { length, element } => format!("[{length} x {}]", show(element)),
            Shape::Vector { length, element, scalable: false } => format!("<{length} x {}>", show(element)),
            Shape::Vector { length, element, .. } => format!("<vscale x {length} x {}>", show(element)),
            Shape::Struct { fields, packed: false } => format!("{{ {} }}", list(fields)),
            Shape::Struct { fields, .. } => format!("<{{ {} }}>", list(fields)),
            Shape::Function { result, parameters, .. } => format!("{} ({})", show(result), list(parameters)),
            Shape::Opaque(spelling) => spelling.clone(),
        }
    }
}
