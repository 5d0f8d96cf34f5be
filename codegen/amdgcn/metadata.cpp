// Finds the metadata among a code object's notes, and decodes it.
#include "codegen/amdgcn/metadata.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Object/ELF.h>

using namespace llvm;

namespace {

StringRef find_metadata(const Text *object) {
  auto file = expectedToOptional(object::ELF64LEFile::create({object->bytes, object->size}));
  auto sections = file ? expectedToOptional(file->sections()) : std::nullopt;
  if (!file || !sections) {
    return {};
  }
  StringRef metadata;
  for (const auto &section : *sections) {
    if (section.sh_type != ELF::SHT_NOTE) {
      continue;
    }
    Error fault = Error::success();
    for (const auto &note : file->notes(section, fault)) {
      if (note.getType() == ELF::NT_AMDGPU_METADATA) {
        metadata = note.getDescAsStringRef(section.sh_addralign);
      }
    }
    consumeError(std::move(fault));
  }
  return metadata;
}

} // namespace

bool amdgcn_visit_metadata(const Text *object, MetadataVisitor *visit, void *context) {
  msgpack::Document document;
  if (!document.readFromBlob(find_metadata(object), false) || !document.getRoot().isMap()) {
    return false;
  }
  for (auto &kernel : document.getRoot().getMap()["amdhsa.kernels"].getArray(true)) {
    std::string name = kernel.getMap()[".name"].getString().str();
    for (const auto &[key, value] : kernel.getMap()) {
      if (value.getKind() == msgpack::Type::UInt) {
        visit(name.c_str(), key.getString().str().c_str(), value.getUInt(), context);
      }
    }
  }
  return true;
}
