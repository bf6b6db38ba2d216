//! From a column's values to its type.
//!
//! `value` says what one field looks like. `facts` folds a column's values into a few facts, of which `numbers` and
//! `dates` have their own. `types` takes the readings that no fact contradicts, with `marks`, `orders` and `nulls`.

mod dates;
mod facts;
mod marks;
mod nulls;
mod numbers;
mod orders;
mod readings;
mod sampled;
mod types;
mod value;

pub use facts::Facts;
pub use readings::Readings;
pub use sampled::SampledColumn;
pub use types::{Circumstances, Typed, choose_types};
pub use value::{Kind, Value, kind_of};
