"""Running a shop: the server, background work, set-up and backups."""
