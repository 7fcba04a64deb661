// Removes SPIR-V's generic address space, after inference has resolved what it can. A generic
// pointer becomes a global one whose top two bits tell a private or a local address. A global
// address has both alike, so it needs no tag, and pointers that the host stored stay valid. An
// access branches on the tag, over those spaces that can reach it.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "llvm_passes/emulate/passes.h"
#include "llvm_passes/support/address_spaces.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr unsigned kPrivate = 0;
constexpr unsigned kTagShift = 62;

using Spaces = SmallSetVector<unsigned, 4>;

uint64_t tagOf(unsigned space) { return space == kPrivate ? 1 : 2; }

bool isGeneric(const Type* type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == kSpirvGeneric;
}

bool holdsGeneric(const Type* type) {
  return isGeneric(type) || any_of(type->subtypes(), holdsGeneric);
}

/// Whether a use reads or writes through the pointer, and does nothing else with it.
bool isAccess(const Use& use) {
  if (const auto* call = dyn_cast<CallInst>(use.getUser()))
    return call->isArgOperand(&use) && call->getCalledFunction()->isDeclaration();
  return isa<LoadInst>(use.getUser()) ||
         (isa<StoreInst>(use.getUser()) &&
          use.getOperandNo() == StoreInst::getPointerOperandIndex());
}

bool escapes(const Value* pointer, SmallPtrSetImpl<const Value*>& seen) {
  return seen.insert(pointer).second && any_of(pointer->uses(), [&](const Use& use) {
           if (isa<GetElementPtrInst, PHINode, SelectInst>(use.getUser()))
             return escapes(use.getUser(), seen);
           return !isAccess(use) && !isa<ICmpInst>(use.getUser());
         });
}

/// A built-in's mangled name says where its pointer points.
void redeclare(CallInst& call, unsigned space) {
  Function* old = call.getCalledFunction();
  const SmallVector<Type*> types(
      map_range(call.args(), [](Value* each) { return each->getType(); }));
  FunctionType* type = FunctionType::get(call.getType(), types, false);
  if (const Intrinsic::ID id = old->getIntrinsicID()) {
    SmallVector<Type*> overloads;
    Intrinsic::getIntrinsicSignature(id, type, overloads);
    return call.setCalledFunction(Intrinsic::getDeclaration(call.getModule(), id, overloads));
  }
  const auto [before, after] = old->getName().split("U3AS4");
  const std::string qualifier = space == kPrivate ? "" : "U3AS" + std::to_string(space);
  FunctionCallee fresh = call.getModule()->getOrInsertFunction((before + qualifier + after).str(),
                                                               type, old->getAttributes());
  cast<Function>(fresh.getCallee())->setCallingConv(old->getCallingConv());
  call.setCalledFunction(fresh);
}

class GenericPointers {
 public:
  explicit GenericPointers(Module& module) : module_(module), builder_(module.getContext()) {}

  void run() {
    foldCastsOfNull();
    for (GlobalVariable& variable : make_early_inc_range(module_.globals())) prepare(variable);
    for (AddrSpaceCastInst* cast : collect<AddrSpaceCastInst>(module_)) {
      SmallPtrSet<const Value*, 16> seen;
      if (isGeneric(cast->getType()) && escapes(cast, seen))
        escaped_.insert(cast->getSrcAddressSpace());
    }
    for (Instruction* instruction : collect(module_)) resolve(*instruction);
    for (AddrSpaceCastInst* cast : collect<AddrSpaceCastInst>(module_)) lower(*cast);
    for (Function& function : make_early_inc_range(module_)) {
      if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
    }
    renumberAddressSpaces(module_,
                          [](unsigned space) { return space == kSpirvGeneric ? kGlobal : space; });
  }

 private:
  /// Null has no tag. Its cast may lie deep in a constant, such as a member's address.
  void foldCastsOfNull() {
    for (unsigned space = kPrivate; space <= kSpirvGeneric; ++space) {
      for (User* user : to_vector(ConstantPointerNull::get(builder_.getPtrTy(space))->users())) {
        if (isa<ConstantExpr>(user) && isa<AddrSpaceCastOperator>(user))
          user->replaceAllUsesWith(Constant::getNullValue(user->getType()));
      }
    }
  }

