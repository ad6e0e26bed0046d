"""A record as pages: PDF, HTML and exported figures."""
