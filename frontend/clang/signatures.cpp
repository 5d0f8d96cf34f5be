// Copies the kernels' signatures, the device variables, and every type that they mention, out of
// the AST.
#include "frontend/clang/dialect.hpp"

#include "support/file.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

#include <climits>

using clang::ASTContext;
using clang::FileID;
using clang::QualType;
using llvm::dyn_cast;
using llvm::StringRef;

namespace {

// Decides which header, if any, gives host code a declaration.
class HeaderFinder {
public:
  HeaderFinder(const clang::SourceManager &manager, const FileSet &device_only_files)
      : sources(manager) {
    for (FileID file : device_only_files) {
      for (; file.isValid() && !adapts_to_host(file); file = includer_of(file)) {
        device_files.insert(file);
      }
    }
  }

  // The outermost header around the declaration that a host compiler can read: an inner one may not
  // stand alone.
  const char *find(const clang::Decl &declaration) const {
    const char *header = nullptr;
    FileID file = sources.getFileID(sources.getExpansionLoc(declaration.getLocation()));
    for (; suits_host(file); file = includer_of(file)) {
      header = keep(path_of(file));
    }
    return header;
  }

  bool is_ours(const clang::Decl &declaration) const {
    FileID file = sources.getFileID(sources.getExpansionLoc(declaration.getLocation()));
    return is_ours(file);
  }

private:
  StringRef path_of(FileID file) const {
    auto entry = sources.getFileEntryRefForID(file);
    return entry ? entry->getName() : "";
  }

  FileID includer_of(FileID file) const {
    return sources.getFileID(sources.getIncludeLoc(file));
  }

  bool is_ours(FileID file) const {
    StringRef path = path_of(file);
    return path.empty() || is_installed_header(path.str().c_str());
  }

  bool adapts_to_host(FileID file) const {
    StringRef text = sources.getBufferData(file);
    return text.contains("__GPUCC__") || text.contains("__CUDACC__") ||
           text.contains("define __device__") || text.contains("gpucc/types.h");
  }

  bool suits_host(FileID file) const {
    return file.isValid() && file != sources.getMainFileID() && !is_ours(file) &&
           !device_files.contains(file) &&
           !llvm::is_contained({".c", ".cu"}, llvm::sys::path::extension(path_of(file)));
  }

  const clang::SourceManager &sources;
  FileSet device_files;
};

class TypeReader {
public:
  TypeReader(ASTContext &ast, const FileSet &device_only_files)
      : context(ast), headers(ast.getSourceManager(), device_only_files) {
  }

  const Type *read(QualType type) {
    if (type.isLocalConstQualified() || type.isLocalVolatileQualified()) {
      clang::Qualifiers qualifiers = type.getLocalQualifiers();
      qualifiers.removeRestrict();
      return wrap(TYPE_QUALIFIED, type, type.getLocalUnqualifiedType(), qualifiers.getAsString());
    }
    const auto *alias = dyn_cast<clang::TypedefType>(type.getTypePtr());
    if (alias && alias->getDecl()->getName().starts_with(LANGUAGE_PREFIX) &&
        type->hasFloatingRepresentation()) {
      return read_16_bit_type(type);
    }
    if (alias && alias->getDecl()->getName() == (LANGUAGE_PREFIX + "dim3").str()) {
      return create_built_in(type, "dim3");
    }
    if (alias && is_worth_keeping(*alias->getDecl())) {
      return read_alias(*alias->getDecl(), type);
    }
    if (QualType plainer = type.getLocalUnqualifiedType().getSingleStepDesugaredType(context);
        plainer != type) {
      return read(plainer);
    }
    if (const clang::TagDecl *tag = type->getAsTagDecl()) {
      return read_tag(*tag, type);
    }
    return read_unnamed(type);
  }

private:
  Type *create(TypeKind kind, QualType type, StringRef name = "") {
    Type *created = NEW(Type, 1);
    created->kind = kind;
    created->name = keep(name);
    created->is_complete = !type->isIncompleteType();
    if (created->is_complete) {
      created->size = context.getTypeSize(type) / CHAR_BIT;
      created->alignment = context.getTypeAlign(type) / CHAR_BIT;
    }
    return created;
  }

  Type *wrap(TypeKind kind, QualType type, QualType inner, StringRef name = "") {
    Type *created = create(kind, type, name);
    created->inner = read(inner);
    return created;
  }

  const Type *create_built_in(QualType type, StringRef name) {
    Type *created = create(TYPE_STRUCT, type, name);
    created->is_typedef_name = created->is_built_in = true;
    return created;
  }

  const Type *read_16_bit_type(QualType type) {
    const auto *pair = type->getAs<clang::VectorType>();
    bool is_half = (pair ? pair->getElementType() : type)->isFloat16Type();
    return create_built_in(type,
                           std::string(is_half ? "__half" : "__nv_bfloat16") + (pair ? "2" : ""));
  }

