#![no_std]
include!("driver.rs");

// The crate exports only its dispatcher, so the module is compiled here, beside the names that it imports.
use project::Error;
mod error {
    pub(crate) use super::Error;
}
enum Vectorization {
    None,
    SSE41,
    AVX2,
}
fn vectorization_support() -> Vectorization {
    if cfg!(simd) { Vectorization::SSE41 } else { Vectorization::None }
}
mod kernel {
    include!(concat!(env!("PROJECT"), "/src/encode.rs"));
}

#[inline(never)]
fn routine(out: &mut [u8], bytes: &[u8]) -> u64 {
    kernel::hex_encode(bytes, out).is_ok() as u64
}
