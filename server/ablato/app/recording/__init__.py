"""Runs the user's own command behind the proxy: to record it, or to measure by its tests."""
