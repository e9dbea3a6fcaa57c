"""The calls that `holdless call` and `holdless demo` place."""
