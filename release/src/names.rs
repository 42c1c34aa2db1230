//! Looking up names in a program that holds its own copy of glibc.

/// Keeps glibc to the sources that are built into it. Otherwise it loads whatever modules the
/// system's `nsswitch.conf` names, which belong to another glibc, and may crash.
pub fn use_built_in_sources() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        // SAFETY: both are C strings that live for ever, and no other thread has started.
        unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
    }
}
