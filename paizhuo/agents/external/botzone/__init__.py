"""Programs written for Botzone, as players."""
