"""Reads the tables of the maths libraries. README.md, beside this file, gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path


@dataclass(frozen=True)
class Precision:
    element: str
    real: str
    real_letter: str
    data_type: str


PRECISIONS = {
    "S": Precision("float", "float", "S", "CUDA_R_32F"),
    "D": Precision("double", "double", "D", "CUDA_R_64F"),
    "C": Precision("cuComplex", "float", "S", "CUDA_C_32F"),
    "Z": Precision("cuDoubleComplex", "double", "D", "CUDA_C_64F"),
    "H": Precision("__half", "__half", "H", "CUDA_R_16F"),
}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Parameter]
    precision: Precision | None
    body: str | None  # none if it is not supported
    constants: str = ""  # declares what the body names and this form's parameters lack


@dataclass
class Member:
    name: str
    cuda: int | None
    hip: int | None


@dataclass
class Enum:
    name: str
    tag: str
    members: list[Member]

    @property
    def differs(self) -> bool:
        return any(
            None not in (each.cuda, each.hip) and each.cuda != each.hip
            for each in self.members
        )


@dataclass
class Section:
    source: str
    forwarded: bool
    title: str
    functions: list[Function] = field(default_factory=list)


@dataclass
class Table:
    stem: str
    titles: list[str] = field(default_factory=list)  # CUDA's, and HIP's if it has one
    status: str = ""
    failures: list[str] = field(default_factory=list)
    handle: str = ""
    complex_types: list[str] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    @property
    def has_hip_names(self) -> bool:
        return len(self.titles) > 1

    @property
    def functions(self) -> list[Function]:
        return [each for section in self.sections for each in section.functions]


def read_enum(text: str) -> Enum:
    names, prefix, *words = text.split()
    name, _, tag = names.partition("/")
    members = []
    for word in words:
        member, _, values = word.partition("=")
        cuda, slash, hip = values.partition("/")
        numbers = [
            int(each) if each else None for each in (cuda, hip if slash else cuda)
        ]
        members.append(Member(prefix + member, *numbers))
    return Enum(name, tag, members)


def read_parameter(text: str) -> Parameter:
    match = re.fullmatch(r"(.+?) ?(\w+)", text.strip())
    assert match, text
    return Parameter(match[1], match[2])


def batch_forms(strided: str) -> dict[str, tuple[str, str]]:
    """rocSOLVER's three forms: each one's parameters and constants, by its suffix."""

    def without(strides: str, indirect: str) -> tuple[str, str]:
        pattern = rf", rocblas_stride (stride{strides})\b"
        zeros = "".join(f"{name} = 0, " for name in re.findall(pattern, strided))
        return re.sub(pattern, "", strided), f"{zeros}indirect = {indirect}"

    single, single_constants = without(r"\w", "false")
    listed, listed_constants = without("[AB]", "true")
    listed = re.sub(r"T\* ([AB]),", r"T* const* \1,", listed)
    return {
        "": (single, f"{single_constants}, batch_count = 1"),
        "_batched": (f"{listed}, int batch_count", listed_constants),
        "_strided_batched": (f"{strided}, int batch_count", "indirect = false"),
    }


def read_functions(text: str, status: str) -> Iterator[Function]:
    match = re.fullmatch(
        r"(?:\[(\w+)\] )?(?:([\w *]+) )?([\w?%^~{,}]+)(\+\w+)?\((.*?)\)(?: = (.+))?",
        text,
    )
    assert match, text
    letters, result, pattern, more_forms, parameters, body = match.groups()
    forms = (
        batch_forms(parameters) if more_forms == "+batches" else {"": (parameters, "")}
    )
    if more_forms == "+64":
        forms["_64"] = (re.sub(r"(?<!long )\bint\b", "int64_t", parameters), "")
    alternatives = (part.split(",") for part in re.split("[{}]", pattern))
    for parts, letter in product(product(*alternatives), letters or [""]):
        precision = PRECISIONS.get(letter)
        real = precision.real_letter if precision else ""
        spellings = {"?": letter, "%": letter.lower(), "^": real, "~": real.lower()}
        name = "".join(spellings.get(each, each) for each in "".join(parts))
        for suffix, (form, constants) in forms.items():
            listed = [read_parameter(each) for each in form.split(",") if each]
            yield Function(
                name + suffix, result or status, listed, precision, body, constants
            )


def read_table(path: Path) -> Table:
    table = Table(path.stem)
    for line in re.sub(r"\n +", " ", path.read_text()).splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "library":
            table.titles = rest.split()
        elif keyword == "status":
            table.status, *table.failures = rest.split()
        elif keyword == "handle":
            table.handle = rest
        elif keyword == "complex":
            table.complex_types = rest.split()
        elif keyword == "enum":
            table.enums.append(read_enum(rest))
        elif keyword == "typedef":
            table.types.append(line)
        elif keyword in ("section", "forwarded"):
            source, _, title = rest.partition(" ")
            table.sections.append(Section(source, keyword == "forwarded", title))
        elif line and keyword != "#":
            table.sections[-1].functions += read_functions(line, table.status)
    return table


def read_tables() -> list[Table]:
    return [read_table(path) for path in sorted(Path(__file__).parent.glob("*.table"))]
