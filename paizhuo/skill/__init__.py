"""The skill: match state, its file, seat views and Chinese text. It imports only the standard library."""
