#!/usr/bin/env python3
"""usage: call_every_function.py HIPCC OUTPUT

Writes a HIP source whose kernels call every device function that the headers declare, as clang sees
them. Templates with parameters of their own are left to the tests that use them.
"""

import re
import subprocess
import sys
from pathlib import Path

HEADERS = [
    "hip_runtime.h",
    "hip_fp16.h",
    "hip_bf16.h",
    "hip_bfloat16.h",
    "hip_complex.h",
]
PREAMBLE = "".join(f"#include <hip/{header}>\n" for header in HEADERS)
CALLS_IN_A_KERNEL = 400
# Kernels in which threads meet take longer to build, so these functions get one of their own.
MEETS = re.compile(r"__(activemask|all|any|ballot|match|reduce|shfl|sync|uni_)")

# In clang's tree, two characters of margin make one level.
NODE = re.compile(r"(?P<margin>[|` ]*)-(?P<kind>\w+) ")
FUNCTION = re.compile(
    r" (?P<name>operator(?:[^\w ]+| new| delete)(?:\[\])?|\w+) '(?P<type>[^']+)'"
)


def device_functions(tree):
    """The name and type of each function at file scope that is __device__ by its own words."""
    function, scope_depth = None, 1
    for line in tree.splitlines():
        node = NODE.match(line)
        if not node:
            continue
        depth, kind = (len(node["margin"]) + 1) // 2, node["kind"]
        if depth == 1:
            scope_depth = 2 if kind == "LinkageSpecDecl" else 1
        elif depth == 2 and line.endswith(" __replaceable"):
            scope_depth = 2
        if depth <= scope_depth:
            is_ours = kind == "FunctionDecl" and " implicit " not in line
            function = FUNCTION.search(line) if is_ours else None
        elif function and kind == "CUDADeviceAttr" and "Implicit" not in line:
            yield function["name"], function["type"]
            function = None


def call_of(name, signature):
    parameters = re.search(r"\((.*?)\)", signature)[1].split(", ")
    types = [
        parameter for parameter in parameters if parameter not in ("", "void", "...")
    ]
    arguments = ", ".join(
        f"argument<{type}>(memory, {i})" for i, type in enumerate(types)
    )
    return f"keep(memory, [&] {{ return ::{name}({arguments}); }})"


def kernel_of(name, calls):
    cases = "".join(f"    case {i}: return {call};\n" for i, call in enumerate(calls))
    return f"__global__ void {name}(int which, char* memory) {{\n  switch (which - threadIdx.x) {{\n{cases}  }}\n}}\n"


def main():
    hipcc, output = sys.argv[1], Path(sys.argv[2])
    output.write_text(PREAMBLE)
    command = [
        hipcc,
        "-std=c++20",
        "--cuda-device-only",
        "-fsyntax-only",
        "-Xclang",
        "-ast-dump",
    ]
    tree = subprocess.run(
        [*command, output], check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    # The names with our prefix are the headers' own means.
    found = {
        function
        for function in device_functions(tree)
        if "__hipspire" not in function[0]
    }
    alone = [call_of(*each) for each in sorted(found) if not MEETS.match(each[0])]
    groups = [
        alone[i : i + CALLS_IN_A_KERNEL]
        for i in range(0, len(alone), CALLS_IN_A_KERNEL)
    ]
    groups.append([call_of(*each) for each in sorted(found) if MEETS.match(each[0])])
    kernels = "".join(kernel_of(f"group{i}", calls) for i, calls in enumerate(groups))
    names = ", ".join(f"group{i}" for i in range(len(groups)))
    output.write_text(
        f'{PREAMBLE}#include "library/every_function.h"\n'
        '#pragma clang diagnostic ignored "-Wformat-security"\n'
        f"namespace hipspire::test {{\n{kernels}"
        f"EveryFunction everyFunction() {{ return {{{len(found)}, {{{names}}}}}; }}\n}}\n"
    )


if __name__ == "__main__":
    main()
