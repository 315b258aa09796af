"""Memory, files, threads and streams: what little a library does not do."""
