"""Words that spell, scale, soften or measure a number."""


def _table(text: str) -> dict[str, float]:
    """From lines of a value and its names."""
    rows = (line.split() for line in text.strip().splitlines())
    return {name: float(value) for value, *names in rows for name in names}


_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {
    **{word: n for n, word in enumerate(_COUNTING.split())},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
}

# These vouch for a figure in digits, but are too often plain words to be checked themselves.
_SERIES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "once twice thrice",
    "single double triple",
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "un deux trois quatre cinq six sept huit neuf dix onze douze",
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة",
    "一 二 三 四 五 六 七 八 九 十",
)
IMPLIED: dict[str, set[float]] = {"both": {2}, "两": {2}, "dozen": {12}, "hundred": {100}}
for _series in _SERIES:
    for _value, _word in enumerate(_series.split(), 1):
        IMPLIED.setdefault(_word, set()).add(_value)
SHARES = {"half": 50.0, "quarter": 25.0}

SCALES = _table("""
    1e2 hundred 百
    1e3 thousand thousands tausend tsd mil mille тыс ألف آلاف 千
    1e4 万 萬
    1e5 lakh
    1e6 million millions mn mln mio millionen millones millón milhões milioni млн مليون ملايين 百万
    1e7 crore 千万
    1e8 亿 億
    1e9 billion billions bn bln mrd milliarde milliarden milliard milliards млрд مليار
    1e12 trillion trillions tn billionen 万亿
""")
# Straight after the digits these may be a scale, as in $5m, or a unit or a name, as in 5m or 3M.
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9}

UNITS = {
    "length": _table("""
        0.001 mm millimetre millimeter
        0.01 cm centimetre centimeter
        0.0254 inch inches
        0.3048 ft foot feet
        0.9144 yard yd
        1 m metre meter
        1000 km kilometre kilometer
        1609.344 mi mile
    """),
    "mass": _table("""
        0.001 mg milligram
        1 g gram
        28.3495 oz ounce
        453.592 lb pound
        1000 kg kilogram kilo
        1e6 tonne ton
    """),
    "volume": _table("""
        0.001 ml millilitre milliliter
        1 l litre liter
        3.78541 gallon
    """),
    "time": _table("""
        0.001 ms millisecond
        1 s sec second
        60 min minute
        3600 h hr hour
        86400 day
        604800 week
        2629800 month
        31557600 year
        315576000 decade
        3155760000 century centuries
    """),
    "data": _table("""
        1e3 kb kilobyte
        1e6 mb megabyte
        1e9 gb gigabyte
        1e12 tb terabyte
    """),
}

PERCENT = r"%|٪|per ?cent|pct|prozent|por ciento|pour cent"
ABOUT = (
    r"\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|circa|ca?\.|close to|estimated|"
    r"etwa|rund|ungefähr|knapp|fast|environ|près de|unos|cerca de|aproximadamente|около|حوالي|نحو)"
    r"|[~≈约約近]"
)
OVER = r"\b(?:over|above|more than|at least|exceed\w*|über|mehr als|plus de|más de)|超过|>"
UNDER = r"\b(?:under|below|(?:less|fewer) than|unter|weniger als|moins de|menos de)|不到|<"