  /// Variables keep their types when spaces are renumbered, so one that holds pointers turns into
  /// bytes.
  void prepare(GlobalVariable& variable) {
    expandConstantUsers(variable);
    if (!holdsGeneric(variable.getValueType())) return;
    const DataLayout& layout = module_.getDataLayout();
    Type* type =
        ArrayType::get(builder_.getInt8Ty(), layout.getTypeAllocSize(variable.getValueType()));
    auto* bytes =
        new GlobalVariable(module_, type, false, variable.getLinkage(), UndefValue::get(type), "",
                           &variable, GlobalValue::NotThreadLocal, variable.getAddressSpace());
    bytes->setAlignment(variable.getPointerAlignment(layout));
    variable.replaceAllUsesWith(bytes);
    variable.eraseFromParent();
  }

  Spaces spacesOf(const Use& use) const {
    SmallVector<const Value*> origins;
    getUnderlyingObjects(use.get(), origins, nullptr, 0);
    Spaces spaces;
    for (const Value* origin : origins) {
      if (!isGeneric(origin->getType())) {
        spaces.insert(origin->getType()->getPointerAddressSpace());
      } else if (!isa<ConstantData>(origin)) {
        spaces.set_union(escaped_);
        spaces.insert(kGlobal);
      }
    }
    // CUDA has no atomics on a thread's own memory either.
    if (calleeName(*cast<Instruction>(use.getUser())).contains("__spirv_Atomic"))
      spaces.remove(kPrivate);
    // The last is the one that no tag has picked.
    if (spaces.remove(kGlobal) || spaces.empty()) spaces.insert(kGlobal);
    return spaces;
  }

  void resolve(Instruction& access) {
    const Use* use = find_if(access.operands(), [](const Use& each) {
      return isGeneric(each->getType()) && isAccess(each);
    });
    if (use == access.op_end()) return;
    const Spaces spaces = spacesOf(*use);
    builder_.SetInsertPoint(&access);
    SmallVector<Instruction*> copies;
    if (spaces.size() == 1) {
      copies.push_back(copyFor(*use, spaces[0]));
      replaceAndErase(access, copies[0]);
    } else {
      copies = branchOnTag(*use, spaces);
    }
    for (Instruction* copy : copies) resolve(*copy);  // a copy of memory has two pointers
  }

  Instruction* copyFor(const Use& use, unsigned space) {
    Value* pointer = builder_.Insert(new AddrSpaceCastInst(use.get(), builder_.getPtrTy(space)));
    Instruction* copy = builder_.Insert(cast<Instruction>(use.getUser())->clone());
    copy->setOperand(use.getOperandNo(), pointer);
    if (auto* call = dyn_cast<CallInst>(copy)) redeclare(*call, space);
    return copy;
  }

  SmallVector<Instruction*> branchOnTag(const Use& use, const Spaces& spaces) {
    auto& access = *cast<Instruction>(use.getUser());
    BasicBlock* before = access.getParent();
    BasicBlock* after = before->splitBasicBlock(&access);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    Value* tag =
        builder_.CreateLShr(builder_.CreatePtrToInt(use.get(), builder_.getInt64Ty()), kTagShift);
    SwitchInst* choice = builder_.CreateSwitch(tag, after);
    PHINode* result =
        access.use_empty() ? nullptr : PHINode::Create(access.getType(), 2, "", after->begin());
    SmallVector<Instruction*> copies;
    for (const unsigned space : spaces) {
      BasicBlock* block = BasicBlock::Create(access.getContext(), "", before->getParent(), after);
      if (space == spaces.back()) {
        choice->setDefaultDest(block);
      } else {
        choice->addCase(builder_.getInt64(tagOf(space)), block);
      }
      builder_.SetInsertPoint(block);
      copies.push_back(copyFor(use, space));
      if (result != nullptr) result->addIncoming(copies.back(), block);
      builder_.CreateBr(after);
    }
    replaceAndErase(access, result);
    return copies;
  }

  void lower(AddrSpaceCastInst& cast) {
    const bool tags = isGeneric(cast.getType());
    const unsigned space = tags ? cast.getSrcAddressSpace() : cast.getDestAddressSpace();
    if (space == kGlobal) return;
    builder_.SetInsertPoint(&cast);
    Value* address = builder_.CreatePtrToInt(cast.getPointerOperand(), builder_.getInt64Ty());
    address = tags ? builder_.CreateOr(address, tagOf(space) << kTagShift)
                   : builder_.CreateAnd(address, (uint64_t{1} << kTagShift) - 1);
    replaceAndErase(cast, builder_.CreateIntToPtr(address, cast.getType()));
  }

  Module& module_;
  IRBuilder<> builder_;
  Spaces escaped_;  ///< those of the generic pointers that get into memory, integers or calls
};

}  // namespace

void tagGenericPointers(Module& module) { GenericPointers(module).run(); }

}  // namespace hipspire::passes
