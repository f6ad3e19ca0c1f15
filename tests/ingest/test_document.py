import json

import pytest

from ingest.document import Place


@pytest.mark.parametrize(
    ("place", "label"),
    [
        (Place(page=3, headings=("Costs",)), "page 3"),
        (Place(sheet="Q1", rows=(2, 9)), "sheet Q1, rows 2-9"),
        (Place(lines=(7, 7)), "line 7"),
        (Place(part="plan.pdf", page=2), "plan.pdf, page 2"),
        (Place(headings=("Leave", "Sickness")), "Leave > Sickness"),
        (Place(), ""),
    ],
)
def test_a_place_is_cited_as_a_person_would_and_survives_json(place, label):
    assert str(place) == label
    assert Place.from_dict(json.loads(json.dumps(place.to_dict()))) == place


def test_a_place_gives_the_printed_page_the_clause_and_the_time():
    place = Place(page=3, page_label="213", clause="§ 2.2")
    assert str(place) == "page 3 (printed 213), § 2.2"
    assert str(Place(time=(5, 3670))) == "0:05-1:01:10"
    assert Place.from_dict(place.to_dict()) == place
