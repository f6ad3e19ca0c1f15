"""What ibid needs of the operating system: paths, locks, cores and child processes."""
