root: front
