"""The words of fashion retail in five languages, read from the files in `data/`.

Nothing here needs Django or a database, so importers, the shelf and search all share it.
"""
