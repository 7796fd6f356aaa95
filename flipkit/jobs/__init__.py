"""What flipkit does with a puzzle: a file for each job, as functions that neither print nor exit."""
