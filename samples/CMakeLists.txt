foreach(sample vector_add matmul nbody histogram stencil linked_structure)
  hipspire_add_program(${sample} SOURCES ${sample}.hip)
  hipspire_add_device_test(sample_${sample} PROGRAM ${sample})
endforeach()
