"""Proposes the ways in which a sheet may be laid out, and scores them."""