  // The host cannot name a run-time size, and has no use for a device function's type.
  QualType host_pointee(QualType pointee) {
    while (pointee->isVariablyModifiedType() && pointee->isArrayType()) {
      pointee = context.getAsArrayType(pointee)->getElementType();
    }
    return pointee->isFunctionType() ? context.VoidTy : pointee;
  }

  const Type *read_unnamed(QualType type) {
    if (type->isPointerType()) {
      Type *created = wrap(TYPE_POINTER, type, host_pointee(type->getPointeeType()));
      created->is_function_pointer = type->isFunctionPointerType();
      return created;
    }
    if (const clang::ArrayType *array = context.getAsArrayType(type)) {
      Type *created = wrap(TYPE_ARRAY, type, array->getElementType());
      const auto *fixed = dyn_cast<clang::ConstantArrayType>(array);
      created->count = fixed ? fixed->getZExtSize() : 0;
      return created;
    }
    if (const auto *vector = type->getAs<clang::VectorType>()) {
      return wrap(TYPE_VECTOR, type, vector->getElementType());
    }
    if (type->isAtomicType()) {
      return read(type.getAtomicUnqualifiedType());
    }
    if (type->isNullPtrType()) {
      return read(context.VoidPtrTy);
    }
    std::string name = type->isBooleanType() ? "bool" : type.getAsString();
    if (type->isAnyComplexType()) {
      return create(TYPE_COMPLEX, type, name);
    }
    if (type->isVoidType()) {
      return create(TYPE_VOID, type, name);
    }
    return create(type->isFloatingType() ? TYPE_FLOAT : TYPE_INTEGER, type, name);
  }

  // Of gpucc's own typedefs, the host knows only those of <stddef.h> and <stdint.h>.
  bool is_worth_keeping(const clang::TypedefNameDecl &alias) {
    QualType type = alias.getUnderlyingType();
    if (type->isVariablyModifiedType() || type->isFunctionType()) {
      return false;
    }
    return !headers.is_ours(alias) ||
           (type->isIntegerType() && alias.getName().ends_with("_t") && alias.getName()[0] != '_');
  }

  const Type *read_alias(const clang::TypedefNameDecl &alias, QualType type) {
    const clang::TagDecl *tag = alias.getAnonDeclWithTypedefName();
    if (tag && !alias.hasAttr<clang::AlignedAttr>()) {
      return read(alias.getUnderlyingType());
    }
    if (const Type *found = known.lookup(alias.getCanonicalDecl())) {
      return found;
    }
    Type *created = create_declared(TYPE_ALIAS, alias, type, alias.getName());
    created->is_standard = headers.is_ours(alias);
    created->inner = read(alias.getUnderlyingType());
    return created;
  }

  static LayoutRequest request_of(const clang::Decl &declaration) {
    const auto *pack = declaration.getAttr<clang::MaxFieldAlignmentAttr>();
    return {declaration.hasAttr<clang::PackedAttr>(), declaration.getMaxAlignment() / CHAR_BIT,
            pack ? pack->getAlignment() / CHAR_BIT : 0};
  }

  Type *create_declared(TypeKind kind, const clang::Decl &declaration, QualType type,
                        StringRef name) {
    Type *created = create(kind, type, name);
    created->header = headers.find(declaration);
    created->request = request_of(declaration);
    known[declaration.getCanonicalDecl()] = created;
    return created;
  }

  const Type *read_tag(const clang::TagDecl &first, QualType type) {
    if (const Type *found = known.lookup(first.getCanonicalDecl())) {
      return found;
    }
    if (StringRef name = first.getName(); name.consume_front(LANGUAGE_PREFIX)) {
      return create_built_in(type, name);
    }
    const clang::TagDecl &tag = first.getDefinition() ? *first.getDefinition() : first;
    const clang::TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl();
    bool is_typedef_name = alias && !alias->hasAttr<clang::AlignedAttr>();
    TypeKind record_kind = tag.isUnion() ? TYPE_UNION : TYPE_STRUCT;
    Type *created = create_declared(tag.isEnum() ? TYPE_ENUM : record_kind, tag, type,
                                    is_typedef_name ? alias->getName() : tag.getName());
    created->is_typedef_name = is_typedef_name;
    created->is_nested = tag.getLexicalDeclContext()->isRecord();
    if (const auto *enumeration = dyn_cast<clang::EnumDecl>(&tag)) {
      read_constants(*enumeration, *created);
    } else {
      read_fields(llvm::cast<clang::RecordDecl>(tag), *created);
    }
    return created;
  }

  void read_constants(const clang::EnumDecl &enumeration, Type &type) {
    QualType storage = enumeration.getIntegerType();
    type.inner = read(storage.isNull() ? context.IntTy : storage);
    for (const clang::EnumConstantDecl *constant : enumeration.enumerators()) {
      Member member = {};
      member.name = keep(constant->getName());
      member.value = keep(llvm::toString(constant->getInitVal(), 10));
      PUSH(type.members, member);
    }
  }

