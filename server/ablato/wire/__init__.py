"""Requests and replies as JSON, in the shapes of the providers' APIs and of SDKs."""
