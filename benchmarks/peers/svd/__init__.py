"""The peers of the SVD rows."""
