// Clang gives a union the LLVM type of one member, and on x86-64 passes only the float of an
// eightbyte in which that member has a float and padding. Another member's bytes there are lost:
//
//   union { struct { float a; double b; } s; double d; }     // the upper half of d
//
// An unnamed bit-field as wide as the union becomes its LLVM type, and whole eightbytes are passed.
// Such a field has no part in initialisation, alignment or the choice of registers.

#include "compiler/plugin/host_unions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace hipspire::plugin {
namespace {

constexpr uint64_t kBitsInRegisters = 128;

/// A bit for each byte of an object.
struct Bytes {
  unsigned used = 0;
  unsigned ofShortFloats = 0;  ///< those narrower than an eightbyte
};

void markBytes(const ASTContext& context, QualType type, uint64_t offset, Bytes& bytes) {
  if (const ArrayType* array = context.getAsArrayType(type)) {
    const uint64_t step = context.getTypeSize(array->getElementType());
    for (uint64_t at = 0; at < context.getTypeSize(type); at += step)
      markBytes(context, array->getElementType(), offset + at, bytes);
  } else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    const ASTRecordLayout& layout = context.getASTRecordLayout(record);
    for (const CXXBaseSpecifier& base : record->bases()) {
      if (base.isVirtual()) continue;
      const CharUnits start = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
      markBytes(context, base.getType(), offset + context.toBits(start), bytes);
    }
    // A bit-field with a name puts its eightbyte in an integer register, where nothing is lost.
    for (const FieldDecl* field : record->fields()) {
      if (!field->isBitField())
        markBytes(context, field->getType(), offset + context.getFieldOffset(field), bytes);
    }
  } else {
    const uint64_t size = context.getTypeSize(type) / 8;
    const unsigned own = ((1U << size) - 1) << offset / 8;
    bytes.used |= own;
    if (type->isFloatingType() && size < 8) bytes.ofShortFloats |= own;
  }
}

/// The bits of its largest member, or 0 if no member has data where another pads a float. The union
/// itself must not be laid out yet, since clang would keep that layout.
uint64_t bitsAtRisk(const RecordDecl& record) {
  const ASTContext& context = record.getASTContext();
  uint64_t width = 0;
  unsigned used = 0, paddingAfterFloats = 0;
  for (const FieldDecl* field : record.fields()) {
    if (field->isInvalidDecl()) return 0;
    width = std::max(width, context.getTypeSize(field->getType()));
    if (width > kBitsInRegisters) return 0;
    Bytes member;
    markBytes(context, field->getType(), 0, member);
    used |= member.used;
    paddingAfterFloats |= member.ofShortFloats << 1 & ~member.used;
  }
  return (used & paddingAfterFloats) != 0 ? width : 0;
}

class WholeUnions : public ASTConsumer, ASTMutationListener {
  ASTMutationListener* GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl* tag) override {
    auto* record = dyn_cast<RecordDecl>(const_cast<TagDecl*>(tag));
    if (record == nullptr || !record->isUnion() || record->isDependentType() ||
        record->isInvalidDecl()) {
      return;
    }
    const uint64_t width = bitsAtRisk(*record);
    if (width == 0) return;
    ASTContext& context = record->getASTContext();
    const QualType type = width > 64 ? context.UnsignedInt128Ty : context.UnsignedLongLongTy;
    const SourceLocation where = record->getLocation();
    FieldDecl* cover = FieldDecl::Create(
        context, record, where, where, nullptr, type, context.getTrivialTypeSourceInfo(type),
        IntegerLiteral::Create(context, llvm::APInt(32, width), context.IntTy, where),
        /*Mutable=*/false, ICIS_NoInit);
    cover->setImplicit();
    cover->setAccess(AS_public);
    record->addDecl(cover);
  }
};

}  // namespace

std::unique_ptr<ASTConsumer> keepUnionsWhole() { return std::make_unique<WholeUnions>(); }

}  // namespace hipspire::plugin
