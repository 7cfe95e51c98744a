//! The types of the debug information, and the way through one to some of its bytes, as the source writes it.

use std::borrow::Cow;

use super::metadata::{Field, Metadata, Node, Reference};
use super::syntax::readable;
use crate::facts::SourceLanguage::{self, Cpp, Fortran, Rust};

/// How many typedefs and nested types are followed.
const MAX_STEPS: usize = 24;

/// The members of the standard libraries' containers, by the method that gives each. Their data has none.
const CONTAINER_MEMBERS: &[(&str, &[&str])] = &[
    ("", &["_M_start", "__begin_", "_M_ptr", "__data_", "_M_data", "_M_p", "data_ptr", "pointer"]),
    (".end()", &["_M_finish", "__end_"]),
    (".size()", &["_M_extent_value", "__size_", "_M_size", "_M_string_length"]),
    (".len()", &["len", "length"]),
    (".capacity()", &["_M_end_of_storage", "__cap_", "__end_cap_", "cap"]),
];

/// How the names of Rust's containers start. C++'s are known by the reserved names of their members.
const RUST_CONTAINERS: &[&str] = &["&", "*const [", "*mut [", "Vec<", "alloc::boxed::Box<", "String"];

/// What a pointer is to the source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pointer {
    /// The address of a variable of this type.
    Address(Reference),
    /// A value of this type.
    Value(Reference),
    /// The data of a container with elements of this type.
    Elements(Reference),
    /// The data of a Fortran array of this type, which has a descriptor.
    Described(Reference),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Constant(i128),
    Variable(Reference),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    /// The constant factor of its stride.
    pub bytes: u64,
    pub lower: Bound,
    pub extent: Bound,
    /// Whether it is the outermost of its array.
    pub is_first: bool,
}

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub rank: u32,
    pub element: u64,
    pub is_pointer: bool,
    pub is_allocatable: bool,
}

/// The way from a pointer to some bytes. Its fields are those of the fact `designator`.
#[derive(Clone, Default)]
pub struct Path {
    pub text: String,
    pub offset: u64,
    /// Outermost first.
    pub dimensions: Vec<Dimension>,
    /// What the bytes are, if they hold a pointer.
    pub target: Option<Pointer>,
    pub descriptor: Option<Descriptor>,
    /// The bytes lie in a C++ `vector`.
    pub is_in_vector: bool,
    /// The next member is reached through a pointer.
    has_arrow: bool,
    /// Within a container: its method for these bytes, once that is known, and the type of its elements.
    container: Option<(Option<&'static str>, Option<Reference>)>,
}

/// Bytes from a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sought {
    pub offset: i128,
    /// Any, if it is not known.
    pub size: Option<u64>,
    /// The greatest scale of the variable terms that are added, or 0.
    pub scale: u64,
}

#[derive(Clone, Copy)]
pub struct SourceTypes<'m, 't> {
    pub metadata: &'m Metadata<'t>,
    pub language: Option<SourceLanguage>,
}

fn tag<'t>(node: &Node<'t>) -> &'t str {
    node.get("tag").word().and_then(|it| it.strip_prefix("DW_TAG_")).unwrap_or_default()
}

fn bytes(node: &Node<'_>, field: &str) -> Option<u64> {
    node.get(field).integer::<u64>().map(|bits| bits / 8)
}

impl<'m, 't> SourceTypes<'m, 't> {
    /// A node that cannot be read gives no name, which is all that is lost.
    fn node(self, field: Field<'t>) -> Option<Cow<'m, Node<'t>>> {
        self.metadata.node(field.node()?).ok()
    }

    fn elements(self, node: &Node<'t>, field: &str) -> Vec<Cow<'m, Node<'t>>> {
        self.node(node.get(field))
            .map_or(Vec::new(), |list| list.fields().filter_map(|it| self.node(it)).collect())
    }

    /// The type behind typedefs and qualifiers.
    fn underlying(self, mut ty: Reference) -> Option<(Reference, Cow<'m, Node<'t>>)> {
        for _ in 0..MAX_STEPS {
            let node = self.node(Field::Node(ty))?;
            if !matches!(
                tag(&node),
                "typedef" | "const_type" | "volatile_type" | "restrict_type" | "atomic_type"
            ) {
                return Some((ty, node));
            }
            ty = node.get("baseType").node()?;
        }
        None
    }

    pub fn is_signed(self, ty: Reference) -> bool {
        self.underlying(ty).is_some_and(|it| it.1.get("encoding").word() == Some("DW_ATE_signed"))
    }

    fn bound(self, field: Field<'t>, default: Bound) -> Bound {
        match field {
            Field::Integer(bits) => Bound::Constant(bits as i128),
            Field::Node(it) if self.node(field).is_some_and(|it| it.kind == "DILocalVariable") => {
                Bound::Variable(it)
            }
            _ => default,
        }
    }

