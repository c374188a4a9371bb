"""The peers of the CMACE rows."""
