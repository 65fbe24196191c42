"""Forecasting models. They see arrays, never files or dates."""
