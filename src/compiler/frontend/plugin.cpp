// The plugin that makes clang read nvcc's language. It only connects clang's hooks to the parts
// that do the work; docs/internals/front-end.md gives the overview.

#include <clang/AST/ASTLambda.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Pragma.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "compiler/frontend/bodies.h"
#include "compiler/frontend/diagnostics.h"
#include "compiler/frontend/execution_spaces.h"
#include "compiler/frontend/token_filter.h"

using namespace clang;

namespace hipspire::frontend {
namespace {

constexpr const char* kHookName = "hipspire_declaration";

/// Answers `__hipspire_extended_lambda<T>::kind`, of hip/detail/front_end.h.
void classifyLambda(const ClassTemplateSpecializationDecl& question) {
  const CXXRecordDecl* closure = question.getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  if (closure == nullptr || !closure->isLambda()) return;
  const CXXMethodDecl& body = *closure->getLambdaCallOperator();
  const auto* enclosing = dyn_cast_or_null<FunctionDecl>(closure->getParentFunctionOrMethod());
  if (!isAnnotated(body) || enclosing == nullptr ||
      !llvm::is_contained({Space::Host, Space::Both}, declaredSpace(*enclosing))) {
    return;
  }
  const bool statesResult = body.getDeclaredReturnType()->getContainedAutoType() == nullptr;
  const Space space = declaredSpace(body);
  const int kind = space == Space::Both ? 1 : space == Space::Host ? 0 : statesResult ? 3 : 2;
  for (Decl* member : question.decls()) {
    if (auto* answers = dyn_cast<EnumDecl>(member))
      answers->enumerator_begin()->setInitVal(question.getASTContext(),
                                              llvm::APSInt::get(kind).trunc(32));
  }
}

void record(const NamedDecl& declaration, DeclaredNames& names) {
  const auto* owner = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
  const IdentifierInfo* name = declaration.getIdentifier();
  if (name != nullptr && declaration.isDefinedOutsideFunctionOrMethod()) {
    names.isOnlyType.try_emplace(name, true).first->second &= isa<TypedefNameDecl>(declaration);
  }
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function == nullptr || function->getDescribedFunctionTemplate() == nullptr) return;
  if (function->isOverloadedOperator()) name = &function->getASTContext().Idents.get("operator");
  if (name == nullptr) return;
  names.templates[name].push_back(
      {owner != nullptr ? owner->getIdentifier() : nullptr, function->getNumParams(),
       isAnnotated(*function) ? declaredSpace(*function) : Space::Host});
}

class FrontEnd : public TokenFilter::Listener {
 public:
  FrontEnd(Sema& sema, bool isWholeUnit)
      : sema_(sema),
        spaces_(sema),
        bodies_(sema, isWholeUnit),
        shared_(sema),
        tokens_(sema.PP, names_, *this),
        diagnostics_(DiagnosticFilter::install(sema, tokens_)) {}

  void declare(Decl& declaration) {
    if (auto* function = dyn_cast<FunctionDecl>(&declaration)) spaces_.declare(*function);
    if (auto* variable = dyn_cast<VarDecl>(&declaration)) shared_.declare(*variable);
    record(cast<NamedDecl>(declaration), names_);
  }

  /// The parser's progress is the only sign of where a body in the source starts and ends.
  void startStatement(int braceDepth, bool mayFollowBody) override {
    FunctionDecl* current = sema_.getCurFunctionDecl();
    shared_.restoreDeclared();
    if (parsed_ != nullptr && braceDepth < depthOfParsed_)
      bodies_.leave(*std::exchange(parsed_, nullptr));
    if (parsed_ == nullptr && current != nullptr && !mayFollowBody) {
      parsed_ = current;
      depthOfParsed_ = braceDepth;
      diagnostics_.startBody(*parsed_);
      bodies_.enter(*parsed_);
    }
  }

  bool isDefinedInStd(IdentifierInfo& name) override {
    const NamespaceDecl* std = sema_.getStdNamespace();
    return std != nullptr && llvm::any_of(std->lookup(&name), [](const NamedDecl* found) {
             const auto* pattern = dyn_cast<ClassTemplateDecl>(found);
             return pattern == nullptr || pattern->getTemplatedDecl()->hasDefinition();
           });
  }

  void startInstance(FunctionDecl& instance, SourceLocation where) {
    diagnostics_.instantiate(instance, where);
    bodies_.enter(instance);
  }

  /// Before clang makes the instance's code.
  void endInstance(FunctionDecl& instance) {
    shared_.restoreIn(instance);
    bodies_.leave(instance);
  }

  /// Clang parses these at the end of their class.
  void endInlineMember() { shared_.restoreDeclared(); }

  void endUnit() {
    shared_.restoreDeclared();
    diagnostics_.endUnit();
  }

