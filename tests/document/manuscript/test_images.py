import io
import struct
import zlib
from base64 import b64encode

import pytest
from document.manuscript.material import image, paper, refusal, svg
from document.manuscript.papers import floats
from PIL import Image


def picture(folder, name, content, options=""):
    return floats(paper(folder, f"![T]({name}){options}", {name: content}))[0].drawing


def claiming(width, height):
    """A PNG's header, with far more pixels than its data."""
    png, header = image(), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("name", "content", "options", "size"),
    [
        ("a.png", image(), "", (72, 36)),
        ("a.png", image(size=(600, 300), dpi=(300, 300)), "", (144, 72)),
        ("a.png", image(size=(2000, 1000)), "", (468, 234)),
        ("a.png", image(size=(100, 2000)), "", (32.4, 648)),
        ("a.png", image(), "{width=50%}", (234, 117)),
        ("a.png", image(), '{ width="2.54cm" }', (72, 36)),
        ("a.svg", svg(), "", (72, 36)),
        ("a.svg", svg(root='width="2in" viewBox="0,0,10,5"'), "", (144, 72)),
        ("a.svg", svg(root='width="100%" height="100%" viewBox="0 0 200 100"'), "", (150, 75)),
    ],
    ids=range(9),
)
def test_its_size_in_points(tmp_path, name, content, options, size):
    found = picture(tmp_path, name, content, options)
    assert (found.width, found.height) == pytest.approx(size, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "seen"),
    [
        ("a.png", image((0, 0, 0, 0), mode="RGBA"), (255, 255, 255)),
        ("a.png", image(128 * 257, mode="I;16"), (128, 128, 128)),
        ("a.gif", image("blue", format="GIF"), (0, 0, 255)),
        ("a.webp", image("blue", format="WEBP", lossless=True), (0, 0, 255)),
        ("a.TIF", image((0, 255, 255, 0), format="TIFF", mode="CMYK"), (255, 0, 0)),
        ("misnamed.jpg", image("blue"), (0, 0, 255)),
    ],
    ids=range(6),
)
def test_every_kind_of_pixel_keeps_its_look(tmp_path, name, content, seen):
    assert Image.open(io.BytesIO(picture(tmp_path, name, content).content)).convert("RGB").getpixel((0, 0)) == seen


def test_a_photograph_is_upright_and_tells_nothing_more(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Private name"})
    found = picture(tmp_path, "a.jpg", image(format="JPEG", exif=exif, dpi=(96, 96), comment="Private remark"))
    assert (found.format, found.width, found.height) == ("jpeg", 36, 72)
    assert Image.open(io.BytesIO(found.content)).size == (48, 96)
    assert b"Private" not in found.content


def test_an_editors_svg_keeps_only_what_draws(tmp_path):
    embedded = f"data:image/png;base64,{b64encode(image()).decode()}"
    inside = (
        '<!-- private --><metadata>private</metadata><e:view xmlns:e="urn:private"><script/></e:view>'
        '<style>path { fill: url("#g") }</style><path id="p" data-x="private"/><use xlink:href="#p"/>'
        '<a href="https://example.org/private"><text>A &lt; <a href="private">B</a></text></a>'
        f'<image href="{embedded}"/>'
    )
    start = '<?xml version="1.0"?><?xml-stylesheet href="private.css"?><!DOCTYPE svg SYSTEM "private.dtd">'
    found = picture(tmp_path, "a.svg", start + svg(inside))
    assert b"private" not in found.content and b"script" not in found.content
    assert b'<use xlink:href="#p" /><g><text>A &lt; <tspan>B</tspan></text></g>' in found.content
    assert embedded.encode() in found.content
    assert found.texts == ("A < B",)


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        ("<script>1</script>", "<script>"),
        ('<g onLoad="1"/>', "`onLoad`"),
        ('<set attributeName="href" to="b.png"/>', "<set>"),
        ("<foreignObject/>", "missing in print"),
        ('<image href="b.png"/>', "another file"),
        ('<image xlink:href="#b"/>', "another file"),
        ('<image href="data:image/svg+xml;base64,AAAA"/>', "another file"),
        (f'<image href="data:image/png;base64,{b64encode(svg().encode()).decode()}"/>', "is damaged"),
        (f'<image href="data:image/png;base64,{b64encode(claiming(9000, 9000)).decode()}"/>', "50,000,000 pixels"),
        ('<use xmlns:x="http://www.w3.org/1999/xlink" x:href="b.svg#a"/>', "another file"),
        ('<filter><feImage href="b.png"/></filter>', "another file"),
        ('<path fill="URL( b.svg#a)"/>', "could load"),
        ('<path style="fill: \\75rl(b.svg#a)"/>', "could load"),
        ('<style>@im<!-- -->p<g/>ort "b.css"</style>', "could load"),
        ('<style>g { cursor: image-set("b.png" 1x) }</style>', "could load"),
        ("<g>", "not SVG"),
    ],
    ids=range(16),
)
def test_an_svg_that_could_run_or_fetch_is_refused_with_its_line(tmp_path, inside, words):
    message = refusal(tmp_path, "![T](a.svg)", {"a.svg": svg(inside)})
    assert message.startswith("text.md, line 1: a.svg, line 2: ")
    assert words in message


DOUBLING = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.png", b"text", "is damaged"),
        ("a.png", image(size=(500, 500))[:200], "is damaged"),
        ("a.png", claiming(9000, 9000), "50,000,000 pixels"),
        ("a.png", claiming(90000, 90000), "50,000,000 pixels"),
        ("a.png", bytes(20_000_001), "limit of 20,000,000 bytes"),
        ("a.png", image(size=(1000, 2)), "print as a line"),
        ("a.tif", image(1.5, format="TIFF", mode="F"), "8-bit"),
        ("a.gif", image(format="GIF", save_all=True, append_images=[Image.new("RGB", (96, 48))]), "several pages"),
        ("a.svg", "<html/>", "does not start with <svg>"),
        ("a.svg", '<?xml version="1.0" encoding="none"?>' + svg(), "encoding"),
        ("a.svg", '<!DOCTYPE svg [<!ENTITY a "b">]>' + svg("&a;"), "entities"),
        ("a.svg", '<!DOCTYPE svg SYSTEM "a.dtd">' + svg("<text>&nbsp;</text>"), "entities"),
        ("a.svg", svg(root=""), "how large"),
        ("a.svg", svg(root='viewBox="0 0 nan 1"'), "how large"),
        ("a.svg", svg("<g>" * 100 + "</g>" * 100), "100 deep"),
        ("a.svg", svg('<use id="a" href="#a"/>'), "100 deep"),
        ("a.svg", svg(DOUBLING), "200,000 elements"),
        ("a.svg", svg("<g/>" * 200_000), "200,000 elements"),
    ],
    ids=range(18),
)
def test_a_bad_image_is_refused(tmp_path, name, content, words):
    message = refusal(tmp_path, f"![T]({name})", {name: content})
    assert message.startswith(f"text.md, line 1: {name}")
    assert words in message
