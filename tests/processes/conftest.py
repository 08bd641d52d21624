from tests.testing.conftest import in_an_empty_folder  # noqa: F401
