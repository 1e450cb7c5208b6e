// What the Rust drivers share. Each defines `routine`, with `--cfg simd` as the crate's vector code.

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

// `core` was compiled to unwind, and names this though nothing calls it.
#[no_mangle]
extern "C" fn rust_eh_personality() {}

#[no_mangle]
unsafe extern "C" fn run(out: *mut u8, input: *const u8, n: usize) -> u64 {
    routine(core::slice::from_raw_parts_mut(out, 8 * n), core::slice::from_raw_parts(input, n))
}
