"""The peers of the rows on statistics and CSV files."""
