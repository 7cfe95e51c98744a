//! JSON objects that are written as they are made. Unlike `json!`, they keep their keys in order.

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// The text so far, without the closing brace.
pub struct Object(Vec<u8>);

impl Object {
    pub fn with_capacity(bytes: usize) -> Self {
        let mut text = Vec::with_capacity(bytes);
        text.push(b'{');
        Object(text)
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    fn separate(&mut self) {
        if !matches!(self.0.last(), Some(b'{' | b'[')) {
            self.0.push(b',');
        }
    }

    /// No key needs an escape.
    #[inline(never)]
    fn key(&mut self, key: &'static str) {
        self.separate();
        self.0.push(b'"');
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
    }

    #[inline(never)]
    pub fn put(&mut self, key: &'static str, value: impl Serialize) -> &mut Self {
        self.key(key);
        serde_json::to_writer(&mut self.0, &value).expect("all keys are strings");
        self
    }

    /// For a value that is JSON already.
    pub fn put_json(&mut self, key: &'static str, json: &str) {
        self.key(key);
        self.0.extend_from_slice(json.as_bytes());
    }

    pub fn maybe(&mut self, key: &'static str, value: Option<impl Serialize>) -> &mut Self {
        if let Some(value) = value { self.put(key, value) } else { self }
    }

    /// A nested object, unless there is no item. `fill` puts in its entries.
    pub fn object<T>(
        &mut self,
        key: &'static str,
        item: Option<T>,
        fill: impl Fn(&mut Self, T),
    ) -> &mut Self {
        if let Some(item) = item {
            self.key(key);
            self.0.push(b'{');
            fill(self, item);
            self.0.push(b'}');
        }
        self
    }

    /// A list with an object for each item.
    pub fn list<T>(
        &mut self,
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        fill: impl Fn(&mut Self, T),
    ) -> &mut Self {
        self.key(key);
        self.0.push(b'[');
        for item in items {
            self.separate();
            self.0.push(b'{');
            fill(self, item);
            self.0.push(b'}');
        }
        self.0.push(b']');
        self
    }

    /// The same, unless there is no item.
    pub fn list_if_any<T>(
        &mut self,
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        fill: impl Fn(&mut Self, T),
    ) -> &mut Self {
        let start = self.size();
        self.list(key, items, fill).take_back_if(b"[]", start);
        self
    }

    fn take_back_if(&mut self, ending: &[u8], start: usize) {
        if self.0.ends_with(ending) {
            self.0.truncate(start);
        }
    }

    /// It leaves out a null.
    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        let start = self.size();
        self.put(key, value).take_back_if(b"null", start);
        self
    }

    pub fn and(mut self, other: &Object) -> Self {
        if let entries @ [_, ..] = &other.0[1..] {
            self.separate();
            self.0.extend_from_slice(entries);
        }
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8([&self.0, &b"}"[..]].concat()).expect("JSON is UTF-8")
    }

    pub fn line(mut self) -> String {
        self.0.extend_from_slice(b"}\n");
        String::from_utf8(self.0).expect("JSON is UTF-8")
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.text()).map_err(S::Error::custom)?.serialize(serializer)
    }
}

macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => { Object::with_capacity(0)$(.with(stringify!($key), $value))+ };
}

pub(crate) use object;
