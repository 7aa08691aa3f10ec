"""The `slated` program. Its imports are most of its start, so they are made as cheap as they can be."""

import gc
import mimetypes
import os
import sys

from slated import restart_in_utf8

# The libraries do without these where they are missing. The daemon speaks no TLS, and compresses nothing.
_NOT_FOR_HTTP = ("ssl", "backports.zstd", "compression.zstd", "bz2", "lzma")
_OPENSSL_HASHES = "_hashlib"  # `hashlib` then takes Python's own, which spares 0.6 MB


def main() -> None:
    restart_in_utf8()
    os.environ["SSL_CERT_FILE"] = os.devnull  # or pygit2 reads every root certificate
    os.environ["FROZENLIST_NO_EXTENSIONS"] = "1"  # or aiohttp loads the C++ runtime for a list type
    mimetypes.knownfiles.clear()  # or aiohttp reads the system's list; the web page names its own types
    hidden = {name: None for name in (*_NOT_FOR_HTTP, _OPENSSL_HASHES) if name not in sys.modules}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    gc.disable()
    from slated.daemon import main as daemon

    gc.collect()
    gc.freeze()
    gc.enable()
    for name in hidden:
        del sys.modules[name]
    daemon.main()


if __name__ == "__main__":
    main()