    /// The dimensions of an array and of the arrays that it is made of, and the type of their elements.
    fn shape(self, mut ty: Reference) -> Option<(Vec<Dimension>, Reference)> {
        let (mut dimensions, is_fortran) = (Vec::new(), self.language == Some(Fortran));
        for _ in 0..MAX_STEPS {
            let (_, node) = self.underlying(ty)?;
            if tag(&node) != "array_type" {
                let mut stride =
                    bytes(&node, "size").or(tag(&node).ends_with("pointer_type").then_some(8))?;
                for dimension in dimensions.iter_mut().rev() {
                    *dimension = Dimension { bytes: stride, ..*dimension };
                    if let Bound::Constant(count) = dimension.extent {
                        stride = stride.checked_mul(count.try_into().ok()?)?;
                    }
                }
                return Some((dimensions, ty)).filter(|_| stride > 0);
            }
            let mut ranges = self.elements(&node, "elements");
            is_fortran.then(|| ranges.reverse());
            dimensions.extend(ranges.iter().map(|range| Dimension {
                bytes: 0,
                lower: self.bound(range.get("lowerBound"), Bound::Constant(is_fortran.into())),
                extent: match self.bound(range.get("count"), Bound::Unknown) {
                    Bound::Constant(..=0) => Bound::Unknown,
                    extent => extent,
                },
                is_first: false,
            }));
            ty = node.get("baseType").node()?;
        }
        None
    }

    pub fn path(self, pointer: Pointer, sought: Sought) -> Option<Path> {
        let start = Path { text: "{}".into(), ..Path::default() };
        let (Pointer::Address(ty) | Pointer::Value(ty) | Pointer::Elements(ty) | Pointer::Described(ty)) =
            pointer;
        match pointer {
            Pointer::Address(_) => self.within(ty, start, sought, 0),
            Pointer::Elements(_) => self.element(ty, true, start, sought, 0),
            Pointer::Described(_) => self.element(ty, false, start, sought, 0),
            Pointer::Value(_) => {
                let (_, node) = self.underlying(ty).filter(|it| tag(&it.1).ends_with("_type"))?;
                let pointee = node.get("baseType").node().filter(|_| node.kind == "DIDerivedType")?;
                let (_, target) = self.underlying(pointee)?;
                let is_implicit =
                    tag(&node) != "pointer_type" || matches!(self.language, Some(Fortran | Rust));
                let is_single = |size: u64| {
                    (0..size.into()).contains(&sought.offset)
                        && (sought.scale == 0 || !sought.scale.is_multiple_of(size))
                };
                let single = match tag(&target) {
                    "array_type" => is_implicit.then(|| start.clone()),
                    _ if !bytes(&target, "size").is_none_or(is_single) => None,
                    "structure_type" | "class_type" | "union_type" => {
                        Some(Path { has_arrow: !is_implicit, ..start.clone() })
                    }
                    _ if is_implicit && self.language != Some(Rust) => Some(start.clone()),
                    _ => Some(Path { text: "*{}".into(), ..Path::default() }),
                };
                single
                    .and_then(|it| self.within(pointee, it, sought, 0))
                    .or_else(|| self.element(pointee, true, start, sought, 0))
            }
        }
    }

    /// Through the subscripts of an array of this type, or with `is_pointed_to` of an array of such.
    fn element(
        self,
        ty: Reference,
        is_pointed_to: bool,
        mut path: Path,
        sought: Sought,
        depth: usize,
    ) -> Option<Path> {
        let (mut dimensions, element) = self.shape(ty)?;
        let size = dimensions.last().map(|it| it.bytes).or_else(|| self.size(element))?;
        if is_pointed_to {
            let row = |it: &Dimension| {
                if let Bound::Constant(count) = it.extent { it.bytes * count as u64 } else { it.bytes }
            };
            let (bytes, lower) = (
                dimensions.first().map_or(size, row),
                Bound::Constant((self.language == Some(Fortran)).into()),
            );
            dimensions.insert(0, Dimension { bytes, lower, extent: Bound::Unknown, is_first: false });
        }
        dimensions.first_mut()?.is_first = true;
        let holes = (path.dimensions.len()..).take(dimensions.len()).map(|it| format!("{{{it}}}"));
        let holes: Vec<String> = holes.collect();
        path.text += &match self.language {
            Some(Fortran) => format!("({})", holes.into_iter().rev().collect::<Vec<_>>().join(", ")),
            _ => format!("[{}]", holes.join("][")),
        };
        path.dimensions.extend(dimensions);
        let sought = Sought { offset: sought.offset.rem_euclid(size.into()), ..sought };
        self.within(element, Path { has_arrow: false, container: None, ..path }, sought, depth + 1)
    }

    fn size(self, ty: Reference) -> Option<u64> {
        let (_, node) = self.underlying(ty)?;
        bytes(&node, "size").or((node.kind == "DIDerivedType").then_some(8)).filter(|&it| it > 0)
    }

