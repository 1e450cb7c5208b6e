#![no_std]
extern crate core as std;
include!("driver.rs");

// The crate exports only its dispatcher, so the module is compiled here.
mod kernel {
    #[cfg(simd)]
    include!(concat!(env!("PROJECT"), "/src/simd/x86_sse2.rs"));
    #[cfg(not(simd))]
    include!(concat!(env!("PROJECT"), "/src/integer_simd.rs"));
}

#[inline(never)]
unsafe fn routine(_: &mut [u8], text: &[u8]) -> u64 {
    kernel::chunk_num_chars(text) as u64
}
