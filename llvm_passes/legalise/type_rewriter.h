#pragma once

#include "llvm_passes/support/ir.h"

namespace hipspire::passes {

/// Rebuilds all instructions that touch some scalar types, with other types standing in for those.
/// This class sees to what only moves values around; a subclass, to what computes with them.
class TypeRewriter {
 public:
  explicit TypeRewriter(llvm::LLVMContext& context) : builder_(context) {}
  virtual ~TypeRewriter() = default;

  void run(llvm::Module& module);

 protected:
  /// Null for a type that stays.
  virtual llvm::Type* standInFor(llvm::Type* scalar) = 0;
  virtual llvm::Constant* convert(llvm::Constant* scalar) = 0;
  /// Builds an instruction's replacement. Null means that there is none, and gives an error.
  virtual llvm::Value* rewrite(llvm::Instruction& instruction) = 0;

  llvm::Type* mapped(llvm::Type* type);
  llvm::Value* mapped(llvm::Value* value);
  llvm::Value* operand(llvm::Instruction& instruction, unsigned index) {
    return mapped(instruction.getOperand(index));
  }
  /// The same instruction on the stand-ins.
  llvm::Instruction* copy(llvm::Instruction& instruction);

  llvm::IRBuilder<> builder_;

 private:
  void run(llvm::Function& function);
  bool isAffected(llvm::Instruction& instruction);

  llvm::DenseMap<llvm::Value*, llvm::Value*> values_;
};

}  // namespace hipspire::passes
