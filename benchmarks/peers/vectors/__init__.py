"""The tables, the judge and the peers of the rows under vectors/."""
