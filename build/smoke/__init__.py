"""The smoke test that every bundle carries: `tourcast --smoke-test`."""
