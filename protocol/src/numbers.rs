//! The kinds of number on the wire.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, Deserializer, Unexpected, Visitor};
use serde::{Deserialize, Serialize};

/// A member's public number, unique within its room. It is no secret, and proves nothing.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct PlayerId(pub u32);

/// An integer of the client's choice, signed or unsigned and of up to 64 bits, that the answer to
/// a request repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct RequestId(#[schemars(with = "Integer")] i128);

impl From<u64> for RequestId {
    fn from(id: u64) -> Self {
        Self(id.into())
    }
}

impl From<i128> for RequestId {
    fn from(id: i128) -> Self {
        Self(id)
    }
}

impl From<RequestId> for i128 {
    fn from(id: RequestId) -> Self {
        id.0
    }
}

impl RequestId {
    /// The id after this one.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl<'de> Deserialize<'de> for RequestId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Integer { exact: true }).map(Self)
    }
}

/// A whole number. One that is out of range is refused for that, not as a malformed request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Whole(#[schemars(with = "Integer")] pub u32);

impl<'de> Deserialize<'de> for Whole {
    /// No field takes 0 or `u32::MAX`, so a clamped number is still out of range.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = deserializer.deserialize_any(Integer { exact: false })?;
        Ok(Self(number.clamp(0, u32::MAX.into()) as u32))
    }
}

/// Reads an integer. Unless it must be `exact`, it may be written as `3.0` or exceed 64 bits.
struct Integer {
    exact: bool,
}

impl Visitor<'_> for Integer {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.exact { "an integer of up to 64 bits" } else { "a whole number" })
    }

    fn visit_i64<E>(self, number: i64) -> Result<i128, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<i128, E> {
        Ok(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<i128, E> {
        if self.exact || number.fract() != 0.0 {
            return Err(E::invalid_type(Unexpected::Float(number), &self));
        }
        Ok(number as i128)
    }
}

impl JsonSchema for Integer {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Integer".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "integer" })
    }
}
