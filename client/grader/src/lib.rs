//! Runs students' programs and marks them. It knows no network and no screen.
//!
//! Its items are public only so that `ttt` can use them. They may change in any release.

#[doc(hidden)]
pub mod ai;
#[doc(hidden)]
pub mod assignment;
#[doc(hidden)]
pub mod class;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod system;
