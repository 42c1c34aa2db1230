//! Just enough JSON to describe the game. A library would double the module.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;

/// A value, already written.
pub(crate) struct Json(pub String);

/// `object! { name: value, ... }`
macro_rules! object {
    ($($name:ident: $value:expr),* $(,)?) => {
        $crate::json::Json::object([$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use object;

impl Json {
    pub fn object<const N: usize>(fields: [(&str, Self); N]) -> Self {
        let fields = fields.map(|(name, value)| format!("\"{name}\":{}", value.0));
        Self(format!("{{{}}}", fields.join(",")))
    }

    pub fn list(values: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self(format!("[{}]", Vec::from_iter(values.into_iter().map(|it| it.into().0)).join(",")))
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        let mut json = String::from('"');
        for letter in text.chars() {
            match letter {
                '"' | '\\' | ..' ' => _ = write!(json, "\\u{:04x}", u32::from(letter)),
                _ => json.push(letter),
            }
        }
        Self(json + "\"")
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| Self("null".into()), T::into)
    }
}

macro_rules! as_displayed {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Json {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}
as_displayed!(bool, u8, u32, usize);
