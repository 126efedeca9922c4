"""What importing the package may and may not do. import-linter holds the layers."""

import subprocess
import sys


def printed_by(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


def test_the_maths_loads_neither_matplotlib_nor_ipython():
    script = """
import sys, pandas as pd, rec_helpers as rh
train = pd.DataFrame({"user": [1, 2], "item": [1, 2], "rating": 5})
repr(rh.compare({"Popular": rh.MostPopular()}, train, train.assign(item=[2, 1])))
print(sorted({"matplotlib", "ipywidgets", "IPython"} & set(sys.modules)))
"""
    assert printed_by(script) == "[]"
