"""Writes the CUDA names that follow from HIP's headers, so that nothing is declared twice.

usage: generate_names.py HIP_HEADER_FOLDER OUTPUT_FOLDER

Names that follow no rule are in the headers beside this file.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

API_HEADERS = [
    "*_types.h",
    "channel_descriptor.h",
    "detail/*_types.h",
    "detail/api_overloads.h",
    "detail/errors.def",
    "detail/functions.def",
    "detail/handles.h",
]

# CUDA's runtime API lacks these, so programs may have their own, such as a cudaInit.
NOT_IN_RUNTIME_API = re.compile(
    r"""hip(
        (Drv|Ext[A-Z]|Ctx|Module|Link|Jit|TexRef|TexObject|DevicePrimaryCtx|DeviceAttribute).*
      | (HostMalloc|DeviceMalloc|KernelName|MemsetD\d|Memcpy[ADH]to|MemcpyParam|MemAddress).*
      | Init | ApiName | GetProcAddress | HostFree | UUID | MemcpyWithStream | MemPtrGetInfo
      | Device(Get|GetName|GetUuid|ComputeCapability|TotalMem|_t|ptr_t|Prop_t)
      | Mem(AllocHost|AllocPitch|Create|Map|Unmap|Release|GetAddressRange)
      | (Mipmapped)?Array(3D)?(Create|Destroy|GetDescriptor|GetLevel)
      | (Pointer|Func)GetAttribute | PointerSetAttribute | GetStreamDeviceId
    )""",
    re.VERBOSE,
)

# Driver functions with the name and the parameters of a HIP function.
SAME_IN_DRIVER_API = re.compile(
    r"""hip(
        Init | Profiler(Start|Stop) | Ctx.* | DevicePrimaryCtx.* | Link.*
      | Device(Get|GetName|GetUuid|GetAttribute|GetPCIBusId|GetByPCIBusId|ComputeCapability)
      | Device(TotalMem|CanAccessPeer|GetP2PAttribute)
      | Module(Load|LoadData|LoadDataEx|Unload|GetFunction|GetGlobal)
      | Stream(CreateWithPriority|Destroy|Query|Synchronize|WaitEvent|GetFlags|GetPriority)
      | Stream((Wait|Write)Value\d+|BeginCapture|EndCapture|IsCapturing)
      | Event(Record|Destroy|Synchronize|ElapsedTime|Query) | LaunchHostFunc
      | Mem(GetInfo|GetAddressRange|AllocHost|AllocPitch) | Memcpy[ADH]to[ADH](Async)?
      | MemsetD\d+(Async)? | FuncGetAttribute | Array(3D)?(Create|Destroy|GetDescriptor)
      | Graph(Create|Destroy|InstantiateWithFlags|Launch|ExecDestroy)
    )""",
    re.VERBOSE,
)

RENAMED_IN_DRIVER_API = {
    "cuCtxGetLimit": "hipDeviceGetLimit",
    "cuCtxSetLimit": "hipDeviceSetLimit",
    "cuCtxGetStreamPriorityRange": "hipDeviceGetStreamPriorityRange",
    "cuDeviceGetCount": "hipGetDeviceCount",
    "cuEventCreate": "hipEventCreateWithFlags",
    "cuLaunchCooperativeKernel": "hipModuleLaunchCooperativeKernel",
    "cuLaunchKernel": "hipModuleLaunchKernel",
    "cuMemFreeHost": "hipHostFree",
    "cuMemHostAlloc": "hipHostAlloc",
    "cuMemHostRegister": "hipHostRegister",
    "cuMemHostUnregister": "hipHostUnregister",
    "cuModuleLoadFatBinary": "hipModuleLoadData",
    "cuOccupancyMaxActiveBlocksPerMultiprocessor": (
        "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"
    ),
    "cuStreamCreate": "hipStreamCreateWithFlags",
    "cuTexObjectDestroy": "hipTexObjectDestroy",
}

# The driver API's constants: HIP's prefix and CUDA's. What follows the prefix goes into capitals.
DRIVER_CONSTANTS = {
    "hipDeviceAttribute": "CU_DEVICE_ATTRIBUTE_",
    "hipDeviceSchedule": "CU_CTX_SCHED_",
    "hipComputeMode": "CU_COMPUTEMODE_",
    "hipFuncCache": "CU_FUNC_CACHE_",
    "hipJitOption": "CU_JIT_",
    "hipJitInput": "CU_JIT_INPUT_",
    "hipLimit": "CU_LIMIT_",
    "hipMemAttach": "CU_MEM_ATTACH_",
    "hipMemoryType": "CU_MEMORYTYPE_",
    "hipStreamCaptureMode": "CU_STREAM_CAPTURE_MODE_",
    "HIP_AD_FORMAT_": "CU_AD_FORMAT_",
    "HIP_FUNC_ATTRIBUTE_": "CU_FUNC_ATTRIBUTE_",
    "HIP_LAUNCH_PARAM_": "CU_LAUNCH_PARAM_",
    "HIP_POINTER_ATTRIBUTE_": "CU_POINTER_ATTRIBUTE_",
}


def code_of(paths: Iterable[Path]) -> str:
    return re.sub(r"//.*", "", "".join(path.read_text() for path in paths))


def names_in(code: str) -> list[str]:
    return sorted(set(re.findall(r"\b(?:hip[A-Z]|HIP_)\w+", code)))


def aliases(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [f"#define {alias} {name}" for alias, name in pairs]


def runtime_names(names: list[str], errors: str) -> list[str]:
    found = {
        "cuda" + name.removeprefix("hip"): name
        for name in names
        if name.startswith("hip") and not NOT_IN_RUNTIME_API.fullmatch(name)
    }
    for name in names:
        if match := re.fullmatch(r"hipDeviceAttribute([A-Z]\w+)", name):
            found["cudaDevAttr" + match[1]] = name
    for name, value in re.findall(r"CUDA_ERROR\((\w+), (\d+)\)", errors):
        found.setdefault(name, f"((hipError_t){value})")
    return aliases(found.items())


def driver_constants(names: list[str]) -> Iterable[tuple[str, str]]:
    for name in names:
        for prefix, cuda_prefix in DRIVER_CONSTANTS.items():
            if match := re.fullmatch(prefix + r"([A-Z]\w*)", name):
                yield (
                    cuda_prefix
                    + re.sub(
                        r"(?<=[a-z])(?=[A-Z0-9])|(?<=L2)(?=C)", "_", match[1]
                    ).upper(),
                    name,
                )


def driver_function(cuda_name: str, hip_name: str, parameter_list: str) -> str:
    """A CUdeviceptr is an integer where HIP has a pointer, so those arguments need a cast."""
    parameters = [
        " ".join(parameter.split()) for parameter in parameter_list.split(",")
    ]
    arguments = [
        f"({kind}){name}" if "hipDeviceptr_t" in kind else name
        for kind, _, name in (parameter.rpartition(" ") for parameter in parameters)
        if kind
    ]
    declared = ", ".join(parameters).replace("hipDeviceptr_t", "CUdeviceptr")
    return f"HIPSPIRE_DRIVER_CALL({cuda_name}, ({declared}), {hip_name}({', '.join(arguments)}))"


def driver_names(names: list[str], table: str) -> list[str]:
    table = re.sub(r" HIP_DEFAULT\([^)]*\)", "", table)
    parameters = dict(
        re.findall(r"FUNCTION\(\w+, hipError_t, (\w+),\s*\(([^)]*)\)", table)
    )
    functions = {
        "cu" + name[3:]: name
        for name in parameters
        if SAME_IN_DRIVER_API.fullmatch(name)
    }
    return aliases(driver_constants(names)) + [
        driver_function(cuda_name, hip_name, parameters[hip_name])
        for cuda_name, hip_name in (functions | RENAMED_IN_DRIVER_API).items()
    ]


def with_prefix(path: Path, old: str, new: str) -> list[str]:
    names = sorted(set(re.findall(rf"\b{old}\w+", code_of([path]))))
    return aliases((new + name.removeprefix(old), name) for name in names)


def write_if_changed(path: Path, lines: list[str]) -> None:
    text = "\n".join(["// Made from HIP's headers by generate_names.py.", *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(hip: Path, output: Path) -> None:
    names = names_in(
        code_of(path for pattern in API_HEADERS for path in hip.glob(pattern))
    )
    errors = code_of([Path(__file__).parent / "hipspire/cuda/runtime_errors.def"])
    files = {
        "runtime_names.inc": runtime_names(names, errors),
        "driver_names.inc": driver_names(
            names, code_of([hip / "detail/functions.def"])
        ),
        "constant_names.inc": with_prefix(
            hip / "hip_math_constants.h", "HIP_", "CUDART_"
        ),
        "half_names.inc": with_prefix(hip / "hip_fp16.h", "HIPRT_", "CUDART_"),
        "bfloat16_names.inc": with_prefix(hip / "hip_bf16.h", "HIPRT_", "CUDART_"),
    }
    for name, lines in files.items():
        write_if_changed(output / name, lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
