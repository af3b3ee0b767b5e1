"""The loopback proxy that stands between a recorded command and its providers."""
