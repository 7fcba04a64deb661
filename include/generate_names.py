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
      | ErrorInvalid(Texture|ChannelDescriptor)
    )""",
    re.VERBOSE,
)

# Driver functions with the name and the parameters of a HIP function.
SAME_IN_DRIVER_API = re.compile(
    r"""hip(
        Init | Profiler(Start|Stop) | Ctx.* | DevicePrimaryCtx.* | Link.*
      | Device(Get|GetName|GetUuid|GetPCIBusId|GetByPCIBusId|ComputeCapability)
      | Device(TotalMem|CanAccessPeer|GetP2PAttribute)
      | Module(Load|LoadData|LoadDataEx|Unload|GetFunction|GetGlobal)
      | Stream(CreateWithPriority|Destroy|Query|Synchronize|WaitEvent|GetFlags|GetPriority)
      | Stream(BeginCapture|EndCapture|IsCapturing)
      | Event(Record|Destroy|Synchronize|ElapsedTime|Query) | LaunchHostFunc
      | Mem(GetInfo|GetAddressRange|AllocHost|AllocPitch) | Memcpy[ADH]to[ADH](Async)?
      | MemsetD\d+(Async)? | FuncGetAttribute | Array(3D)?(Create|Destroy|GetDescriptor)
      | Mem(Create|Release|GetAllocation.*|(ExportTo|ImportFrom)ShareableHandle) | TexObject.*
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
    "cuMemcpy2D": "hipMemcpyParam2D",
    "cuMemcpy2DAsync": "hipMemcpyParam2DAsync",
    "cuMemcpy2DUnaligned": "hipDrvMemcpy2DUnaligned",
    "cuMemcpy3D": "hipDrvMemcpy3D",
    "cuMemcpy3DAsync": "hipDrvMemcpy3DAsync",
}

# A CUdeviceptr is an integer where HIP has a pointer, so what holds one needs a type of its own.
DRIVER_TYPES = {
    "hipDeviceptr_t": "CUdeviceptr",
    "hip_Memcpy2D": "CUDA_MEMCPY2D",
    "HIP_MEMCPY3D": "CUDA_MEMCPY3D",
    "HIP_RESOURCE_DESC": "CUDA_RESOURCE_DESC",
}
DRIVER_TYPE = re.compile("|".join(DRIVER_TYPES))

# Device attributes that HIP lacks or spells otherwise, with their fields of the properties.
PROPERTIES = {
    "ClusterLaunch": "clusterLaunch",
    "GlobalMemoryBusWidth": "memoryBusWidth",
    "GpuOverlap": "deviceOverlap",
    "HostRegisterReadOnlySupported": "hostRegisterReadOnlySupported",
    "IpcEventSupport": "ipcEventSupported",
    "MaxAccessPolicyWindowSize": "accessPolicyMaxWindowSize",
    "MaxBlocksPerMultiprocessor": "maxBlocksPerMultiProcessor",
    "MaxPersistingL2CacheSize": "persistingL2CacheMaxSize",
    "MaxSurface1DWidth": "maxSurface1D",
    "MaxSurfaceCubemapWidth": "maxSurfaceCubemap",
    "MaxTexture1DLinearWidth": "maxTexture1DLinear",
    "MaxTexture1DMipmappedWidth": "maxTexture1DMipmap",
    "MaxTextureCubemapWidth": "maxTextureCubemap",
    "MaxThreadsPerMultiprocessor": "maxThreadsPerMultiProcessor",
    "MultiProcessorCount": "multiProcessorCount",
    "MultiprocessorCount": "multiProcessorCount",
    "TimelineSemaphoreInteropSupported": "timelineSemaphoreInteropSupported",
} | {
    f"Max{kind}{shape}{axis}": f"max{kind}{shape.removesuffix('ped')}[{index}]"
    for kinds, shape, axes in [
        ("Texture Surface", "1DLayered", "Width Layers"),
        ("Texture Surface", "2DLayered", "Width Height Layers"),
        ("Texture Surface", "CubemapLayered", "Width Layers"),
        ("Surface", "2D", "Width Height"),
        ("Surface", "3D", "Width Height Depth"),
        ("Texture", "2DGather", "Width Height"),
        ("Texture", "2DLinear", "Width Height Pitch"),
        ("Texture", "2DMipmapped", "Width Height"),
    ]
    for kind in kinds.split()
    for index, axis in enumerate(axes.split())
}

