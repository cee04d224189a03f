"""What one hostile address, within the default limits, does to everybody else."""
