//! What a process has used, as Linux tells it.

use std::fs::read_to_string;

/// The unit of `/proc/PID/stat`, on every architecture in use.
const TICK_MS: f64 = 10.0;

pub fn resident_mib(pid: u32) -> Option<f64> {
    let status = read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    let kib: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(rounded(kib / 1024.0))
}

/// User and system time, of all its threads.
pub fn cpu_ms(pid: u32) -> Option<f64> {
    let stat = read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    times.map(|ticks| Some(ticks.parse::<f64>().ok()? * TICK_MS)).sum()
}

/// [`cpu_ms`] to the nanosecond, but only of the threads that are still there.
pub fn exact_cpu_ms(pid: u32) -> Option<f64> {
    let of_thread = |thread: std::fs::DirEntry| {
        read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    Some(
        std::fs::read_dir(format!("/proc/{pid}/task"))
            .ok()?
            .flatten()
            .filter_map(of_thread)
            .sum::<f64>()
            / 1e6,
    )
}

pub fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}