RESPELT_ATTRIBUTES = {
    "MaxSharedMemoryPerBlockOptin": "SharedMemPerBlockOptin",
    "ReservedSharedMemoryPerBlock": "ReservedSharedMemPerBlock",
    "VirtualAddressManagementSupported": "VirtualMemoryManagementSupported",
    # These two qualify virtual memory, which no device has.
    "GenericCompressionSupported": "VirtualMemoryManagementSupported",
    "HandleTypePosixFileDescriptorSupported": "VirtualMemoryManagementSupported",
}

# The driver API's constants: HIP's prefix and CUDA's. What follows the prefix goes into capitals.
DRIVER_CONSTANTS = {
    "hipDeviceSchedule": "CU_CTX_SCHED_",
    "hipComputeMode": "CU_COMPUTEMODE_",
    "hipFuncCache": "CU_FUNC_CACHE_",
    "hipJitOption": "CU_JIT_",
    "hipJitInput": "CU_JIT_INPUT_",
    "hipLimit": "CU_LIMIT_",
    "hipMemAccessFlags": "CU_MEM_ACCESS_FLAGS_",
    "hipMemAllocationGranularity": "CU_MEM_ALLOC_GRANULARITY_",
    "hipMemAllocationType": "CU_MEM_ALLOCATION_TYPE_",
    "hipMemHandleType": "CU_MEM_HANDLE_TYPE_",
    "hipMemLocationType": "CU_MEM_LOCATION_TYPE_",
    "hipMemAttach": "CU_MEM_ATTACH_",
    "hipMemoryType": "CU_MEMORYTYPE_",
    "hipStreamCaptureMode": "CU_STREAM_CAPTURE_MODE_",
    "hipStreamCaptureStatus": "CU_STREAM_CAPTURE_STATUS_",
    "HIP_RESOURCE_TYPE_": "CU_RESOURCE_TYPE_",
    "HIP_TR_": "CU_TR_",
    "HIP_TRSF_": "CU_TRSF_",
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


def attributes(names: list[str]) -> dict[str, str]:
    """What each device attribute stands for, by its name without a prefix."""
    matches = filter(
        None, (re.fullmatch(r"hipDeviceAttribute([A-Z]\w+)", name) for name in names)
    )
    return (
        {match[1]: match[0] for match in matches}
        | {name: "hipDeviceAttribute" + hip for name, hip in RESPELT_ATTRIBUTES.items()}
        | {name: f"HIPSPIRE_PROPERTY({field})" for name, field in PROPERTIES.items()}
    )


def runtime_names(names: list[str], errors: str) -> list[str]:
    found = {
        "cuda" + name.removeprefix("hip"): name
        for name in names
        if name.startswith("hip") and not NOT_IN_RUNTIME_API.fullmatch(name)
    }
    found |= {
        "cudaDevAttr" + name: meaning for name, meaning in attributes(names).items()
    }
    for name, value in re.findall(r"CUDA_ERROR\((\w+), (\d+)\)", errors):
        found.setdefault(name, f"((hipError_t){value})")
    return aliases(found.items())


def in_capitals(name: str) -> str:
    capitals = re.sub(
        r"(?<=[a-z])(?=[A-Z])|(?<=[0-9]D)(?=[A-Z][a-z])|(?<=L[12])(?=C)", "_", name
    ).upper()
    return re.sub("^MAX_(?=TEXTURE|SURFACE)", "MAXIMUM_", capitals).replace(
        "READ_WRITE", "READWRITE"
    )


def driver_constants(names: list[str]) -> dict[str, str]:
    found = {
        "CU_DEVICE_ATTRIBUTE_" + in_capitals(name): meaning
        for name, meaning in attributes(names).items()
    }
    for name in names:
        for prefix, cuda_prefix in DRIVER_CONSTANTS.items():
            if match := re.fullmatch(prefix + r"([A-Z]\w*)", name):
                found[cuda_prefix + in_capitals(match[1])] = name
    return found


def with_driver_types(code: str) -> str:
    return DRIVER_TYPE.sub(lambda match: DRIVER_TYPES[match[0]], code)


def driver_structs(code: str) -> list[str]:
    structs = re.finditer(
        r"^typedef struct \w+ \{.*?^\} (\w+);", code, re.DOTALL | re.MULTILINE
    )
    return [
        with_driver_types(struct[0]) for struct in structs if struct[1] in DRIVER_TYPES
    ]


def driver_function(cuda_name: str, hip_name: str, parameter_list: str) -> str:
    parameters = [
        " ".join(parameter.split()) for parameter in parameter_list.split(",")
    ]
    arguments = [
        f"({kind}){name}" if DRIVER_TYPE.search(kind) else name
        for kind, _, name in (parameter.rpartition(" ") for parameter in parameters)
        if kind
    ]
    declared = with_driver_types(", ".join(parameters))
    return f"HIPSPIRE_DRIVER_CALL({cuda_name}, ({declared}), {hip_name}({', '.join(arguments)}))"


def driver_functions(table: str) -> list[str]:
    table = re.sub(r" HIP_DEFAULT\([^)]*\)", "", table)
    parameters = dict(
        re.findall(r"FUNCTION\(\w+, hipError_t, (\w+),\s*\(([^)]*)\)", table)
    )
    functions = {
        "cu" + name[3:]: name
        for name in parameters
        if SAME_IN_DRIVER_API.fullmatch(name)
    }
    return [
        driver_function(cuda_name, hip_name, parameters[hip_name])
        for cuda_name, hip_name in (functions | RENAMED_IN_DRIVER_API).items()
    ]


def rtc_names(hip: Path) -> list[str]:
    results = re.findall(r"\bHIPRTC(_\w+),", code_of([hip / "detail/rtc_results.def"]))
    return with_prefix(hip / "hiprtc.h", "hiprtc", "nvrtc") + aliases(
        pair
        for result in results
        for pair in [
            ("NVRTC" + result, "HIPRTC" + result),
            ("HIPSPIRE_SPELLING_OF_HIPRTC" + result, f'"NVRTC{result}"'),
        ]
    )


def with_prefix(path: Path, old: str, new: str) -> list[str]:
    names = sorted(set(re.findall(rf"\b{old}\w+", code_of([path]))))
    return aliases((new + name.removeprefix(old), name) for name in names)


def write_if_changed(path: Path, lines: list[str]) -> None:
    text = "\n".join(["// Made from HIP's headers by generate_names.py.", *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(hip: Path, output: Path) -> None:
    code = code_of(
        path for pattern in API_HEADERS for path in sorted(hip.glob(pattern))
    )
    names = names_in(code)
    errors = code_of([Path(__file__).parent / "hipspire/cuda/runtime_errors.def"])
    files = {
        "runtime_names.inc": runtime_names(names, errors),
        "driver_names.inc": aliases(driver_constants(names).items())
        + driver_structs(code)
        + driver_functions(code_of([hip / "detail/functions.def"])),
        "rtc_names.inc": rtc_names(hip),
        "constant_names.inc": with_prefix(
            hip / "hip_math_constants.h", "HIP_", "CUDART_"
        ),
        "fp8_names.inc": with_prefix(hip / "hip_fp8.h", "__hip_cvt_", "__nv_cvt_"),
        "half_names.inc": with_prefix(hip / "hip_fp16.h", "HIPRT_", "CUDART_"),
        "bfloat16_names.inc": with_prefix(hip / "hip_bf16.h", "HIPRT_", "CUDART_"),
    }
    for name, lines in files.items():
        write_if_changed(output / name, lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
