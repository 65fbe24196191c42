"""Takes out of a series what the models must not learn, and says how to put it back."""
