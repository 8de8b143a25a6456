//! All that differs between operating systems. No other module names `libc` or `std::os`.

pub(crate) mod access;
pub(crate) mod clock;
pub(crate) mod files;
pub(crate) mod process;

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        pub(crate) mod landlock;
        pub(crate) mod seccomp;
        mod syscalls;
    }
    _ => {
        pub(crate) mod no_kernel_layer;
        pub(crate) use no_kernel_layer::{self as landlock, self as seccomp};
    }
}
