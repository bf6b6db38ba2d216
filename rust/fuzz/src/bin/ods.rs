#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| decant_fuzz::workbooks::ods(data));
