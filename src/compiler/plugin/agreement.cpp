// A clang plugin that keeps the two passes over a source in agreement. The host names kernels and
// variables by their mangled names and lays out their arguments, and either can differ from the
// device's once the source tests __CUDA_ARCH__. What CUDA allows is made to agree; the rest is an
// error. The plugin's argument is a file, in which the device pass tells the host pass what it saw.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <set>
#include <tuple>

#include "compiler/plugin/host_passes.h"
#include "compiler/plugin/host_unions.h"

using namespace clang;

namespace hipspire::plugin {
namespace {

template <typename Attribute>
bool isWrittenOn(const Decl& declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attribute* attribute) { return !attribute->isImplicit(); });
}

/// A lambda's name counts the lambdas before it in its function, and one pass may skip some. So a
/// lambda for the device gets a number from its line instead: 17000 for the first one on line 17.
class LambdaNumbering : public ASTMutationListener {
  void CompletedTagDefinition(const TagDecl* tag) override {
    const auto* closure = dyn_cast<CXXRecordDecl>(tag);
    if (closure == nullptr || !closure->isLambda() || closure->isDependentContext()) return;
    CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
    // Any other lambda must keep the name that it has in objects from other compilers.
    if (numbering.ManglingNumber == 0 ||
        !(numbering.HasKnownInternalLinkage || enclosing_.contains(closure) ||
          isWrittenOn<CUDADeviceAttr>(*closure->getLambdaCallOperator()))) {
      return;
    }
    const DeclContext* function = closure->getDeclContext();
    while (function != nullptr && !isa<FunctionDecl>(function)) function = function->getParent();
    if (function != nullptr) enclosing_.insert(function->getParent());
    constexpr unsigned kNumbersPerLine = 1000;
    const SourceManager& sources = closure->getASTContext().getSourceManager();
    unsigned number =
        std::max(sources.getPresumedLineNumber(closure->getLocation()), 1U) * kNumbersPerLine;
    while (!taken_.emplace(function, numbering.ContextDecl, number).second) ++number;
    numbering.ManglingNumber = number;
    const_cast<CXXRecordDecl*>(closure)->setLambdaNumbering(numbering);
  }

  std::set<std::tuple<const DeclContext*, const Decl*, unsigned>> taken_;
  /// The names of these are part of such a lambda's. One that is a lambda is completed later.
  llvm::DenseSet<const DeclContext*> enclosing_;
};

/// Clang shows a static device variable to the host only from the first use that it sees in host
/// code. That misses const variables and uses that the device pass skips, and under -fgpu-rdc it
/// renames the variable after kernels have used the old name.
void showToHost(const VarDecl& variable) {
  ASTContext& context = variable.getASTContext();
  if (!variable.isFileVarDecl() || variable.isTemplated() || variable.isInvalidDecl() ||
      variable.isExternallyVisible() || !variable.hasDefinition() ||
      !(isWrittenOn<CUDADeviceAttr>(variable) || isWrittenOn<CUDAConstantAttr>(variable)) ||
      variable.hasAttr<CUDASharedAttr>()) {
    return;
  }
  // Libraries have hundreds of constant function objects.
  const CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  if (variable.getType().isConstant(context) &&
      ((record != nullptr && record->isEmpty()) ||
       context.getSourceManager().isInSystemHeader(variable.getLocation()))) {
    return;
  }
  context.CUDADeviceVarODRUsedByHost.insert(&variable);
}

/// Lists what both passes must see alike in the types of kernels' parameters, each type once.
class TypeFacts {
 public:
  struct Fact {
    std::string key;  ///< the same in both passes
    std::string value;
    std::string subject;  ///< for people
    const CXXRecordDecl* type;
  };

  explicit TypeFacts(MangleContext& mangler) : mangler_(mangler) {}

  std::vector<Fact> newIn(const FunctionDecl& kernel) {
    for (const ParmVarDecl* parameter : kernel.parameters()) describe(parameter->getType());
    return std::exchange(facts_, {});
  }

