//! JSON objects that are written in one place. Unlike `json!`, they keep their keys in order, and leave out nulls.

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

#[derive(Default)]
pub struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        let value = to_raw_value(&value).expect("all keys are strings");
        self.0.extend((value.get() != "null").then_some((key, value)));
        self
    }

    pub fn and(mut self, other: Object) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => { Object::default()$(.with(stringify!($key), $value))+ };
}

pub(crate) use object;
