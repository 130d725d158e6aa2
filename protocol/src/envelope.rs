//! Reads a request's `id` and its own fields in one pass. `#[serde(flatten)]` would copy them all first.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, IntoDeserializer, MapAccess, Visitor,
};

use crate::RequestId;

pub(crate) struct Envelope<T> {
    pub id: Option<RequestId>,
    pub fields: T,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Envelope<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Opener(PhantomData))
    }
}

struct Opener<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Opener<T> {
    type Value = Envelope<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Envelope<T>, A::Error> {
        let mut others = OtherFields { map, id: None, has_type: false };
        let fields = T::deserialize(MapAccessDeserializer::new(&mut others))?;
        Ok(Envelope { id: others.id.flatten(), fields })
    }
}

/// An object without its `type` and `id`.
struct OtherFields<A> {
    map: A,
    id: Option<Option<RequestId>>,
    has_type: bool,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OtherFields<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(Key(key)) = self.map.next_key()? {
            match &*key {
                "id" if self.id.is_some() => return Err(Error::duplicate_field("id")),
                "id" => self.id = Some(self.map.next_value()?),
                "type" if self.has_type => return Err(Error::duplicate_field("type")),
                "type" => self.has_type = self.map.next_value().map(|IgnoredAny| true)?,
                other => return seed.deserialize(other.into_deserializer()).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