    fn within(self, ty: Reference, path: Path, sought: Sought, depth: usize) -> Option<Path> {
        let (ty, node) = self.underlying(ty).filter(|_| depth < MAX_STEPS)?;
        let is_whole = sought.offset == 0
            && sought.size.is_none_or(|size| self.size(ty).is_none_or(|own| own == size))
            && (sought.scale == 0 || !path.dimensions.is_empty());
        match tag(&node) {
            "array_type" if node.get("dataLocation").node().is_some() => {
                self.in_descriptor(ty, &node, path, sought)
            }
            "array_type" => self.element(ty, false, path, sought, depth),
            "structure_type" | "class_type" | "union_type" => {
                let whole = Some(path.clone()).filter(|_| is_whole).map(|it| match it.has_arrow {
                    true => Path { text: "*{}".into(), ..it },
                    false => it,
                });
                self.in_record(&node, path, sought, depth).or(whole)
            }
            _ => is_whole.then(|| match path.container {
                Some((Some(""), element)) => {
                    Path { target: element.or(node.get("baseType").node()).map(Pointer::Elements), ..path }
                }
                Some((Some(method), _)) => Path { text: path.text + method, ..path },
                _ => Path { target: Some(Pointer::Value(ty)), ..path },
            }),
        }
    }

    fn in_record(self, record: &Node<'t>, mut path: Path, sought: Sought, depth: usize) -> Option<Path> {
        let name = record.get("name").text().unwrap_or_default();
        path.is_in_vector |= self.language == Some(Cpp) && name.starts_with("vector<");
        if self.language == Some(Rust)
            && path.container.is_none()
            && RUST_CONTAINERS.iter().any(|it| name.starts_with(it))
        {
            let parameter =
                self.elements(record, "templateParams").first().and_then(|it| it.get("type").node());
            path.container = Some((None, parameter.filter(|_| name.starts_with("Vec<"))));
        }
        self.elements(record, "elements").iter().find_map(|member| {
            let (start, ty) = (bytes(member, "offset").unwrap_or(0), member.get("baseType").node()?);
            let size = match (tag(member), bytes(member, "size")) {
                ("inheritance", _) => self.size(ty)?,
                // That is a bit field.
                ("member", _) if member.get("extraData") != Field::Word("null") => return None,
                ("member", Some(size)) => size,
                ("member", None) => self.shape(ty).filter(|it| !it.0.is_empty()).map(|_| u64::MAX)?,
                _ => return None,
            };
            let offset =
                Some(sought.offset - i128::from(start)).filter(|it| (0..size.into()).contains(it))?;
            let inner = Path { offset: path.offset + start, ..path.clone() };
            let named =
                member.get("name").text().map_or(inner.clone(), |name| self.member(inner, &readable(name)));
            self.within(ty, named, Sought { offset, ..sought }, depth + 1)
        })
    }

    /// A member that only its library knows is not written.
    fn member(self, mut path: Path, name: &str) -> Path {
        let is_reserved = self.language == Some(Cpp) && (name.starts_with("_M_") || name.starts_with("__"));
        if is_reserved || self.language == Some(Rust) && path.container.is_some() {
            let (known, element) = path.container.unwrap_or_default();
            let method = CONTAINER_MEMBERS.iter().find(|it| it.1.contains(&name)).map(|it| it.0);
            let text = if path.has_arrow { "(*{})".into() } else { path.text };
            return Path { text, has_arrow: false, container: Some((known.or(method), element)), ..path };
        }
        let (separator, name) = match self.language {
            _ if path.has_arrow => ("->", name),
            Some(Fortran) => ("%", name),
            Some(Rust) => (".", name.trim_start_matches("_ref").trim_start_matches("__")),
            _ => (".", name),
        };
        path.text.extend([separator, name]);
        Path { has_arrow: false, container: None, ..path }
    }

    fn in_descriptor(self, ty: Reference, array: &Node<'t>, path: Path, sought: Sought) -> Option<Path> {
        let (dimensions, _) = self.shape(ty)?;
        let (rank, element) = (dimensions.len() as u32, dimensions.last()?.bytes);
        if sought.offset == 0 {
            let [is_pointer, is_allocatable] =
                ["associated", "allocated"].map(|it| array.get(it).node().is_some());
            let descriptor = Descriptor { rank, element, is_pointer, is_allocatable };
            let descriptor = Some(descriptor).filter(|_| sought.size == Some(8));
            return Some(Path { target: Some(Pointer::Described(ty)), descriptor, ..path });
        }
        let (dimension, field) = (sought.offset / 24, sought.offset % 24 / 8);
        let inquiry = ["lbound", "size", "stride"]
            .get(field as usize)
            .filter(|_| (1..=rank.into()).contains(&dimension))?;
        let which = if rank == 1 && field == 1 { String::new() } else { format!(", {dimension}") };
        Some(Path { text: format!("{inquiry}({}{which})", path.text), ..path })
    }
}
