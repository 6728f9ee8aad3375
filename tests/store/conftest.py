import pytest

from vwtui.store.database import Database


@pytest.fixture
def database(db_path):
    return Database(db_path)
