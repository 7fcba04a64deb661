#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/DerivedTypes.h>

namespace hipspire::passes {

/// Whether every device has the type, and lays it out in memory as the front end does.
inline bool isPortable(const llvm::Type* type) {
  if (type->isIntegerTy())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  if (type->isAggregateType()) return llvm::all_of(type->subtypes(), isPortable);
  return type->isFloatTy() || type->isDoubleTy() || type->isPointerTy() || type->isVoidTy();
}

}  // namespace hipspire::passes
