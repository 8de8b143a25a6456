//! The calendar.

use std::time::SystemTime;

const DAY: i64 = 86_400;

/// The days since 1970, in UTC and in the local time zone.
pub(crate) fn days(time: SystemTime) -> [i64; 2] {
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
    // SAFETY: zeros are a valid `tm`, and both pointers are to live values.
    let offset = unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut local);
        local.tm_gmtoff
    };
    [seconds / DAY, (seconds + offset) / DAY]
}
