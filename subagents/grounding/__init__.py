"""Find values in what a caller said, so that no argument or figure has to be invented."""