 private:
  void describe(QualType type) {
    const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record != nullptr) record = record->getDefinition();
    if (record == nullptr || !seen_.insert(record).second) return;
    const ASTContext& context = record->getASTContext();
    std::string name;
    llvm::raw_string_ostream stream(name);
    mangler_.mangleCanonicalTypeName(context.getRecordType(record), stream);
    const auto note = [&](const Twine& subject, const Twine& value) {
      facts_.push_back({(name + " " + subject).str(), value.str(), subject.str(), record});
    };
    if (record->isLambda()) {
      note("the line",
           Twine(context.getSourceManager().getPresumedLineNumber(record->getLocation())));
      SmallVector<StringRef> captures;
      for (const LambdaCapture& capture : record->captures())
        captures.push_back(capture.capturesVariable() ? capture.getCapturedVar()->getName()
                                                      : "this");
      note("the capture list", "[" + llvm::join(captures, ", ") + "]");
    }
    const ASTRecordLayout& layout = context.getASTRecordLayout(record);
    note("the size", Twine(layout.getSize().getQuantity()));
    note("the alignment", Twine(layout.getAlignment().getQuantity()));
    for (const CXXBaseSpecifier& base : record->bases()) describe(base.getType());
    for (const FieldDecl* field : record->fields()) {
      if (field->getIdentifier() != nullptr) {
        note("the offset of '" + field->getName() + "'",
             Twine(layout.getFieldOffset(field->getFieldIndex()) / context.getCharWidth()));
      }
      describe(field->getType());
    }
  }

  MangleContext& mangler_;
  llvm::DenseSet<const CXXRecordDecl*> seen_;
  std::vector<Fact> facts_;
};

class Agreement : public ASTConsumer {
 public:
  explicit Agreement(std::string path) : path_(std::move(path)) {}

