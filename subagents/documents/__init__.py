"""Questions answered from a folder of documents."""
