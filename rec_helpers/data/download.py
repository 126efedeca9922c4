"""Where downloaded data sets are kept, and how they get there."""

import os
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass
class Archive:
    """A data set that is published as a zip file, of which we need a few files."""

    title: str
    name: str  # of its folder on this computer
    url: str
    sha256: str
    files: Sequence[str]
    timeout: float  # the seconds of silence after which a download gives up
    advice: str = ""  # what else to try if it does

    @property
    def folder(self) -> Path:
        cache = platformdirs.user_cache_dir("rec-workbook", appauthor=False)
        return Path(os.environ.get("REC_DATA_DIR") or cache).expanduser().resolve() / self.name

    def is_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.files)

    def download(self) -> Path:
        """Fetch the files that `folder` lacks and return it, or raise an OSError with advice."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # Files take their final names only once whole, so an interruption leaves no half copy.
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                for path in self._fetch(scratch):
                    if not (self.folder / path.name).exists():
                        path.replace(self.folder / path.name)
        except (OSError, ValueError, zipfile.BadZipFile) as error:  # ValueError: a wrong checksum
            raise OSError(
                f"{self.title} could not be downloaded to {self.folder}.\n"
                f"Cause: {error}\n"
                f"Try again, or fetch {self.url} by hand and put its "
                f"{', '.join(self.files[:-1])} and {self.files[-1]} in that folder. "
                f"$REC_DATA_DIR chooses another place. {self.advice}".strip()
            ) from None
        return self.folder

    def _fetch(self, scratch: str) -> list[Path]:
        import pooch
        from tqdm import tqdm

        with ExitStack() as stack:
            downloader = pooch.HTTPDownloader(
                progressbar=stack.enter_context(
                    tqdm(desc=self.title, total=1, unit="B", unit_scale=True)
                ),
                timeout=self.timeout,
                # pooch leaves a response open if it stops early, as it does after a 404.
                hooks={"response": lambda response, **_: stack.enter_context(response)},
            )
            unzipped = pooch.retrieve(
                self.url, f"sha256:{self.sha256}", "data.zip", scratch, pooch.Unzip(), downloader
            )
        paths = {path.name: path for path in map(Path, unzipped)}
        if absent := [name for name in self.files if name not in paths]:
            raise ValueError(f"the archive has no {absent[0]}")
        return [paths[name] for name in self.files]
