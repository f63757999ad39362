//! `libinsight`: arrays, and the registry's functions, for C and for languages that can call it.
//!
//! `cargo xtask codegen` writes `insight.h` from these modules, in this order. It takes each item
//! whose name starts with `ins_` or `INS_`, with its doc, and each module's doc as a heading.

#![allow(non_camel_case_types, reason = "the types have the names that C knows them by")]

// A module imports only from the groups above it.
pub mod status;

pub mod pointers;

pub mod handles;

pub mod arguments;

pub mod arrays;
pub mod calls;
pub mod runtime;
pub mod scan;
pub mod values;
