"""Makes the maths libraries' declarations, entry points and list of functions from their tables.

usage: generate.py code INCLUDE_DIR SOURCE_DIR | page FILE | check-page FILE
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import rocblas
from table import Enum, Function, Parameter, Section, Table, read_tables

NOTICE = "// Generated from a table in src/libraries/tables.\n"
HIP_SPELLINGS = {
    r"\bcu(?=blas|rand|fft|sparse|solver|Complex|DoubleComplex)": "hip",
    r"\bCU(?=BLAS|RAND|FFT|SPARSE|SOLVER)": "HIP",
    r"\bcudaStream_t\b": "hipStream_t",
    r"\bcudaDataType(_t)?\b": "hipDataType",
    r"\blibraryPropertyType\b": "hipLibraryPropertyType",
    r"\b__half\b": "hipblasHalf",
    r"\b(?=(syevj|gesvdj)Info)": "hipsolver",
    r"(?<=hipsolver)syevj": "Syevj",
    r"(?<=hipsolver)gesvdj": "Gesvdj",
    r"_v2": "",
    r"typedef struct hip(blas|sparse|solverDn)Context\*": "typedef void*",
    r"typedef int hipfftHandle": "typedef struct hipfftHandle_t* hipfftHandle",
}
# Entry points are compiled without CUDA's headers, and know elements by a value.
ERASED = r"\b(T|R|cuComplex|cuDoubleComplex|__half|__nv_bfloat16|cufft\w*(Real|Complex))\b(?=\*)"
OTHER_FORM = r"_64$|^rocsolver.*_batched$"
TABLES = read_tables()
ENUMS = {
    name: enum
    for table in TABLES
    for enum in table.enums
    for name in (enum.name, enum.name + "_t")
}


def for_hip(text: str) -> str:
    for pattern, replacement in HIP_SPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def differing_enum(parameter: Parameter) -> Enum | None:
    enum = ENUMS.get(parameter.type.removeprefix("const ").rstrip("*"))
    return enum if enum and enum.differs else None


def has_cuda_name(function: Function) -> bool:
    return not function.name.startswith("hip")


def has_hip_name(table: Table, function: Function) -> bool:
    """Arrays of enums are not translated, and of the narrow types only hipBLAS has half."""
    return table.has_hip_names and not any(
        ("__half" in each.type and table.stem != "cublas")
        or "__nv_" in each.type
        or (differing_enum(each) and re.fullmatch(r"const .*\*", each.type))
        for each in function.parameters
    )


def with_precision(function: Function, text: str) -> str:
    if function.precision is None:
        return text
    text = re.sub(r"\bT\b", function.precision.element, text)
    return re.sub(r"\bR\b", function.precision.real, text)


def declaration(function: Function) -> str:
    listed = ", ".join(
        f"{with_precision(function, each.type)} {each.name}"
        for each in function.parameters
    )
    return f"{function.result} {function.name}({listed or 'void'});\n"


def types(table: Table, hip: bool) -> str:
    lines = []
    for enum in table.enums:
        values = ((each.name, each.hip if hip else each.cuda) for each in enum.members)
        body = "".join(
            f"  {name} = {value},\n" for name, value in values if value is not None
        )
        lines.append(f"typedef enum {enum.tag} {{\n{body}}} {enum.name};")
    return "\n".join(lines + table.types) + "\n"


def headers(table: Table) -> Iterator[tuple[str, str]]:
    def in_c(text: str) -> str:
        guard = "#ifdef __cplusplus\n{}\n#endif\n"
        return guard.format('extern "C" {') + text + guard.format("}")

    stem = table.stem
    functions = [each for each in table.functions if has_cuda_name(each)]
    yield (
        f"{stem}_types.h",
        "#pragma once\n#include <stddef.h>\n#include <stdint.h>\n"
        + types(table, False),
    )
    text = "".join(map(declaration, functions))
    for cudas, own in zip(("cuComplex", "cuDoubleComplex"), table.complex_types):
        text = text.replace(cudas, own)
    yield f"{stem}.inc", f"#include <hipspire/math/{stem}_types.h>\n" + in_c(text)
    if renamed := [each.name for each in functions if "_v2" in each.name]:
        yield (
            f"{stem}_v2.inc",
            "".join(f"#define {name.replace('_v2', '')} {name}\n" for name in renamed),
        )
    if table.has_hip_names:
        declared = (
            declaration(each) for each in table.functions if has_hip_name(table, each)
        )
        yield (
            f"hip{stem[2:]}.inc",
            for_hip(types(table, True) + in_c("".join(declared))),
        )


def entry_type(function: Function, parameter: Parameter) -> str:
    text = with_precision(function, re.sub(ERASED, "void", parameter.type))
    text = re.sub(r"\bFILE\b", "void", text)
    return text.replace("cudaStream_t", "hipStream_t")


def is_forwarded(table: Table, section: Section, function: Function) -> bool:
    """NVIDIA's library cannot read our descriptors, but takes null for cuSOLVER's options."""
    first, *rest = [each.type for each in function.parameters] or [""]
    takes_descriptor = any(
        re.search(r"(Info|Infos|IRSParams)_t", each) for each in rest
    )
    return section.forwarded and first == table.handle and not takes_descriptor


def cuda_entry(table: Table, section: Section, function: Function) -> str:
    name, names = function.name, [each.name for each in function.parameters]
    has_handle = bool(names) and function.parameters[0].type == table.handle
    given = ["given", *names[1:]] if has_handle else names
    listed = ", ".join(
        f"{entry_type(function, each)} {its_name}"
        for each, its_name in zip(function.parameters, given, strict=True)
    )
    lines = [f"auto&& {names[0]} = use(given);"] if has_handle else []
    if is_forwarded(table, section, function):
        enqueues = "false" if name.endswith("_bufferSize") else "true"
        rest = (
            "nullptr" if each.type == "cusolverDnParams_t" else each.name
            for each in function.parameters[1:]
        )
        arguments = ", ".join([f"static_cast<{table.handle}>(call.twin)", *rest])
        lines += [
            "static std::atomic<void*> known;",
            f'if (const Forwarded call({names[0]}, "{name}", known, {enqueues}); call)',
            f"  return reinterpret_cast<decltype(&{name})>(call.function)({arguments});",
        ]
    if function.precision:
        lines.append(f"constexpr Type type = {function.precision.data_type};")
        names = ["type", *names]
    if function.constants:
        lines.append(f"constexpr int {function.constants};")
    body = (function.body or 'supported(false, "this function")').replace(
        "...", ", ".join(names)
    )
    if function.result != table.status:
        return (
            f"HIPSPIRE_ENTRY {function.result} {name}({listed}) {{ return {body}; }}\n"
        )
    lines += [f"{body};", "return 0;"]
    shown = name.replace("_v2", "")
    return (
        f"HIPSPIRE_ENTRY int {name}({listed}) try {{\n"
        + "".join(f"  {line}\n" for line in lines)
        + f'}} catch (...) {{ return reportFailure(kStatuses, "{shown}"); }}\n'
    )


def hip_entry(table: Table, function: Function) -> str:
    """Translates enums, and hipFFT's handle, which is a pointer where cuFFT's is an int."""
    listed, arguments, before, after = [], [], "", ""
    for each in function.parameters:
        enum, own, name = differing_enum(each), each.type.rstrip("*"), each.name
        if not enum and own != "cufftHandle":
            listed.append(f"{entry_type(function, each)} {name}")
            arguments.append(name)
            continue
        hip_type = "int" if enum else "intptr_t"
        if each.type.endswith("*"):
            listed.append(f"{hip_type}* {name}")
            before += f"  {own} {name}Out{{}};\n"
            arguments.append(f"{name} ? &{name}Out : nullptr")
            value = f"{enum.name}ToHip({name}Out)" if enum else f"{name}Out"
            after += f"  if (outcome == 0) *{name} = {value};\n"
        else:
            listed.append(f"{hip_type} {name}")
            arguments.append(
                f"({own})" + (f"{enum.name}FromHip({name})" if enum else name)
            )
    returns_status = function.result == table.status
    converted = returns_status and ENUMS[table.status].differs
    return (
        f"HIPSPIRE_ENTRY {'int' if returns_status else function.result} "
        f"{for_hip(function.name)}({', '.join(listed)}) {{\n{before}"
        f"  const auto outcome = {function.name}({', '.join(arguments)});\n"
        + after
        + f"  return {ENUMS[table.status].name + 'ToHip' if converted else ''}(outcome);\n}}\n"
    )


def switch(
    result: str, name: str, cases: dict[int | None, object], default: str
) -> str:
    listed = "".join(
        f"    case {key}: return {value};\n"
        for key, value in cases.items()
        if key is not None and value is not None
    )
    return (
        f"inline {result} {name}(int value) {{\n"
        f"  switch (value) {{\n{listed}  }}\n  return {default};\n}}\n"
    )


def preamble(table: Table, functions: list[Function]) -> str:
    status = ENUMS.get(table.status)
    if status is None:
        return f"constexpr Statuses kStatuses{{{', '.join(table.failures)}}};\n"
    failures = (
        str(next(each.cuda for each in status.members if each.name.endswith(failure)))
        for failure in table.failures
    )
    text = f"constexpr Statuses kStatuses{{{', '.join(failures)}}};\n"
    used = [
        differing_enum(each) for function in functions for each in function.parameters
    ]
    for enum in {
        each.name: each for each in [status, *used] if each and each.differs
    }.values():
        text += switch(
            "int", f"{enum.name}FromHip", {m.hip: m.cuda for m in enum.members}, "-1"
        )
        text += switch(
            "int", f"{enum.name}ToHip", {m.cuda: m.hip for m in enum.members}, "value"
        )
    names = {each.cuda: each.name for each in status.members}
    spellings = {
        "statusName": names,
        "statusText": {
            value: name.partition("STATUS_")[2].lower().replace("_", " ")
            for value, name in names.items()
        },
        "hipStatusName": {each.hip: for_hip(each.name) for each in status.members},
    }
    for function, texts in spellings.items():
        quoted: dict[int | None, object] = {
            key: f'"{text}"' for key, text in texts.items()
        }
        text += switch("const char*", function, quoted, '"unknown status"')
    return text


def sources(table: Table) -> Iterator[tuple[str, str]]:
    for source in dict.fromkeys(section.source for section in table.sections):
        sections = [each for each in table.sections if each.source == source]
        functions = [each for section in sections for each in section.functions]
        text = '#pragma GCC diagnostic ignored "-Wunused-parameter"\n'
        text += '#pragma GCC diagnostic ignored "-Wunused-variable"\n'
        text += '#pragma GCC diagnostic ignored "-Wunused-function"\n// NOLINTBEGIN\n'
        text += f"namespace {{\n{preamble(table, functions)}}}\n"
        for section in sections:
            for function in section.functions:
                in_both = has_cuda_name(function) and has_hip_name(table, function)
                if function.body is None and not is_forwarded(table, section, function):
                    function = replace(function, parameters=[], precision=None)
                text += cuda_entry(table, section, function)
                if in_both:
                    text += hip_entry(table, function)
        pushed = f"#pragma GCC diagnostic push\n{text}// NOLINTEND\n#pragma GCC diagnostic pop\n"
        yield f"{table.stem}/{source}.inc", pushed


def page() -> str:
    def listed(functions: list[Function]) -> str:
        names = (each.name.replace("_v2", "") for each in functions)
        return textwrap.fill(
            " ".join(f"`{name}`" for name in names if not re.search(OTHER_FORM, name)),
            110,
        )

    lines = [
        "# The maths libraries' functions",
        "",
        "Made by `src/libraries/tables/generate.py page FILE`. [The maths libraries](math-libraries.md) says how they",
        "behave. HIP's names follow from CUDA's. The `_64` forms and rocSOLVER's batched ones are counted, but not",
        "listed. Of rocFFT, rocSOLVER and rocSPARSE only those here are declared. A function that is not",
        "supported is declared, links, and returns that status; those of cuBLAS and cuSOLVER that take only a",
        "handle and arrays still work where NVIDIA's library is in use.",
        "",
        "| Library | Work | Declared |",
        "|---|--:|--:|",
    ]
    for table in TABLES:
        functions = [each for each in table.functions if has_cuda_name(each)]
        working = sum(each.body is not None for each in functions)
        lines.append(f"| {', '.join(table.titles)} | {working} | {len(functions)} |")
    for table in TABLES:
        lines += ["", f"## {table.titles[0]}"]
        for section in table.sections:
            lines += ["", f"### {section.title}", "", listed(section.functions)]
    return "\n".join(lines) + "\n"


def write(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that nothing is compiled again."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main() -> None:
    verb, *paths = sys.argv[1:]
    if verb == "code":
        for table in TABLES:
            for folder, files in zip(
                paths, (headers(table), sources(table)), strict=True
            ):
                for name, text in files:
                    write(Path(folder) / name, NOTICE + text)
        declarations, definitions = rocblas.files(
            next(table for table in TABLES if table.stem == "cublas"),
            lambda function, each: with_precision(function, each.type),
            for_hip,
        )
        write(Path(paths[0]) / "rocblas.inc", NOTICE + declarations)
        write(Path(paths[1]) / "rocblas/entries.inc", NOTICE + definitions)
    elif verb == "page":
        write(Path(paths[0]), page())
    elif Path(paths[0]).read_text() != page():
        sys.exit(f"{paths[0]} is out of date; run {__file__} page {paths[0]}")


if __name__ == "__main__":
    main()
