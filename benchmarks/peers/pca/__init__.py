"""The peers and the reference of the PCA rows."""
