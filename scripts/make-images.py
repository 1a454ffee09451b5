"""Makes the pictures in docs/images again. It needs the test extra, Pango and Chromium."""

import io
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from following import REPORT, follow, run  # noqa: E402
from render.reading import QUIET  # noqa: E402

# Each example's picture is the first page of its PDF that holds these words.
EXAMPLES = {
    "report.png": ("factorial", "Method"),
    "paper.png": ("paper", "Large markers"),
    "trial.png": ("trial", "Observed risk"),
}
# The tutorial's pictures of the HTML report, by the element that they show. None is the top of the page.
ELEMENTS = {
    "tutorial-report.png": None,
    "tutorial-figure.png": "#main-means-dose-supp",
    "tutorial-coefficients.png": "#main-table-coefficients",
}


def pdf_page(path, words):
    page = next(page for page in pypdfium2.PdfDocument(path) if words in page.get_textpage().get_text_range())
    return page.render(scale=1.5).to_pil()


def screenshot(element):
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        tab = browser.new_page(viewport={"width": 820, "height": 520}, device_scale_factor=1.25, offline=True)
        tab.set_content(REPORT.read_text(encoding="utf-8"))
        return Image.open(io.BytesIO((tab.locator(element) if element else tab).screenshot()))


def cropped(image):
    image = image.convert("RGB")
    return ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), 20, "white")


def save(image, name):
    image.convert("RGB").quantize(48, Image.Quantize.MAXCOVERAGE).save(ROOT / "docs" / "images" / name, optimize=True)


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    for name in follow():
        image = screenshot(ELEMENTS[name]) if name in ELEMENTS else pdf_page(REPORT.with_suffix(".pdf"), "Discussion")
        save(cropped(image), name)
    for name, (example, words) in EXAMPLES.items():
        run(f"run '{ROOT / 'configs' / example}.yaml' --format pdf --out {example}")
        save(pdf_page(f"{example}/report.pdf", words), name)
