"""Pin the jars of a Neo4j release: python scripts/pin_neo4j.py 5.26.30

Needs `mvn`, so that the list is what Maven itself resolves.
"""

import argparse
import hashlib
import subprocess
import tempfile
from pathlib import Path

from worklore.graph.managed.jars import PINS

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>worklore</groupId><artifactId>pins</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
  </dependency></dependencies>
</project>"""

MAVEN = [
    "mvn",
    "--batch-mode",
    "--quiet",
    "--strict-checksums",
    "dependency:copy-dependencies",
    "-DincludeScope=runtime",
    "-Dmdep.useRepositoryLayout=true",
    "-DoutputDirectory=repository",
]


def fetch(version: str, folder: Path) -> Path:
    """Return a folder with the release's jars, laid out as a Maven repository."""
    (folder / "pom.xml").write_text(POM.format(version=version), encoding="utf-8")
    subprocess.run(MAVEN, cwd=folder, check=True)
    return folder / "repository"


def pin(jar: Path, repository: Path) -> str:
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    coordinates = ":".join(filter(None, [".".join(group), artifact, version, classifier]))
    content = jar.read_bytes()
    return f"{coordinates} {len(content)} {hashlib.sha256(content).hexdigest()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    version = parser.parse_args().version
    with tempfile.TemporaryDirectory() as folder:
        repository = fetch(version, Path(folder))
        pins = sorted(pin(jar, repository) for jar in repository.rglob("*.jar"))
    header = f"# Neo4j Community {version}: coordinates, bytes, SHA-256. From scripts/pin_neo4j.py."
    PINS.write_text("\n".join([header, *pins, ""]), encoding="utf-8")
    print(f"Pinned {len(pins)} jars in {PINS}")


if __name__ == "__main__":
    main()
