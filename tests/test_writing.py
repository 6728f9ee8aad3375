import pytest

from vwtui.writing import file_name_for


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("../Tug of War!", "Tug-of-War"),
        (".secret", "secret"),
        ('a:b*c?"d. ', "a-b-c-d"),
        ("CON", "CON_"),
        ("com1", "com1_"),
        ("Zoe\u0308", "Zoë"),
        ("युद्ध", "युद्ध"),
        ("🦠", "untitled"),
        ("火" * 100, "火" * 66),
    ],
)
def test_a_files_name_is_legal_and_visible_on_every_system(name, stem):
    assert file_name_for(name) == stem
