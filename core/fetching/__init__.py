"""Outgoing requests. Import `client` only where it is used: its libraries load slowly."""
