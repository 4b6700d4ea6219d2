//! What the kernel says about a process, and how figures are printed.

use std::fs;

/// The time that all its threads have run, in microseconds.
pub(crate) fn cpu_us(pid: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    let stats =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1000.0).sum()
}

/// `VmRSS` is the memory in use, and `VmHWM` the most that ever was. `None` once it has exited.
pub(crate) fn memory_kib(pid: u32, key: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find(|line| line.starts_with(key))?.split_whitespace().nth(1)?.parse().ok()
}

/// Runs each size in turn, `runs` times over, and prints the medians with their ratio to the first.
pub(crate) async fn compare<const N: usize>(
    labels: [&str; N],
    sizes: &[usize],
    runs: usize,
    measure: impl AsyncFn(usize) -> anyhow::Result<[f64; N]>,
) -> anyhow::Result<()> {
    let mut samples = vec![Vec::new(); sizes.len()];
    for _ in 0..runs {
        for (samples, &size) in samples.iter_mut().zip(sizes) {
            samples.push(measure(size).await?);
        }
    }
    for (index, label) in labels.iter().enumerate() {
        let median = |samples: &mut Vec<[f64; N]>| {
            samples.select_nth_unstable_by(runs / 2, |a, b| a[index].total_cmp(&b[index])).1[index]
        };
        let medians: Vec<_> = samples.iter_mut().map(median).collect();
        println!("{label}");
        for (size, median) in sizes.iter().zip(&medians) {
            println!("{size:>12}: {median:>10.1}  {:.2}x", median / medians[0]);
        }
    }
    Ok(())
}
