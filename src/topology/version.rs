//! A release of RabbitMQ.

use std::fmt;

/// The version that an export names, such as 3.12.14.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BrokerVersion {
    /// The first number.
    pub major: u32,
    /// The second number.
    pub minor: u32,
    /// The third number.
    pub patch: u32,
}

impl BrokerVersion {
    /// The one that Hoplab models.
    pub const MODELLED: BrokerVersion = BrokerVersion::new(4, 2, 5);

    /// The version with these three numbers.
    pub const fn new(major: u32, minor: u32, patch: u32) -> BrokerVersion {
        BrokerVersion { major, minor, patch }
    }

    /// Reads a version, and ignores what follows the numbers, as in `3.13.0-rc.2` or
    /// `4.1.0+1.gabc`.
    pub fn parse(text: &str) -> Option<BrokerVersion> {
        let mut numbers = text.trim().split(['.', '-', '+']).map_while(|part| part.parse().ok());
        let major = numbers.next()?;
        Some(BrokerVersion::new(major, numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)))
    }
}

impl fmt::Display for BrokerVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
