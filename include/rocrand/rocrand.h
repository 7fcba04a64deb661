// rocRAND's host functions, over hipRAND's. The sequences are cuRAND's.
#ifndef ROCRAND_H_
#define ROCRAND_H_

#include <hiprand/hiprand.h>

#define ROCRAND_VERSION 400000

typedef hiprandGenerator_t rocrand_generator;

typedef enum rocrand_status {
  ROCRAND_STATUS_SUCCESS = 0,
  ROCRAND_STATUS_VERSION_MISMATCH = 100,
  ROCRAND_STATUS_NOT_CREATED = 101,
  ROCRAND_STATUS_ALLOCATION_FAILED = 102,
  ROCRAND_STATUS_TYPE_ERROR = 103,
  ROCRAND_STATUS_OUT_OF_RANGE = 104,
  ROCRAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  ROCRAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  ROCRAND_STATUS_LAUNCH_FAILURE = 107,
  ROCRAND_STATUS_INTERNAL_ERROR = 108,
} rocrand_status;

typedef enum rocrand_rng_type {
  ROCRAND_RNG_PSEUDO_DEFAULT = 400,
  ROCRAND_RNG_PSEUDO_XORWOW = 401,
  ROCRAND_RNG_PSEUDO_MRG32K3A = 402,
  ROCRAND_RNG_PSEUDO_PHILOX4_32_10 = 404,
  ROCRAND_RNG_QUASI_DEFAULT = 500,
  ROCRAND_RNG_QUASI_SOBOL32 = 501,
  ROCRAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 502,
  ROCRAND_RNG_QUASI_SOBOL64 = 504,
  ROCRAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 505,
} rocrand_rng_type;

static inline rocrand_status hipspire_rocrand_status(hiprandStatus_t status) {
  if (status <= HIPRAND_STATUS_DOUBLE_PRECISION_REQUIRED) return (rocrand_status)status;
  return status == HIPRAND_STATUS_LAUNCH_FAILURE ? ROCRAND_STATUS_LAUNCH_FAILURE
                                                 : ROCRAND_STATUS_INTERNAL_ERROR;
}

static inline hiprandRngType_t hipspire_hiprand_type(rocrand_rng_type type) {
  if (type == ROCRAND_RNG_PSEUDO_PHILOX4_32_10) return HIPRAND_RNG_PSEUDO_PHILOX4_32_10;
  return (hiprandRngType_t)(type >= ROCRAND_RNG_QUASI_SOBOL64 ? type - 1 : type);
}

#define HIPSPIRE_ROCRAND(name, parameters, call)           \
  static inline rocrand_status rocrand_##name parameters { \
    return hipspire_rocrand_status(hiprand##call);         \
  }
#define HIPSPIRE_ROCRAND_SET(name, Name, T) \
  HIPSPIRE_ROCRAND(name, (rocrand_generator generator, T value), Name(generator, value))
#define HIPSPIRE_ROCRAND_DRAW(name, Name, T)                                  \
  HIPSPIRE_ROCRAND(name, (rocrand_generator generator, T * output, size_t n), \
                   Name(generator, output, n))
#define HIPSPIRE_ROCRAND_NORMAL(name, Name, T)                                                  \
  HIPSPIRE_ROCRAND(name, (rocrand_generator generator, T * output, size_t n, T mean, T stddev), \
                   Name(generator, output, n, mean, stddev))

HIPSPIRE_ROCRAND(create_generator, (rocrand_generator * generator, rocrand_rng_type type),
                 CreateGenerator(generator, hipspire_hiprand_type(type)))
HIPSPIRE_ROCRAND(create_generator_host, (rocrand_generator * generator, rocrand_rng_type type),
                 CreateGeneratorHost(generator, hipspire_hiprand_type(type)))
HIPSPIRE_ROCRAND(destroy_generator, (rocrand_generator generator), DestroyGenerator(generator))
HIPSPIRE_ROCRAND(initialize_generator, (rocrand_generator generator), GenerateSeeds(generator))
HIPSPIRE_ROCRAND_SET(set_stream, SetStream, hipStream_t)
HIPSPIRE_ROCRAND_SET(set_seed, SetPseudoRandomGeneratorSeed, unsigned long long)
HIPSPIRE_ROCRAND_SET(set_offset, SetGeneratorOffset, unsigned long long)
HIPSPIRE_ROCRAND_SET(set_quasi_random_generator_dimensions, SetQuasiRandomGeneratorDimensions,
                     unsigned)
HIPSPIRE_ROCRAND_DRAW(generate, Generate, unsigned)
HIPSPIRE_ROCRAND_DRAW(generate_long_long, GenerateLongLong, unsigned long long)
HIPSPIRE_ROCRAND_DRAW(generate_uniform, GenerateUniform, float)
HIPSPIRE_ROCRAND_DRAW(generate_uniform_double, GenerateUniformDouble, double)
HIPSPIRE_ROCRAND_NORMAL(generate_normal, GenerateNormal, float)
HIPSPIRE_ROCRAND_NORMAL(generate_normal_double, GenerateNormalDouble, double)
HIPSPIRE_ROCRAND_NORMAL(generate_log_normal, GenerateLogNormal, float)
HIPSPIRE_ROCRAND_NORMAL(generate_log_normal_double, GenerateLogNormalDouble, double)
HIPSPIRE_ROCRAND(generate_poisson,
                 (rocrand_generator generator, unsigned* output, size_t n, double lambda),
                 GeneratePoisson(generator, output, n, lambda))

#undef HIPSPIRE_ROCRAND
#undef HIPSPIRE_ROCRAND_SET
#undef HIPSPIRE_ROCRAND_DRAW
#undef HIPSPIRE_ROCRAND_NORMAL

#endif
