"""Makes sample-record.json, .pdf and .html, and the picture of page one, from a bundled example."""

import sys
from pathlib import Path

from cutline.cli import main
from cutline.core.examples import EXAMPLES
from cutline.core.records.document.rendering import as_pages
from cutline.core.records.loading import load_record

OPTIONS = (
    "--outcome diagnosis --positive malignant --score fuller_model --cost-ratio 9 --range 4 15"
    " --action reassure --action refer --current everyone --volume 1200/year"
)
HERE = Path(__file__).resolve()

if __name__ == "__main__":
    outputs = [f"--out={HERE.with_suffix(ending)}" for ending in (".json", ".pdf", ".html")]
    details = f"--details={HERE.with_suffix('.toml')}"
    if main(["record", str(EXAMPLES[0].path), *OPTIONS.split(), details, *outputs, "--force"]):
        sys.exit(1)
    first, *_ = as_pages(load_record(HERE.with_suffix(".json")), "a4", 80)
    (HERE.parent / "images" / "page-one.png").write_bytes(first)
