#include "driver/object_files.h"

#include <ar.h>
#include <elf.h>
#include <llvm/Support/MemoryBuffer.h>

#include <charconv>
#include <cstring>

#include "support/error.h"

namespace hipspire::driver {
namespace {

namespace fs = std::filesystem;

using Visitor = std::function<void(const ObjectFile&)>;

constexpr std::string_view kThinArchiveMagic = "!<thin>\n";

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw std::out_of_range("slice");
  return bytes.substr(offset, size);
}

template <typename T>
T readAt(std::string_view bytes, uint64_t offset) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof(T)).data(), sizeof(T));
  return value;
}

std::string_view nameAt(std::string_view table, uint64_t offset, std::string_view end) {
  const std::string_view rest = table.substr(offset);
  return rest.substr(0, rest.find(end));
}

uint64_t leadingNumber(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

void visitObject(std::string_view bytes, const Visitor& visit) {
  if (!bytes.starts_with(ELFMAG)) return;
  const auto header = readAt<Elf64_Ehdr>(bytes, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_type != ET_REL) return;
  const auto section = [&](uint64_t index) {
    return readAt<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto contents = [&](uint64_t index) {
    return slice(bytes, section(index).sh_offset, section(index).sh_size);
  };
  // Numbers too large for the header are in section 0.
  const uint64_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
  const std::string_view sectionNames =
      contents(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section(0).sh_link);
  constexpr std::string_view kNul("\0", 1);

  ObjectFile object;
  for (uint64_t index = 1; index < count; ++index) {
    if (nameAt(sectionNames, section(index).sh_name, kNul) == ".llvm.offloading")
      object.offloadSection = contents(index);
    if (section(index).sh_type != SHT_SYMTAB) continue;
    const std::string_view symbols = contents(index);
    const std::string_view names = contents(section(index).sh_link);
    for (uint64_t offset = 0; offset < symbols.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = readAt<Elf64_Sym>(symbols, offset);
      if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
      (symbol.st_shndx == SHN_UNDEF ? object.undefined : object.defined)
          .push_back(nameAt(names, symbol.st_name, kNul));
    }
  }
  visit(object);
}

void visitFile(const fs::path& path, const Visitor& visit, int depth);

/// A thin archive holds its tables, and only the paths of its members.
void visitArchive(std::string_view bytes, const fs::path& folder, const Visitor& visit, int depth) {
  std::string_view longNames;
  for (uint64_t offset = SARMAG; offset < bytes.size(); offset += offset % 2) {
    const auto header = readAt<ar_hdr>(bytes, offset);
    offset += sizeof(header);
    const std::string_view name(header.ar_name, sizeof(header.ar_name));
    const bool isTable =
        name.starts_with("/ ") || name.starts_with("//") || name.starts_with("/SYM64/");
    if (!isTable && bytes.starts_with(kThinArchiveMagic)) {
      visitFile(folder / nameAt(longNames, leadingNumber(name.substr(1)), "/\n"), visit, depth + 1);
      continue;
    }
    const std::string_view member =
        slice(bytes, offset, leadingNumber({header.ar_size, sizeof(header.ar_size)}));
    offset += member.size();
    if (name.starts_with("//")) longNames = member;
    if (!isTable) visitObject(member, visit);
  }
}

void visitFile(const fs::path& path, const Visitor& visit, int depth) try {
  constexpr int kMaxDepth = 16;
  if (depth > kMaxDepth) {
    throw Error(Failure::InvalidImage, "'", path.string(), "' is nested in too many archives");
  }
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return;
  const auto file = llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false,
                                                /*RequiresNullTerminator=*/false);
  if (!file) return;
  const std::string_view bytes = (*file)->getBuffer();
  if (bytes.starts_with(ARMAG) || bytes.starts_with(kThinArchiveMagic)) {
    visitArchive(bytes, path.parent_path(), visit, depth);
  } else {
    visitObject(bytes, visit);
  }
} catch (const std::out_of_range&) {
  throw Error(Failure::InvalidImage, "'", path.string(), "' is damaged or cut off");
}

}  // namespace

void forEachObject(const fs::path& path, const Visitor& visit) { visitFile(path, visit, 0); }

}  // namespace hipspire::driver
