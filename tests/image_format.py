"""lit's format for one back end's images of the conformance suite and the run tests."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

BUILDS = ["optimized", "debug"]

# For each folder of tests, where make puts what holds a source's fat binary.
PRODUCTS = {"conformance": "conformance/{build}/{name}.fatbin", "run": "tests/{build}/{name}.o"}


def images_of(build: Path, product: Path, backend: str) -> Iterator[tuple[str, bytes]]:
    """Each image's processor and bytes."""
    report = json.loads(subprocess.check_output([build / "bin/gpucc-info", "--json", product]))
    contents = product.read_bytes()
    for image in report["fatbins"][0]["images"]:
        if image["backend"] == backend:
            yield image["processor"], contents[image["offset"] : image["offset"] + image["bytes"]]


class ImageFormat(lit.formats.ShTest):  # type: ignore[misc]
    """Each source is a test FOLDER.NAME:BUILD, beside the scripts here."""

    backend: str

    def absence(self, config: Any) -> str | None:
        raise NotImplementedError

    def failure(self, config: Any, processor: str, image: bytes) -> str | None:
        raise NotImplementedError

    def getTestsInDirectory(
        self, suite: Any, folder: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        yield from super().getTestsInDirectory(suite, folder, lit_config, config)
        for kind in PRODUCTS:
            for source in sorted(Path(suite.source_root, kind).glob("*.c")):
                for build in BUILDS:
                    yield lit.Test.Test(suite, (*folder, f"{kind}.{source.stem}:{build}"), config)

    def execute(self, test: Any, lit_config: Any) -> Any:
        source, _, build = test.path_in_suite[-1].partition(":")
        if not build:
            return super().execute(test, lit_config)
        if absence := self.absence(test.config):
            return lit.Test.UNSUPPORTED, absence
        kind, name = source.split(".")
        product = test.config.build / PRODUCTS[kind].format(build=build, name=name)
        images = (
            list(images_of(test.config.build, product, self.backend)) if product.exists() else []
        )
        if not images:
            return lit.Test.FAIL, f"{product} has not been built for {self.backend}"
        for processor, image in images:
            if failure := self.failure(test.config, processor, image):
                return lit.Test.FAIL, f"{self.backend}:{processor} of {product}: {failure}"
        return lit.Test.PASS, ""