  ASTMutationListener* GetASTMutationListener() override { return &numbering_; }
  void HandleInlineFunctionDefinition(FunctionDecl* function) override { visit(*function); }
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl* declaration : group) visit(*declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext& context) override {
    if (path_.empty() || context.getDiagnostics().hasErrorOccurred()) return;
    const bool isDevice = context.getLangOpts().CUDAIsDevice;
    mangler_.reset(context.createMangleContext(isDevice ? nullptr : context.getAuxTargetInfo()));
    types_.emplace(*mangler_);
    for (const FunctionDecl* kernel : kernels_) {
      if (kernel->isTemplated()) continue;
      std::string name;
      llvm::raw_string_ostream stream(name);
      if (mangler_->shouldMangleDeclName(kernel)) {
        mangler_->mangleName(GlobalDecl(kernel, KernelReferenceKind::Kernel), stream);
      } else {
        stream << kernel->getName();
      }
      byName_[name] = kernel;
    }
    if (isDevice) writeFacts(context.getDiagnostics());
  }

  /// By now the host pass has read the device's code, so the device pass is over.
  void check(StringRef registeredName) {
    const StringRef name = registeredName.split(".intern.").first.split("__intern__").first;
    const FunctionDecl* kernel = byName_.lookup(name);
    if (kernel == nullptr || !readFacts()) return;
    DiagnosticsEngine& diagnostics = kernel->getASTContext().getDiagnostics();
    if (!onDevice_.contains(name)) return reportMissing(*kernel, diagnostics);
    for (const TypeFacts::Fact& fact : types_->newIn(*kernel)) {
      const auto other = onDevice_.find(fact.key);
      if (other == onDevice_.end() || other->second == fact.value) continue;
      diagnostics.Report(fact.type->getLocation(),
                         diagnostics.getCustomDiagID(
                             DiagnosticsEngine::Error,
                             "host and device disagree on %0, which the kernel %1 takes: %2 is %3 "
                             "on the host and %4 on the device"))
          << kernel->getASTContext().getRecordType(fact.type) << kernel << fact.subject
          << fact.value << other->second;
      return;
    }
  }

 private:
  void visit(const Decl& declaration) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      for (const Decl* inner : cast<DeclContext>(&declaration)->noload_decls()) visit(*inner);
    } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      showToHost(*variable);
    } else if (const FunctionDecl* function = declaration.getAsFunction();
               function != nullptr && function->hasAttr<CUDAGlobalAttr>() &&
               function->isThisDeclarationADefinition()) {
      kernels_.insert(function);
    }
  }

  static std::string sourceKey(const FunctionDecl& kernel) {
    return "defines " + kernel.getQualifiedNameAsString();
  }

  /// Each line is a key, a tab and a value.
  void writeFacts(DiagnosticsEngine& diagnostics) {
    llvm::Error problem = llvm::writeToOutput(path_, [&](raw_ostream& file) {
      for (const FunctionDecl* kernel : kernels_) file << sourceKey(*kernel) << "\t\n";
      for (const auto& [name, kernel] : byName_) {
        file << name << "\t\n";
        for (const TypeFacts::Fact& fact : types_->newIn(*kernel))
          file << fact.key << "\t" << fact.value << "\n";
      }
      return llvm::Error::success();
    });
    if (problem) {
      diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
          << toString(std::move(problem));
    }
  }

  /// False if the device pass failed.
  bool readFacts() {
    if (hasRead_) return true;
    const auto file = llvm::MemoryBuffer::getFile(path_);
    if (!file) return false;
    for (const StringRef line : llvm::split((*file)->getBuffer(), '\n'))
      onDevice_.try_emplace(line.split('\t').first, line.split('\t').second);
    return hasRead_ = true;
  }

  void reportMissing(const FunctionDecl& kernel, DiagnosticsEngine& diagnostics) const {
    // Programs leave out kernels that the architecture cannot run, and then never launch them.
    if (!onDevice_.contains(sourceKey(kernel))) {
      diagnostics.Report(kernel.getLocation(),
                         diagnostics.getCustomDiagID(DiagnosticsEngine::Warning,
                                                     "the kernel %0 is defined for the host only, "
                                                     "so launching it will fail"))
          << &kernel;
      return;
    }
    const SourceLocation use = kernel.getPointOfInstantiation();
    diagnostics.Report(use.isValid() ? use : kernel.getLocation(),
                       diagnostics.getCustomDiagID(
                           DiagnosticsEngine::Error,
                           "host and device disagree on the kernel %0: the device has no such "
                           "instance. Its types, its launches and the lambdas before them must "
                           "not depend on __CUDA_ARCH__ or __HIP_DEVICE_COMPILE__"))
        << &kernel;
  }

  const std::string path_;
  LambdaNumbering numbering_;
  llvm::SetVector<const FunctionDecl*> kernels_;  ///< their templates too
  llvm::StringMap<const FunctionDecl*> byName_;
  std::unique_ptr<MangleContext> mangler_;
  std::optional<TypeFacts> types_;
  llvm::StringMap<std::string> onDevice_;
  bool hasRead_ = false;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& arguments) override {
    if (!arguments.empty()) path_ = arguments.back();
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef /*source*/) override {
    CodeGenOptions& options = compiler.getCodeGenOpts();
    const LangOptions& language = compiler.getLangOpts();
    if (!language.CUDAIsDevice) options.PassBuilderCallbacks.emplace_back(foldLongDoubleCalls);
    if (!language.CUDA) return keepUnionsWhole();
    if (!language.CUDAIsDevice) options.PassBuilderCallbacks.emplace_back(redirectKernelCalls);
    auto agreement = std::make_unique<Agreement>(path_);
    if (!language.CUDAIsDevice && !path_.empty()) {
      options.ClearASTBeforeBackend = false;
      options.PassBuilderCallbacks.emplace_back([&host = *agreement](llvm::PassBuilder& builder) {
        visitRegisteredKernels(builder, [&host](std::string_view name) { host.check(name); });
      });
    }
    if (language.CUDAIsDevice) return agreement;
    std::vector<std::unique_ptr<ASTConsumer>> both;
    both.push_back(keepUnionsWhole());
    both.push_back(std::move(agreement));
    return std::make_unique<MultiplexConsumer>(std::move(both));
  }

  std::string path_;
};

const FrontendPluginRegistry::Add<Action> kRegistration("hipspire",
                                                        "Keeps host and device in agreement");

}  // namespace
}  // namespace hipspire::plugin
