"""rocBLAS's functions, where they are hipBLAS's under another name: its enums have the same values."""

import re
from collections.abc import Callable, Iterator

from table import Function, Parameter, Table

HANDLING = (
    r"cublas(Create|Destroy|[GS]et(Stream|PointerMode|AtomicsMode|Vector|Matrix))"
)
ONLY_IN_CUBLAS = r"Ex|3m|Grouped|tpttr|trttp"
TYPES = {
    "cublasHandle_t": "rocblas_handle",
    "cublasOperation_t": "rocblas_operation",
    "cublasFillMode_t": "rocblas_fill",
    "cublasDiagType_t": "rocblas_diagonal",
    "cublasSideMode_t": "rocblas_side",
    "cublasPointerMode_t": "rocblas_pointer_mode",
    "cublasAtomicsMode_t": "rocblas_atomics_mode",
    "cuComplex": "rocblas_float_complex",
    "cuDoubleComplex": "rocblas_double_complex",
    "__half": "rocblas_half",
    "cudaStream_t": "hipStream_t",
    "long long": "rocblas_stride",
}


def shared_functions(cublas: Table) -> Iterator[Function]:
    for section in cublas.sections:
        for function in section.functions:
            name = function.name
            computes = section.source.startswith("level") and not re.search(
                ONLY_IN_CUBLAS, name
            )
            if computes or re.match(HANDLING, name):
                yield function


def name_of(function: Function) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", function.name.replace("_v2", ""))
    name = words.lower().replace("cublas", "rocblas")
    return name + "_handle" if name.endswith(("create", "destroy")) else name


def files(
    cublas: Table,
    type_of: Callable[[Function, Parameter], str],
    for_hip: Callable[[str], str],
) -> tuple[str, str]:
    """The declarations, and the definitions for blas/rocblas.cpp."""
    declarations, definitions = "", "// NOLINTBEGIN\n"
    for function in shared_functions(cublas):
        typed = [(type_of(function, each), each.name) for each in function.parameters]
        listed = ", ".join(f"{kind} {name}" for kind, name in typed)
        listed = re.sub("|".join(TYPES), lambda found: TYPES[found[0]], listed)
        signature = f"rocblas_status {name_of(function)}({listed})"
        arguments = ", ".join(f"({kind}){name}" for kind, name in typed)
        call = for_hip(f"{function.name}({arguments})")
        declarations += f"{signature};\n"
        definitions += f"HIPSPIRE_ENTRY {signature} {{ return translate({call}); }}\n"
    return declarations, definitions + "// NOLINTEND\n"
