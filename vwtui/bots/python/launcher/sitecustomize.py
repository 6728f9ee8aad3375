"""Every confined Python runs this as it starts, since this folder is on its PYTHONPATH.

From Python 3.14 a process pool uses a fork server by default, which needs a socket. Without this
constant `multiprocessing` spawns its workers instead.
"""

import _socket

vars(_socket).pop("SCM_RIGHTS", None)
