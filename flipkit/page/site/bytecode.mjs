// Replaces each module in some zip files with its bytecode. Node.js runs this, with the folder of Pyodide's package and
// then the folder of the zip files. Only the Python that will run bytecode can write it, and a browser that had to
// compile the modules itself would take more than twice as long to start.

import { pathToFileURL } from "node:url";

const [runtime, archives] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/archives", archives);
pyodide.runPython(`
import io, marshal, zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

for path in Path("/archives").glob("*.zip"):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as sources, zipfile.ZipFile(path, "w") as compiled:
        for name in sources.namelist():
            content = sources.read(name)
            if name.endswith(".py"):
                header = MAGIC_NUMBER + bytes(12)  # with no source to compare, its date and size are left at 0
                name, content = name + "c", header + marshal.dumps(compile(content, name, "exec"))
            compiled.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
`);
