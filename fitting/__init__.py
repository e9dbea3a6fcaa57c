"""Scripts that rebuild the weights of the fitted readers. They are not in the wheel."""
