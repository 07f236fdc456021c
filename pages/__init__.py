"""The app: a script for each page."""
