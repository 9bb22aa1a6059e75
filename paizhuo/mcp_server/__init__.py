"""The skill's verbs and the analyses, as tools of the Model Context Protocol."""
