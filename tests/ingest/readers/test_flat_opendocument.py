from tests.support.files import save, text_of

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "text")
)
LEASE = f"""<?xml version="1.0"?><office:document {NAMESPACES}><office:styles>
<style:style style:name="old" style:family="text">
<style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="up" style:family="text">
<style:text-properties style:text-position="super 58%"/></style:style>
</office:styles><office:body><office:text><text:p>The fee is <text:span text:style-name="old">$300
</text:span>$450<text:span text:style-name="up">1</text:span>.</text:p></office:text></office:body>
</office:document>"""


def test_a_flat_file_is_read_with_its_styles():
    assert text_of(save("lease.fodt", LEASE)).strip() == "The fee is $450¹."
