"""What the manual, the benchmarks and the tests share. None of it is installed."""
