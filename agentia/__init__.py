"""The site: settings, URLs, the `agentia` command, and the apps that stand on the shop."""
