"""What is left out of a folder unless the user asks for it, judged by names alone."""

import re
from collections.abc import Container

from ingest.errors import ARCHIVE, BINARY, CREDENTIALS

HIDDEN = "hidden"
DEPENDENCIES = "a folder of dependencies or caches"
SECRETS_FOLDER = "a folder of secrets"

_DEPENDENCY_FOLDERS = frozenset(
    [
        "node_modules",
        "bower_components",
        "jspm_packages",
        "site-packages",
        "dist-packages",
        "__pycache__",
        "__pypackages__",
    ]
)
_SYSTEM_FOLDERS = frozenset({"__macosx", "$recycle.bin", "system volume information", "lost+found"})
# "vendor" and "env" may as well hold contracts and reports, so other files must vouch for these.
_MANIFESTS = {"vendor": ("go.mod", "composer.json", "Gemfile"), "pods": ("Podfile",)}
_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")

_BY_EXTENSION = {
    extension: reason
    for reason, extensions in {
        CREDENTIALS: "pem p8 p12 pfx ppk jks keystore kdbx keytab ovpn env tfstate tfvars",
        "a key file or a Keynote presentation": "key",
        ARCHIVE: "zst 7z rar",
        BINARY: "exe dll so dylib o a class jar pyc wasm whl deb rpm msi apk dmg iso ico icns psd "
        "ttf otf woff woff2 mp3 m4a wav flac ogg aac mp4 m4v mov avi mkv webm wmv "
        "npy npz pkl pt onnx safetensors gguf parquet sqlite sqlite3",
    }.items()
    for extension in extensions.split()
}
_BY_NAME = re.compile(
    r"(?P<lock>~\$.*|~.*\.tmp)"
    r"|(?P<system>thumbs\.db|desktop\.ini)"
    r"|(?P<backup>.*~|#.*#|.*\.(?:crdownload|part))"
    r"|(?P<packages>(?:package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|go\.sum|.*\.lock)"
    r"|(?P<secret>id_(?:rsa|dsa|ecdsa|ed25519)(?:[_.-].*)?|_netrc|kubeconfig|htpasswd"
    r"|(?:credentials|secrets?|passwords?)(?:\.(?:json|ya?ml|toml|ini|cfg|conf|xml|csv|txt))?"
    r"|(?:client_secret.*|service[_-]?account.*|token)\.json|.*_(?:accesskeys|credentials)\.csv"
    r"|.*\.(?:tfstate\.backup|tfvars\.json)|env\.(?:prod|production|staging|dev|development|local))"
)
_REASONS = {
    "lock": "an Office lock file",
    "system": "a system file",
    "backup": "an editor's backup or an unfinished download",
    "packages": "a lock file",
    "secret": CREDENTIALS,
}


def why_not_file(name: str) -> str | None:
    """Being hidden is not judged here, since a file that is named directly may be."""
    name = name.lower()
    if match := _BY_NAME.fullmatch(name):
        return _REASONS[str(match.lastgroup)]
    _, dot, extension = name.rpartition(".")
    return _BY_EXTENSION.get(extension) if dot else None


def why_not_folder(name: str, beside: Container[str] = ()) -> str | None:
    name = name.lower()
    if name in _SYSTEM_FOLDERS:
        return "a system folder"
    if name == "secrets":  # Its files hold one bare value each, which nothing else gives away.
        return SECRETS_FOLDER
    if name in _DEPENDENCY_FOLDERS or any(file in beside for file in _MANIFESTS.get(name, ())):
        return DEPENDENCIES
    return None


def holds_dependencies(names: Container[str]) -> bool:
    """Whether a folder with these entries is a virtual environment or a build cache."""
    return any(marker in names for marker in _MARKERS)
