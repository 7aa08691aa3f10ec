"""The `slated` program. Its imports are most of its start, so they are made as cheap as they can be."""

import gc
import os
import sys

# aiohttp and hashlib do without these. The daemon speaks no TLS, compresses no answer, and needs no hash of OpenSSL's.
_NOT_FOR_HTTP = ("ssl", "_hashlib", "backports.zstd", "compression.zstd")


def main() -> None:
    os.environ["SSL_CERT_FILE"] = os.devnull  # or pygit2 reads every root certificate
    os.environ["FROZENLIST_NO_EXTENSIONS"] = "1"  # or aiohttp loads the C++ runtime for a list type
    hidden = {name: None for name in _NOT_FOR_HTTP if name not in sys.modules}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    gc.disable()
    from slated.daemon import main as daemon

    gc.enable()
    for name in hidden:
        del sys.modules[name]
    daemon.main()


if __name__ == "__main__":
    main()
