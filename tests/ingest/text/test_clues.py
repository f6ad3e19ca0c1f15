from concurrent.futures import ThreadPoolExecutor

from ingest.text.clues import find_clues

CLUES = ("pass", "пароль", "hasło")


def test_offsets_count_characters_in_any_case_and_script():
    assert find_clues("İ€ PASS Пароль HASŁO bypass", CLUES) == [(3, 0), (8, 1), (15, 2), (23, 0)]
    assert find_clues("", CLUES) == []


def test_threads_search_at_once():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda count: find_clues("a pass " * count, CLUES), range(2000, 2020))
    assert list(map(len, found)) == list(range(2000, 2020))
