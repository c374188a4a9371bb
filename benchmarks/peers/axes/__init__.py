"""The tables, the judges and the peers of the rows under axes/."""
