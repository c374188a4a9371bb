"""Every public call at its defaults, beside its peers. See survey.py."""
