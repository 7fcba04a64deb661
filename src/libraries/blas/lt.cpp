// cuBLASLt: products and transformations that descriptors describe.
#include <cstddef>
#include <cstring>
#include <span>

#include "libraries/blas/handle.h"

#include <hipspire/math/cublasLt_types.h>

namespace hipspire::math::blas::lt {
namespace {

struct Attribute {
  int id;
  size_t offset, bytes;
};

#define ATTRIBUTE(id, Descriptor, field) \
  Attribute { CUBLASLT_##id, offsetof(Descriptor, field), sizeof(Descriptor::field) }

// The descriptors live in the opaque structs of the header, which programs may put on the stack.

struct Layout {
  Type type;
  int32_t order = CUBLASLT_ORDER_COL;
  uint64_t rows, columns;
  int64_t ld;
  int32_t batches = 1;
  int64_t batchStride = 0;
};
constexpr Attribute kLayoutAttributes[] = {
    ATTRIBUTE(MATRIX_LAYOUT_TYPE, Layout, type),
    ATTRIBUTE(MATRIX_LAYOUT_ORDER, Layout, order),
    ATTRIBUTE(MATRIX_LAYOUT_ROWS, Layout, rows),
    ATTRIBUTE(MATRIX_LAYOUT_COLS, Layout, columns),
    ATTRIBUTE(MATRIX_LAYOUT_LD, Layout, ld),
    ATTRIBUTE(MATRIX_LAYOUT_BATCH_COUNT, Layout, batches),
    ATTRIBUTE(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, Layout, batchStride)};

struct Product {
  cublasComputeType_t compute;
  Type scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  Operation transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
  int64_t biasStride = 0;
  int32_t biasType = -1;  ///< that of the result
  void* beforeActivation = nullptr;
  int64_t beforeActivationLd = 0, beforeActivationStride = 0;
  int32_t processorTarget = 0;
};
constexpr Attribute kProductAttributes[] = {
    ATTRIBUTE(MATMUL_DESC_COMPUTE_TYPE, Product, compute),
    ATTRIBUTE(MATMUL_DESC_SCALE_TYPE, Product, scaleType),
    ATTRIBUTE(MATMUL_DESC_POINTER_MODE, Product, pointerMode),
    ATTRIBUTE(MATMUL_DESC_TRANSA, Product, transa),
    ATTRIBUTE(MATMUL_DESC_TRANSB, Product, transb),
    ATTRIBUTE(MATMUL_DESC_EPILOGUE, Product, epilogue),
    ATTRIBUTE(MATMUL_DESC_BIAS_POINTER, Product, bias),
    ATTRIBUTE(MATMUL_DESC_BIAS_BATCH_STRIDE, Product, biasStride),
    ATTRIBUTE(MATMUL_DESC_BIAS_DATA_TYPE, Product, biasType),
    ATTRIBUTE(MATMUL_DESC_EPILOGUE_AUX_POINTER, Product, beforeActivation),
    ATTRIBUTE(MATMUL_DESC_EPILOGUE_AUX_LD, Product, beforeActivationLd),
    ATTRIBUTE(MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, Product, beforeActivationStride),
    ATTRIBUTE(MATMUL_DESC_SM_COUNT_TARGET, Product, processorTarget)};

struct Transform {
  Type scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  Operation transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
};
constexpr Attribute kTransformAttributes[] = {
    ATTRIBUTE(MATRIX_TRANSFORM_DESC_SCALE_TYPE, Transform, scaleType),
    ATTRIBUTE(MATRIX_TRANSFORM_DESC_POINTER_MODE, Transform, pointerMode),
    ATTRIBUTE(MATRIX_TRANSFORM_DESC_TRANSA, Transform, transa),
    ATTRIBUTE(MATRIX_TRANSFORM_DESC_TRANSB, Transform, transb)};

/// There is one algorithm, which needs no workspace and no alignment, so these are only kept.
struct Preference {
  uint32_t searchMode = 0;
  uint64_t workspaceBytes = 0;
  uint32_t reductionSchemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignA = 256, alignB = 256, alignC = 256, alignD = 256;
  float waves = 0;
  uint64_t implementations = UINT64_MAX;
};
constexpr Attribute kPreferenceAttributes[] = {
    ATTRIBUTE(MATMUL_PREF_SEARCH_MODE, Preference, searchMode),
    ATTRIBUTE(MATMUL_PREF_MAX_WORKSPACE_BYTES, Preference, workspaceBytes),
    ATTRIBUTE(MATMUL_PREF_REDUCTION_SCHEME_MASK, Preference, reductionSchemes),
    ATTRIBUTE(MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, Preference, alignA),
    ATTRIBUTE(MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, Preference, alignB),
    ATTRIBUTE(MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, Preference, alignC),
    ATTRIBUTE(MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, Preference, alignD),
    ATTRIBUTE(MATMUL_PREF_MAX_WAVES_COUNT, Preference, waves),
    ATTRIBUTE(MATMUL_PREF_IMPL_MASK, Preference, implementations)};

/// Every choice gives the same work.
struct Algorithm {
  int32_t id;
  uint32_t tile = 0;
  int32_t splits = 0;
  uint32_t reduction = 0, swizzling = 0, option = 0, stages = 0;
  uint16_t innerShape = 0, clusterShape = 0;
};
constexpr Attribute kAlgorithmAttributes[] = {
    ATTRIBUTE(ALGO_CONFIG_ID, Algorithm, id),
    ATTRIBUTE(ALGO_CONFIG_TILE_ID, Algorithm, tile),
    ATTRIBUTE(ALGO_CONFIG_SPLITK_NUM, Algorithm, splits),
    ATTRIBUTE(ALGO_CONFIG_REDUCTION_SCHEME, Algorithm, reduction),
    ATTRIBUTE(ALGO_CONFIG_CTA_SWIZZLING, Algorithm, swizzling),
    ATTRIBUTE(ALGO_CONFIG_CUSTOM_OPTION, Algorithm, option),
    ATTRIBUTE(ALGO_CONFIG_STAGES_ID, Algorithm, stages),
    ATTRIBUTE(ALGO_CONFIG_INNER_SHAPE_ID, Algorithm, innerShape),
    ATTRIBUTE(ALGO_CONFIG_CLUSTER_SHAPE_ID, Algorithm, clusterShape)};

/// What a search for the best algorithm asks: there is nothing to vary.
struct Capabilities {
  int32_t no = 0, yes = 1;
};
constexpr Attribute kCapabilities[] = {
    ATTRIBUTE(ALGO_CAP_SPLITK_SUPPORT, Capabilities, no),
    ATTRIBUTE(ALGO_CAP_REDUCTION_SCHEME_MASK, Capabilities, no),
    ATTRIBUTE(ALGO_CAP_CTA_SWIZZLING_SUPPORT, Capabilities, no),
    ATTRIBUTE(ALGO_CAP_CUSTOM_OPTION_MAX, Capabilities, no),
    ATTRIBUTE(ALGO_CAP_STRIDED_BATCH_SUPPORT, Capabilities, yes),
    ATTRIBUTE(ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT, Capabilities, yes)};

#undef ATTRIBUTE

using Attributes = std::span<const Attribute>;

template <typename Descriptor, typename Opaque>
Descriptor contentOf(const Opaque* opaque) {
  Descriptor content;
  std::memcpy(static_cast<void*>(&content), &need(opaque), sizeof content);
  return content;
}

template <typename Opaque, typename Descriptor>
void initialise(Opaque* opaque, size_t bytes, const Descriptor& content) {
  static_assert(sizeof content <= sizeof(Opaque));
  require(bytes >= sizeof content, "the descriptor is too small");
  std::memcpy(&need(opaque), &content, sizeof content);
}

template <typename Opaque, typename Descriptor>
void create(Opaque** opaque, const Descriptor& content) {
  Opaque*& created = need(opaque);
  created = new Opaque;
  initialise(created, sizeof(Opaque), content);
}

Layout layout(Type type, uint64_t rows, uint64_t columns, int64_t ld) {
  return {.type = type, .rows = rows, .columns = columns, .ld = ld};
}

const Attribute& find(Attributes attributes, int id) {
  const auto found = std::ranges::find(attributes, id, &Attribute::id);
  supported(found != attributes.end(), "this attribute");
  return *found;
}

void set(Attributes attributes, void* opaque, int id, const void* value, size_t bytes) {
  const Attribute& attribute = find(attributes, id);
  require(opaque != nullptr && value != nullptr, "an argument is null");
  require(bytes == attribute.bytes, "the attribute has another size");
  std::memcpy(static_cast<char*>(opaque) + attribute.offset, value, bytes);
}

void get(Attributes attributes, const void* opaque, int id, void* value, size_t bytes,
         size_t* written) {
  const Attribute& attribute = find(attributes, id);
  if (written != nullptr) *written = attribute.bytes;
  if (bytes == 0 && written != nullptr) return;
  require(opaque != nullptr && value != nullptr, "an argument is null");
  require(bytes == attribute.bytes, "the attribute has another size");
  std::memcpy(value, static_cast<const char*>(opaque) + attribute.offset, bytes);
}

/// The two libraries have the same handle, since programs pass one for the other.
Handle& use(cublasLtHandle_t handle) { return blas::use(reinterpret_cast<cublasHandle_t>(handle)); }

void createHandle(cublasLtHandle_t* handle) {
  cublasLtHandle_t& created = need(handle);
  created = reinterpret_cast<cublasLtHandle_t>(new Handle);
}

/// A matrix with its size, after an operation.
struct Operand {
  Matrix matrix;
  Size size;

  Operand(const void* data, cublasLtMatrixLayout_t opaque, Operation operation = CUBLAS_OP_N) {
    const auto given = contentOf<Layout>(opaque);
    const bool byRows = given.order == CUBLASLT_ORDER_ROW;
    supported(byRows || given.order == CUBLASLT_ORDER_COL, "a tiled order");
    size = {static_cast<Index>(given.rows), static_cast<Index>(given.columns), given.batches};
    requireSizes({size.rows, size.columns, size.batches});
    matrix = columnsOf(given.type, data, given.ld, byRows ? size.columns : size.rows,
                       given.batches > 1 ? given.batchStride : 0);
    matrix = applied(operation, byRows ? matrix.transposed() : matrix);
    if (transposes(operation)) std::swap(size.rows, size.columns);
  }

  void requireSize(Size wanted) const {
    require(size.rows == wanted.rows && size.columns == wanted.columns &&
                (size.batches == wanted.batches || size.batches == 1),
            "the sizes of the matrices do not agree");
  }
};

bool pointsToDevice(int32_t pointerMode) {
  supported(
      pointerMode == CUBLASLT_POINTER_MODE_HOST || pointerMode == CUBLASLT_POINTER_MODE_DEVICE,
      "a vector of scales");
  return pointerMode == CUBLASLT_POINTER_MODE_DEVICE;
}

constexpr uint32_t kKeepsInput = CUBLASLT_EPILOGUE_GELU_AUX - CUBLASLT_EPILOGUE_GELU;

/// The work without its scales. Throws if it is wrong or cannot be done.
Gemm describe(const Product& product, const Operand& a, const Operand& b, const Operand& c,
              const Operand& d) {
  const auto [m, n, batches] = d.size;
  const Index k = a.size.columns;
  a.requireSize({m, k, batches});
  b.requireSize({k, n, batches});
  c.requireSize(d.size);
  const Type result = d.matrix.type;
  const Type arithmetic = arithmeticFor(product.compute, a.matrix.type, b.matrix.type, result);
  supported(c.matrix.type == result && arithmeticOf(product.scaleType) == arithmetic,
            "this mixture of data types");
  Gemm work{m, n, k, batches, arithmetic, {}, {}, a.matrix, b.matrix, c.matrix, d.matrix};

  const uint32_t activation = product.epilogue & ~CUBLASLT_EPILOGUE_BIAS;
  if (activation == CUBLASLT_EPILOGUE_RELU) work.activation = Gemm::Relu;
  if ((activation & ~kKeepsInput) == CUBLASLT_EPILOGUE_GELU) work.activation = Gemm::Gelu;
  const bool isReal = !isComplex(arithmetic) && arithmetic != CUDA_R_32I;
  supported(product.epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
                (isReal && (activation == 0 || work.activation != Gemm::None)),
            "this epilogue");
  if ((product.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0) {
    const Type type = product.biasType < 0 ? result : static_cast<Type>(product.biasType);
    supported(arithmeticOf(type) == arithmetic, "this type of bias");
    work.bias = Matrix::columns(type, product.bias, 0, product.biasStride);
  }
  return work;
}

/// Our one algorithm stands for whichever NVIDIA's library finds best.
void findAlgorithm(cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                   cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                   cublasLtMatmulHeuristicResult_t* result) {
  const auto content = contentOf<Product>(product);
  describe(content, {nullptr, a, content.transa}, {nullptr, b, content.transb}, {nullptr, c},
           {nullptr, d});
  need(result) = {};
  result->wavesCount = 1;
}

void findAlgorithms(Handle&, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a,
                    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                    cublasLtMatmulPreference_t, int wanted,
                    cublasLtMatmulHeuristicResult_t* results, int* found) {
  need(found) = 0;
  require(wanted > 0, "no algorithm is asked for");
  findAlgorithm(product, a, b, c, d, results);
  *found = 1;
}

void listAlgorithms(Type /*arithmetic*/, int wanted, int* ids, int* found) {
  require(wanted > 0, "no algorithm is asked for");
  need(ids) = 0;
  need(found) = 1;
}

void getCapability(const cublasLtMatmulAlgo_t* algorithm, int id, void* value, size_t bytes,
                   size_t* written) {
  require(algorithm != nullptr, "an argument is null");
  if (id == CUBLASLT_ALGO_CAP_TILE_IDS || id == CUBLASLT_ALGO_CAP_STAGES_IDS) {
    if (written != nullptr) *written = 0;
    return;
  }
  const Capabilities capabilities;
  get(kCapabilities, &capabilities, id, value, bytes, written);
}

const NvidiaLibrary& nvidiasLibrary() {
  static const NvidiaLibrary library{"libcublasLt.so.13", "libcublasLt.so.12"};
  return library;
}

/// The same descriptor for NVIDIA's library. `kind` is the middle of its functions' names.
template <typename Opaque, typename... Arguments>
Opaque twinOf(const Opaque* ours, const std::string& kind, Attributes attributes,
              Arguments... arguments) {
  Opaque twin{};
  const NvidiaLibrary& library = nvidiasLibrary();
  library.call((kind + "Init_internal").c_str(), &twin, sizeof twin, arguments...);
  const std::string setter = kind + "SetAttribute";
  for (const Attribute& attribute : attributes) {
    const char* const value = reinterpret_cast<const char*>(ours) + attribute.offset;
    const int status = library.call(setter.c_str(), &twin, attribute.id, value, attribute.bytes);
    if (status != 0) throw Status{status, "NVIDIA's library refuses an attribute"};
  }
  return twin;
}

cublasLtMatrixLayoutOpaque_t twinOf(cublasLtMatrixLayout_t ours) {
  const auto content = contentOf<Layout>(ours);
  return twinOf(ours, "cublasLtMatrixLayout", kLayoutAttributes, content.type, content.rows,
                content.columns, content.ld);
}

void matmul(Handle& handle, cublasLtMatmulDesc_t descriptor, const void* alpha, const void* a,
            cublasLtMatrixLayout_t aLayout, const void* b, cublasLtMatrixLayout_t bLayout,
            const void* beta, const void* c, cublasLtMatrixLayout_t cLayout, void* d,
            cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t* /*algorithm*/,
            void* workspace, size_t workspaceBytes, hipStream_t stream) {
  const auto product = contentOf<Product>(descriptor);
  if (cLayout == nullptr) cLayout = dLayout;
  Gemm work = describe(product, {a, aLayout, product.transa}, {b, bLayout, product.transb},
                       {c, cLayout}, {d, dLayout});
  const bool onDevice = pointsToDevice(product.pointerMode);
  work.alpha = Scalar::at(alpha, product.scaleType, work.arithmetic, onDevice);
  work.beta = Scalar::at(beta, product.scaleType, work.arithmetic, onDevice);
  require((product.epilogue & CUBLASLT_EPILOGUE_BIAS) == 0 || product.bias != nullptr,
          "the bias is null");

  const Context context(handle, stream);
  if (handle.twin() != nullptr && nvidiasLibrary() && !context.isCapturing()) {
    const auto twin = twinOf(descriptor, "cublasLtMatmulDesc", kProductAttributes, product.compute,
                             product.scaleType);
    const cublasLtMatrixLayoutOpaque_t layouts[] = {twinOf(aLayout), twinOf(bLayout),
                                                    twinOf(cLayout), twinOf(dLayout)};
    const NativeStream native(context);
    const int status = nvidiasLibrary().call(
        "cublasLtMatmul", handle.twin(), &twin, alpha, a, &layouts[0], b, &layouts[1], beta, c,
        &layouts[2], d, &layouts[3], nullptr, workspace, workspaceBytes, native.get());
    if (status == CUBLAS_STATUS_SUCCESS) return;
    if (status != CUBLAS_STATUS_NOT_SUPPORTED) throw Status{status, "NVIDIA's library failed"};
  }
  if ((product.epilogue & kKeepsInput) != 0) {
    Gemm first = work;
    first.activation = Gemm::None;
    require(product.beforeActivation != nullptr, "the auxiliary matrix is null");
    first.d = columnsOf(work.d.type, product.beforeActivation, product.beforeActivationLd,
                        work.rows, product.beforeActivationStride);
    multiply(context, first);
  }
  multiply(context, work);
}

void transform(Handle&, cublasLtMatrixTransformDesc_t descriptor, const void* alpha, const void* a,
               cublasLtMatrixLayout_t aLayout, const void* beta, const void* b,
               cublasLtMatrixLayout_t bLayout, void* c, cublasLtMatrixLayout_t cLayout,
               hipStream_t stream) {
  const auto content = contentOf<Transform>(descriptor);
  const Operand target(c, cLayout);
  const Type arithmetic = arithmeticOf(target.matrix.type);
  supported(isStandard(arithmetic) && arithmeticOf(content.scaleType) == arithmetic,
            "this mixture of data types");
  Combination work{target.size.rows, target.size.columns, target.size.batches, {}, {}, {}, {},
                   target.matrix};
  const auto take = [&](Scalar& factor, Matrix& matrix, const void* scale, const Operand& source) {
    source.requireSize(target.size);
    supported(arithmeticOf(source.matrix.type) == arithmetic, "this mixture of data types");
    factor = Scalar::at(scale, content.scaleType, arithmetic, pointsToDevice(content.pointerMode));
    matrix = source.matrix;
  };
  if (a != nullptr) take(work.alpha, work.a, alpha, {a, aLayout, content.transa});
  if (b != nullptr) take(work.beta, work.b, beta, {b, bLayout, content.transb});
  launch(stream, work);
}

}  // namespace

#include "cublasLt/lt.inc"

}  // namespace hipspire::math::blas::lt
