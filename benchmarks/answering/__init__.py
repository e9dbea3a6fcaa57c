"""Whether the detector tells answering machines from people, on recordings of both."""