 private:
  Sema& sema_;
  DeclaredNames names_;
  ExecutionSpaces spaces_;
  Bodies bodies_;
  SharedVariables shared_;
  TokenFilter tokens_;
  DiagnosticFilter& diagnostics_;
  FunctionDecl* parsed_ = nullptr;
  int depthOfParsed_ = 0;
};

/// Clang makes the attribute's handler itself, with no way to hand it a pointer. It is never
/// destroyed, as clang's own objects are not: they call it until the process ends.
FrontEnd* frontEnd = nullptr;

/// An attribute's handler is the one hook that sees a declaration before clang compares it with
/// earlier ones. This attribute is put on all, as by `#pragma clang attribute`.
struct DeclarationHook : ParsedAttrInfo {
  DeclarationHook() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, kHookName}};
    Spellings = kSpellings;
    IsSupportedByPragmaAttribute = true;
  }

  AttrHandling handleDeclAttribute(Sema& /*sema*/, Decl* declaration,
                                   const ParsedAttr& /*attribute*/) const override {
    frontEnd->declare(*declaration);
    return AttributeApplied;
  }
};

class InstantiationHook : public TemplateInstantiationCallback {
 public:
  void initialize(const Sema& /*sema*/) override {}
  void finalize(const Sema& /*sema*/) override {}
  void atTemplateBegin(const Sema& sema, const Sema::CodeSynthesisContext& step) override {
    // A deferred error is no failure of substitution, so a deleted function would seem callable.
    LangOptions& options = optionsOf(sema);
    deferred_.push_back(options.GPUDeferDiag);
    options.GPUDeferDiag = deferred_.front() && !sema.isSFINAEContext();
    if (FunctionDecl* instance = instanceOf(step))
      frontEnd->startInstance(*instance, step.PointOfInstantiation);
  }
  void atTemplateEnd(const Sema& sema, const Sema::CodeSynthesisContext& step) override {
    optionsOf(sema).GPUDeferDiag = deferred_.pop_back_val();
    if (FunctionDecl* instance = instanceOf(step)) frontEnd->endInstance(*instance);
  }

 private:
  static LangOptions& optionsOf(const Sema& sema) {
    return const_cast<LangOptions&>(sema.LangOpts);
  }

  /// The step that ends a deduction has the same kind, and makes only a declaration.
  static FunctionDecl* instanceOf(const Sema::CodeSynthesisContext& step) {
    const bool isDefinition = step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
                              step.DeductionInfo == nullptr;
    return isDefinition ? dyn_cast_or_null<FunctionDecl>(step.Entity) : nullptr;
  }

  SmallVector<bool> deferred_;  ///< whether errors were, before each step that is under way
};

/// They steer only nvcc's own messages, and unknown ones would fail a build with `-Wall -Werror`.
void ignoreNvccPragmas(Preprocessor& preprocessor) {
  for (const char* name :
       {"hd_warning_disable", "nv_exec_check_disable", "nv_diagnostic", "nv_diag_default",
        "nv_diag_error", "nv_diag_once", "nv_diag_suppress", "nv_diag_warning", "diag_default",
        "diag_error", "diag_once", "diag_suppress", "diag_warning"}) {
    preprocessor.AddPragmaHandler(new EmptyPragmaHandler(name));
  }
}

class Consumer : public SemaConsumer {
 public:
  explicit Consumer(bool isWholeUnit) : isWholeUnit_(isWholeUnit) {}

  void InitializeSema(Sema& sema) override {
    frontEnd = new FrontEnd(sema, isWholeUnit_);
    ignoreNvccPragmas(sema.getPreprocessor());
    sema.TemplateInstCallbacks.push_back(std::make_unique<InstantiationHook>());
    IdentifierInfo* name = &sema.Context.Idents.get(kHookName);
    ParsedAttr* hook =
        attributes_.create(name, {}, nullptr, {}, nullptr, 0, ParsedAttr::Form::GNU());
    hook->setIsPragmaClangAttribute();
    sema.PragmaAttributeStack.push_back(
        {{},
         name,
         {{{},
           hook,
           {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable,
            attr::SubjectMatchRule_type_alias},
           false}}});
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    auto* function = group.isSingleDecl() ? dyn_cast<FunctionDecl>(group.getSingleDecl()) : nullptr;
    if (function != nullptr && function->isTemplateInstantiation())
      frontEnd->endInstance(*function);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl* /*member*/) override {
    frontEnd->endInlineMember();
  }

  void HandleTagDeclDefinition(TagDecl* tag) override {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(tag);
    if (instance != nullptr && instance->getName() == "__hipspire_extended_lambda")
      classifyLambda(*instance);
  }

  void HandleTranslationUnit(ASTContext& /*context*/) override { frontEnd->endUnit(); }

 private:
  bool isWholeUnit_;
  AttributeFactory factory_;
  AttributePool attributes_{factory_};
};

class Action : public PluginASTAction {
 public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance& compiler,
                 const std::vector<std::string>& arguments) override {
    isWholeUnit_ = llvm::is_contained(arguments, "whole");
    return compiler.getLangOpts().CUDA;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/,
                                                 StringRef /*file*/) override {
    return std::make_unique<Consumer>(isWholeUnit_);
  }

 private:
  bool isWholeUnit_ = false;
};

const ParsedAttrInfoRegistry::Add<DeclarationHook> kHook(kHookName, "");
const FrontendPluginRegistry::Add<Action> kAction("dialect", "Reads nvcc's language");

}  // namespace
}  // namespace hipspire::frontend
