"""The peers of the k-means rows."""
