"""The server: Panel dashboards, and plain Tornado routes for phones and scripts."""
