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
}

impl fmt::Display for BindingError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BindingError::UnknownMode(value) => {
                write!(f, "x-match is {value}. Make it all, any, all-with-x or any-with-x.")
            }
        }
    }
}

impl Error for BindingError {}
