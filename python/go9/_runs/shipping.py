"""A plan as bytes for a worker that has none of the user's files."""

import os
import site
import sys
import sysconfig
from contextlib import ExitStack, suppress
from types import ModuleType

from ray import cloudpickle

from go9._errors import GoError


def pack(plan: object) -> bytes:
    """The user's own modules go by value, as far as the players use them."""
    with suppress(Exception), ExitStack() as undo:
        for module in _own_modules():
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(plan))
    # What cannot be pickled may yet be made by each worker, as it imports the module.
    try:
        return bytes(cloudpickle.dumps(plan))
    except Exception as error:
        raise GoError(f"the player cannot be sent to Ray's workers: {error}") from error


def _own_modules() -> list[ModuleType]:
    """The modules and packages that were imported from outside Python's own folders."""
    installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib")]
    installed += [*site.getsitepackages(), site.getusersitepackages()]
    roots = tuple(os.path.join(os.path.realpath(folder), "") for folder in installed)
    skipped = {"go9", "ray", "__main__", *cloudpickle.cloudpickle.list_registry_pickle_by_value()}
    own = []
    for name, module in list(sys.modules.items()):
        fields = getattr(module, "__dict__", {})
        if name.partition(".")[0] in skipped or fields.get("__name__") != name:
            continue
        file = str(fields.get("__file__"))
        is_source = file.endswith(".py") and os.path.isfile(file)
        if is_source and not os.path.realpath(file).startswith(roots):
            own.append(module)
    return own
