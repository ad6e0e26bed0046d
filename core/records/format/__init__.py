"""What is stored. Every released version of it must open for good."""
