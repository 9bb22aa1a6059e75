"""The table in a browser: a FastAPI app, and its pages in `static/`."""
