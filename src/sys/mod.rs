//! All that differs between operating systems. No other module names `libc` or `std::os`.

pub(crate) mod access;

cfg_select! {
    unix => {
        pub(crate) mod clock;
        pub(crate) mod files;
        pub(crate) mod process;
    }
    _ => {
        pub(crate) mod unsupported;
        pub(crate) use unsupported::{self as clock, self as files, self as process};
    }
}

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

/// Refuses a system that mutility does not work on.
pub(crate) fn check() -> crate::Result<()> {
    let remedy = "Use the Linux program in WSL, with the JDK and the project inside WSL too.";
    if cfg!(unix) { Ok(()) } else { Err(crate::Error::input("mutility does not run on Windows", remedy)) }
}
