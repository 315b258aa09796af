#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| go9::invariants::sgf(bytes));
