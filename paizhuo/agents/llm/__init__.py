"""Language models as players, through any OpenAI-compatible endpoint."""
