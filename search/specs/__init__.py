"""Specifications: the attributes that the catalog states, and those that a query asks for."""
