#![no_std]
include!("driver.rs");

#[cfg(not(simd))]
use project::arch::all::memchr::Two;
#[cfg(simd)]
use project::arch::x86_64::sse2::memchr::Two;

#[inline(never)]
fn find(needles: &Two, text: &[u8]) -> Option<usize> {
    needles.find(text)
}

fn routine(_: &mut [u8], text: &[u8]) -> u64 {
    let zero = (text.len() >> 24) as u8;
    let needles = Two::new(b'\n' + zero, b'"' + zero);
    #[cfg(simd)]
    let needles = needles.unwrap();
    let (mut at, mut sum) = (0, 0);
    while let Some(gap) = find(&needles, &text[at..]) {
        at += gap + 1;
        sum += at as u64;
    }
    sum
}
