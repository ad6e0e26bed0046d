"""One module for each family of file formats. Each turns a file into a `SourceTable`."""