  void read_fields(const clang::RecordDecl &record, Type &type) {
    for (const clang::FieldDecl *field : record.fields()) {
      Member member = {};
      member.name = keep(field->getName());
      member.type = read(field->getType());
      member.offset = context.getFieldOffset(field) / CHAR_BIT;
      member.is_bit_field = field->isBitField();
      member.bit_width = field->isBitField() ? field->getBitWidthValue() : 0;
      member.request = request_of(*field);
      PUSH(type.members, member);
    }
  }

  ASTContext &context;
  HeaderFinder headers;
  llvm::DenseMap<const clang::Decl *, const Type *> known;
};

class SignatureReader : public clang::ASTConsumer {
public:
  SignatureReader(const FileSet &files, Interface &result)
      : device_only_files(files), interface(result) {
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred()) {
      return;
    }
    TypeReader types(context, device_only_files);
    for (const clang::Decl *declaration : context.getTranslationUnitDecl()->decls()) {
      const auto *function = dyn_cast<clang::FunctionDecl>(declaration);
      const auto *variable = dyn_cast<clang::VarDecl>(declaration);
      if (function && function->doesThisDeclarationHaveABody() &&
          find_mark(*function, KERNEL_MARK)) {
        PUSH(interface.kernels, read_signature(*function, types));
      } else if (variable && is_device_variable(*variable)) {
        PUSH(interface.variables, read_variable(*variable, types));
      }
    }
  }

private:
  // A shared variable has a label, and may be called __device__ as well.
  static bool is_device_variable(const clang::VarDecl &variable) {
    return &variable == variable.getMostRecentDecl() && !variable.hasAttr<clang::AsmLabelAttr>() &&
           (find_mark(variable, DEVICE_MARK) || find_mark(variable, CONSTANT_MARK));
  }

  static bool holds_function_pointers(QualType type, llvm::DenseSet<const clang::Decl *> &seen) {
    const clang::Type *element = type->getBaseElementTypeUnsafe();
    const clang::RecordDecl *record = element->getAsRecordDecl();
    return element->isFunctionPointerType() ||
           (record && seen.insert(record).second &&
            llvm::any_of(record->fields(), [&](const clang::FieldDecl *field) {
              return holds_function_pointers(field->getType(), seen);
            }));
  }

  static Variable read_variable(const clang::VarDecl &declaration, TypeReader &types) {
    QualType type = declaration.getType();
    Variable variable = {};
    variable.name = keep(declaration.getName());
    variable.type = types.read(type);
    variable.location = location_of(declaration);
    variable.is_in_constant_memory = find_mark(declaration, CONSTANT_MARK) != nullptr;
    llvm::DenseSet<const clang::Decl *> seen;
    variable.is_fixed =
        holds_function_pointers(type, seen) ||
        (type.isConstant(declaration.getASTContext()) && declaration.getAnyInitializer());
    return variable;
  }

  // What is not a number from 0 to 2^32 - 1 becomes the greatest, which a later check refuses.
  static uint32_t read_bound(const clang::FunctionDecl &function, unsigned index) {
    const clang::AnnotateAttr *bounds = find_mark(function, BOUNDS_MARK);
    if (!bounds || index >= bounds->args_size()) {
      return 0;
    }
    clang::Expr::EvalResult result;
    bool is_number = bounds->args_begin()[index]->EvaluateAsInt(result, function.getASTContext());
    return is_number ? result.Val.getInt().getLimitedValue(UINT32_MAX) : UINT32_MAX;
  }

  static Signature read_signature(const clang::FunctionDecl &function, TypeReader &types) {
    Signature signature = {};
    signature.name = keep(function.getName());
    signature.location = location_of(function);
    signature.max_block_threads = read_bound(function, 0);
    signature.min_resident_blocks = read_bound(function, 1);
    for (const clang::ParmVarDecl *parameter : function.parameters()) {
      QualType type = parameter->getType().getLocalUnqualifiedType();
      PUSH(signature.parameters,
           Parameter{keep(parameter->getName()), types.read(type), location_of(*parameter), 0});
    }
    return signature;
  }

  const FileSet &device_only_files;
  Interface &interface;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> create_signature_reader(const FileSet &device_only_files,
                                                            Interface &interface) {
  return std::make_unique<SignatureReader>(device_only_files, interface);
}

const char *keep(StringRef text) {
  return copy_string(text.str().c_str(), text.size());
}

Location location_of(const clang::Decl &declaration) {
  return location_of(declaration.getASTContext().getSourceManager(), declaration.getLocation());
}

Location location_of(const clang::SourceManager &sources, clang::SourceLocation location) {
  clang::PresumedLoc place = sources.getPresumedLoc(location);
  return place.isValid() ? Location{keep(place.getFilename()), place.getLine(), place.getColumn()}
                         : Location{};
}
