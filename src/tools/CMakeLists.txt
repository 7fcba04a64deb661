add_subdirectory(hip_info)
