//! What the exchange types refuse in a binding.

use crate::topology::Value;
use std::error::Error;
use std::fmt;

/// Why an exchange refuses the key or the arguments of a binding. It prints as advice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BindingError {
    /// `x-match` holds this value, which is none of its four modes.
    UnknownMode(Value),
    /// A consistent-hash binding has this key, which is no positive number.
    BadWeight(String),
}

impl fmt::Display for BindingError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BindingError::UnknownMode(value) => {
                write!(f, "x-match is {value}. Make it all, any, all-with-x or any-with-x.")
            }
            BindingError::BadWeight(key) => write!(
                f,
                "The binding key is “{key}”, and on a consistent-hash exchange it is a weight. \
                 Make it a whole number from 1 up."
            ),
        }
    }
}

impl Error for BindingError {}
