import json
import shutil
import subprocess
import sys
from pathlib import Path

import webmcp

# The shop's packages may be installed beside Django, so importing one is made an error.
RUN = (
    "import runpy, sys; sys.path.insert(0, '.');"
    "sys.modules.update(dict.fromkeys(['agentia', 'cart', 'catalog', 'orders']));"
    "runpy.run_path('lone_site.py', run_name='__main__')"
)


def test_a_copy_of_webmcp_serves_a_tool_in_a_project_with_no_shop(tmp_path):
    shutil.copytree(Path(webmcp.__file__).parent, tmp_path / "webmcp")
    shutil.copy(Path(__file__).with_name("lone_site.py"), tmp_path)
    command = [sys.executable, "-I", "-c", RUN]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr

    seen = json.loads(run.stdout.splitlines()[-1])
    assert 'toolname="reserve_table"' in seen["page"]
    assert 'toolparamdescription="How many will dine"' in seen["page"]
    assert 'data-webmcp="/agents/"' in seen["page"]
    accepted, refused = seen["results"]
    assert accepted == {"success": True, "seats": 4}
    assert (refused["error"], refused["fields"][0]["field"]) == ("INVALID_INPUT", "partySize")
