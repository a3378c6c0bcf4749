"""What every layer runs on: compilation, threads, progress, memory checks and errors."""
