#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace hipspire::plugin {

/// Makes host code pass and return every byte of a union.
std::unique_ptr<clang::ASTConsumer> keepUnionsWhole();

}  // namespace hipspire::plugin
