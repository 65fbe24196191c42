"""The Tourcast window. It does no statistics."""
