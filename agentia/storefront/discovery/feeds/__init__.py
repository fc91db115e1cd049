"""Product feeds for Google and OpenAI, with a row for each variant."""
