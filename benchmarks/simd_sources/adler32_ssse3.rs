#![no_std]
include!("driver.rs");

#[inline(never)]
fn routine(_: &mut [u8], bytes: &[u8]) -> u64 {
    #[cfg(simd)]
    let update = project::imp::ssse3::get_imp().unwrap();
    #[cfg(not(simd))]
    let update = project::imp::scalar::update;
    let (low, high) = update(1, 0, bytes);
    (high as u64) << 16 | low as u64
}
