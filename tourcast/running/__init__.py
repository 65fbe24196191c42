"""The background engine and its worker processes. They know nothing of forecasting."""
